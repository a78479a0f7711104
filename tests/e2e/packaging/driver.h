/* The OpenGL under stages.c: Mesa's, or a model whose clock and progress the test controls. */
#ifndef ZC_TESTS_DRIVER_H
#define ZC_TESTS_DRIVER_H

#include <zonecast/gl.h>

/* Makes a context current. Returns its loader, or null. */
zc_gl_loader driver_open(int argc, char **argv);

/* Returns the answer to a command that stages.c does not know. */
long long driver_command(const char *command, long long number);

#endif
