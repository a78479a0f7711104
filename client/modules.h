/*
 * The modules that stacks have passed through. Each is noted while it is loaded, so that its
 * addresses keep their meaning when it is gone, or another has taken its place.
 */
#ifndef ZC_CLIENT_MODULES_H
#define ZC_CLIENT_MODULES_H

#include "protocol/names.h"

/* Where a module lies in memory, and what to add to make its addresses those of stack.h. */
struct zc_extent {
    uintptr_t start;
    uintptr_t size;
    uint64_t alias;
    bool ambiguous; /* It has no build id, so another build may pass for it. */
};

void zc_modules_init(struct zc_names *names);
void zc_modules_after_fork(void);

/* Null until the first start. */
const struct zc_names *zc_modules_names(void);

/*
 * The module of an address that cannot be unloaded meanwhile, as one on the caller's stack cannot.
 * Its size is 0 if there is none. The caller has entered its queue. This never calls malloc, and
 * takes a lock only for a module that is new.
 */
struct zc_extent zc_module_around(uintptr_t address);

/*
 * Opens the file that the module was loaded from, or failing that what is at its path now. Returns
 * -1 if there is none. For `immutable`, see zc_image_open(). Any thread may call these.
 */
int zc_module_open(const struct zc_module *module, bool *immutable);

/* When the newest of their files was written, in seconds since 1970. */
uint64_t zc_modules_newest(void);

#endif
