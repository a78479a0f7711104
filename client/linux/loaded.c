#include "client/linux/loaded.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <inttypes.h>
#include <link.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <unistd.h>

/* Unlike /proc/self, this still works when the main thread has ended. */
#define PROGRAM "/proc/thread-self/exe"

struct segments {
    const Elf64_Phdr *all;
    size_t count;
};

static const void *pointer_to(uintptr_t address)
{
    return (const void *)address; /* NOLINT(performance-no-int-to-ptr) */
}

static struct segments segments_of(const struct zc_loaded *loaded)
{
    if (!loaded->name[0])
        return (struct segments){pointer_to(getauxval(AT_PHDR)), getauxval(AT_PHNUM)};

    /* Only the first page is sure to be readable. */
    const Elf64_Ehdr *header = pointer_to(loaded->start);
    if (memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
        header->e_phoff + header->e_phnum * sizeof(Elf64_Phdr) > 4096)
        return (struct segments){0};
    return (struct segments){pointer_to(loaded->start + header->e_phoff), header->e_phnum};
}

/* The loader reports the main program one segment at a time, if there are gaps between them. */
static void span_segments(struct zc_loaded *loaded)
{
    struct segments segments = segments_of(loaded);
    for (const Elf64_Phdr *at = segments.all; at != segments.all + segments.count; at++) {
        if (at->p_type == PT_LOAD) {
            loaded->start = zc_min(loaded->start, loaded->bias + at->p_vaddr);
            loaded->end = zc_max(loaded->end, loaded->bias + at->p_vaddr + at->p_memsz);
        }
    }
}

bool zc_loaded_find(uintptr_t address, struct zc_loaded *loaded)
{
    struct dl_find_object found;
    if (_dl_find_object((void *)pointer_to(address), &found) != 0)
        return false;
    *loaded = (struct zc_loaded){(uintptr_t)found.dlfo_map_start, (uintptr_t)found.dlfo_map_end,
                                 found.dlfo_link_map->l_addr, found.dlfo_link_map->l_name};
    if (!loaded->name[0])
        span_segments(loaded);
    return true;
}

static struct zc_text build_id_in(const char *notes, size_t size, size_t alignment)
{
    const size_t mask = alignment == 8 ? 7 : 3;
    for (size_t at = 0; at + sizeof(Elf64_Nhdr) <= size;) {
        Elf64_Nhdr note;
        memcpy(&note, notes + at, sizeof note);
        size_t content = (at + sizeof note + note.n_namesz + mask) & ~mask;
        if (note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof "GNU" &&
            content + note.n_descsz <= size &&
            memcmp(notes + at + sizeof note, "GNU", sizeof "GNU") == 0)
            return (struct zc_text){notes + content, note.n_descsz};
        at = (content + note.n_descsz + mask) & ~mask;
    }
    return (struct zc_text){"", 0};
}

struct zc_text zc_loaded_build_id(const struct zc_loaded *loaded)
{
    struct zc_text id = {"", 0};
    struct segments segments = segments_of(loaded);
    for (size_t i = 0; i < segments.count && !id.size; i++) {
        const Elf64_Phdr *segment = &segments.all[i];
        if (segment->p_type == PT_NOTE)
            id = build_id_in(pointer_to(loaded->bias + segment->p_vaddr), segment->p_memsz,
                             segment->p_align);
    }
    return id;
}

static bool read_link(const char *link, char path[PATH_MAX])
{
    static const char deleted[] = " (deleted)";
    ssize_t size = readlink(link, path, PATH_MAX - 1);
    if (size <= 0)
        return false;
    path[size] = '\0';
    ssize_t rest = size - (ssize_t)strlen(deleted);
    if (rest > 0 && strcmp(path + rest, deleted) == 0)
        path[rest] = '\0';
    return true;
}

/* The kernel knows the file of each mapping, by its exact range. */
static bool path_of_mapping(const struct zc_loaded *loaded, char path[PATH_MAX])
{
    struct segments segments = segments_of(loaded);
    const uintptr_t mask = (uintptr_t)getpagesize() - 1;
    for (size_t i = 0; i < segments.count; i++) {
        uintptr_t start = loaded->bias + segments.all[i].p_vaddr;
        char link[64];
        snprintf(link, sizeof link, "/proc/self/map_files/%" PRIxPTR "-%" PRIxPTR, start & ~mask,
                 (start + segments.all[i].p_filesz + mask) & ~mask);
        if (segments.all[i].p_type == PT_LOAD && read_link(link, path))
            return true;
    }
    return false;
}

void zc_loaded_path(const struct zc_loaded *loaded, char path[PATH_MAX])
{
    if (!path_of_mapping(loaded, path) &&
        (loaded->name[0] || !(read_link("/proc/self/exe", path) || read_link(PROGRAM, path))))
        path[zc_text_copy(path, zc_text_of(loaded->name), PATH_MAX - 1)] = '\0';
}

bool zc_loaded_unwind_index(uintptr_t address, struct zc_unwind_index *index)
{
    /* The version, then encodings: a 32-bit pointer, a 32-bit count, and pairs of 32-bit offsets.
     */
    static const uint8_t usual[] = {1, 0x1b, 0x03, 0x3b};
    struct dl_find_object found;
    if (_dl_find_object((void *)pointer_to(address), &found) != 0 || !found.dlfo_eh_frame ||
        memcmp(found.dlfo_eh_frame, usual, sizeof usual) != 0)
        return false;
    const uint8_t *header = found.dlfo_eh_frame;
    *index = (struct zc_unwind_index){(uintptr_t)header, (uintptr_t)(header + 12),
                                      (size_t)zc_load32(header + 8) * 8};
    return true;
}

static uintptr_t add_offset(uintptr_t base, uintptr_t field)
{
    return base + (uintptr_t)(intptr_t)(int32_t)zc_load32(pointer_to(field));
}

struct zc_loaded_function zc_loaded_function_at(uintptr_t address)
{
    const struct zc_loaded_function none = {address, 0};
    struct zc_unwind_index index;
    if (!zc_loaded_unwind_index(address, &index))
        return none;
    size_t low = 0;
    for (size_t high = index.size / 8; low < high;) {
        size_t middle = (low + high) / 2;
        if (add_offset(index.base, index.entries + 8 * middle) <= address)
            low = middle + 1;
        else
            high = middle;
    }
    if (!low)
        return none;

    /* After two words its description has the start and the size, if it is in the usual form. */
    uintptr_t start = add_offset(index.base, index.entries + 8 * low - 8);
    uintptr_t fields = add_offset(index.base, index.entries + 8 * low - 4) + 8;
    uint32_t size = zc_load32(pointer_to(fields + 4));
    return add_offset(fields, fields) == start && address - start < size
               ? (struct zc_loaded_function){start, size}
               : none;
}

bool zc_loaded_is_readable(uintptr_t address, size_t size)
{
    struct zc_loaded loaded;
    if (!zc_loaded_find(address, &loaded))
        return false;
    struct segments segments = segments_of(&loaded);
    for (const Elf64_Phdr *at = segments.all; at != segments.all + segments.count; at++) {
        /* The rest of a segment's last page is mapped too. */
        uintptr_t start = loaded.bias + at->p_vaddr;
        if (at->p_type == PT_LOAD && at->p_flags & PF_R && address >= (start & ~4095UL) &&
            address + size <= ((start + at->p_memsz + 4095) & ~4095UL))
            return true;
    }
    return false;
}

int zc_open_program(void)
{
    int fd = open("/proc/self/exe", O_RDONLY | O_CLOEXEC);
    return fd >= 0 ? fd : open(PROGRAM, O_RDONLY | O_CLOEXEC);
}
