/*
 * The addresses that stacks are made of, and the frames that they resolve to.
 *
 * A caller's address lies inside its call instruction. Its bits 48 to 59 are a generation, which
 * tells apart the modules that have been loaded at one place. Two generations are set aside.
 */
#ifndef ZC_PROTOCOL_STACK_H
#define ZC_PROTOCOL_STACK_H

#include "protocol/names.h"

enum {
    ZC_GENERATION_SHIFT = 48,
    ZC_GENERATION_NONE = 0xffe, /* The address is in no module that we know. */
    ZC_GENERATION_TEXT = 0xfff, /* The rest is a string handle: that string is one packed frame. */

    ZC_FRAME_NAME_MAX = 4000,
    ZC_FRAMES_MAX = 255, /* For one address. Packed, they take at most ZC_TEXT_MAX bytes. */
};

static inline uint64_t zc_address_in(uint64_t generation, uint64_t address)
{
    return generation << ZC_GENERATION_SHIFT | (address & ((1ULL << ZC_GENERATION_SHIFT) - 1));
}

static inline bool zc_is_text_address(uint64_t address)
{
    return address >> ZC_GENERATION_SHIFT == ZC_GENERATION_TEXT;
}

/* The addresses of any handle, innermost first. There are none in what cannot be a stack. */
struct zc_addresses {
    const char *bytes;
    size_t depth;
};

struct zc_addresses zc_stack_of(const struct zc_names *names, uint64_t handle);

static inline uint64_t zc_stack_address(struct zc_addresses stack, size_t index)
{
    return zc_load64(stack.bytes + index * sizeof(uint64_t));
}

/* One function at an address. Those that were inlined come first, and the real one last. */
struct zc_code_frame {
    struct zc_text function; /* A NUL follows each text that was unpacked. */
    struct zc_text file;     /* Empty if unknown. */
    uint32_t line;

    uint64_t symbol;      /* Where the function starts, or 0 if unknown. */
    uint32_t symbol_size; /* 0 if it was inlined. */
    struct zc_text symbol_file;
    uint32_t symbol_line;
};

enum {
    ZC_PACKED_FRAME_MAX = 20 + 3 * (ZC_FRAME_NAME_MAX + 1)
};

/* Writes at most ZC_PACKED_FRAME_MAX bytes, and returns their end. */
uint8_t *zc_frame_pack(uint8_t *at, const struct zc_code_frame *frame);

/* Takes the first frame off `packed`, which may be anything. Returns false if there is none. */
bool zc_frame_unpack(struct zc_text *packed, struct zc_code_frame *frame);

/* The packed frame of an address for which zc_is_text_address() holds. */
struct zc_text zc_text_frame(const struct zc_names *names, uint64_t address);

#endif
