/*
 * DWARF: the functions, inlined or not, and the line at an address. A compilation unit is indexed
 * when it is first asked about, since libdw's own search would walk it for each address.
 */
#ifndef ZC_SYMBOLS_UNITS_H
#define ZC_SYMBOLS_UNITS_H

#include "symbols/libdw.h"
#include "symbols/ranges.h"

/* A function, or one place where one was inlined. Its texts are null if unknown. */
struct zc_scope {
    const char *name;
    bool has_linkage_name; /* If not, a C++ name lacks its class and parameters. */
    const char *file;
    uint32_t line;
    uint64_t start; /* Of its first piece. */

    struct zc_scope *caller; /* What it was inlined into, or null. */
    const char *call_file;
    uint32_t call_line;
};

struct zc_spot {
    const struct zc_scope *scope; /* The innermost, or null. */
    const char *file;
    uint32_t line;
};

/* All zeros knows nothing. */
struct zc_units {
    Dwarf *dwarf;
    struct zc_unit *all;
    size_t count;
    struct zc_ranges ranges;
};

/* Returns false if `elf`, which may be null, describes no code. It must outlive the units. */
bool zc_units_load(struct zc_units *units, Elf *elf);
void zc_units_free(struct zc_units *units);

/* What this points to lasts as long as the units. */
struct zc_spot zc_units_find(struct zc_units *units, uint64_t address);

#endif
