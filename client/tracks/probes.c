#include "client/tracks/probes.h"

/*
 * By the handle of the category's name. "*" switches names that are yet to come, too. Relaxed: a
 * switch publishes nothing.
 */
static uint8_t categories_off[ZC_STRINGS_MAX];

struct zc_naming zc_naming_begin(void)
{
    struct zc_naming naming = {.tail = zc_thread_tail};
    if (naming.tail == &zc_no_tail)
        zc_thread_tail = &zc_muted_tail;
    naming.entered = zc_tail_enter(naming.tail);
    atomic_signal_fence(memory_order_seq_cst);
    naming.names = zc_intern_is_interrupted() ? NULL : zc_intern_init();
    return naming;
}

void zc_naming_end(const struct zc_naming *naming)
{
    atomic_signal_fence(memory_order_seq_cst);
    if (naming->entered)
        zc_tail_leave(naming->tail);
    zc_thread_tail = naming->tail;
}

const uint8_t *zc_category_switch(uint32_t category)
{
    return &categories_off[category];
}

static void flip(uint32_t category, bool on)
{
    /* Most of the table is never written, and so takes no memory. */
    if (category && zc_is_on_(&categories_off[category]) != on)
        __atomic_store_n(&categories_off[category], !on, __ATOMIC_RELAXED);
}

void zc_category_enable(const char *category, bool on)
{
    if (category && strcmp(category, "*") == 0) {
        for (uint32_t each = 0; each < ZC_STRINGS_MAX; each++)
            flip(each, on);
        return;
    }
    ZC_NAMING(naming);
    if (naming.names)
        flip(zc_intern_optional(category), on);
}

bool zc_category_is_enabled(const char *category)
{
    ZC_NAMING(naming);
    return naming.names && zc_is_on_(&categories_off[zc_intern_optional(category)]);
}

static zc_probe make_probe(const char *category, const struct zc_source *source, bool is_static)
{
    uint32_t name = zc_intern_optional(category);
    zc_probe probe = {&categories_off[name], zc_intern_source_in(name, source, is_static), 0};
    if (probe.location == ZC_LOCATION_OVERFLOW)
        probe.label_ = zc_intern_text(zc_source_label(source));
    return probe;
}

zc_probe zc_probe_at(const char *category, const struct zc_source *source)
{
    ZC_NAMING(naming);
    return naming.names ? make_probe(category, source, false) : (zc_probe){0};
}

const uint8_t *zc_resolve_site(struct zc_probe_site *site)
{
    ZC_NAMING(naming);
    if (!naming.names) {
        zc_count_drop();
        return NULL;
    }
    const struct zc_source source = {
        site->name, strlen(site->name), site->function, strlen(site->function),
        site->file, strlen(site->file), site->line,     0};
    zc_probe probe = make_probe(site->category, &source, true);

    /* Threads that race here store the same values. Release: see zc_site_is_on_(). */
    __atomic_store_n(&site->probe.location, probe.location, __ATOMIC_RELAXED);
    __atomic_store_n(&site->probe.label_, probe.label_, __ATOMIC_RELAXED);
    __atomic_store_n(&site->probe.off_, probe.off_, __ATOMIC_RELEASE);
    return probe.off_;
}
