#include "symbols/libdw.h"

#include "symbols/load.h"

#include <dlfcn.h>

struct zc_libdw zc_libdw;

bool zc_libdw_load(void)
{
    static bool tried;
    static bool loaded;
    if (tried)
        return loaded;
    tried = true;
    void *library = zc_load_library("libdw.so.1");
    if (!library)
        return false;

    loaded = true;
#define FIND(name) loaded &= (dw.name = (__typeof__(dw.name))dlsym(library, #name)) != NULL;
    ZC_LIBDW_FUNCTIONS(FIND)
    FIND(crc32)
    loaded = loaded && dw.elf_version(EV_CURRENT) != EV_NONE;
    return loaded;
}
