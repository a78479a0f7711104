#include "tests/unit/support/program.h"

#include "protocol/arguments.h"
#include "tests/unit/support/capture.h"
#include "tests/unit/support/trace.h"

static uint64_t any_time(struct choices *choices, uint64_t *now)
{
    /* Either side of where an encoding changes its form. */
    static const uint64_t strides[] = {
        16383, 16384, 32767, 32768, 49152, 65535, 65536, 1 << 23, 4295032831, 4295032832,
    };
    uint8_t choice = choose_byte(choices);
    if (choice >= 240)
        return *now - CHOOSE_FROM(choices, strides);
    if (choice >= 224)
        return *now - (choice - 224);
    return *now += choice >= 208 ? CHOOSE_FROM(choices, strides) : choice / 4;
}

static void add_text(struct choices *choices, struct zc_event *event)
{
    static const char text[ZC_TEXT_MAX] = "Text that holds a NUL, and some UTF-8: \xc3\xa9\0.";
    static const uint32_t long_sizes[] = {255, 256, 257, 1000, 1000, 1000, 5000, ZC_TEXT_MAX};
    uint8_t choice = choose_byte(choices);
    event->text = text;
    event->size = choice < 248 ? choice % 48 : CHOOSE_FROM(choices, long_sizes);
}

static uint64_t any_value(struct choices *choices)
{
    const uint64_t float_nan = 0x7fc00000;
    const uint64_t double_infinity = 0x7ff0000000000000;
    const uint64_t values[] = {0, 1, 0x10102, float_nan, double_infinity, UINT64_MAX};
    return CHOOSE_FROM(choices, values);
}

bool is_drawn_as_another(enum zc_kind kind)
{
    return kind == ZC_EV_INSTANT || (kind >= ZC_EV_ASYNC_BEGIN && kind <= ZC_EV_OBJECT);
}

/* The arguments of every type, cut anywhere; or bytes that are none. */
static void add_arguments(struct choices *choices, struct zc_event *event)
{
    static uint8_t packed[ZC_TEXT_MAX];
    static const char long_text[40000] = {[0 ... 39999] = 'x'};
    uint8_t *at = packed;
    uint8_t choice = choose_byte(choices);
    if (choice >= 224)
        add_text(choices, event);
    if (choice >= 224 || choice < 96)
        return;
    for (uint64_t type = 0; type < ZC_ARGUMENT_TYPES; type++)
        at = zc_argument_pack(
            at, &(struct zc_argument){
                    type, NAME_ALPHA + type % 3, UINT64_MAX / (type + 1), {"text", 4}});
    zc_argument_pack(
        at, &(struct zc_argument){ZC_ARGUMENT_STRING, 0, 0, {long_text, sizeof long_text}});
    event->text = (const char *)packed;
    event->size = choice == 223 ? ZC_TEXT_MAX : choice - 96;
}

static struct zc_event any_track_event(struct choices *choices, uint64_t *now)
{
    static const enum zc_kind kinds[] = {
        ZC_EV_ASYNC_BEGIN, ZC_EV_ASYNC_BEGIN, ZC_EV_ASYNC_BEGIN,    ZC_EV_ASYNC_END,
        ZC_EV_ASYNC_END,   ZC_EV_ASYNC_END,   ZC_EV_ASYNC_INSTANT,  ZC_EV_ZONE_ARGUMENTS,
        ZC_EV_INSTANT,     ZC_EV_COUNTER_INT, ZC_EV_COUNTER_DOUBLE, ZC_EV_FLOW_BEGIN,
        ZC_EV_FLOW_END,    ZC_EV_COMPLETE,    ZC_EV_BLOB,           ZC_EV_OBJECT,
    };
    static const uint32_t locations[] = {OUTER, OUTER, MIDDLE, 40000, 0};
    static const uint64_t numbers[] = {0,   1,   2,
                                       233, 466, UINT64_MAX}; /* 0 and 233 are neighbours. */
    struct zc_event event = {.kind = CHOOSE_FROM(choices, kinds)};
    event.id = CHOOSE_FROM(choices, locations);
    if (event.kind != ZC_EV_ZONE_ARGUMENTS) {
        event.time = any_time(choices, now);
        event.value = CHOOSE_FROM(choices, numbers);
    }
    if (event.kind == ZC_EV_COUNTER_INT || event.kind == ZC_EV_COUNTER_DOUBLE) {
        event.id = NAME_ALPHA;
        event.value = any_value(choices);
    } else {
        add_arguments(choices, &event);
    }
    return event;
}

static enum zc_kind kind_for(uint8_t choice)
{
    static const enum zc_kind common[] = {ZC_EV_ZONE_BEGIN, ZC_EV_ZONE_END, ZC_EV_ZONE_BEGIN,
                                          ZC_EV_ZONE_END, ZC_EV_THREAD};
    static const enum zc_kind others[] = {
        ZC_EV_ZONE_TEXT,   ZC_EV_ZONE_NAME,   ZC_EV_ZONE_COLOR,  ZC_EV_ZONE_VALUE,
        ZC_EV_MESSAGE,     ZC_EV_THREAD_NAME, ZC_EV_THREAD_EXIT, ZC_EV_FIBER_ENTER,
        ZC_EV_FIBER_LEAVE, ZC_EV_PLOT_INT,    ZC_EV_PLOT_FLOAT,  ZC_EV_PLOT_DOUBLE,
        ZC_EV_PLOT_CONFIG, ZC_EV_FRAME_MARK,  ZC_EV_FRAME_START, ZC_EV_FRAME_END,
        ZC_EV_APP_INFO,    ZC_EV_REPAIR,      ZC_EV_REPAIRS,     ZC_EV_DROPS,
        ZC_EV_STRING,      ZC_EV_KINDS - 1,
    };
    if (choice == 175)
        return ZC_EV_CRASH;
    return choice < 128 ? common[choice % ZC_COUNT(common)] : others[choice % ZC_COUNT(others)];
}

struct zc_event any_event(struct choices *choices, uint64_t *now)
{
    static const uint32_t threads[] = {1, 2, 3, 1, 2, 3, 0x400000, 0};
    static const uint32_t locations[] = {OUTER, MIDDLE, INNER, OUTER, MIDDLE, 40000, 70000, 0};
    static const uint32_t zones[] = {0, 0, 0, 0, OUTER, MIDDLE, INNER, 40000};
    static const uint32_t names[] = {NAME_ALPHA, NAME_BETA, NAME_FRAME, NAME_FILE, 0};
    static const uint32_t colors[] = {0, 0x123456, UINT32_MAX};

    uint8_t choice = choose_byte(choices);
    if (choice >= 176) {
        struct zc_event event = any_resource_event(choices);
        if (event.kind != ZC_EV_IMAGE_DATA && event.kind < ZC_EV_SECTION_CATEGORY)
            event.time = any_time(choices, now);
        return event;
    }

    if (choice >= 88 && choice < 112)
        return any_track_event(choices, now);

    struct zc_event event = {.kind = kind_for(choice)};
    switch (event.kind) {
    case ZC_EV_THREAD:
        event.id = CHOOSE_FROM(choices, threads);
        return event;
    case ZC_EV_ZONE_TEXT:
    case ZC_EV_ZONE_NAME:
        add_text(choices, &event);
        event.id = CHOOSE_FROM(choices, zones);
        return event;
    case ZC_EV_ZONE_COLOR:
        event.aux = CHOOSE_FROM(choices, colors);
        event.id = CHOOSE_FROM(choices, zones);
        return event;
    case ZC_EV_ZONE_VALUE:
        event.value = any_value(choices);
        event.id = CHOOSE_FROM(choices, zones);
        return event;
    case ZC_EV_PLOT_CONFIG:
        event.aux = CHOOSE_FROM(choices, colors);
        event.value = any_value(choices);
        event.id = CHOOSE_FROM(choices, names);
        return event;
    case ZC_EV_THREAD_NAME:
    case ZC_EV_APP_INFO:
        event.id = CHOOSE_FROM(choices, names);
        return event;

    /* The rest have a time. */
    case ZC_EV_ZONE_BEGIN:
        event.id = CHOOSE_FROM(choices, locations);
        event.aux = choice >= 112 ? any_stack(choices) : 0;
        break;
    case ZC_EV_ZONE_END:
        event.id = CHOOSE_FROM(choices, zones);
        break;
    case ZC_EV_MESSAGE:
        add_text(choices, &event);
        event.id = choose_byte(choices) % 8;
        event.value = choice >= 160 ? any_stack(choices) : 0;
        event.aux = CHOOSE_FROM(choices, colors);
        break;
    case ZC_EV_CRASH:
        event.id = CHOOSE_FROM(choices, names);
        event.aux = any_stack(choices);
        break;
    case ZC_EV_FIBER_ENTER:
    case ZC_EV_FRAME_START:
        event.aux = choose_byte(choices) % 4 == 3;
        event.id = CHOOSE_FROM(choices, names);
        break;
    case ZC_EV_PLOT_INT ... ZC_EV_PLOT_DOUBLE:
        event.value = any_value(choices);
        event.id = CHOOSE_FROM(choices, names);
        break;
    case ZC_EV_FRAME_MARK:
    case ZC_EV_FRAME_END:
        event.id = CHOOSE_FROM(choices, names);
        break;
    case ZC_EV_REPAIR:
        event.aux = choose_byte(choices) % (ZC_FAULTS + 1);
        event.id = CHOOSE_FROM(choices, zones);
        break;
    case ZC_EV_REPAIRS:
    case ZC_EV_DROPS:
        event.value = choose_byte(choices);
        break;
    default:
        break;
    }
    event.time = any_time(choices, now);
    return event;
}

struct zc_event busy_event(struct choices *choices, uint64_t *now, uint8_t manner)
{
    static const uint32_t location_counts[] = {1, 3, 300, 5000};
    static const uint32_t step_limits[] = {4, 256, 600, 16400};
    static const uint32_t others_in_65536[] = {0, 30, 500, 3000};
    static const unsigned swings[] = {0, 0, 4, 8};

    if (choose_number(choices, 2) < others_in_65536[manner & 3]) {
        struct zc_event event = any_event(choices, now);
        return event.kind == ZC_EV_THREAD_EXIT || event.kind == ZC_EV_THREAD ? THREAD(1 + *now % 3)
                                                                             : event;
    }
    *now += choose_number(choices, 2) % step_limits[manner >> 2 & 3];

    /* Either a random walk, or long runs of begins and of ends. */
    unsigned swing = swings[manner >> 4 & 3];
    if (swing ? choices->left >> (swing + 2) & 1 : choose_byte(choices) & 1)
        return END(0, *now);
    return BEGIN(OUTER + (uint32_t)choose_number(choices, 2) % location_counts[manner >> 6], *now);
}
