#include "client/diagnose.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void (*host_callback)(void *context, const char *line);
static void *host_context;
static bool (*stderr_is_safe)(void);

void zc_diagnose_to(void (*callback)(void *context, const char *line), void *context)
{
    host_callback = callback;
    host_context = context;
}

void zc_diagnose_guard_stderr(bool (*is_safe)(void))
{
    stderr_is_safe = is_safe;
}

void zc_diagnose(const char *format, ...)
{
    char line[512] = "zonecast: ";
    size_t size = strlen(line);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line + size, sizeof line - size, format, arguments);
    va_end(arguments);

    /* A setting may hold anything, and this has to stay one harmless line. */
    for (; line[size]; size++) {
        if ((unsigned char)line[size] < ' ' || line[size] == '\x7f')
            line[size] = '?';
    }
    if (host_callback) {
        host_callback(host_context, line);
        return;
    }

    if (stderr_is_safe && !stderr_is_safe())
        return;

    /* Not stdio, whose lock a thread that waits for us may hold. */
    line[size] = '\n';
    (void)!write(STDERR_FILENO, line, size + 1);
}
