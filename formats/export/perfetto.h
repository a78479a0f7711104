/* What the parts of the Perfetto writer share. The trace is one sequence, with absolute times. */
#ifndef ZC_FORMATS_EXPORT_PERFETTO_H
#define ZC_FORMATS_EXPORT_PERFETTO_H

#include "formats/export/spool.h"
#include "formats/export/timeline.h"
#include "formats/export/trace.pb-c.h"

enum {
    ZC_PERFETTO_SEQUENCE = 1,
    ZC_PERFETTO_NEEDS_STATE = 2, /* A sequence flag: the packet refers to what was interned. */
    ZC_PERFETTO_DEPTH_MAX = 1 << 14
};

/* Sets an optional field of a message. */
#define ZC_SET(message, field, value) ((message).has_##field = true, (message).field = (value))

struct zc_perfetto {
    struct zc_timeline_writer writer;
    bool packer_only;
    bool has_global_track;
    uint32_t stacks;
    uint64_t last_iid;      /* Of what has no number: log lines, and the parts of stacks. */
    struct zc_map interned; /* The iids of those parts, as uint64_t, by hash. */

    Pf__Annotation annotations[ZC_MARK_VALUES_MAX];
    Pf__Annotation *annotation_list[ZC_MARK_VALUES_MAX];
    struct zc_stack_frame frames[ZC_PERFETTO_DEPTH_MAX];
    uint64_t frame_ids[ZC_PERFETTO_DEPTH_MAX];
    uint8_t track[4 * ZC_TERM_MAX];
    struct zc_spool spool;
};

/* A track event whose terms have been interned, under their numbers. Fields of 0 are left out. */
struct zc_perfetto_event {
    Pf__TrackEvent__Type type;
    uint32_t priority; /* If the name is also a line of the log, whose iid is `last_iid`. */
    uint64_t time;
    uint64_t track;
    const struct zc_caption *caption;
    struct zc_text name;
    const struct zc_value *values; /* For a counter, its value. */
    size_t value_count;
    struct zc_links leaving;
    struct zc_links reaching;
};

static inline ProtobufCBinaryData zc_perfetto_bytes(struct zc_text text)
{
    return (ProtobufCBinaryData){text.size, (uint8_t *)text.data};
}

/* A null has no type of its own, and is this text, as Perfetto shows one of FXT's. */
static inline struct zc_text zc_perfetto_string(const struct zc_value *value)
{
    return value->type == ZC_ARGUMENT_NULL ? (struct zc_text){"null", 4} : value->text;
}

ZC_HOT uint8_t *zc_put_varint(uint8_t *at, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        *at++ = (uint8_t)(value | 0x80);
    *at++ = (uint8_t)value;
    return at;
}

/* These two go through protobuf-c. */
void zc_perfetto_pack(struct zc_perfetto *perfetto, Pf__Packet *packet);
void zc_perfetto_intern(struct zc_perfetto *perfetto, Pf__Interned *interned);

/* `field` is the offset of one of Pf__Interned's texts. */
void zc_perfetto_intern_text(struct zc_perfetto *perfetto, size_t field, uint64_t iid,
                             struct zc_text text);

/* These write the bytes that protobuf-c would, which takes too long for a packet of every event. */
void zc_perfetto_put_event(struct zc_perfetto *perfetto, const struct zc_perfetto_event *event);
void zc_perfetto_put_sample(struct zc_perfetto *perfetto, uint64_t time,
                            const Pf__PerfSample *sample);
void zc_perfetto_put_scheduling(struct zc_perfetto *perfetto, const Pf__SchedBundle *bundle);

void zc_perfetto_sample(struct zc_timeline_writer *writer, const struct zc_sample *sample);
void zc_perfetto_handover(struct zc_timeline_writer *writer, const struct zc_handover *handover);

#endif
