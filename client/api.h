/* The parts of the API's functions that Tracy's share. */
#ifndef ZC_CLIENT_API_H
#define ZC_CLIENT_API_H

#include "client/emit.h"

#include <stdarg.h>

struct zc_formatted {
    char small[512];
    char *large;
};

/* The text lasts until zc_formatted_free(). The caller has entered its queue for both. */
struct zc_text zc_format(struct zc_formatted *room, const char *format, va_list arguments);
void zc_formatted_free(struct zc_formatted *room);

void zc_emit_formatted(enum zc_kind kind, uint32_t id, uint32_t aux, const char *format,
                       va_list arguments);

/* For a function whose variable arguments follow `format`. */
#define ZC_EMIT_FORMATTED(kind, id, aux, format)             \
    do {                                                     \
        va_list arguments;                                   \
        va_start(arguments, format);                         \
        zc_emit_formatted(kind, id, aux, format, arguments); \
        va_end(arguments);                                   \
    } while (0)

zc_section zc_section_begin_and_leave(struct zc_queue *queue, uint16_t category, uint32_t name);

#endif
