/* The one event model, which queues, the log, recordings and every dialect share. */
#ifndef ZC_PROTOCOL_EVENT_H
#define ZC_PROTOCOL_EVENT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    ZC_TEXT_MAX = 65535,
    ZC_IMAGE_MAX = 262128 /* Bytes of BC1: what fits a block of Tracy's. */
};

/*
 * The numbers are part of the recording format. A "name" is a string handle, and so is a "stack":
 * its string is code addresses as u64, innermost first. "Track" events belong to the current
 * thread, or to the fiber that it is running.
 */
enum zc_kind {
    /* Track events. "The zone" is that zone's location, or 0 for the innermost. */
    ZC_EV_ZONE_END = 0,   /* time; id: the zone */
    ZC_EV_ZONE_BEGIN = 1, /* time; id: location; aux: stack */
    ZC_EV_ZONE_TEXT = 2,  /* id: the zone; text */
    ZC_EV_ZONE_NAME = 3,  /* id: the zone; text */
    ZC_EV_ZONE_COLOR = 4, /* id: the zone; aux: colour */
    ZC_EV_ZONE_VALUE = 5, /* id: the zone; value */
    ZC_EV_MESSAGE = 6,    /* time; id: severity; aux: colour; value: stack; text */
    ZC_EV_CRASH = 7,      /* time; id: a name that describes it; aux: stack */

    /* The current thread. */
    ZC_EV_THREAD = 8,       /* id: the thread that is current from here on */
    ZC_EV_THREAD_NAME = 9,  /* id: name; aux: its pid, if that is not the capture's */
    ZC_EV_THREAD_EXIT = 10, /* time */
    ZC_EV_FIBER_ENTER = 11, /* time; id: name; aux: sort group */
    ZC_EV_FIBER_LEAVE = 12, /* time */

    /* More track events. "Arguments" are packed as in arguments.h. */
    ZC_EV_ZONE_ARGUMENTS = 13, /* id: the zone; text: arguments, which add to any that it has */
    ZC_EV_INSTANT = 14,        /* time; id: location; aux: a zc_event_scope; text: arguments */

    /* No thread. `id` is a name; for a frame mark, 0 is the default set. */
    ZC_EV_PLOT_INT = 16,    /* time; value */
    ZC_EV_PLOT_FLOAT = 17,  /* time; value: the bits of a float */
    ZC_EV_PLOT_DOUBLE = 18, /* time; value: the bits of a double */
    ZC_EV_PLOT_CONFIG = 19, /* aux: colour; value: format | step << 8 | fill << 16 */
    ZC_EV_FRAME_MARK = 20,  /* time; aux: 1 if marks are missing before it, so it ends no frame */
    ZC_EV_FRAME_START =
        21,               /* time; aux: 1 if it came during a pause, for repair to pair and omit */
    ZC_EV_FRAME_END = 22, /* time */
    ZC_EV_APP_INFO = 23,  /* The name is the text. */

    /* Memory, of the current thread. time; id: the pool's name, or 0 for the default pool. */
    ZC_EV_ALLOC = 24,   /* value: address; aux, text: see zc_alloc_size() and zc_alloc_stack() */
    ZC_EV_FREE = 25,    /* value: address; aux: stack */
    ZC_EV_DISCARD = 26, /* aux: stack */

    /*
     * Locks, of the current thread. time; id: the lock's location; value: its number, which is odd
     * if readers can share it. A lock exists from its first event. An obtain need not follow a
     * wait.
     */
    ZC_EV_LOCK_WAIT = 32,
    ZC_EV_LOCK_OBTAIN = 33,
    ZC_EV_LOCK_RELEASE = 34,
    ZC_EV_LOCK_WAIT_SHARED = 35,
    ZC_EV_LOCK_OBTAIN_SHARED = 36,
    ZC_EV_LOCK_RELEASE_SHARED = 37,
    ZC_EV_LOCK_MARK = 38, /* aux: location */
    ZC_EV_LOCK_NAME = 39, /* aux: name. It needs no thread, nor does the next. */
    ZC_EV_LOCK_DESTROY = 40,

    /* GPUs. A "query" is the GPU's number << 16 | the program's number for a timestamp. */
    ZC_EV_GPU_BEGIN = 48, /* Current thread. time; id: location; aux: stack; value: query */
    ZC_EV_GPU_END = 49,   /* Current thread. time; value: query */
    ZC_EV_GPU_TIME = 50,  /* time; id: query; value: GPU ticks */
    ZC_EV_GPU_NEW = 51,   /* time; id: GPU | api << 8 | zc_gpu_flags; value: GPU ticks at that time;
                             aux: the bits of a float, ns in a tick */
    ZC_EV_GPU_NAME = 52,  /* time; id: GPU; aux: name */
    ZC_EV_GPU_CALIBRATE = 53, /* time; id: GPU; value: GPU ticks; text: ns since the last, as i64 */
    ZC_EV_GPU_SYNC = 54,      /* time; id: GPU; value: GPU ticks */

    /* No thread. An image is BC1, and its data comes first, in parts. */
    ZC_EV_IMAGE_DATA = 56,    /* value: offset; text */
    ZC_EV_IMAGE = 57,         /* time; id: frames ago | bottom-up << 8; value: further frames ago;
                                 aux: width | height << 16 */
    ZC_EV_SECTION_BEGIN = 58, /* time; id: name; aux: category; value: the section's number */
    ZC_EV_SECTION_END = 59,   /* time; value: the section's number */
    ZC_EV_CPU_LOAD = 60,      /* time; value: the bits of a float, percent of the whole machine */

    /* These last, as app info does. A later one of the same `id` replaces an earlier. */
    ZC_EV_SECTION_CATEGORY = 64, /* id: category; aux: name */
    ZC_EV_PARAMETER = 65,        /* id: index; aux: name; value: its i32 | kind << 32 */
    ZC_EV_CPU = 66,              /* id: logical CPU; aux: core; value: package | die << 32 */

    ZC_EV_PROCESS_NAME = 67, /* id: a pid that is not the capture's; aux: name */
    ZC_EV_SAMPLING = 68,     /* value: nanoseconds between samples */

    /* No thread. time; id: a counter, as in counter.h; value: its total, before the multiplier. */
    ZC_EV_COUNTER_INT = 70,
    ZC_EV_COUNTER_DOUBLE = 71,

    /*
     * Of the current thread. time; id: location; value: the program's number for the span or flow;
     * text: arguments. The later events of a span may be on any thread, and have its begin's `id`:
     * see rules/spans.h.
     */
    ZC_EV_ASYNC_BEGIN = 72,
    ZC_EV_ASYNC_INSTANT = 73, /* aux: a location of its own, or 0 */
    ZC_EV_ASYNC_END = 74,
    ZC_EV_FLOW_BEGIN = 75, /* A flow joins the zones that enclose its events. */
    ZC_EV_FLOW_STEP = 76,
    ZC_EV_FLOW_END = 77,

    /* A whole span of the current thread, told afterwards. It need not nest with the zones. */
    ZC_EV_COMPLETE = 78, /* time: its end; id: location; value: its length; text: arguments */

    /* time; id: name; aux: FXT's blob type; value: the bytes that follow in more parts; text */
    ZC_EV_BLOB = 79,

    /* time; id: name; aux: 0 at an address, else FXT's kernel type; value: which; text: arguments
     */
    ZC_EV_OBJECT = 80,

    /* From the kernel. Each names its threads itself, and they may be older than other events. */
    ZC_EV_SAMPLE = 81,       /* time; id: thread; aux: stack */
    ZC_EV_SAMPLES_LOST = 82, /* time; value: how many more */
    ZC_EV_SWITCH =
        83, /* time; id: CPU; aux: a zc_thread_state, for the thread that goes; value: that
               thread | the one that comes << 32. 0 is a thread that is not traced. */
    ZC_EV_WAKEUP = 84,     /* time; id: CPU; value: the thread that is woken | its waker << 32 */
    ZC_EV_WAIT_STACK = 85, /* time; id: thread; aux: the stack at which it waited */
    ZC_EV_HARDWARE_SAMPLE = 86, /* time; id: a zc_hardware_event; value: a code address */

    /* About the capture. */
    ZC_EV_REPAIR = 96,     /* time; aux: a zc_fault; id: its location or name. Once for each. */
    ZC_EV_REPAIRS = 97,    /* time; value: the total so far */
    ZC_EV_DROPS = 98,      /* time; value: the total so far */
    ZC_EV_CHECKPOINT = 99, /* time; value: default frame marks so far. First in a checkpoint. */
    ZC_EV_GAP = 100,       /* time: where it ends; value: events missed; aux: 1 at the very start;
                            * id: 1 if it is of one input of a merge, so that it cuts nothing off */

    /* Definitions, which stand outside the log. */
    ZC_EV_PROCESS = 112,  /* time: the start; value: that in Unix ns; id: pid; text: program */
    ZC_EV_HOST = 113,     /* aux: a zc_cpu; text */
    ZC_EV_STRING = 114,   /* id: handle; text */
    ZC_EV_LOCATION = 115, /* id: handle; text: a struct zc_location */
    ZC_EV_END = 116,      /* time. The capture is complete. */
    ZC_EV_MODULE = 117,   /* text: a struct zc_module */
    ZC_EV_FRAMES = 118, /* value: address; text: packed frames. It may follow the address's use. */
    ZC_EV_CODE = 119,   /* value: a symbol's address; aux: offset; text: part of its machine code */
    ZC_EV_SOURCE = 120, /* id: a source file's name; aux: offset; text: part of the file */

    /* Only in queues. The drain turns them into events of counters and zones. */
    ZC_EV_COUNTER_SET = 90, /* An edge, and then an i64 */
    ZC_EV_COUNTER_ADD = 91,
    ZC_EV_ZONE_BEGIN_WITH_STACK = 92,     /* id: location; aux: stack */
    ZC_EV_ZONE_BEGIN_WITH_ARGUMENTS = 93, /* An edge, and then a u16 size and the arguments */
    ZC_EV_TRACK_END = 94,                 /* id: location; aux: the track's name; value: time */
    ZC_EV_TRACK_BEGIN = 95,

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
    ZC_KIND_CASE(ZC_EV_FRAME_MARK, action);  \
    ZC_KIND_CASE(ZC_EV_ALLOC, action);       \
    ZC_KIND_CASE(ZC_EV_FREE, action);        \
    ZC_KIND_CASE(ZC_EV_LOCK_WAIT, action);   \
    ZC_KIND_CASE(ZC_EV_LOCK_OBTAIN, action); \
    ZC_KIND_CASE(ZC_EV_LOCK_RELEASE, action)
#define ZC_FREQUENT_TRACK_KINDS(action)         \
    ZC_KIND_CASE(ZC_EV_ZONE_ARGUMENTS, action); \
    ZC_KIND_CASE(ZC_EV_COUNTER_INT, action);    \
    ZC_KIND_CASE(ZC_EV_COUNTER_DOUBLE, action); \
    ZC_KIND_CASE(ZC_EV_ASYNC_BEGIN, action);    \
    ZC_KIND_CASE(ZC_EV_ASYNC_END, action)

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
    ZC_FAULT_STRAY_FREE,       /* id: pool */
    ZC_FAULT_ALLOCATED_TWICE,  /* id: pool */
    ZC_FAULT_STRAY_RELEASE,    /* id: the lock's location */
    ZC_FAULT_NOT_SHAREABLE,    /* id: the lock's location */
    ZC_FAULT_GPU_UNKNOWN,      /* id: GPU, as for the next three */
    ZC_FAULT_GPU_MADE_TWICE,
    ZC_FAULT_GPU_STRAY_END,
    ZC_FAULT_GPU_QUERY_REUSED,
    ZC_FAULT_STRAY_SECTION_END, /* id: 0 */
    ZC_FAULT_STRAY_ASYNC,       /* id: location */
    ZC_FAULT_TOO_MANY_SPANS,    /* id: location */
    ZC_FAULTS
};

enum zc_event_scope {
    ZC_EVENT_OF_THREAD,
    ZC_EVENT_OF_PROCESS,
    ZC_EVENT_OF_ALL
};

enum zc_thread_state {
    ZC_THREAD_PREEMPTED,
    ZC_THREAD_BLOCKED,
    ZC_THREAD_UNINTERRUPTIBLE,
    ZC_THREAD_SUSPENDED,
    ZC_THREAD_NEW,
    ZC_THREAD_DYING,
    ZC_THREAD_DEAD
};

enum zc_hardware_event {
    ZC_HARDWARE_CYCLE,
    ZC_HARDWARE_INSTRUCTION,
    ZC_HARDWARE_CACHE_REFERENCE,
    ZC_HARDWARE_CACHE_MISS,
    ZC_HARDWARE_BRANCH,
    ZC_HARDWARE_BRANCH_MISS
};

enum {
    ZC_BLOB_CUT = 1 << 30 /* The type of a checkpoint's part, which says to omit the rest. */
};

enum zc_gpu_flags {
    ZC_GPU_CALIBRATED = 1 << 16,
    ZC_GPU_ONE_STACK = 1 << 17 /* Its zones nest across all threads, not on each. */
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
    switch (kind) {
    case ZC_EV_ZONE_END ... ZC_EV_MESSAGE:
    case ZC_EV_FIBER_ENTER ... ZC_EV_PLOT_DOUBLE:
    case ZC_EV_COUNTER_INT ... ZC_EV_SAMPLE:
    case ZC_EV_SWITCH ... ZC_EV_HARDWARE_SAMPLE:
    case ZC_EV_FRAME_MARK ... ZC_EV_FRAME_END:
    case ZC_EV_ALLOC ... ZC_EV_LOCK_MARK:
    case ZC_EV_GPU_BEGIN ... ZC_EV_GPU_TIME:
    case ZC_EV_IMAGE ... ZC_EV_SECTION_END:
        return true;
    default:
        return false;
    }
}

/* In the value of a ZC_EV_GPU_BEGIN: it came during a pause, for repair to pair and omit. */
static const uint64_t ZC_GPU_UNRECORDED = 1ULL << 32;

/* The ids that the library chooses start here. They are still exact as doubles, as in JSON. */
#define ZC_FIRST_CHOSEN_ID (1ULL << 52)

static inline bool zc_is_chosen_id(uint64_t id)
{
    return id >= ZC_FIRST_CHOSEN_ID && id < 2 * ZC_FIRST_CHOSEN_ID;
}

/* The GPU that an event of theirs is about. */
static inline uint8_t zc_gpu_of(const struct zc_event *event)
{
    if (event->kind <= ZC_EV_GPU_END)
        return (uint8_t)(event->value >> 16);
    return (uint8_t)(event->kind == ZC_EV_GPU_TIME ? event->id >> 16 : event->id);
}

/* An allocation's text, if it has a stack or is over 4 GiB. Its aux is the rest of the size. */
struct zc_alloc_extra {
    uint32_t stack;
    uint32_t size_high;
};

static inline struct zc_alloc_extra zc_alloc_extra(const struct zc_event *event)
{
    struct zc_alloc_extra extra = {0};
    if (event->size >= sizeof extra)
        __builtin_memcpy(&extra, event->text, sizeof extra);
    return extra;
}

static inline uint64_t zc_alloc_size(const struct zc_event *event)
{
    return (uint64_t)zc_alloc_extra(event).size_high << 32 | event->aux;
}

static inline uint32_t zc_alloc_stack(const struct zc_event *event)
{
    return zc_alloc_extra(event).stack;
}

static inline double zc_double_of(uint64_t bits)
{
    double value;
    __builtin_memcpy(&value, &bits, sizeof value);
    return value;
}

/* The value of a plot point of any of the three kinds, or the total of a counter. */
static inline double zc_plot_value(const struct zc_event *event)
{
    union {
        uint64_t bits;
        int64_t integer;
        float narrow;
        double wide;
    } as = {event->value};
    if (event->kind == ZC_EV_PLOT_INT || event->kind == ZC_EV_COUNTER_INT)
        return (double)as.integer;
    return event->kind == ZC_EV_PLOT_FLOAT ? as.narrow : as.wide;
}

#endif
