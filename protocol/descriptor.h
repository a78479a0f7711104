/*
 * A counter, or a group of them, as Perfetto's TrackDescriptor. It is written by hand because the
 * library needs it too, and has no protobuf-c.
 */
#ifndef ZC_PROTOCOL_DESCRIPTOR_H
#define ZC_PROTOCOL_DESCRIPTOR_H

#include "protocol/counter.h"

struct zc_track_descriptor {
    uint64_t uuid;
    uint64_t parent_uuid; /* 0 for none. */
    struct zc_text name;  /* These three are written as they are. */
    struct zc_text unit_name;
    struct zc_text category;
    struct zc_counter_info info; /* Only its unit, type, multiplier and flags are used. */
};

/* A counter's descriptor, with the uuids that Perfetto's SDK would give it in that process. */
struct zc_track_descriptor zc_track_descriptor_of(const struct zc_names *names, uint32_t counter,
                                                  uint64_t process_uuid);

/* Returns the size of the bare message, and writes it if that is no more than `capacity`. */
size_t zc_track_descriptor_write(const struct zc_track_descriptor *track, uint8_t *out,
                                 size_t capacity);

#endif
