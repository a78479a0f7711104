/* The symbols of a recording: what the addresses of its stacks stand for. */
#ifndef ZC_PROTOCOL_RESOLVED_H
#define ZC_PROTOCOL_RESOLVED_H

#include "protocol/buffer.h"
#include "protocol/map.h"
#include "protocol/stack.h"

/* Gives the packed frames of an address that the recording does not define, or none. */
struct zc_fallback {
    struct zc_text (*frames)(void *context, uint64_t address);
    void *context;
};

/* All zeros is empty. */
struct zc_resolved {
    struct zc_map addresses;
    struct zc_buffer packed;
    struct zc_fallback fallback; /* Optional. */

    /* Of struct zc_buffer: machine code by its symbol's address, and source files by name. */
    struct zc_map code;
    struct zc_map sources;
    size_t file_bytes;

    /* Borrowed from an earlier reading, if there was one: modules, too, may follow their use. */
    const struct zc_names *final_names;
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

/* Takes a ZC_EV_CODE or a ZC_EV_SOURCE. Parts come in order. */
void zc_resolved_add_part(struct zc_resolved *resolved, const struct zc_event *event);
void zc_resolved_free(struct zc_resolved *resolved);

/* These are empty if unknown, and otherwise fit an answer to a viewer. */
struct zc_text zc_resolved_packed(const struct zc_resolved *resolved, const struct zc_names *names,
                                  uint64_t address);
struct zc_text zc_resolved_code(const struct zc_resolved *resolved, uint64_t symbol, size_t size);
struct zc_text zc_resolved_source(const struct zc_resolved *resolved, const struct zc_names *names,
                                  const char *path);

/* See zc_decoder_frames(). */
size_t zc_resolved_frames(const struct zc_resolved *resolved, const struct zc_names *names,
                          uint32_t stack, struct zc_stack_frame *frames, size_t capacity);

#endif
