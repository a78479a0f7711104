/* ELF files, and the search for a module's separate debug file. Nothing is ever downloaded. */
#ifndef ZC_SYMBOLS_DEBUG_FILE_H
#define ZC_SYMBOLS_DEBUG_FILE_H

#include "protocol/names.h"
#include "symbols/libdw.h"

/* Returns null unless `fd` is an ELF file with the module's build id, or like it has none. */
Elf *zc_elf_open(const struct zc_module *module, int fd, bool immutable);

/*
 * Looks by build id, and then by the debug link of `elf` (which may be null), where gdb does.
 * Returns null, or the file; in which case the caller closes *fd when it has read what it needs.
 */
Elf *zc_debug_file_open(const struct zc_module *module, const char *path, Elf *elf, int *fd);

#endif
