#include "protocol/lookups.h"

#include "protocol/memory.h"

static struct zc_lookup *queued(struct zc_lookups *lookups, size_t index)
{
    return &lookups->queue[(lookups->first + index) % ZC_LOOKUPS_MAX];
}

void zc_lookups_add(struct zc_lookups *lookups, struct zc_lookup lookup)
{
    *queued(lookups, lookups->count++) = lookup;
}

static void fill(struct zc_lookups *lookups, struct zc_errand *errand)
{
    errand->count = errand->answered = 0;
    while (errand->count < zc_min(lookups->count, ZC_ERRAND_LOOKUPS)) {
        struct zc_lookup lookup = *queued(lookups, errand->count);
        errand->lookups[errand->count++] = lookup;
        if (lookup.kind == ZC_LOOKUP_SOURCE) {
            struct zc_text path = zc_text_of(lookups->path_of(lookups->context, lookup));
            errand->path[zc_text_copy(errand->path, path, sizeof errand->path - 1)] = '\0';
            break;
        }
    }

    /* Relaxed: submitting it orders everything. */
    atomic_store_explicit(&errand->done, false, memory_order_relaxed);
}

void zc_lookups_submit(struct zc_lookups *lookups)
{
    if (lookups->away || !lookups->count)
        return;
    if (!lookups->errand)
        lookups->errand = zc_alloc(sizeof *lookups->errand);
    if (lookups->errand) {
        fill(lookups, lookups->errand);
        lookups->away = lookups->resolver->submit(lookups->errand);
    }
    lookups->refused = !lookups->away;
}

bool zc_lookups_ready(const struct zc_lookups *lookups)
{
    /* Acquire: the answers were written before. */
    return lookups->away ? atomic_load_explicit(&lookups->errand->done, memory_order_acquire)
                         : lookups->refused;
}

static void deliver(struct zc_lookups *lookups, struct zc_text answer)
{
    struct zc_lookup lookup = *queued(lookups, 0);
    lookups->first++;
    lookups->count--;
    lookups->take(lookups->context, lookup, answer);
}

void zc_lookups_collect(struct zc_lookups *lookups)
{
    if (!zc_lookups_ready(lookups))
        return;
    if (lookups->refused) {
        while (lookups->count)
            deliver(lookups, zc_text_of(NULL));
    } else {
        const struct zc_errand *errand = lookups->errand;
        const char *at = (const char *)errand->answers;
        for (size_t i = 0; i < errand->answered; at += errand->sizes[i++])
            deliver(lookups, (struct zc_text){at, errand->sizes[i]});
    }
    lookups->away = lookups->refused = false;
}

void zc_lookups_release(struct zc_lookups *lookups)
{
    if (lookups->away)
        lookups->resolver->abandon(lookups->errand);
    else
        zc_free(lookups->errand, sizeof *lookups->errand);
}
