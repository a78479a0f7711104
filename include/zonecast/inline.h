/*
 * What the zone macros expand to. Include <zonecast/zonecast.h>, not this.
 *
 * Only the test of the gate is inline. Writing the record in place measured the same in a tight
 * loop, and twice the cost among hundreds of zones, where one shared copy stays in the instruction
 * cache.
 */
#ifndef ZONECAST_INLINE_H
#define ZONECAST_INLINE_H

#ifdef __cplusplus
extern "C" {
#endif

#define ZC_INLINE_ static inline __attribute__((always_inline, unused))

#if __has_attribute(noplt)
#define ZC_DIRECT_ __attribute__((noplt, nothrow))
#else
#define ZC_DIRECT_ __attribute__((nothrow))
#endif

/* Every event reads it, so it shares its cache line with nothing. */
struct zc_gate {
    uint32_t bits;
} __attribute__((aligned(64)));

enum {
    ZC_GATE_CLOSED = 0xff /* Any of these bits turns new zones away. */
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

ZC_API extern struct zc_gate zc_gate;
ZC_API ZC_DIRECT_ zc_zone zc_record_begin(struct zc_site *site);
ZC_API ZC_DIRECT_ void zc_record_end(zc_zone zone);
ZC_API zc_zone zc_record_begin_callstack(struct zc_site *site, int depth);
ZC_API zc_gpu_zone zc_record_gpu_begin(struct zc_site *site, zc_gpu gpu, uint16_t query);

ZC_INLINE_ uint32_t zc_gate_bits(void)
{
    /* Relaxed: a stale value only moves an event across a pause. */
    return __atomic_load_n(&zc_gate.bits, __ATOMIC_RELAXED);
}

ZC_INLINE_ zc_zone zc_site_begin(struct zc_site *site)
{
    zc_zone none = {0};
    return zc_gate_bits() & ZC_GATE_CLOSED ? none : zc_record_begin(site);
}

ZC_INLINE_ void zc_zone_end(zc_zone zone)
{
    if (zone.location)
        zc_record_end(zone);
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
#define ZC_AT_SITE_(name, color, call)                                                      \
    __extension__({                                                                         \
        static struct zc_site zc_site_ = {"" name, __func__, __FILE__, __LINE__, color, 0}; \
        call;                                                                               \
    })

#define ZC_BEGIN_(name, color) ZC_AT_SITE_(name, color, zc_site_begin(&zc_site_))
#define ZC_BEGIN_CALLSTACK_(name, depth) \
    ZC_AT_SITE_(name, 0, zc_record_begin_callstack(&zc_site_, depth))
#define ZC_GPU_BEGIN_(gpu, query, name) \
    ZC_AT_SITE_(name, 0, zc_record_gpu_begin(&zc_site_, gpu, query))

#define ZC_BEGIN_DYNAMIC_(name, size)                                       \
    __extension__({                                                         \
        const struct zc_source zc_source_ = {name,     size,                \
                                             __func__, sizeof __func__ - 1, \
                                             __FILE__, sizeof __FILE__ - 1, \
                                             __LINE__, 0};                  \
        zc_zone_begin_at(&zc_source_);                                      \
    })

#endif
