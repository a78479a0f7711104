#include "protocol/tracy/sources.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    PATH_BYTES_MAX = 32 << 20,
    PART_SIZE = 12
};

const char *zc_sources_path(const struct zc_sources *sources, uint32_t number)
{
    return number ? (const char *)sources->paths.data + number - 1 : "";
}

/* The hash only finds a candidate: a viewer could make two paths collide. */
static uint32_t confirm(const struct zc_sources *sources, uint32_t number, struct zc_text path)
{
    struct zc_text named = zc_text_of(zc_sources_path(sources, number));
    return named.size == path.size && memcmp(named.data, path.data, path.size) == 0 ? number : 0;
}

uint32_t zc_sources_name(struct zc_sources *sources, struct zc_text path)
{
    if (!path.size || path.size >= ZC_PATH_MAX)
        return 0;
    uint64_t hash = XXH3_64bits(path.data, path.size);
    uint32_t *number = zc_map_find(&sources->numbers, hash);
    if (number)
        return confirm(sources, *number, path);

    struct zc_buffer *paths = &sources->paths;
    uint8_t *room = paths->size < PATH_BYTES_MAX ? zc_buffer_reserve(paths, path.size + 1) : NULL;
    number = room ? zc_map_add(&sources->numbers, hash, sizeof *number) : NULL;
    if (!number)
        return 0;
    zc_put8(zc_put(room, path.data, path.size), 0);
    *number = (uint32_t)paths->size + 1;
    paths->size += path.size + 1;
    return *number;
}

void zc_sources_spell(struct zc_sources *sources, struct zc_query query)
{
    if (query.kind == ZC_QUERY_TRANSFER) {
        sources->spelled_size = 0;
        return;
    }
    uint8_t part[PART_SIZE];
    zc_put32(zc_put64(part, query.key), query.extra);
    size_t size = zc_min(sizeof part, sizeof sources->spelled - sources->spelled_size);
    memcpy(sources->spelled + sources->spelled_size, part, size);
    sources->spelled_size += size;
}

uint32_t zc_sources_spelled(const struct zc_sources *sources)
{
    struct zc_text path = {sources->spelled, strnlen(sources->spelled, sources->spelled_size)};
    const uint32_t *number = zc_map_find(&sources->numbers, XXH3_64bits(path.data, path.size));
    return number ? confirm(sources, *number, path) : 0;
}

void zc_sources_free(struct zc_sources *sources)
{
    zc_map_free(&sources->numbers);
    zc_buffer_free(&sources->paths);
}
