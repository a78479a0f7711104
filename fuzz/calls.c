#include "fuzz/calls.h"

#include "client/gpu.h"

static const char filler[ZC_TEXT_MAX + 2] = "Text that holds a NUL, and some UTF-8: \xc3\xa9\0.";

enum {
    FIRST_TRACKS_CALL = 168
};

struct arguments {
    size_t slot;
    const char *name;
    struct zc_source source;
    zc_callstack stack;
    size_t size; /* Of the filler. */
    uint8_t small;
    int64_t number;
};

static struct arguments choose_arguments(const struct caller *caller, struct choices *choices)
{
    static const char *const names[] = {"alpha", "beta", "Frame", "", "%s", filler, "alpha", NULL};
    static const size_t sizes[] = {255, 256, 600, 3500, ZC_TEXT_MAX, sizeof filler};
    static const int64_t numbers[] = {0, 1, 1000, -1, 1LL << 47, INT64_MAX, INT64_MIN};
    uint8_t first = choose_byte(choices);
    uint8_t second = choose_byte(choices);
    const char *name = names[first >> 2 & 7];
    return (struct arguments){
        .slot = first & 3,
        .name = name,
        .source = {name, name ? strlen(name) : 0, "function", 8, "main.c", 6, first & 1, 0},
        .stack = first & 128 ? caller->stacks[first >> 5 & 3] : (zc_callstack){0},
        .size = second < 250 ? second % 48 : sizes[second - 250],
        .small = second % 8,
        .number = numbers[second / 8 % ZC_COUNT(numbers)],
    };
}

static void call_zones(struct caller *caller, unsigned which, const struct arguments *with)
{
    zc_zone *zone = &caller->zones[with->slot];
    switch (which % 16) {
    case 0 ... 1:
        *zone = ZC_ZONE_BEGIN("static");
        break;
    case 2 ... 3:
        *zone = zc_zone_begin_with(&with->source, with->stack);
        break;
    case 4 ... 7:
        zc_zone_end(*zone);
        break;
    case 8:
        zc_zone_text(*zone, filler, with->size);
        break;
    case 9:
        zc_zone_textf(*zone, "%*d", (int)with->size, with->small);
        break;
    case 10:
        zc_zone_name(*zone, filler, with->size);
        break;
    case 11:
        zc_zone_value(*zone, (uint64_t)with->number);
        zc_zone_color(*zone, (uint32_t)with->number);
        break;
    case 12:
        *zone = zc_track_begin(with->name, &with->source, (uint64_t)with->number);
        break;
    case 13:
        zc_track_end(with->name, *zone, (uint64_t)with->number);
        break;
    case 14:
        zc_fiber_enter(with->name);
        break;
    default:
        zc_fiber_leave();
    }
}

static void call_series(struct caller *caller, unsigned which, const struct arguments *with)
{
    static void (*const by_name[])(const char *) = {zc_frame_mark_named, zc_frame_start,
                                                    zc_frame_end, zc_thread_name, zc_app_info};
    switch (which % 14) {
    case 0 ... 4:
        by_name[which % 14](with->name);
        break;
    case 5:
        zc_plot_int(with->name, with->number);
        zc_plot(with->name, (double)with->number);
        break;
    case 6:
        zc_plot_config(with->name, with->small, with->slot & 1, with->slot & 2, 0x123456);
        break;
    case 7:
        zc_log_with(with->small, (uint32_t)with->number, filler, with->size, with->stack);
        caller->messages += !caller->paused;
        break;
    case 8:
        caller->stacks[with->slot] = zc_callstack_of(&with->source, with->small % 2);
        break;
    case 9:
        caller->sections[with->slot] = zc_section_begin(with->small, with->name);
        break;
    case 10:
        zc_section_end(caller->sections[with->slot]);
        break;
    case 11:
        zc_section_category(with->small, with->name);
        zc_parameter(with->name, with->small, (int32_t)with->number, NULL, NULL);
        break;
    case 12:
        zc_frame_image(filler, 2 * with->small, 4 * with->slot, with->size % 3, with->size & 4);
        break;
    default:
        caller->paused = with->small == 0;
        (caller->paused ? zc_pause : zc_resume)();
    }
}

static void call_locks(struct caller *caller, unsigned which, const struct arguments *with)
{
    static void (*const steps[])(struct zc_lock *) = {
        zc_lock_wait,          zc_lock_obtain,         zc_lock_release, zc_lock_wait_shared,
        zc_lock_obtain_shared, zc_lock_release_shared, zc_lock_destroy};
    struct zc_lock *lock = &caller->locks[with->slot % 2];
    if (which % 9 < ZC_COUNT(steps))
        steps[which % 9](lock);
    else if (which % 9 == ZC_COUNT(steps))
        zc_lock_name(lock, with->name);
    else
        ZC_LOCK_MARK(lock);
}

static void call_resources(struct caller *caller, unsigned which, const struct arguments *with)
{
    const char *address = with->slot ? filler + with->slot : NULL;
    zc_gpu gpu = zc_gpu_numbered(with->slot % 2);
    switch (which % 9) {
    case 0:
        zc_memory_alloc_in(with->name, address, (size_t)with->number, with->stack);
        break;
    case 1:
        zc_memory_free_in(with->name, address, with->stack);
        break;
    case 2:
        zc_memory_discard(with->name, with->stack);
        break;
    case 3: /* Not zc_gpu_new(), of which a process gets only 256. */
        zc_emit_gpu_new(with->slot % 2 | with->small << 8 | with->slot / 2 * ZC_GPU_CALIBRATED,
                        with->number, 1);
        break;
    case 4:
        caller->gpu_zones[with->slot] =
            zc_gpu_zone_begin_with(gpu, with->small, &with->source, with->stack);
        break;
    case 5:
        zc_gpu_zone_end(caller->gpu_zones[with->slot], with->small);
        break;
    case 6:
        zc_gpu_time(gpu, with->small, with->number);
        break;
    case 7:
        zc_gpu_calibrate(gpu, with->number, with->small);
        break;
    default:
        zc_gpu_sync(gpu, with->number);
    }
}

static void call_tracks(struct caller *caller, unsigned which, const struct arguments *with)
{
    const uint64_t number = (uint64_t)with->number;
    const struct zc_arg args[] = {{with->name, filler, with->size, which % 13},
                                  zc_arg_text("text", filler, with->size),
                                  zc_arg_double(with->name, (double)with->number / 3)};
    const size_t count = with->small % 4;
    const zc_probe probe = zc_probe_at(with->slot ? "" : "alpha", &with->source);
    zc_async *span = &caller->spans[with->slot];
    zc_counter *counter = &caller->counters[with->slot];
    switch (which % 10) {
    case 0:
        caller->zones[with->slot] = zc_probe_zone(probe, args, count);
        break;
    case 1:
        zc_zone_args(caller->zones[with->slot], args, count);
        caller->zones[with->slot] = zc_zone_next_at(caller->zones[with->slot], &with->source);
        break;
    case 2 ... 3:
        *span = zc_probe_async(number, probe, args, count);
        break;
    case 4:
        zc_probe_async_instant(*span, probe, args, count);
        zc_probe_instant(with->small, probe, args, count);
        zc_probe_flow(with->small, number, probe, args, count);
        break;
    case 5:
        zc_async_end(*span, args, count);
        break;
    case 6:
        zc_probe_complete(with->size, number, probe, args, count);
        zc_blob(with->name, filler, with->size);
        break;
    case 7:
        *counter = zc_counter_new(&(struct zc_counter_spec){.name = with->name,
                                                            .parent = with->small,
                                                            .track = *counter,
                                                            .unit = with->small,
                                                            .multiplier = with->number});
        break;
    case 8:
        (with->small & 1 ? zc_counter_add : zc_counter_set)(*counter, with->number);
        break;
    default:
        zc_counter_add_double(*counter, (double)with->number);
    }
}

struct caller caller_new(void)
{
    return (struct caller){.locks = {ZC_LOCK_INIT("exclusive"), ZC_SHARED_LOCK_INIT("shared")}};
}

void make_call(struct caller *caller, uint8_t call, struct choices *choices)
{
    static void (*const subjects[])(struct caller *, unsigned, const struct arguments *) = {
        call_zones, call_series, call_locks, call_resources};
    struct arguments arguments = choose_arguments(caller, choices);
    if (call >= FIRST_TRACKS_CALL)
        call_tracks(caller, call, &arguments);
    else
        subjects[call % ZC_COUNT(subjects)](caller, call / ZC_COUNT(subjects), &arguments);
}
