/* The inline fast path behind the zone macros. Include <zonecast/zonecast.h>, not this. */
#ifndef ZONECAST_INLINE_H
#define ZONECAST_INLINE_H

#ifdef __cplusplus
extern "C" {
#endif

#define ZC_INLINE_ static inline __attribute__((always_inline, unused))
#define ZC_LIKELY_(condition) __builtin_expect(!!(condition), 1)
#define ZC_UNLIKELY_(condition) __builtin_expect(!!(condition), 0)

/* Any set bit sends events the slow way. Those in ZC_GATE_CLOSED also turn new zones away. */
enum {
    ZC_GATE_STOPPED = 1 << 0,
    ZC_GATE_PAUSED = 1 << 1,
    ZC_GATE_UNWATCHED = 1 << 2, /* There is neither a history nor a viewer. */
    ZC_GATE_CLOSED = ZC_GATE_STOPPED | ZC_GATE_PAUSED | ZC_GATE_UNWATCHED,
    ZC_GATE_UNSTARTED = 1 << 3,
    ZC_GATE_ASLEEP = 1 << 4,    /* The next event has to wake the loop. */
    ZC_GATE_NO_COUNTER = 1 << 5 /* The kernel does not trust the CPU's counter. */
};

/* Every event reads it, so it shares its cache line with nothing. */
struct zc_gate {
    uint32_t bits;
} __attribute__((aligned(64)));

/* The end of a thread's queue at which it writes. */
struct zc_queue_tail {
    unsigned char *cursor;
    unsigned char *limit;
    uint32_t busy; /* An event is being written: one that interrupts it is dropped. */
};

/* A place in the source, and the handle that it gets on first use. */
struct zc_site {
    const char *name;
    const char *function;
    const char *file;
    uint32_t line;
    uint32_t color;
    uint32_t location;
};

/* An edge is a zone's begin or end. In a queue: 32 bits of location << 8 | kind, 64 of ticks. */
enum {
    ZC_EDGE_END = 0,
    ZC_EDGE_BEGIN = 1,
    ZC_EDGE_SIZE = 12
};

ZC_API extern struct zc_gate zc_gate;
ZC_API extern __thread struct zc_queue_tail *zc_thread_tail
    __attribute__((tls_model("initial-exec")));

/* Both return the location, or 0 if nothing was recorded. */
ZC_API __attribute__((cold)) uint32_t zc_site_begin_slow(struct zc_site *site);
ZC_API __attribute__((cold)) uint32_t zc_edge_slow(uint32_t location, uint32_t kind);

ZC_INLINE_ uint32_t zc_gate_bits(void)
{
    /* Relaxed: the gate publishes no data, and a stale value only moves an event across a pause. */
    return __atomic_load_n(&zc_gate.bits, __ATOMIC_RELAXED);
}

ZC_INLINE_ uint64_t zc_read_counter(void)
{
#if defined(__x86_64__)
    return __builtin_ia32_rdtsc();
#elif defined(__aarch64__)
    uint64_t ticks;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
#else
#error "zonecast runs on x86-64 and AArch64; define ZONECAST_DISABLE elsewhere"
#endif
}

/* Takes the queue for one event. Fails if there is none, or if this interrupts another event. */
ZC_INLINE_ bool zc_tail_enter(struct zc_queue_tail *tail)
{
    /* Relaxed: only this thread writes the flag. The loop orders its own read with membarrier(). */
    if (ZC_UNLIKELY_(!tail || __atomic_load_n(&tail->busy, __ATOMIC_RELAXED)))
        return false;
    __atomic_store_n(&tail->busy, 1, __ATOMIC_RELAXED);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    return true;
}

ZC_INLINE_ void zc_tail_leave(struct zc_queue_tail *tail)
{
    /* Release: whoever sees the queue free sees everything that was written to it. */
    __atomic_store_n(&tail->busy, 0, __ATOMIC_RELEASE);
}

/* Whether `size` bytes fit at the cursor, which goes to *record. */
ZC_INLINE_ bool zc_tail_has_room(struct zc_queue_tail *tail, size_t size, unsigned char **record)
{
    /* Acquire: when the loop moves an idle queue, it stores the cursor first and the limit last. */
    uintptr_t limit = (uintptr_t)__atomic_load_n(&tail->limit, __ATOMIC_ACQUIRE);
    *record = __atomic_load_n(&tail->cursor, __ATOMIC_RELAXED);
    return (uintptr_t)*record + size <= limit;
}

ZC_INLINE_ void zc_tail_publish(struct zc_queue_tail *tail, unsigned char *end)
{
    /* Release: the loop reads the records that lie before the cursor. */
    __atomic_store_n(&tail->cursor, end, __ATOMIC_RELEASE);
}

/* Writes the part that every record starts with, and that is all of an edge. */
ZC_INLINE_ void zc_put_head(unsigned char *record, uint32_t id, uint32_t kind, uint64_t ticks)
{
    uint32_t head = id << 8 | kind;
    /* The loop's core has read these lines before, and getting one back can take 200 ns. */
#ifdef __x86_64__
    __asm__("prefetchw 1024(%0)" : : "r"(record));
#else
    __asm__("prfm pstl1keep, [%0, 1024]" : : "r"(record));
#endif
    __builtin_memcpy(record, &head, sizeof head);
    __builtin_memcpy(record + sizeof head, &ticks, sizeof ticks);
}

/* Records an edge, if that takes nothing but a few stores. The gate must be all clear. */
ZC_INLINE_ bool zc_try_edge(uint32_t location, uint32_t kind)
{
    struct zc_queue_tail *tail = zc_thread_tail;
    unsigned char *record;
    if (!zc_tail_enter(tail))
        return false;
    if (ZC_UNLIKELY_(!zc_tail_has_room(tail, ZC_EDGE_SIZE, &record))) {
        zc_tail_leave(tail);
        return false;
    }
    zc_put_head(record, location, kind, zc_read_counter());
    zc_tail_publish(tail, record + ZC_EDGE_SIZE);
    zc_tail_leave(tail);
    return true;
}

ZC_INLINE_ zc_zone zc_site_begin(struct zc_site *site)
{
    zc_zone zone = {0};
    uint32_t gate = zc_gate_bits();
    if (gate & ZC_GATE_CLOSED)
        return zone;
    /* Acquire: the thread that stored the handle defined the location, which the loop will read. */
    zone.location = __atomic_load_n(&site->location, __ATOMIC_ACQUIRE);
    if (ZC_UNLIKELY_(gate || !zone.location || !zc_try_edge(zone.location, ZC_EDGE_BEGIN)))
        zone.location = zc_site_begin_slow(site);
    return zone;
}

ZC_INLINE_ void zc_zone_end(zc_zone zone)
{
    if (zone.location && ZC_UNLIKELY_(zc_gate_bits() || !zc_try_edge(zone.location, ZC_EDGE_END)))
        zc_edge_slow(zone.location, ZC_EDGE_END);
}

ZC_INLINE_ void zc_zone_cleanup(const zc_zone *zone)
{
    zc_zone_end(*zone);
}

#ifdef __cplusplus
}
#endif

#define ZC_SCOPED_(zone, begin) \
    const zc_zone zone __attribute__((cleanup(zc_zone_cleanup), unused)) = begin

/* The "" refuses anything but a literal, which is all that a site can remember. */
#define ZC_BEGIN_(name, color)                                                              \
    __extension__({                                                                         \
        static struct zc_site zc_site_ = {"" name, __func__, __FILE__, __LINE__, color, 0}; \
        zc_site_begin(&zc_site_);                                                           \
    })

#define ZC_BEGIN_DYNAMIC_(name, size)                                       \
    __extension__({                                                         \
        const struct zc_source zc_source_ = {name,     size,                \
                                             __func__, sizeof __func__ - 1, \
                                             __FILE__, sizeof __FILE__ - 1, \
                                             __LINE__, 0};                  \
        zc_zone_begin_at(&zc_source_);                                      \
    })

#endif
