/* Our own faults and refusals: one line on stderr, or to the host's callback. */
#ifndef ZC_CLIENT_DIAGNOSE_H
#define ZC_CLIENT_DIAGNOSE_H

/* Only while the loop's thread is not running. Null is stderr. */
void zc_diagnose_to(void (*callback)(void *context, const char *line), void *context);

void zc_diagnose(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
