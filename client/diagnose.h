/* Our own faults and refusals: one line on stderr, or to the host's callback. */
#ifndef ZC_CLIENT_DIAGNOSE_H
#define ZC_CLIENT_DIAGNOSE_H

#include <stdbool.h>

/* Only while the loop's thread is not running. Null is stderr. */
void zc_diagnose_to(void (*callback)(void *context, const char *line), void *context);

void zc_diagnose(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Has a line for stderr left out unless `is_safe` says otherwise. */
void zc_diagnose_guard_stderr(bool (*is_safe)(void));

#endif
