/* Memory, locks and GPUs. */
#include "protocol/stock/reader.h"

#include <inttypes.h>
#include <stdio.h>

/* ---- Memory --------------------------------------------------------------------------------- */

void zc_stock_memory(struct zc_stock *stock, const struct zc_stock_record *record)
{
    /* Allocations and frees go: plain, named, with a stack, with both. */
    const uint8_t *fields = record->fields;
    struct zc_event event = {.time = zc_stock_advance(stock, &stock->serial_clock, fields)};
    uint64_t pool = stock->slots.pool;
    bool has_stack;
    stock->slots.pool = 0;
    if (record->type >= ZC_T_MEM_DISCARD) {
        event.kind = ZC_EV_DISCARD;
        has_stack = record->type == ZC_T_MEM_DISCARD_CALLSTACK;
        pool = zc_load64(fields + 12);
    } else {
        event.kind = record->type >= ZC_T_MEM_FREE ? ZC_EV_FREE : ZC_EV_ALLOC;
        event.value = zc_load64(fields + 12);
        has_stack = (record->type - ZC_T_MEM_ALLOC) & 2;
    }
    event.aux = has_stack ? zc_stock_take(&stock->slots.serial_stack) : 0;

    struct zc_alloc_extra extra;
    if (event.kind == ZC_EV_ALLOC) {
        extra = (struct zc_alloc_extra){event.aux, zc_load16(fields + 24)};
        event.aux = zc_load32(fields + 20);
        event.text = (const char *)&extra;
        event.size = extra.stack || extra.size_high ? sizeof extra : 0;
    }
    zc_stock_select_id(stock, zc_load32(fields + 8));
    event.id = pool ? zc_stock_refer(stock, ZC_STOCK_POOLS, pool, ZC_STOCK_ID) : 0;
    zc_stock_emit(stock, event);
}

/* ---- Locks ---------------------------------------------------------------------------------- */

struct lock {
    uint64_t number;
    uint64_t location; /* The client's handle. */
    uint64_t time;
    uint32_t owner;
    uint32_t holds;
    uint32_t late_releases;
};

static void emit_lock(struct zc_stock *stock, const struct lock *lock, enum zc_kind kind,
                      uint32_t aux)
{
    ZC_STOCK_EMIT(stock, .kind = kind, .time = lock->time, .value = lock->number, .aux = aux,
                  .id = zc_stock_refer(stock, ZC_STOCK_LOCATIONS, lock->location, ZC_STOCK_ID));
}

static void announce(struct zc_stock *stock, const uint8_t *fields)
{
    struct lock *lock = zc_stock_get(stock, &stock->locks, zc_load32(fields), sizeof *lock);
    if (!lock)
        return;
    *lock = (struct lock){.number = (uint64_t)zc_load32(fields) << 1 | (fields[20] == 1),
                          .location = zc_load64(fields + 12),
                          .time = zc_stock_time(stock, zc_load64(fields + 4))};

    /* A lock exists from its first event, and this one says nothing else. */
    emit_lock(stock, lock, ZC_EV_LOCK_NAME, 0);
}

/*
 * A release is reported after the unlock, so it may follow the next obtain. It names no thread, so
 * repair could not tell it from that of the new owner.
 */
static void obtain(struct zc_stock *stock, struct lock *lock, uint32_t thread, bool shared)
{
    for (; lock->holds && lock->owner != thread; lock->holds--, lock->late_releases++) {
        zc_stock_select_id(stock, lock->owner);
        emit_lock(stock, lock, ZC_EV_LOCK_RELEASE, 0);
    }
    zc_stock_select_id(stock, thread);
    emit_lock(stock, lock, shared ? ZC_EV_LOCK_OBTAIN_SHARED : ZC_EV_LOCK_OBTAIN, 0);
    if (!shared) {
        lock->owner = thread;
        lock->holds++;
    }
}

static void release(struct zc_stock *stock, struct lock *lock)
{
    if (lock->late_releases) {
        lock->late_releases--;
        return;
    }
    lock->holds -= !!lock->holds;
    zc_stock_select_id(stock, lock->owner);
    emit_lock(stock, lock, ZC_EV_LOCK_RELEASE, 0);
}

static void step(struct zc_stock *stock, struct lock *lock, enum zc_record type,
                 const uint8_t *fields)
{
    switch (type) {
    case ZC_T_LOCK_WAIT:
    case ZC_T_LOCK_SHARED_WAIT:
        zc_stock_select_id(stock, zc_load32(fields));
        emit_lock(stock, lock, type == ZC_T_LOCK_WAIT ? ZC_EV_LOCK_WAIT : ZC_EV_LOCK_WAIT_SHARED,
                  0);
        break;
    case ZC_T_LOCK_OBTAIN:
    case ZC_T_LOCK_SHARED_OBTAIN:
        obtain(stock, lock, zc_load32(fields), type == ZC_T_LOCK_SHARED_OBTAIN);
        break;
    case ZC_T_LOCK_RELEASE:
        release(stock, lock);
        break;
    case ZC_T_LOCK_SHARED_RELEASE:
        zc_stock_select_id(stock, zc_load32(fields + 12));
        emit_lock(stock, lock, ZC_EV_LOCK_RELEASE_SHARED, 0);
        break;
    case ZC_T_LOCK_MARK:
        zc_stock_select_id(stock, zc_load32(fields));
        emit_lock(stock, lock, ZC_EV_LOCK_MARK,
                  zc_stock_refer(stock, ZC_STOCK_LOCATIONS, zc_load64(fields + 8), ZC_STOCK_AUX));
        break;
    case ZC_T_LOCK_NAME:
        emit_lock(stock, lock, ZC_EV_LOCK_NAME,
                  zc_composer_string(stock->composer, zc_stock_take_text(&stock->slots.first)));
        break;
    default:
        lock->time = zc_stock_time(stock, zc_load64(fields + 4));
        emit_lock(stock, lock, ZC_EV_LOCK_DESTROY, 0);
        zc_map_remove(&stock->locks, zc_load32(fields));
    }
}

void zc_stock_lock(struct zc_stock *stock, const struct zc_stock_record *record)
{
    enum zc_record type = record->type;
    if (type == ZC_T_LOCK_ANNOUNCE) {
        announce(stock, record->fields);
        return;
    }
    bool starts_with_lock = type == ZC_T_LOCK_RELEASE || type == ZC_T_LOCK_SHARED_RELEASE ||
                            type == ZC_T_LOCK_NAME || type == ZC_T_LOCK_TERMINATE;
    const uint8_t *id = record->fields + (starts_with_lock ? 0 : 4);
    struct lock *lock = zc_map_find(&stock->locks, zc_load32(id));
    uint64_t time = type <= ZC_T_LOCK_SHARED_RELEASE
                        ? zc_stock_advance(stock, &stock->serial_clock, id + 4)
                        : 0;
    if (!lock) {
        zc_stock_drop(stock);
        return;
    }
    lock->time = zc_max(lock->time, time);
    step(stock, lock, type, record->fields);
}

/* ---- GPUs ----------------------------------------------------------------------------------- */

/* For a record that names no thread: its GPU's, or any that stays the same. */
static uint32_t thread_of_gpu(struct zc_stock *stock, uint8_t gpu)
{
    if (!stock->gpu_threads[gpu])
        stock->gpu_threads[gpu] = stock->current->id ? stock->current->id : stock->selected->id;
    return stock->gpu_threads[gpu] ? stock->gpu_threads[gpu] : stock->composer->capture.process.pid;
}

void zc_stock_gpu_zone(struct zc_stock *stock, const struct zc_stock_record *record)
{
    /* Both families go: plain, with a stack, with a payload, with both, and the end. */
    const uint8_t *fields = record->fields;
    bool is_serial =
        record->type >= ZC_T_GPU_ZONE_BEGIN_SERIAL && record->type <= ZC_T_GPU_ZONE_END_SERIAL;
    unsigned variant =
        record->type - (is_serial ? ZC_T_GPU_ZONE_BEGIN_SERIAL : ZC_T_GPU_ZONE_BEGIN);
    struct zc_event event = {
        .kind = variant == 4 ? ZC_EV_GPU_END : ZC_EV_GPU_BEGIN,
        .time = zc_stock_advance(stock, is_serial ? &stock->serial_clock : &stock->thread_clock,
                                 fields),
        .value = zc_load16(fields + 12) | (uint32_t)fields[14] << 16,
    };
    uint32_t thread = zc_load32(fields + 8);
    zc_stock_select_id(stock, thread ? thread : thread_of_gpu(stock, fields[14]));
    if (variant & 1)
        event.aux = zc_stock_take(is_serial ? &stock->slots.serial_stack : &stock->current->stack);
    if (variant & 2)
        event.id = zc_stock_take(&stock->slots.location);
    else if (variant != 4)
        event.id = zc_stock_refer(stock, ZC_STOCK_LOCATIONS, zc_load64(fields + 15), ZC_STOCK_ID);
    zc_stock_emit(stock, event);
}

static void make_gpu(struct zc_stock *stock, const uint8_t *fields)
{
    uint32_t thread = zc_load32(fields + 16);
    uint8_t gpu = fields[24];
    stock->gpu_threads[gpu] = thread;
    if (thread)
        zc_stock_select_id(stock, thread);
    ZC_STOCK_EMIT(stock, .kind = ZC_EV_GPU_NEW, .time = zc_stock_time(stock, zc_load64(fields)),
                  .value = zc_load64(fields + 8), .aux = zc_load32(fields + 20),
                  .id = gpu | (uint32_t)fields[26] << 8 | (fields[25] & 1 ? ZC_GPU_CALIBRATED : 0) |
                        (thread ? ZC_GPU_ONE_STACK : 0));
}

/* GPU zones have no values of their own, so each kind of note becomes a plot. */
static void take_note(struct zc_stock *stock, const struct zc_stock_record *record)
{
    bool names = record->type == ZC_T_GPU_ANNOTATION_NAME;
    uint64_t note = zc_load64(record->fields);
    uint8_t gpu = record->fields[names ? 8 : 22];
    uint32_t *plot = zc_stock_get(stock, &stock->gpu_notes, note << 8 | gpu, sizeof *plot);
    if (!plot)
        return;
    if (names || !*plot) {
        char text[256];
        struct zc_text name = zc_stock_take_text(&stock->slots.first);
        if (names)
            snprintf(text, sizeof text, "GPU %u: %.*s", gpu, (int)name.size, name.data);
        else
            snprintf(text, sizeof text, "GPU %u: %" PRIu64, gpu, note);
        *plot = zc_composer_string(stock->composer, zc_text_of(text));
    }
    if (!names)
        ZC_STOCK_EMIT(stock, .kind = ZC_EV_PLOT_DOUBLE, .id = *plot, .time = stock->latest,
                      .value = zc_load64(record->fields + 8));
}

void zc_stock_gpu(struct zc_stock *stock, const struct zc_stock_record *record)
{
    const uint8_t *fields = record->fields;
    switch (record->type) {
    case ZC_T_GPU_NEW_CONTEXT:
        make_gpu(stock, fields);
        break;
    case ZC_T_GPU_TIME:
        ZC_STOCK_EMIT(stock, .kind = ZC_EV_GPU_TIME, .time = stock->latest,
                      .id = zc_load16(fields + 8) | (uint32_t)fields[10] << 16,
                      .value = stock->gpu_clock += zc_load64(fields));
        break;
    case ZC_T_GPU_CONTEXT_NAME:
        ZC_STOCK_EMIT(
            stock, .kind = ZC_EV_GPU_NAME, .time = stock->latest, .id = *fields,
            .aux = zc_composer_string(stock->composer, zc_stock_take_text(&stock->slots.first)));
        break;
    case ZC_T_GPU_CALIBRATION:
        ZC_STOCK_EMIT(stock, .kind = ZC_EV_GPU_CALIBRATE, .value = zc_load64(fields),
                      .time = zc_stock_time(stock, zc_load64(fields + 8)), .id = fields[24],
                      .text = (const char *)fields + 16, .size = sizeof(int64_t));
        break;
    case ZC_T_GPU_TIME_SYNC:
        ZC_STOCK_EMIT(stock, .kind = ZC_EV_GPU_SYNC, .value = zc_load64(fields),
                      .time = zc_stock_time(stock, zc_load64(fields + 8)), .id = fields[16]);
        break;
    default:
        take_note(stock, record);
    }
}
