#include "symbols/image.h"

#include "symbols/debug_file.h"
#include "symbols/demangle.h"
#include "symbols/symtab.h"
#include "symbols/units.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

struct zc_image {
    const struct zc_module *module;
    Elf *elf; /* Either of these may be null. */
    Elf *debug;
    struct stat file;
    const Elf64_Phdr *segments;
    size_t segment_count;
    struct zc_symtab symtab;
    struct zc_units units;

    /* A viewer asks about each instruction of a function in turn. */
    const struct zc_range *last_symbol;
    char *last_demangled;
};

void zc_images_prepare(void)
{
    zc_libdw_load();
}

struct zc_image *zc_image_open(const struct zc_module *module, const char *path, int fd,
                               bool immutable)
{
    struct zc_image *image = zc_libdw_load() ? calloc(1, sizeof *image) : NULL;
    if (!image)
        return NULL;
    image->module = module;
    image->elf = zc_elf_open(module, fd, immutable);
    if (image->elf && fstat(fd, &image->file) == 0 &&
        (image->segments = dw.elf64_getphdr(image->elf)))
        dw.elf_getphdrnum(image->elf, &image->segment_count);

    int debug_fd = -1;
    if (!zc_units_load(&image->units, image->elf)) {
        image->debug = zc_debug_file_open(module, path, image->elf, &debug_fd);
        zc_units_load(&image->units, image->debug);
    }
    if (!zc_symtab_load(&image->symtab, image->elf, SHT_SYMTAB) &&
        !zc_symtab_load(&image->symtab, image->debug, SHT_SYMTAB))
        zc_symtab_load(&image->symtab, image->elf, SHT_DYNSYM);

    dw.elf_cntl(image->elf, ELF_C_FDDONE);
    dw.elf_cntl(image->debug, ELF_C_FDDONE);
    if (debug_fd >= 0)
        close(debug_fd);
    return image;
}

void zc_image_close(struct zc_image *image)
{
    if (!image)
        return;
    zc_units_free(&image->units);
    zc_symtab_free(&image->symtab);
    dw.elf_end(image->debug);
    dw.elf_end(image->elf);
    free(image->last_demangled);
    free(image);
}

static const char *demangled_symbol(struct zc_image *image, const struct zc_range *symbol)
{
    if (symbol != image->last_symbol) {
        free(image->last_demangled);
        image->last_demangled = zc_demangle(zc_symtab_name(&image->symtab, symbol));
        image->last_symbol = symbol;
    }
    return image->last_demangled;
}

/* Both may be null. The symbol table has the whole C++ names of static functions too. */
static const char *function_name(struct zc_image *image, const struct zc_scope *scope,
                                 const struct zc_range *symbol)
{
    const char *name = scope ? scope->name : NULL;
    if (!symbol || (scope && scope->has_linkage_name))
        return name;
    const char *demangled = demangled_symbol(image, symbol);
    if (demangled)
        return demangled;
    return name ? name : zc_symtab_name(&image->symtab, symbol);
}

static uint8_t *pack(struct zc_image *image, uint8_t *at, struct zc_spot spot,
                     const struct zc_range *symbol)
{
    const struct zc_scope *scope = spot.scope;
    struct zc_code_frame frame = {
        .function = zc_text_of(function_name(image, scope, symbol)),
        .file = zc_text_of(spot.file),
        .line = spot.line,
        .symbol = scope ? scope->start + image->module->bias : 0,
        .symbol_file = zc_text_of(scope && scope->file ? scope->file : spot.file),
        .symbol_line = scope ? scope->line : 0,
    };
    if (symbol) {
        frame.symbol = symbol->start + image->module->bias;
        frame.symbol_size = (uint32_t)(symbol->end - symbol->start);
    }
    return zc_frame_pack(at, &frame);
}

size_t zc_image_frames(struct zc_image *image, uint64_t address, uint8_t *packed)
{
    address -= image->module->bias;
    const struct zc_range *symbol = zc_ranges_find(&image->symtab.ranges, address);
    struct zc_spot spot = zc_units_find(&image->units, address);
    if (!symbol && !spot.scope && !spot.file)
        return 0;

    /* Room is kept for the real function, however many were inlined. */
    uint8_t *at = packed;
    for (size_t count = 1; spot.scope && spot.scope->caller; count++) {
        if (count < ZC_FRAMES_MAX && at - packed <= ZC_TEXT_MAX - 2 * ZC_PACKED_FRAME_MAX)
            at = pack(image, at, spot, NULL);
        spot = (struct zc_spot){spot.scope->caller, spot.scope->call_file, spot.scope->call_line};
    }
    return (size_t)(pack(image, at, spot, symbol) - packed);
}

static bool is_same_file(const struct stat *known, int fd)
{
    struct stat file;
    return fstat(fd, &file) == 0 && file.st_dev == known->st_dev && file.st_ino == known->st_ino &&
           file.st_mtim.tv_sec == known->st_mtim.tv_sec &&
           file.st_mtim.tv_nsec == known->st_mtim.tv_nsec;
}

bool zc_image_code(const struct zc_image *image, int fd, uint64_t address, uint8_t *code,
                   size_t size)
{
    for (size_t i = 0; i < image->segment_count; i++) {
        const Elf64_Phdr *segment = &image->segments[i];
        uint64_t offset = address - image->module->bias - segment->p_vaddr;
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_X) && offset < segment->p_filesz &&
            size <= segment->p_filesz - offset)
            return is_same_file(&image->file, fd) &&
                   pread(fd, code, size, (off_t)(segment->p_offset + offset)) == (ssize_t)size;
    }
    return false;
}
