#include "symbols/debug_file.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct search {
    const struct zc_module *module;
    GElf_Word checksum; /* Of the whole file: all there is to go by without a build id. */
    Elf *elf;
    int fd;
};

Elf *zc_elf_open(const struct zc_module *module, int fd, bool immutable)
{
    Elf *elf = fd < 0 ? NULL : dw.elf_begin(fd, immutable ? ELF_C_READ_MMAP : ELF_C_READ, NULL);
    const void *id = NULL;
    ssize_t size = elf ? dw.dwelf_elf_gnu_build_id(elf, &id) : -1;
    if (size >= 0 && zc_min((size_t)size, ZC_BUILD_ID_MAX) == module->build_id_size &&
        (!size || memcmp(id, module->build_id, module->build_id_size) == 0))
        return elf;
    dw.elf_end(elf);
    return NULL;
}

static GElf_Word checksum_of(int fd)
{
    unsigned char bytes[16384];
    unsigned long checksum = 0;
    for (ssize_t size; (size = read(fd, bytes, sizeof bytes)) > 0;)
        checksum = dw.crc32(checksum, bytes, (unsigned)size);
    return (GElf_Word)checksum;
}

static bool try_path(struct search *search, const char *root, struct zc_text directory,
                     const char *subdirectory, const char *name)
{
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s%.*s/%s%s", root, (int)directory.size, directory.data,
                 subdirectory, name) >= (int)sizeof path)
        return false;
    search->fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (search->fd < 0)
        return false;
    if (search->module->build_id_size || checksum_of(search->fd) == search->checksum)
        search->elf = zc_elf_open(search->module, search->fd, false);
    if (!search->elf)
        close(search->fd);
    return search->elf != NULL;
}

static bool try_build_id(struct search *search, const char *root)
{
    const struct zc_module *module = search->module;
    if (module->build_id_size < 2)
        return false;
    char name[2 * (size_t)ZC_BUILD_ID_MAX + sizeof "/.debug"];
    char *at = name;
    for (size_t i = 0; i < module->build_id_size; i++)
        at += sprintf(at, i ? "%02x" : "%02x/", module->build_id[i]);
    memcpy(at, ".debug", sizeof ".debug");
    return try_path(search, root, zc_text_of(NULL), ".build-id/", name);
}

static bool try_link(struct search *search, const char *root, const char *path, Elf *elf)
{
    const char *name = elf ? dw.dwelf_elf_gnu_debuglink(elf, &search->checksum) : NULL;
    const char *slash = strrchr(path, '/');
    if (!name || !slash)
        return false;
    struct zc_text directory = {path, (size_t)(slash - path)};
    return (strcmp(name, slash + 1) != 0 && try_path(search, "", directory, "", name)) ||
           try_path(search, "", directory, ".debug/", name) ||
           try_path(search, root, directory, "", name);
}

Elf *zc_debug_file_open(const struct zc_module *module, const char *path, Elf *elf, int *fd)
{
    const char *root = "/usr/lib/debug";
    struct search search = {.module = module};
    if (try_build_id(&search, root) || try_link(&search, root, path, elf))
        *fd = search.fd;
    return search.elf;
}
