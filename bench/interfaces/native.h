/* The probes through zonecast's own API. */
#ifndef BENCH_NATIVE_H
#define BENCH_NATIVE_H

#include <zonecast/mutex.h>
#include <zonecast/zonecast.h>

#include "driver/script.h"

static inline zc_zone begin_zone_at(const struct place *place)
{
    return zc_zone_begin_at(&(struct zc_source){
        .name = place->name.bytes,
        .name_size = place->name.size,
        .function = place->function.bytes,
        .function_size = place->function.size,
        .file = place->file.bytes,
        .file_size = place->file.size,
        .line = place->line,
    });
}

static inline void end_zone(const zc_zone *zone)
{
    zc_zone_end(*zone);
}

typedef struct zc_site probe_site;

#define PROBE_ZONE(zone, name) ZC_ZONE_AS(zone, name)
#define PROBE_ZONE_AT(zone, place) \
    const zc_zone zone __attribute__((cleanup(end_zone), unused)) = begin_zone_at(place)
#define PROBE_ZONE_OF(zone, site) \
    const zc_zone zone __attribute__((cleanup(end_zone), unused)) = zc_site_begin(site)
#define PROBE_ZONE_STACK(zone, name) ZC_ZONE_CALLSTACK(name, STACK_DEPTH)

#define probe_zone_text zc_zone_text
#define probe_message(text, size) zc_log(ZC_SEVERITY_INFO, 0, text, size)
#define probe_plot zc_plot
#define probe_fiber_enter zc_fiber_enter
#define probe_fiber_leave zc_fiber_leave
#define probe_alloc zc_memory_alloc
#define probe_free zc_memory_free

static inline void probe_frame(const char *name)
{
    if (name)
        zc_frame_mark_named(name);
    else
        zc_frame_mark();
}

struct probe_mutex {
    struct zc_mutex wrapped;
};

static inline void probe_mutex_init(struct probe_mutex *mutex)
{
    *mutex = (struct probe_mutex){ZC_MUTEX_INIT("job queue")};
}

#define probe_lock(mutex) zc_mutex_lock(&(mutex)->wrapped)
#define probe_unlock(mutex) zc_mutex_unlock(&(mutex)->wrapped)

#endif
