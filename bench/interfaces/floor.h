/* The probes as bare clock reads, one for each time that the event has to carry. */
#ifndef BENCH_FLOOR_H
#define BENCH_FLOOR_H

#include <pthread.h>

#include "driver/script.h"
#include "driver/ticks.h"

/* Makes the compiler produce the value, so that the floor prepares arguments as a client's does. */
#define KEEP(value) __asm__ volatile("" : : "r"(value))

static inline int stamp(const void *argument)
{
    KEEP(argument);
    KEEP(ticks());
    return 0;
}

static inline void end_zone(const int *zone)
{
    (void)zone;
    KEEP(ticks());
}

typedef struct {
    const char *name, *function, *file;
    uint32_t line;
} probe_site;

#define PROBE_ZONE(zone, name) \
    const int zone __attribute__((cleanup(end_zone), unused)) = stamp(name)
#define PROBE_ZONE_AT(zone, place) PROBE_ZONE(zone, place)
#define PROBE_ZONE_OF PROBE_ZONE
#define PROBE_ZONE_STACK PROBE_ZONE

static inline void probe_zone_text(int zone, const char *text, size_t size)
{
    (void)zone;
    KEEP(text);
    KEEP(size);
}

static inline void probe_message(const char *text, size_t size)
{
    KEEP(size);
    stamp(text);
}

static inline void probe_plot(const char *name, double value)
{
    KEEP(value);
    stamp(name);
}

static inline void probe_frame(const char *name)
{
    stamp(name);
}

static inline void probe_fiber_enter(const char *name)
{
    stamp(name);
}

static inline void probe_fiber_leave(void)
{
    KEEP(ticks());
}

static inline void probe_alloc(const void *block, size_t size)
{
    KEEP(size);
    stamp(block);
}

static inline void probe_free(const void *block)
{
    stamp(block);
}

struct probe_mutex {
    pthread_mutex_t native;
};

static inline void probe_mutex_init(struct probe_mutex *mutex)
{
    pthread_mutex_init(&mutex->native, NULL);
}

/* A hold needs two times. A client that also reads the clock before it locks pays for that. */
static inline void probe_lock(struct probe_mutex *mutex)
{
    pthread_mutex_lock(&mutex->native);
    stamp(mutex);
}

static inline void probe_unlock(struct probe_mutex *mutex)
{
    pthread_mutex_unlock(&mutex->native);
    stamp(mutex);
}

#endif
