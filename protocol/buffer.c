#include "protocol/buffer.h"

#include "protocol/bytes.h"
#include "protocol/memory.h"

uint8_t *zc_buffer_reserve(struct zc_buffer *buffer, size_t size)
{
    if (!buffer->data || size > buffer->capacity - buffer->size) {
        size_t capacity = zc_max(zc_max(2 * buffer->capacity, buffer->size + size), 64);
        uint8_t *data = zc_alloc(capacity);
        if (!data) {
            buffer->failed = true;
            return NULL;
        }
        if (buffer->data)
            memcpy(data, buffer->data, buffer->size);
        zc_free(buffer->data, buffer->capacity);
        buffer->data = data;
        buffer->capacity = capacity;
    }
    return buffer->data + buffer->size;
}

bool zc_buffer_append(struct zc_buffer *buffer, const void *bytes, size_t size)
{
    uint8_t *room = zc_buffer_reserve(buffer, size);
    if (!room)
        return false;
    memcpy(room, bytes, size);
    buffer->size += size;
    return true;
}

void zc_buffer_free(struct zc_buffer *buffer)
{
    zc_free(buffer->data, buffer->capacity);
    *buffer = (struct zc_buffer){0};
}
