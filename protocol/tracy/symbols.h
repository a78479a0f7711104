/*
 * Call stacks for a Tracy viewer, and the answers to what it then asks about them. It is served
 * only the addresses, symbols and files that were named to it.
 */
#ifndef ZC_PROTOCOL_TRACY_SYMBOLS_H
#define ZC_PROTOCOL_TRACY_SYMBOLS_H

#include "protocol/handshake.h"
#include "protocol/lookups.h"
#include "protocol/marks.h"
#include "protocol/names.h"
#include "protocol/tracy/sources.h"

struct zc_tracy;

struct zc_tracy_symbols {
    struct zc_marks addresses;
    struct zc_map symbols;
    struct zc_sources sources;
    uint8_t stacks_sent[ZC_STRINGS_MAX / 8];
    struct zc_lookups lookups;
};

void zc_tracy_symbols_open(struct zc_tracy *tracy);
void zc_tracy_symbols_free(struct zc_tracy *tracy);

/*
 * Writes a CallstackPayload record of 1 to ZC_CALLSTACK_MAX addresses, whatever the handle, and
 * lets the viewer ask about them. Returns the end of the record.
 */
uint8_t *zc_tracy_stack_payload(struct zc_tracy *tracy, uint8_t *at, uint32_t stack);

/* Lets the viewer ask for the text of a file. */
void zc_tracy_name_file(struct zc_tracy *tracy, struct zc_text path);

/* Answers a query from ZC_QUERY_STACK_FRAME to ZC_QUERY_TRANSFER_PART, now or later. */
void zc_tracy_answer_symbols(struct zc_tracy *tracy, struct zc_query query);

#endif
