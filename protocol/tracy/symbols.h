/* Call stacks for a Tracy viewer, and the answers to what it then asks about them. */
#ifndef ZC_PROTOCOL_TRACY_SYMBOLS_H
#define ZC_PROTOCOL_TRACY_SYMBOLS_H

#include <stdint.h>

struct zc_tracy;

/*
 * Writes a CallstackPayload record of 1 to ZC_CALLSTACK_MAX addresses, whatever the handle, and
 * lets the viewer ask about them. Returns the end of the record.
 */
uint8_t *zc_tracy_stack_payload(struct zc_tracy *tracy, uint8_t *at, uint32_t stack);

#endif
