#include "client/tracy/switches.h"

#include <link.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* Terminated texts, NAME=VALUE, up to an empty one. They are copies: a plug-in may be unloaded. */
static char compiled[1024];

/* The entry that starts with `size` bytes of `name` and then "=", or else the empty one. */
static char *entry_of(const char *name, size_t size)
{
    char *entry = compiled;
    while (*entry && (strncmp(entry, name, size) != 0 || entry[size] != '='))
        entry += strlen(entry) + 1;
    return entry;
}

/* Every source file has its own notes. The first counts, so the program's come before others. */
static void read_notes(const char *at, const char *end)
{
    static const char owner[12] = "zonecast";
    while ((at = memmem(at, (size_t)(end - at), owner, sizeof owner))) {
        at += sizeof owner;
        size_t size = strnlen(at, (size_t)(end - at));
        const char *equals = memchr(at, '=', size);
        char *entry = equals ? entry_of(at, (size_t)(equals - at)) : NULL;
        if (entry && !*entry && size + 2 <= (size_t)(compiled + sizeof compiled - entry))
            memcpy(entry, at, size);
    }
}

static int read_module(struct dl_phdr_info *module, size_t size, void *context)
{
    (void)size;
    (void)context;
    for (size_t i = 0; i < module->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &module->dlpi_phdr[i];
        /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        const char *start = (const char *)(module->dlpi_addr + segment->p_vaddr);
        if (segment->p_type == PT_NOTE)
            read_notes(start, start + segment->p_memsz);
    }
    return 0;
}

static void read_modules(void)
{
    dl_iterate_phdr(read_module, NULL);
}

/* At load, so that a start never waits for the loader's lock. An event may come earlier still. */
__attribute__((constructor(101))) static void read_once(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_modules);
}

const char *zc_tracy_setting(const char *name)
{
    const char *value = secure_getenv(name);
    if (value && *value)
        return value;
    read_once();
    const char *entry = entry_of(name, strlen(name));
    return *entry ? entry + strlen(name) + 1 : NULL;
}

bool zc_tracy_switch(const char *name)
{
    const char *value = zc_tracy_setting(name);
    return value && value[strspn(value, " \t")] == '1';
}
