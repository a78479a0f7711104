#include "client/tracks/blobs.h"

#include "client/tracks/probes.h"

enum {
    PART_MAX = 32 << 10,
    RAW_DATA = 1 /* FXT's number for that type of blob. */
};

void zc_blob(const char *name, const void *data, size_t size)
{
    struct zc_queue *queue = zc_enter(ZC_EV_BLOB);
    if (!queue)
        return;
    if (size > ZC_BLOB_MAX) {
        zc_count_drop();
        zc_leave(queue);
        return;
    }
    uint32_t handle = zc_intern_name(name, 0);
    const char *bytes = size ? data : "";
    size_t at = 0;
    do {
        struct zc_text part = {bytes + at, zc_min(size - at, PART_MAX)};
        zc_put_full(queue, ZC_EV_BLOB, handle, (uint32_t)at, size - at - part.size, part);
        at += part.size;
    } while (at < size);
    zc_leave(queue);
}

void zc_blob_collect(struct zc_log *log, struct zc_buffer *collected, struct zc_event part)
{
    /* After a part that was dropped, and counted, none has the offset that is due. */
    if (part.aux != collected->size)
        zc_buffer_free(collected);
    if (part.aux != collected->size)
        return;
    if (part.value) {
        log->state.drops += !zc_buffer_append(collected, part.text, part.size);
        return;
    }

    part.aux = RAW_DATA;
    for (size_t at = 0; at < collected->size; at += PART_MAX) {
        struct zc_event earlier = part;
        earlier.text = (const char *)collected->data + at;
        earlier.size = PART_MAX;
        earlier.value = collected->size - at - PART_MAX + part.size;
        zc_log_add(log, earlier);
    }
    zc_log_add(log, part);
    zc_buffer_free(collected);
}
