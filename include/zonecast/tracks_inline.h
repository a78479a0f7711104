/* What the macros of <zonecast/tracks.h> expand to. Include that, not this. */
#ifndef ZONECAST_TRACKS_INLINE_H
#define ZONECAST_TRACKS_INLINE_H

#ifdef __cplusplus
extern "C" {
#endif

static inline struct zc_arg zc_arg_of_(enum zc_arg_type type, const char *name, const void *data,
                                       uint64_t value)
{
    struct zc_arg arg = {name, data, value, type};
    return arg;
}

static inline uint64_t zc_bits_of_(double value)
{
    uint64_t bits;
    __builtin_memcpy(&bits, &value, sizeof bits);
    return bits;
}

#define ZC_DEFINE_ARG_(suffix, TYPE, type, bits)                              \
    static inline struct zc_arg zc_arg_##suffix(const char *name, type value) \
    {                                                                         \
        return zc_arg_of_(ZC_ARG_##TYPE, name, NULL, bits);                   \
    }

ZC_DEFINE_ARG_(int32, INT32, int32_t, (uint64_t)value)
ZC_DEFINE_ARG_(uint32, UINT32, uint32_t, value)
ZC_DEFINE_ARG_(int64, INT64, int64_t, (uint64_t)value)
ZC_DEFINE_ARG_(uint64, UINT64, uint64_t, value)
ZC_DEFINE_ARG_(double, DOUBLE, double, zc_bits_of_(value))
ZC_DEFINE_ARG_(pointer, POINTER, const volatile void *, (uintptr_t)value)
ZC_DEFINE_ARG_(koid, KOID, uint64_t, value)
ZC_DEFINE_ARG_(bool, BOOL, bool, value)

static inline struct zc_arg zc_arg_null(const char *name)
{
    return zc_arg_of_(ZC_ARG_NULL, name, NULL, 0);
}

static inline struct zc_arg zc_arg_text(const char *name, const char *text, size_t size)
{
    return zc_arg_of_(ZC_ARG_STRING, name, text, size);
}

static inline struct zc_arg zc_arg_string(const char *name, const char *string)
{
    return string ? zc_arg_text(name, string, __builtin_strlen(string)) : zc_arg_null(name);
}

static inline struct zc_arg zc_arg_blob(const char *name, const void *data, size_t size)
{
    return zc_arg_of_(ZC_ARG_BLOB, name, data, size);
}

static inline zc_async zc_no_async(void)
{
    zc_async none = {0, 0, 0};
    return none;
}

enum {
    ZC_UPDATE_DOUBLE_ = 1,
    ZC_UPDATE_ADD_ = 2
};

#define ZC_OPEN_(...) __VA_ARGS__

#ifndef ZONECAST_DISABLE

/* A place in the source, and the probe that it gets on first use. */
struct zc_probe_site {
    zc_probe probe;
    const char *category;
    const char *name;
    const char *function;
    const char *file;
    uint32_t line;
};

ZC_API __attribute__((cold)) const uint8_t *zc_resolve_site(struct zc_probe_site *site);
ZC_API ZC_DIRECT_ zc_zone zc_record_next(zc_zone zone, struct zc_site *site);
ZC_API ZC_DIRECT_ void zc_record_update(uint32_t counter, unsigned how, uint64_t value);

ZC_INLINE_ bool zc_is_on_(const uint8_t *off)
{
    /* Relaxed: a stale value only moves an event across the switch. */
    return off && !__atomic_load_n(off, __ATOMIC_RELAXED);
}

ZC_INLINE_ bool zc_probe_is_on(zc_probe probe)
{
    return zc_is_on_(probe.off_) && !(zc_gate_bits() & ZC_GATE_CLOSED);
}

ZC_INLINE_ bool zc_site_is_on_(struct zc_probe_site *site)
{
    /* Acquire: the rest of the probe was stored first. */
    const uint8_t *off = __atomic_load_n(&site->probe.off_, __ATOMIC_ACQUIRE);
    if (__builtin_expect(!off, 0))
        off = zc_resolve_site(site);
    return zc_is_on_(off) && !(zc_gate_bits() & ZC_GATE_CLOSED);
}

ZC_INLINE_ zc_probe zc_site_probe_(const struct zc_probe_site *site)
{
    /* Relaxed: another thread may still be storing the same values. */
    zc_probe probe = {__atomic_load_n(&site->probe.off_, __ATOMIC_RELAXED),
                      __atomic_load_n(&site->probe.location, __ATOMIC_RELAXED),
                      __atomic_load_n(&site->probe.label_, __ATOMIC_RELAXED)};
    return probe;
}

ZC_INLINE_ void zc_update_(zc_counter counter, unsigned how, uint64_t value)
{
    if (zc_is_on_(counter.off_))
        zc_record_update(counter.handle, how, value);
}

/* `function` gets the `leading` ones and then the rest. The last of these only fills the list. */
#define ZC_WITH_ARGS_(function, leading, ...)                               \
    __extension__({                                                         \
        const struct zc_arg zc_args_[] = {__VA_ARGS__};                     \
        const size_t zc_count_ = sizeof zc_args_ / sizeof *zc_args_ - 1;    \
        function(ZC_OPEN_ leading, zc_count_ ? zc_args_ : NULL, zc_count_); \
    })

#define ZC_IF_ON_(category, name, then, otherwise)                                          \
    __extension__({                                                                         \
        static struct zc_probe_site zc_probe_site_ = {{NULL, 0, 0}, "" category, "" name,   \
                                                      __func__,     __FILE__,    __LINE__}; \
        zc_site_is_on_(&zc_probe_site_) ? (then) : (otherwise);                             \
    })
#define ZC_PROBE_ zc_site_probe_(&zc_probe_site_)

#define ZC_ZONE_NEXT_(zone, name) ZC_AT_SITE_(name, 0, zc_record_next(zone, &zc_site_))
#define ZC_ZONE_ARGS_(zone, ...)                                                            \
    __extension__({                                                                         \
        const zc_zone zc_open_ = (zone);                                                    \
        zc_open_.location ? ZC_WITH_ARGS_(zc_zone_args, (zc_open_), __VA_ARGS__) : (void)0; \
    })
#define ZC_ASYNC_END_(span, ...)                                                            \
    __extension__({                                                                         \
        const zc_async zc_open_ = (span);                                                   \
        zc_open_.location ? ZC_WITH_ARGS_(zc_async_end, (zc_open_), __VA_ARGS__) : (void)0; \
    })

ZC_INLINE_ zc_zone zc_no_zone(void)
{
    zc_zone none = {0};
    return none;
}

#else

static inline zc_probe zc_no_probe(void)
{
    zc_probe none = {NULL, 0, 0};
    return none;
}

static inline zc_counter zc_no_counter(void)
{
    zc_counter none = {NULL, 0};
    return none;
}

static inline struct zc_counter_spec zc_no_spec(void)
{
    struct zc_counter_spec none;
    __builtin_memset(&none, 0, sizeof none);
    none.name = none.unit_name = none.category = "";
    return none;
}

static inline uint64_t zc_no_number(void)
{
    return 0;
}

static inline bool zc_probe_is_on(zc_probe probe)
{
    (void)probe;
    return false;
}

static inline void zc_update_(zc_counter counter, unsigned how, uint64_t value)
{
    (void)counter, (void)how, (void)value;
}

#define ZC_WITH_ARGS_(function, leading, ...) \
    ((void)(__VA_ARGS__), function(ZC_OPEN_ leading, NULL, 0))
#define ZC_IF_ON_(category, name, then, otherwise) \
    (ZC_SKIP_("" category "" name), ZC_SKIP_(then), otherwise)
#define ZC_PROBE_ zc_no_probe()

#define ZC_ZONE_NEXT_(zone, name) (ZC_SKIP_(zone), ZC_BEGIN_(name, 0))
#define ZC_ZONE_ARGS_(zone, ...) (ZC_SKIP_(zone), ZC_SKIP_((__VA_ARGS__)))
#define ZC_ASYNC_END_(span, ...) (ZC_SKIP_(span), ZC_SKIP_((__VA_ARGS__)))

#endif

#define ZC_CATEGORY_IS_ON_(category) ZC_IF_ON_(category, "", true, false)
#define ZC_EVENT_(function, leading, category, name, ...)                                          \
    ZC_IF_ON_(category, name, ZC_WITH_ARGS_(function, (ZC_OPEN_ leading, ZC_PROBE_), __VA_ARGS__), \
              (void)0)
#define ZC_ZONE_BEGIN_IN_(category, name, ...) \
    ZC_IF_ON_(category, name, ZC_WITH_ARGS_(zc_probe_zone, (ZC_PROBE_), __VA_ARGS__), zc_no_zone())
#define ZC_ASYNC_BEGIN_(id, category, name, ...)                                           \
    ZC_IF_ON_(category, name, ZC_WITH_ARGS_(zc_probe_async, (id, ZC_PROBE_), __VA_ARGS__), \
              zc_no_async())

static inline void zc_counter_set(zc_counter counter, int64_t total)
{
    zc_update_(counter, 0, (uint64_t)total);
}

static inline void zc_counter_add(zc_counter counter, int64_t amount)
{
    zc_update_(counter, ZC_UPDATE_ADD_, (uint64_t)amount);
}

static inline void zc_counter_set_double(zc_counter counter, double total)
{
    zc_update_(counter, ZC_UPDATE_DOUBLE_, zc_bits_of_(total));
}

static inline void zc_counter_add_double(zc_counter counter, double amount)
{
    zc_update_(counter, ZC_UPDATE_ADD_ | ZC_UPDATE_DOUBLE_, zc_bits_of_(amount));
}

#ifdef __cplusplus
}
#endif

#ifdef ZONECAST_DISABLE
#define zc_category_is_enabled(...) (ZC_SKIP_(zc_category_is_enabled(__VA_ARGS__)), zc_zero())
#define zc_zone_next_at(...) (ZC_SKIP_(zc_zone_next_at(__VA_ARGS__)), zc_no_zone())
#define zc_probe_at(...) (ZC_SKIP_(zc_probe_at(__VA_ARGS__)), zc_no_probe())
#define zc_probe_zone(...) (ZC_SKIP_(zc_probe_zone(__VA_ARGS__)), zc_no_zone())
#define zc_probe_async(...) (ZC_SKIP_(zc_probe_async(__VA_ARGS__)), zc_no_async())
#define zc_counter_new(...) (ZC_SKIP_(zc_counter_new(__VA_ARGS__)), zc_no_counter())
#define zc_counter_group(...) (ZC_SKIP_(zc_counter_group(__VA_ARGS__)), zc_no_counter())
#define zc_counter_get(...) (ZC_SKIP_(zc_counter_get(__VA_ARGS__)), zc_no_spec())
#define zc_counter_uuid(...) (ZC_SKIP_(zc_counter_uuid(__VA_ARGS__)), zc_no_number())
#define zc_counter_serialize(...) (ZC_SKIP_(zc_counter_serialize(__VA_ARGS__)), zc_no_number())
#define zc_now() zc_no_number()
#define zc_new_id() zc_no_number()

#define zc_category_enable(...) ZC_SKIP_(zc_category_enable(__VA_ARGS__))
#define zc_zone_args(...) ZC_SKIP_(zc_zone_args(__VA_ARGS__))
#define zc_blob(...) ZC_SKIP_(zc_blob(__VA_ARGS__))
#define zc_async_end(...) ZC_SKIP_(zc_async_end(__VA_ARGS__))
#define zc_probe_instant(...) ZC_SKIP_(zc_probe_instant(__VA_ARGS__))
#define zc_probe_complete(...) ZC_SKIP_(zc_probe_complete(__VA_ARGS__))
#define zc_probe_async_instant(...) ZC_SKIP_(zc_probe_async_instant(__VA_ARGS__))
#define zc_probe_flow(...) ZC_SKIP_(zc_probe_flow(__VA_ARGS__))
#define zc_counter_set(...) ZC_SKIP_(zc_counter_set(__VA_ARGS__))
#define zc_counter_add(...) ZC_SKIP_(zc_counter_add(__VA_ARGS__))
#define zc_counter_set_double(...) ZC_SKIP_(zc_counter_set_double(__VA_ARGS__))
#define zc_counter_add_double(...) ZC_SKIP_(zc_counter_add_double(__VA_ARGS__))
#endif

#endif
