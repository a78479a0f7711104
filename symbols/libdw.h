/* The functions that we use of libdw, and of the libraries that it brings: dw.dwarf_tag(…). */
#ifndef ZC_SYMBOLS_LIBDW_H
#define ZC_SYMBOLS_LIBDW_H

#include <elfutils/libdw.h>
#include <elfutils/libdwelf.h>
#include <stdbool.h>

#define ZC_LIBDW_FUNCTIONS(F)  \
    F(dwarf_attr_integrate)    \
    F(dwarf_begin_elf)         \
    F(dwarf_child)             \
    F(dwarf_cu_die)            \
    F(dwarf_end)               \
    F(dwarf_filesrc)           \
    F(dwarf_formstring)        \
    F(dwarf_formudata)         \
    F(dwarf_get_units)         \
    F(dwarf_getsrc_die)        \
    F(dwarf_getsrcfiles)       \
    F(dwarf_lineno)            \
    F(dwarf_linesrc)           \
    F(dwarf_ranges)            \
    F(dwarf_siblingof)         \
    F(dwarf_tag)               \
    F(dwelf_elf_gnu_build_id)  \
    F(dwelf_elf_gnu_debuglink) \
    F(elf64_getphdr)           \
    F(elf64_getshdr)           \
    F(elf_begin)               \
    F(elf_cntl)                \
    F(elf_end)                 \
    F(elf_getdata)             \
    F(elf_getphdrnum)          \
    F(elf_getscn)              \
    F(elf_nextscn)             \
    F(elf_version)

struct zc_libdw {
#define ZC_MEMBER(name) __typeof__(name) *(name);
    ZC_LIBDW_FUNCTIONS(ZC_MEMBER)
#undef ZC_MEMBER
    unsigned long (*crc32)(unsigned long crc, const unsigned char *bytes, unsigned size);
};

/* Sequentially consistent: it is set once, and publishes the table. */
extern const struct zc_libdw *_Atomic zc_libdw;
#define dw (*zc_libdw)

/* Returns whether the functions are there. Any thread may call it, and none waits for another. */
bool zc_libdw_load(void);

#endif
