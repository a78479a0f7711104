#include "symbols/symtab.h"

#include <stdlib.h>

static bool is_function(const Elf64_Sym *symbol)
{
    unsigned type = ELF64_ST_TYPE(symbol->st_info);
    return symbol->st_shndx != SHN_UNDEF && (type == STT_FUNC || type == STT_GNU_IFUNC);
}

static bool load_section(struct zc_symtab *symtab, Elf_Scn *symbol_section, Elf_Scn *name_section)
{
    const Elf_Data *symbols = dw.elf_getdata(symbol_section, NULL);
    const Elf_Data *names = dw.elf_getdata(name_section, NULL);
    if (!symbols || !symbols->d_buf || !names || !names->d_buf || !names->d_size ||
        ((const char *)names->d_buf)[names->d_size - 1])
        return false;

    symtab->symbols = symbols->d_buf;
    symtab->names = names->d_buf;
    for (uint32_t i = 0; i < symbols->d_size / sizeof(Elf64_Sym); i++) {
        const Elf64_Sym *symbol = &symtab->symbols[i];
        if (is_function(symbol) && symbol->st_name < names->d_size)
            zc_ranges_add(&symtab->ranges, symbol->st_value, symbol->st_value + symbol->st_size, i);
    }
    zc_ranges_sort(&symtab->ranges);
    return true;
}

bool zc_symtab_load(struct zc_symtab *symtab, Elf *elf, Elf64_Word type)
{
    for (Elf_Scn *section = NULL; elf && (section = dw.elf_nextscn(elf, section));) {
        const Elf64_Shdr *header = dw.elf64_getshdr(section);
        if (header && header->sh_type == type)
            return load_section(symtab, section, dw.elf_getscn(elf, header->sh_link));
    }
    return false;
}

void zc_symtab_free(struct zc_symtab *symtab)
{
    free(symtab->ranges.all);
}
