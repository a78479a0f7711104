#ifndef ZC_SYMBOLS_DEMANGLE_H
#define ZC_SYMBOLS_DEMANGLE_H

/* Returns a C++ name as its source has it, for the caller to free; or null if it is not one. */
char *zc_demangle(const char *name);

#endif
