#include "symbols/units.h"

#include "symbols/demangle.h"

#include <dwarf.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    NESTING_MAX = 512 /* A damaged file must not overflow the stack. */
};

struct function {
    Dwarf_Die die;
    uint32_t caller; /* One more than its index, or 0. */
    bool described;
    char *demangled;
    struct zc_scope scope;
};

/* A relative file name of libdw's, and the same from the root. */
struct path {
    const char *relative;
    char whole[];
};

struct zc_unit {
    Dwarf_Die die;
    Dwarf_Die split; /* The same, unless the functions are in a .dwo file. */
    bool indexed;
    const char *directory;
    void *paths; /* A tree of struct path. */
    struct function *functions;
    size_t count;
    struct zc_ranges ranges;
};

/* Returns the start of the first, or 0. The linker leaves code that it discarded at address 0. */
static uint64_t add_ranges(struct zc_ranges *ranges, Dwarf_Die *die, size_t number)
{
    uint64_t first = 0;
    Dwarf_Addr base;
    Dwarf_Addr start;
    Dwarf_Addr end;
    for (ptrdiff_t next = 0; (next = dw.dwarf_ranges(die, next, &base, &start, &end)) > 0;) {
        if (!start || start >= end)
            continue;
        zc_ranges_add(ranges, start, end, (uint32_t)number);
        first = first ? first : start;
    }
    return first;
}

static const char *text_of(Dwarf_Die *die, unsigned name)
{
    return dw.dwarf_formstring(dw.dwarf_attr_integrate(die, name, &(Dwarf_Attribute){0}));
}

/* ---- Indexing ------------------------------------------------------------------------------- */

/* Returns one more than the new function's index, or 0 if the function has no code here. */
static uint32_t add_function(struct zc_unit *unit, Dwarf_Die *die, uint32_t caller)
{
    struct function *functions = zc_grow(unit->functions, unit->count, sizeof *functions);
    if (!functions)
        return 0;
    unit->functions = functions;
    uint64_t start = add_ranges(&unit->ranges, die, unit->count);
    if (!start)
        return 0;
    functions[unit->count++] =
        (struct function){.die = *die, .caller = caller, .scope.start = start};
    return (uint32_t)unit->count;
}

static void index_children(struct zc_unit *unit, Dwarf_Die *parent, uint32_t caller, int depth)
{
    Dwarf_Die die;
    if (depth == NESTING_MAX || dw.dwarf_child(parent, &die) != 0)
        return;
    do {
        switch (dw.dwarf_tag(&die)) {
        case DW_TAG_subprogram:
            index_children(unit, &die, add_function(unit, &die, 0), depth + 1);
            break;
        case DW_TAG_inlined_subroutine:
            if (caller)
                index_children(unit, &die, add_function(unit, &die, caller), depth + 1);
            break;
        case DW_TAG_lexical_block:
        case DW_TAG_try_block:
        case DW_TAG_catch_block:
        case DW_TAG_module:
        case DW_TAG_namespace:
        case DW_TAG_class_type:
        case DW_TAG_structure_type:
        case DW_TAG_union_type:
            index_children(unit, &die, caller, depth + 1);
            break;
        default:
            break;
        }
    } while (dw.dwarf_siblingof(&die, &die) == 0);
}

static void index_unit(struct zc_unit *unit)
{
    unit->indexed = true;
    unit->directory = text_of(&unit->die, DW_AT_comp_dir);
    index_children(unit, &unit->split, 0, 0);
    zc_ranges_sort(&unit->ranges);
}

bool zc_units_load(struct zc_units *units, Elf *elf)
{
    units->dwarf = elf ? dw.dwarf_begin_elf(elf, DWARF_C_READ, NULL) : NULL;
    Dwarf_Die die;
    Dwarf_Die split;
    uint8_t type;
    for (Dwarf_CU *cu = NULL; units->dwarf && dw.dwarf_get_units(units->dwarf, cu, &cu, NULL, &type,
                                                                 &die, &split) == 0;) {
        struct zc_unit *all = zc_grow(units->all, units->count, sizeof *all);
        if (!all)
            break;
        units->all = all;
        bool is_split = type == DW_UT_skeleton && split.addr;
        if (add_ranges(&units->ranges, &die, units->count))
            all[units->count++] = (struct zc_unit){.die = die, .split = is_split ? split : die};
    }
    zc_ranges_sort(&units->ranges);
    if (!units->count)
        zc_units_free(units);
    return units->count > 0;
}

void zc_units_free(struct zc_units *units)
{
    for (size_t i = 0; i < units->count; i++) {
        struct zc_unit *unit = &units->all[i];
        for (size_t j = 0; j < unit->count; j++)
            free(unit->functions[j].demangled);
        tdestroy(unit->paths, free);
        free(unit->functions);
        free(unit->ranges.all);
    }
    free(units->all);
    free(units->ranges.all);
    dw.dwarf_end(units->dwarf);
    *units = (struct zc_units){0};
}

/* ---- Finding -------------------------------------------------------------------------------- */

static int compare_paths(const void *left, const void *right)
{
    uintptr_t a = (uintptr_t)((const struct path *)left)->relative;
    uintptr_t b = (uintptr_t)((const struct path *)right)->relative;
    return (a > b) - (a < b);
}

/* libdw puts the compiler's directory before some relative names, and not before others. */
static const char *whole_path(struct zc_unit *unit, const char *file)
{
    if (!file || file[0] == '/' || !unit->directory || unit->directory[0] != '/')
        return file;
    struct path **known = tfind(&(struct path){file}, &unit->paths, compare_paths);
    if (known)
        return (*known)->whole;

    struct path *path = malloc(sizeof *path + strlen(unit->directory) + strlen(file) + 2);
    if (!path)
        return file;
    path->relative = file;
    sprintf(path->whole, "%s/%s", unit->directory, file);
    if (tsearch(path, &unit->paths, compare_paths))
        return path->whole;
    free(path);
    return file;
}

static uint32_t line_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Word line = 0;
    dw.dwarf_formudata(dw.dwarf_attr_integrate(die, name, &(Dwarf_Attribute){0}), &line);
    return (uint32_t)line;
}

/* Not dwarf_decl_file(), which has assertions, and does not know DWARF 5's file 0. */
static const char *file_of(struct zc_unit *unit, Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number;
    Dwarf_Die owner;
    Dwarf_Files *files;
    if (dw.dwarf_formudata(dw.dwarf_attr_integrate(die, name, &attribute), &number) != 0 ||
        !dw.dwarf_cu_die(attribute.cu, &owner, NULL, NULL, NULL, NULL, NULL, NULL) ||
        dw.dwarf_getsrcfiles(&owner, &files, NULL) != 0)
        return NULL;
    return whole_path(unit, dw.dwarf_filesrc(files, number, NULL, NULL));
}

static struct zc_scope *describe(struct zc_unit *unit, struct function *function)
{
    struct zc_scope *scope = &function->scope;
    if (function->described)
        return scope;
    function->described = true;

    const char *linkage_name = text_of(&function->die, DW_AT_linkage_name);
    function->demangled = linkage_name ? zc_demangle(linkage_name) : NULL;
    scope->has_linkage_name = function->demangled != NULL;
    scope->name = function->demangled ? function->demangled : text_of(&function->die, DW_AT_name);
    scope->file = file_of(unit, &function->die, DW_AT_decl_file);
    scope->line = line_of(&function->die, DW_AT_decl_line);
    if (!function->caller)
        return scope;

    /* A symbol is known by its address, so an inlined one cannot share its caller's. */
    scope->caller = describe(unit, &unit->functions[function->caller - 1]);
    for (const struct zc_scope *outer = scope->caller; outer;) {
        bool shared = outer->start == scope->start;
        scope->start += shared;
        outer = shared ? scope->caller : outer->caller;
    }
    scope->call_file = file_of(unit, &function->die, DW_AT_call_file);
    scope->call_line = line_of(&function->die, DW_AT_call_line);
    return scope;
}

struct zc_spot zc_units_find(struct zc_units *units, uint64_t address)
{
    const struct zc_range *range = zc_ranges_find(&units->ranges, address);
    if (!range)
        return (struct zc_spot){0};
    struct zc_unit *unit = &units->all[range->number];
    if (!unit->indexed)
        index_unit(unit);

    int line = 0;
    Dwarf_Line *row = dw.dwarf_getsrc_die(&unit->die, address);
    dw.dwarf_lineno(row, &line);
    range = zc_ranges_find(&unit->ranges, address);
    return (struct zc_spot){
        .scope = range ? describe(unit, &unit->functions[range->number]) : NULL,
        .file = whole_path(unit, dw.dwarf_linesrc(row, NULL, NULL)),
        .line = (uint32_t)line,
    };
}
