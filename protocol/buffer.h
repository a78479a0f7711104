/* Bytes that grow at the end. All zeros is an empty buffer. */
#ifndef ZC_PROTOCOL_BUFFER_H
#define ZC_PROTOCOL_BUFFER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct zc_buffer {
    uint8_t *data;
    size_t size;
    size_t capacity;
    bool failed; /* Some bytes were refused for lack of memory. */
};

/* Returns room for `size` more bytes, or null. The caller adds what it used to buffer->size. */
uint8_t *zc_buffer_reserve(struct zc_buffer *buffer, size_t size);

bool zc_buffer_append(struct zc_buffer *buffer, const void *bytes, size_t size);
void zc_buffer_free(struct zc_buffer *buffer);

#endif
