/* The half of a session that depends on the dialect: log blocks and queries in, bytes out. */
#ifndef ZC_PROTOCOL_SPEAKER_H
#define ZC_PROTOCOL_SPEAKER_H

#include "protocol/dialect.h"
#include "protocol/handshake.h"
#include "protocol/log.h"
#include "protocol/lookups.h"
#include "protocol/names.h"
#include "protocol/process.h"

/* Everything that a viewer can be shown. It outlives its sessions. */
struct zc_capture {
    struct zc_process process;
    struct zc_names *names;
    struct zc_log *log;
    const struct zc_resolver
        *resolver; /* Without one, symbols, code and files are not available. */
    void (*edit_parameter)(uint32_t index, int32_t value); /* May be null. */
};

/* A speaker appends to the buffer that it was opened with, and sets `failed` there if it cannot. */
struct zc_speaker {
    /* Says one or more of the blocks. Returns the bytes that they took up. */
    size_t (*say)(struct zc_speaker *speaker, const uint8_t *blocks, size_t size);

    /* Returns false if the viewer had no reason to ask that kind of thing. */
    bool (*answer)(struct zc_speaker *speaker, struct zc_query query);

    /* Ends the stream. Returns false to be called again after further queries. */
    bool (*end)(struct zc_speaker *speaker, uint64_t time);

    /* Appends whatever it has held back. */
    void (*flush)(struct zc_speaker *speaker);

    void (*free)(struct zc_speaker *speaker);

    bool exhausted; /* The viewer can take no later events. */

    /* The session sends these off and collects them. It passes on no query while they are full. */
    struct zc_lookups *lookups;
};

/*
 * These append what precedes the stream, and return null if out of memory. `checkpoint` is the
 * block that will be said first.
 */
struct zc_speaker *zc_native_open(const struct zc_capture *capture, struct zc_buffer *out);
struct zc_speaker *zc_tracy_open(const struct zc_capture *capture, struct zc_buffer *out,
                                 const struct zc_dialect *dialect, const uint8_t *checkpoint,
                                 size_t size);

/* Has a native speaker say a definition that is not among the capture's names. */
void zc_native_define(struct zc_speaker *speaker, const struct zc_event *event);

#endif
