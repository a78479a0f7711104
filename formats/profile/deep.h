/*
 * Paths that are deeper than a recording's stacks can be.
 *
 * Such a path is a chain of stacks. The outermost frame of each but the last is a link: a text
 * frame whose `line` is the handle of the stack that goes on from there, which is a lower handle.
 * A reader that knows nothing of this shows the inner part, and the link's name says what it lacks.
 */
#ifndef ZC_FORMATS_PROFILE_DEEP_H
#define ZC_FORMATS_PROFILE_DEEP_H

#include "protocol/stack.h"

#include <stdbool.h>

#define ZC_DEEP_LINK_NAME "(outer frames)"

static inline struct zc_code_frame zc_deep_link(uint32_t outer)
{
    return (struct zc_code_frame){.function = zc_text_of(ZC_DEEP_LINK_NAME), .line = outer};
}

/* The stack that goes on from this one's outermost frame, or 0 if that is no link. */
static inline uint32_t zc_deep_outer(const struct zc_names *names, uint32_t stack)
{
    struct zc_addresses addresses = zc_stack_of(names, stack);
    uint64_t last = addresses.depth ? zc_stack_address(addresses, addresses.depth - 1) : 0;
    if (!zc_is_text_address(last))
        return 0;
    struct zc_text packed = zc_text_frame(names, last);
    struct zc_code_frame frame;
    bool is_link = zc_frame_unpack(&packed, &frame) && frame.line < stack &&
                   strcmp(frame.function.data, ZC_DEEP_LINK_NAME) == 0;
    return is_link ? frame.line : 0;
}

#endif
