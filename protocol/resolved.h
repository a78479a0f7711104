/* The symbols of a recording: what the addresses of its stacks stand for. */
#ifndef ZC_PROTOCOL_RESOLVED_H
#define ZC_PROTOCOL_RESOLVED_H

#include "protocol/buffer.h"
#include "protocol/map.h"
#include "protocol/stack.h"

/* All zeros is empty. */
struct zc_resolved {
    struct zc_map addresses;
    struct zc_buffer packed;
};

struct zc_stack_frame {
    uint64_t address;     /* Frames that were inlined share it with their real function. */
    const char *function; /* These three are empty if unknown, and never null. */
    const char *file;
    const char *module; /* The path that it was loaded from. */
    uint64_t offset;    /* The address as the module's file has it, for addr2line. */
    uint32_t line;
    bool inlined; /* Into the next frame. */
};

/* The first definition of an address holds. One that finds no room is left out. */
void zc_resolved_define(struct zc_resolved *resolved, uint64_t address, struct zc_text packed);
void zc_resolved_free(struct zc_resolved *resolved);

/* See zc_decoder_frames(). */
size_t zc_resolved_frames(const struct zc_resolved *resolved, const struct zc_names *names,
                          uint32_t stack, struct zc_stack_frame *frames, size_t capacity);

#endif
