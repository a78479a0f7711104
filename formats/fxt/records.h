/* FXT's records of what happened, each read from after its header and added to the timeline. */
#ifndef ZC_FORMATS_FXT_RECORDS_H
#define ZC_FORMATS_FXT_RECORDS_H

#include "formats/fxt/fields.h"

/* Any record but those that fill a provider's tables, and large ones. Unknown ones are ignored. */
void zc_fxt_read_record(struct zc_fxt_fields *fields);

/*
 * Reads a large record up to its payload. Returns the ZC_EV_BLOB for its parts, with the payload's
 * size as `value`; or an event of another kind, if there is no payload to be had.
 */
struct zc_event zc_fxt_read_large(struct zc_fxt_fields *fields);

#endif
