/* Where a writer's bytes go. The owner deals with a failure, and the writer goes on. */
#ifndef ZC_FORMATS_OUTLET_H
#define ZC_FORMATS_OUTLET_H

#include <stddef.h>

struct zc_outlet {
    void (*write)(void *context, const void *bytes, size_t size);
    void *context;
};

#endif
