/* How a call tree names the frames of sampled stacks. */
#ifndef ZC_SYMBOLS_TREE_FRAMES_H
#define ZC_SYMBOLS_TREE_FRAMES_H

#include "protocol/stack.h"
#include "symbols/tree.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>

/* zc_tree_intern() for one frame at `address`. If it is all zeros, the address is its name. */
static inline uint32_t zc_tree_intern_frame(struct zc_tree *tree, const struct zc_names *names,
                                            uint64_t address, const struct zc_code_frame *frame)
{
    struct zc_tree_function function = {frame->function, frame->symbol_file, frame->symbol_line};
    if (!function.file.size)
        function = (struct zc_tree_function){frame->function, frame->file, 0};
    if (function.name.size)
        return zc_tree_intern(tree, &function);

    char name[NAME_MAX + 32];
    const struct zc_module *module = zc_names_module_at(names, address);
    if (module)
        snprintf(name, sizeof name, "%.*s+0x%" PRIx64, NAME_MAX,
                 basename(zc_names_string(names, module->path).data), address - module->bias);
    else
        snprintf(name, sizeof name, "0x%" PRIx64, zc_address_in(0, address));
    function.name = zc_text_of(name);
    return zc_tree_intern(tree, &function);
}

#endif
