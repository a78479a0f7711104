#include "symbols/libdw.h"

#include "symbols/load.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdlib.h>

const struct zc_libdw *_Atomic zc_libdw;

static bool find_functions(struct zc_libdw *table)
{
    void *library = zc_load_library("libdw.so.1");
    if (!library)
        return false;
    bool found = true;
#define FIND(name) found &= (table->name = (__typeof__(table->name))dlsym(library, #name)) != NULL;
    ZC_LIBDW_FUNCTIONS(FIND)
    FIND(crc32)
    return found && table->elf_version(EV_CURRENT) != EV_NONE;
}

static void load(void)
{
    struct zc_libdw *table = malloc(sizeof *table);
    const struct zc_libdw *none = NULL;
    if (!table || !find_functions(table) ||
        !atomic_compare_exchange_strong(&zc_libdw, &none, table))
        free(table);
}

bool zc_libdw_load(void)
{
    static _Atomic bool tried; /* Sequentially consistent: it is set after the table. */
    if (!tried)
        zc_load_run(load);
    tried = true;
    return zc_libdw;
}
