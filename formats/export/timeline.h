/*
 * A timeline as trace viewers see it: rows, with slices, instants and values on them. The walk in
 * cli/export/ makes one out of recordings, and a writer puts it in a file as it comes.
 *
 * Every text but a blob's is UTF-8. Terms, captions and rows outlive the writer; each has a number
 * of its own, from 1, and a `told` that starts at 0 and is the writer's to use.
 */
#ifndef ZC_FORMATS_EXPORT_TIMELINE_H
#define ZC_FORMATS_EXPORT_TIMELINE_H

#include "formats/outlet.h"
#include "protocol/arguments.h"
#include "protocol/counter.h"
#include "protocol/decoder.h"

enum {
    ZC_MARK_VALUES_MAX = 17000,
    ZC_MARK_TEXT_MAX = 2 << 20, /* Its name and its values' texts, together. */
    ZC_TERM_MAX = 1 << 18
};

/* A text that recurs. */
struct zc_term {
    struct zc_text text; /* A NUL follows it. */
    uint32_t number;
    uint32_t told;
};

/* What many slices have in common. Any term but the name may be null. */
struct zc_caption {
    struct zc_term *name;
    struct zc_term *category;
    struct zc_term *function;
    struct zc_term *file;
    uint32_t line;
    uint32_t number;
    uint32_t told;
};

enum zc_row_kind {
    ZC_ROW_PROCESS,
    ZC_ROW_THREAD,
    ZC_ROW_LANE, /* Slices that are no thread's own. Its `tid` is for formats with only threads. */
    ZC_ROW_GROUP,
    ZC_ROW_COUNTER
};

struct zc_row {
    enum zc_row_kind kind;
    uint32_t number;
    uint32_t told;
    uint32_t pid; /* No two processes or threads share an id, whatever their hosts. */
    uint32_t tid;
    struct zc_row *parent;     /* Null for a process, and for what is global. */
    struct zc_term *name;      /* Null for a thread or a process that has none. */
    struct zc_term *flat_name; /* For formats whose rows have no parents. */

    /* Of a counter. In those formats it is known by its flat name, series and series id. */
    struct zc_counter_info info; /* Its handles are not used. */
    struct zc_term *unit_name;   /* These two may be null. */
    struct zc_term *category;
    struct zc_term *series;
    uint64_t series_id;
    double told_total;
};

struct zc_value {
    struct zc_term *name; /* No two of a slice have the same. */
    enum zc_argument_type type;
    uint64_t bits;
    struct zc_text text;
    struct zc_term *term; /* The same as `text`, if that is a string that recurs; or null. */
};

/* The first eleven are numbered as FXT's events are. */
enum zc_phase {
    ZC_PHASE_INSTANT, /* extra: a zc_event_scope */
    ZC_PHASE_COUNTER, /* It has one value, INT64 or DOUBLE, before the multiplier; and no caption.
                       */
    ZC_PHASE_BEGIN,
    ZC_PHASE_END,
    ZC_PHASE_COMPLETE,    /* extra: its end */
    ZC_PHASE_ASYNC_BEGIN, /* extra: an id, from here to ZC_PHASE_FLOW_END */
    ZC_PHASE_ASYNC_INSTANT,
    ZC_PHASE_ASYNC_END,
    ZC_PHASE_FLOW_BEGIN,
    ZC_PHASE_FLOW_STEP,
    ZC_PHASE_FLOW_END,
    ZC_PHASE_MESSAGE, /* An instant whose name is a line of the log. extra: its severity */
    ZC_PHASE_OBJECT   /* On a thread. extra: which; object_type: as in ZC_EV_OBJECT */
};

struct zc_links {
    const uint64_t *ids;
    size_t count;
};

struct zc_mark {
    enum zc_phase phase;
    uint32_t object_type;
    struct zc_row *row;
    uint64_t time;
    uint64_t extra;
    struct zc_caption *caption;
    struct zc_text name; /* In place of the caption's, unless `data` is null. */
    const struct zc_value *values;
    size_t value_count;

    /* Only for a writer of tracks: the arrows that leave this slice, and that reach it. */
    struct zc_links leaving;
    struct zc_links reaching;
};

struct zc_sample {
    struct zc_row *thread;
    uint64_t time;
    const struct zc_decoder *decoder;
    uint32_t stack;
    uint32_t *told; /* The writer's, for that stack. */
};

/* A switch from `from` to `to`, or `from` waking `to`. Null is a thread that is not traced. */
struct zc_handover {
    uint64_t time;
    uint32_t cpu;
    bool is_wakeup;
    enum zc_thread_state state; /* That a switch leaves `from` in. */
    struct zc_row *from;
    struct zc_row *to;
};

struct zc_timeline_writer {
    /*
     * The format has tracks, and its readers sort by time. So a zone's begin may wait for its end,
     * async spans come as slices on lanes, and flows as links.
     */
    bool has_tracks;
    bool reuses_flow_ids; /* One that has ended frees its id, so the program's own will do. */

    /* A row comes after its parent and before its marks, and again if it is renamed. */
    void (*describe)(struct zc_timeline_writer *writer, struct zc_row *row);
    void (*label)(struct zc_timeline_writer *writer, struct zc_row *process, struct zc_term *text);
    void (*mark)(struct zc_timeline_writer *writer, const struct zc_mark *mark);

    /* Writes the rest, and frees the writer. */
    void (*close)(struct zc_timeline_writer *writer);

    /* These are null if the format has no such thing. Without `blob`, bytes come in hexadecimal. */
    void (*blob)(struct zc_timeline_writer *writer, const struct zc_mark *mark,
                 const struct zc_event *part);
    void (*sample)(struct zc_timeline_writer *writer, const struct zc_sample *sample);
    void (*handover)(struct zc_timeline_writer *writer, const struct zc_handover *handover);
    void (*module)(struct zc_timeline_writer *writer, const struct zc_row *process, uint64_t time,
                   const struct zc_module *module, struct zc_text path);
    void (*overflow)(struct zc_timeline_writer *writer);
};

/* These return null if out of memory. */
struct zc_timeline_writer *zc_chrome_open(struct zc_outlet out);
struct zc_timeline_writer *zc_fxt_open(struct zc_outlet out, bool legacy_switches);

/* With `packer_only` every packet goes through protobuf-c, which gives the same bytes, slower. */
struct zc_timeline_writer *zc_perfetto_open(struct zc_outlet out, bool packer_only);

static inline uint64_t zc_bits_of(double value)
{
    return zc_load64(&value);
}

static inline double zc_value_number(const struct zc_value *value)
{
    return value->type == ZC_ARGUMENT_DOUBLE ? zc_double_of(value->bits)
                                             : (double)(int64_t)value->bits;
}

/* A counter's value for a format without multipliers, named by its series. */
static inline struct zc_value zc_scaled_value(const struct zc_mark *mark)
{
    struct zc_value value = *mark->values;
    int64_t multiplier = mark->row->info.multiplier;
    int64_t product;
    value.name = mark->row->series;
    if (value.type == ZC_ARGUMENT_INT64 &&
        !__builtin_mul_overflow((int64_t)value.bits, multiplier, &product)) {
        value.bits = (uint64_t)product;
    } else {
        value.bits = zc_bits_of(zc_value_number(&value) * (double)multiplier);
        value.type = ZC_ARGUMENT_DOUBLE;
    }
    return value;
}

#endif
