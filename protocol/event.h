/* The one event model, which queues, the log, recordings and every dialect share. */
#ifndef ZC_PROTOCOL_EVENT_H
#define ZC_PROTOCOL_EVENT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    ZC_TEXT_MAX = 65535
};

/*
 * The numbers are part of the recording format. A "name" is a string handle. "Track" events belong
 * to the current thread, or to the fiber that it is running.
 */
enum zc_kind {
    /* Track events. Where `id` is "the zone", it is that zone's location, or 0 for the innermost.
     */
    ZC_EV_ZONE_END = 0,   /* time; id: the zone */
    ZC_EV_ZONE_BEGIN = 1, /* time; id: location */
    ZC_EV_ZONE_TEXT = 2,  /* id: the zone; text */
    ZC_EV_ZONE_NAME = 3,  /* id: the zone; text */
    ZC_EV_ZONE_COLOR = 4, /* id: the zone; aux: colour */
    ZC_EV_ZONE_VALUE = 5, /* id: the zone; value */
    ZC_EV_MESSAGE = 6,    /* time; id: severity; aux: colour; text */

    /* The current thread. */
    ZC_EV_THREAD = 8,       /* id: the thread that is current from here on */
    ZC_EV_THREAD_NAME = 9,  /* id: name */
    ZC_EV_THREAD_EXIT = 10, /* time */
    ZC_EV_FIBER_ENTER = 11, /* time; id: name; aux: sort group */
    ZC_EV_FIBER_LEAVE = 12, /* time */

    /* No thread. `id` is a name; for a frame mark, 0 is the default set. */
    ZC_EV_PLOT_INT = 16,    /* time; value */
    ZC_EV_PLOT_FLOAT = 17,  /* time; value: the bits of a float */
    ZC_EV_PLOT_DOUBLE = 18, /* time; value: the bits of a double */
    ZC_EV_PLOT_CONFIG = 19, /* aux: colour; value: format | step << 8 | fill << 16 */
    ZC_EV_FRAME_MARK = 20,  /* time */
    ZC_EV_FRAME_START =
        21,               /* time; aux: 1 if it came during a pause, for repair to pair and omit */
    ZC_EV_FRAME_END = 22, /* time */
    ZC_EV_APP_INFO = 23,  /* The name is the text. */

    /* About the capture. */
    ZC_EV_REPAIR = 96,     /* time; aux: a zc_fault; id: its location or name. Once for each. */
    ZC_EV_REPAIRS = 97,    /* time; value: the total so far */
    ZC_EV_DROPS = 98,      /* time; value: the total so far */
    ZC_EV_CHECKPOINT = 99, /* time; value: default frame marks so far. First in a checkpoint. */
    ZC_EV_GAP = 100,       /* time: where it ends; value: events missed; aux: 1 at the very start */

    /* Definitions, which stand outside the log. */
    ZC_EV_PROCESS = 112,  /* time: the start; value: that in Unix ns; id: pid; text: program */
    ZC_EV_HOST = 113,     /* aux: a zc_cpu; text */
    ZC_EV_STRING = 114,   /* id: handle; text */
    ZC_EV_LOCATION = 115, /* id: handle; text: a struct zc_location */
    ZC_EV_END = 116,      /* time. The capture is complete. */

    ZC_EV_KINDS = 128
};

/*
 * Cases of a switch on a kind. Each runs `action` with its kind as a constant, so that inline code
 * for any event shrinks to what that kind needs.
 */
#define ZC_KIND_CASE(kind, action) \
    case kind:                     \
        action(kind);              \
        break
#define ZC_FREQUENT_KINDS(action)            \
    ZC_KIND_CASE(ZC_EV_ZONE_END, action);    \
    ZC_KIND_CASE(ZC_EV_ZONE_BEGIN, action);  \
    ZC_KIND_CASE(ZC_EV_ZONE_TEXT, action);   \
    ZC_KIND_CASE(ZC_EV_ZONE_VALUE, action);  \
    ZC_KIND_CASE(ZC_EV_MESSAGE, action);     \
    ZC_KIND_CASE(ZC_EV_FIBER_ENTER, action); \
    ZC_KIND_CASE(ZC_EV_FIBER_LEAVE, action); \
    ZC_KIND_CASE(ZC_EV_PLOT_INT, action);    \
    ZC_KIND_CASE(ZC_EV_PLOT_FLOAT, action);  \
    ZC_KIND_CASE(ZC_EV_PLOT_DOUBLE, action); \
    ZC_KIND_CASE(ZC_EV_FRAME_MARK, action)

/* What the program got wrong. The numbers are part of the recording format. */
enum zc_fault {
    ZC_FAULT_STRAY_END,        /* id: location */
    ZC_FAULT_NEVER_ENDED,      /* id: location */
    ZC_FAULT_STRAY_ANNOTATION, /* id: location */
    ZC_FAULT_TOO_DEEP,         /* id: location */
    ZC_FAULT_STRAY_LEAVE,      /* id: 0 */
    ZC_FAULT_STRAY_FRAME_END,  /* id: name */
    ZC_FAULT_FRAME_RESTARTED,  /* id: name */
    ZC_FAULT_FRAMES_MIXED,     /* id: name */
    ZC_FAULTS
};

/* Fields that a kind does not list are 0. */
struct zc_event {
    enum zc_kind kind;
    uint32_t id;
    uint32_t aux;
    uint32_t size; /* Of the text, which has no terminator and is valid only during a call. */
    uint64_t time; /* Nanoseconds of CLOCK_MONOTONIC. */
    uint64_t value;
    const char *text;
};

/* Somewhere to send events. */
struct zc_sink {
    void (*take)(void *context, const struct zc_event *event);
    void *context;
};

/* These are the events that are counted. The others are bookkeeping, which checkpoints repeat. */
static inline bool zc_is_on_timeline(enum zc_kind kind)
{
    return kind < ZC_EV_THREAD || (kind > ZC_EV_THREAD_EXIT && kind <= ZC_EV_FRAME_END && kind != ZC_EV_PLOT_CONFIG);
}

/* The value of a plot point of any of the three kinds. */
static inline double zc_plot_value(const struct zc_event *event)
{
    union {
        uint64_t bits;
        int64_t integer;
        float narrow;
        double wide;
    } as = {event->value};
    if (event->kind == ZC_EV_PLOT_INT)
        return (double)as.integer;
    return event->kind == ZC_EV_PLOT_FLOAT ? as.narrow : as.wide;
}

#endif
