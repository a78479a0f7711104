/* The functions in an ELF file's symbol table. All zeros has none. */
#ifndef ZC_SYMBOLS_SYMTAB_H
#define ZC_SYMBOLS_SYMTAB_H

#include "symbols/libdw.h"
#include "symbols/ranges.h"

struct zc_symtab {
    const Elf64_Sym *symbols;
    const char *names;
    struct zc_ranges ranges; /* Numbered by index in `symbols`. */
};

/* Reads a table of `type`, if `elf` (which may be null) has one. That must outlive it. */
bool zc_symtab_load(struct zc_symtab *symtab, Elf *elf, Elf64_Word type);
void zc_symtab_free(struct zc_symtab *symtab);

static inline const char *zc_symtab_name(const struct zc_symtab *symtab,
                                         const struct zc_range *range)
{
    return symtab->names + symtab->symbols[range->number].st_name;
}

#endif
