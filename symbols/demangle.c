#include "symbols/demangle.h"

#include "symbols/load.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>

typedef char *demangler(const char *name, char *buffer, size_t *size, int *status);

/* Sequentially consistent: the flag is set after the function. */
static demangler *_Atomic demangle;
static _Atomic bool tried;

/* By name and not from the program's scope: a plug-in's copy could be unloaded under us. */
void zc_demangler_load(void)
{
    if (tried)
        return;
    void *library = zc_load_library("libstdc++.so.6");
    if (!library)
        library = zc_load_library("libc++abi.so.1");
    if (library)
        demangle = (demangler *)dlsym(library, "__cxa_demangle");
    tried = true;
}

char *zc_demangle(const char *name)
{
    if (strncmp(name, "_Z", 2) != 0)
        return NULL;
    zc_demangler_load();
    return demangle ? demangle(name, NULL, NULL, &(int){0}) : NULL;
}
