/* The program's use of memory, locks, GPUs, images, sections and what lasts. */
#include "tests/unit/support/program.h"

#include "tests/unit/support/capture.h"

static const uint32_t names[] = {NAME_ALPHA, NAME_BETA, 0};
static const uint32_t locations[] = {OUTER, MIDDLE, OUTER, 40000, 70000, 0};

uint32_t any_stack(struct choices *choices)
{
    /* The last three are no stacks: not whole addresses, or not defined. */
    static const uint32_t stacks[] = {0, 0, 0, NAME_STACK, NAME_STACK, NAME_ALPHA, NAME_FILE, 9999};
    return CHOOSE_FROM(choices, stacks);
}

static void choose_memory(struct choices *choices, struct zc_event *event)
{
    static const uint64_t addresses[] = {16, 32, 48, 16, 32, UINT64_MAX, 0};
    static const struct zc_alloc_extra extras[] = {{NAME_STACK, 0}, {0, 1}, {9999, UINT32_MAX}};
    event->id = CHOOSE_FROM(choices, names);
    if (event->kind != ZC_EV_DISCARD)
        event->value = CHOOSE_FROM(choices, addresses);
    if (event->kind != ZC_EV_ALLOC) {
        event->aux = any_stack(choices);
        return;
    }
    event->aux = choose_byte(choices);
    if (event->aux >= 192) {
        event->text = (const char *)&CHOOSE_FROM(choices, extras);
        event->size = sizeof *extras - (event->aux == 255);
    }
}

static void choose_lock(struct choices *choices, struct zc_event *event)
{
    static const uint64_t numbers[] = {2, 3, 3, 3, UINT64_MAX, 0};
    event->id = CHOOSE_FROM(choices, locations);
    event->value = CHOOSE_FROM(choices, numbers);
    if (event->kind == ZC_EV_LOCK_MARK)
        event->aux = CHOOSE_FROM(choices, locations);
    if (event->kind == ZC_EV_LOCK_NAME)
        event->aux = CHOOSE_FROM(choices, names);
}

static void choose_gpu(struct choices *choices, struct zc_event *event)
{
    static const uint32_t gpus[] = {0, 0, 0, 255};
    static const uint32_t queries[] = {0, 1, 2, 3, UINT16_MAX};
    static const uint64_t ticks[] = {0, 1000, 2000, 1ULL << 40, INT64_MAX, 1ULL << 63, UINT64_MAX};
    static const uint32_t periods[] = {0x3f800000, 0x42a00000, 0, 0x7fc00000}; /* 1, 80, 0, NaN */
    static const int64_t elapsed[] = {1000, 0, INT64_MIN};
    uint32_t gpu = CHOOSE_FROM(choices, gpus);
    uint32_t query = gpu << 16 | CHOOSE_FROM(choices, queries);
    event->id = gpu;
    event->value = CHOOSE_FROM(choices, ticks);
    switch (event->kind) {
    case ZC_EV_GPU_BEGIN:
        event->id = CHOOSE_FROM(choices, locations);
        event->aux = any_stack(choices);
        event->value = query | (choose_byte(choices) >= 240 ? ZC_GPU_UNRECORDED : 0);
        break;
    case ZC_EV_GPU_END:
        *event = (struct zc_event){.kind = ZC_EV_GPU_END, .value = query};
        break;
    case ZC_EV_GPU_TIME:
        event->id = query;
        break;
    case ZC_EV_GPU_NEW:
        event->id |= choose_byte(choices) % 12 << 8;
        event->id |= choose_byte(choices) % 4 * ZC_GPU_CALIBRATED;
        event->aux = CHOOSE_FROM(choices, periods);
        break;
    case ZC_EV_GPU_NAME:
        event->aux = CHOOSE_FROM(choices, names);
        event->value = 0;
        break;
    case ZC_EV_GPU_CALIBRATE:
        event->text = (const char *)&CHOOSE_FROM(choices, elapsed);
        event->size = sizeof *elapsed;
        break;
    default:
        break;
    }
}

static void choose_extra(struct choices *choices, struct zc_event *event)
{
    static const char blocks[8];
    static const uint32_t sizes[] = {4 | 4 << 16, 4 | 4 << 16, 8 | 4 << 16, 2 | 8 << 16, 0};
    switch (event->kind) {
    case ZC_EV_IMAGE_DATA:
        event->value = choose_byte(choices) % 4 == 3 ? sizeof blocks : 0;
        event->text = blocks;
        event->size = sizeof blocks;
        break;
    case ZC_EV_IMAGE:
        event->id = choose_byte(choices) % 3;
        event->aux = CHOOSE_FROM(choices, sizes);
        break;
    case ZC_EV_SECTION_BEGIN:
        event->id = CHOOSE_FROM(choices, names);
        event->aux = choose_byte(choices) % 2;
        event->value = choose_byte(choices) % 3;
        break;
    case ZC_EV_SECTION_END:
        event->value = choose_byte(choices) % 3;
        break;
    case ZC_EV_CPU_LOAD:
        break;
    default:
        event->id = choose_byte(choices) % 2;
        event->aux = CHOOSE_FROM(choices, names);
        if (event->kind != ZC_EV_SECTION_CATEGORY)
            event->value = (uint64_t)(choose_byte(choices) % 4) << 32 | 7;
    }
}

struct zc_event any_resource_event(struct choices *choices)
{
    /* The kinds that need each other the most are here more than once. */
    static const enum zc_kind kinds[] = {
        ZC_EV_ALLOC,
        ZC_EV_ALLOC,
        ZC_EV_ALLOC,
        ZC_EV_FREE,
        ZC_EV_FREE,
        ZC_EV_DISCARD,
        ZC_EV_LOCK_WAIT,
        ZC_EV_LOCK_OBTAIN,
        ZC_EV_LOCK_OBTAIN,
        ZC_EV_LOCK_RELEASE,
        ZC_EV_LOCK_RELEASE,
        ZC_EV_LOCK_WAIT_SHARED,
        ZC_EV_LOCK_OBTAIN_SHARED,
        ZC_EV_LOCK_RELEASE_SHARED,
        ZC_EV_LOCK_MARK,
        ZC_EV_LOCK_NAME,
        ZC_EV_LOCK_DESTROY,
        ZC_EV_GPU_BEGIN,
        ZC_EV_GPU_BEGIN,
        ZC_EV_GPU_END,
        ZC_EV_GPU_END,
        ZC_EV_GPU_TIME,
        ZC_EV_GPU_TIME,
        ZC_EV_GPU_NEW,
        ZC_EV_GPU_NEW,
        ZC_EV_GPU_NAME,
        ZC_EV_GPU_CALIBRATE,
        ZC_EV_GPU_SYNC,
        ZC_EV_IMAGE_DATA,
        ZC_EV_IMAGE,
        ZC_EV_SECTION_BEGIN,
        ZC_EV_SECTION_END,
        ZC_EV_CPU_LOAD,
        ZC_EV_SECTION_CATEGORY,
        ZC_EV_PARAMETER,
        ZC_EV_CPU,
    };
    struct zc_event event = {.kind = CHOOSE_FROM(choices, kinds)};
    if (event.kind <= ZC_EV_DISCARD)
        choose_memory(choices, &event);
    else if (event.kind <= ZC_EV_LOCK_DESTROY)
        choose_lock(choices, &event);
    else if (event.kind <= ZC_EV_GPU_SYNC)
        choose_gpu(choices, &event);
    else
        choose_extra(choices, &event);
    return event;
}
