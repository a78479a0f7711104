/* Makes UTF-8 of any bytes, for the formats whose readers expect it. */
#ifndef ZC_FORMATS_EXPORT_MEND_H
#define ZC_FORMATS_EXPORT_MEND_H

#include "protocol/text.h"

enum {
    ZC_MENDED_GROWTH = 3
};

/*
 * Returns `text` if it is ASCII without a NUL. Otherwise it is copied to `room`, which must be
 * ZC_MENDED_GROWTH times as large, with U+FFFD for each NUL and each byte that is not UTF-8.
 */
struct zc_text zc_mend(struct zc_text text, char *room);

#endif
