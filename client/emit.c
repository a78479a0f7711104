/* The slow paths of recording an event. */
#include "client/emit.h"

#include "client/bell.h"
#include "client/crash.h"
#include "client/gate.h"
#include "client/life.h"
#include "client/linux/system.h"
#include "client/unnoticed.h"

_Atomic uint64_t zc_fiber_homes[ZC_STRINGS_MAX];

/* Returns the new queue, entered; or null. */
static struct zc_queue *attach(void)
{
    ZC_UNNOTICED;
    struct zc_queue *queue = zc_queue_attach();
    if (!queue || !zc_tail_enter(&queue->tail))
        return NULL;
    zc_crash_equip(queue);
    char name[16];
    zc_put_value(queue, ZC_EV_THREAD_NAME, zc_intern_name(zc_thread_system_name(name), 0), 0, 0);
    return queue;
}

struct zc_queue *zc_enter_slow(uint32_t refusing_bits)
{
    struct zc_tail *tail = zc_thread_tail;
    if (tail == &zc_muted_tail)
        return NULL;
    uint32_t gate = zc_ensure_started();
    if (gate & refusing_bits)
        return NULL;

    /* Before the clock is read, so that the system call is not charged to a zone that begins. */
    if ((gate & ZC_GATE_ASLEEP) && zc_gate_set(ZC_GATE_ASLEEP, false))
        zc_bell_ring();

    tail = zc_thread_tail;
    if (zc_tail_enter(tail))
        return (struct zc_queue *)tail;
    struct zc_queue *queue = tail == &zc_no_tail ? attach() : NULL;
    if (!queue)
        zc_count_drop();
    return queue;
}

void zc_end_slow(uint32_t location)
{
    struct zc_queue *queue = zc_enter(ZC_EV_ZONE_END);
    if (queue) {
        zc_put_edge(queue, ZC_EV_ZONE_END, location);
        zc_leave(queue);
    }
}

uint32_t zc_site_location(struct zc_site *site)
{
    /* Acquire and release: the thread that stores the handle has defined the location. */
    uint32_t location = __atomic_load_n(&site->location, __ATOMIC_ACQUIRE);
    if (location)
        return location;
    location = zc_intern_place(
        &(struct zc_place){site->name, site->function, site->file, site->line, site->color});
    if (location != ZC_LOCATION_OVERFLOW)
        __atomic_store_n(&site->location, location, __ATOMIC_RELEASE);
    return location;
}
