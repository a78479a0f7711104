/* A recording's text, with what could act on a terminal or is not UTF-8 spelt out as an escape. */
#ifndef ZC_FORMATS_PROFILE_VISIBLE_H
#define ZC_FORMATS_PROFILE_VISIBLE_H

#include "formats/outlet.h"
#include "protocol/text.h"

/* The escapes are such as \n, \x1b and \u202e. No write ends within a character. */
void zc_write_visible(struct zc_outlet out, struct zc_text text);

/* For the short texts around it: under 1,024 bytes. */
void zc_write_formatted(struct zc_outlet out, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
