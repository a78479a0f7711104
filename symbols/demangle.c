#include "symbols/demangle.h"

#include "symbols/load.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>

typedef char *demangler(const char *name, char *buffer, size_t *size, int *status);

static demangler *demangle;

/* By name and not from the program's scope: a plug-in's copy could be unloaded under us. */
static void load(void)
{
    void *library = zc_load_library("libstdc++.so.6");
    if (!library)
        library = zc_load_library("libc++abi.so.1");
    demangle = library ? (demangler *)dlsym(library, "__cxa_demangle") : NULL;
}

char *zc_demangle(const char *name)
{
    static bool tried;
    if (strncmp(name, "_Z", 2) != 0)
        return NULL;
    if (!tried)
        zc_load_run(load);
    tried = true;
    return demangle ? demangle(name, NULL, NULL, &(int){0}) : NULL;
}
