/* What the dynamic loader has in memory. Nothing here takes a lock or calls malloc. */
#ifndef ZC_CLIENT_LINUX_LOADED_H
#define ZC_CLIENT_LINUX_LOADED_H

#include "protocol/text.h"

#include <limits.h>
#include <stdbool.h>

/* It points into the module, so it lasts only while that stays loaded. */
struct zc_loaded {
    uintptr_t start;
    uintptr_t end;
    uintptr_t bias;
    const char *name; /* As it was given to the loader. Empty for the main program. */
};

bool zc_loaded_find(uintptr_t address, struct zc_loaded *loaded);

/* Empty if it has none. */
struct zc_text zc_loaded_build_id(const struct zc_loaded *loaded);

/* From the root if that can be found out, since the working directory may change. */
void zc_loaded_path(const struct zc_loaded *loaded, char path[PATH_MAX]);

/* The sorted table in a module's .eh_frame_hdr. */
struct zc_unwind_index {
    uintptr_t base;
    uintptr_t entries;
    size_t size;
};

/* Returns false if the module around `address` has none in the form that all linkers write. */
bool zc_loaded_unwind_index(uintptr_t address, struct zc_unwind_index *index);

struct zc_loaded_function {
    uintptr_t start;
    uint32_t size;
};

/* The function around `address`, by the unwind table. Without one it starts there, and is empty. */
struct zc_loaded_function zc_loaded_function_at(uintptr_t address);

/* Whether a module has these bytes in a segment that can be read. */
bool zc_loaded_is_readable(uintptr_t address, size_t size);

/* Opens the main program's file, even if that has been deleted. */
int zc_open_program(void);

#endif
