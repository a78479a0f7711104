#include "cli/report/paths.h"

#include "cli/command.h"
#include "formats/profile/deep.h"
#include "symbols/tree_frames.h"

static void push(struct zc_buffer *buffer, uint32_t number)
{
    allocated(zc_buffer_reserve(buffer, sizeof number));
    zc_buffer_append(buffer, &number, sizeof number);
}

static uint32_t function_of(struct paths *paths, uint64_t address,
                            const struct zc_code_frame *frame)
{
    return zc_tree_intern_frame(paths->tree, paths->decoder->names, address, frame);
}

static const uint32_t *functions_at(struct paths *paths, uint64_t address)
{
    size_t *start = zc_map_find(&paths->addresses, address);
    if (!start) {
        start = allocated(zc_map_add(&paths->addresses, address, sizeof *start));
        *start = paths->functions.size;
        push(&paths->functions, 0);
        struct zc_text packed =
            zc_resolved_packed(&paths->decoder->resolved, paths->decoder->names, address);
        uint32_t count = 0;
        for (struct zc_code_frame frame; zc_frame_unpack(&packed, &frame); count++)
            push(&paths->functions, function_of(paths, address, &frame));
        if (!count)
            push(&paths->functions, function_of(paths, address, &(struct zc_code_frame){0}));
        zc_put32(paths->functions.data + *start, count ? count : 1);
    }
    return (const uint32_t *)(paths->functions.data + *start);
}

/* Goes down from `node` by the frames of a stack, less its link if it has one. */
static uint32_t descend(struct paths *paths, uint32_t node, uint32_t stack)
{
    const struct zc_names *names = paths->decoder->names;
    struct zc_addresses addresses = zc_stack_of(names, stack);
    for (size_t i = addresses.depth - (zc_deep_outer(names, stack) != 0); i--;) {
        const uint32_t *functions = functions_at(paths, zc_stack_address(addresses, i));
        for (uint32_t at = functions[0]; at; at--)
            node = zc_tree_child(paths->tree, node, functions[at]);
    }
    return node;
}

uint32_t paths_node(struct paths *paths, uint32_t stack)
{
    const uint32_t *known = NULL;
    for (; stack && !(known = zc_map_find(&paths->nodes, stack));
         stack = zc_deep_outer(paths->decoder->names, stack))
        push(&paths->chain, stack);

    uint32_t node = known ? *known : ZC_TREE_ROOT;
    while (paths->chain.size) {
        paths->chain.size -= sizeof stack;
        stack = zc_load32(paths->chain.data + paths->chain.size);
        node = descend(paths, node, stack);
        *(uint32_t *)allocated(zc_map_add(&paths->nodes, stack, sizeof node)) = node;
    }
    return node;
}

void paths_free(struct paths *paths)
{
    zc_map_free(&paths->nodes);
    zc_map_free(&paths->addresses);
    zc_buffer_free(&paths->functions);
    zc_buffer_free(&paths->chain);
}
