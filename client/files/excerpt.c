#include "client/files/excerpt.h"

#include "protocol/checkpoint.h"
#include "protocol/memory.h"

struct replay {
    struct zc_state state;
    struct zc_follower follower;
    uint64_t time; /* The latest seen. */
    struct zc_writer writer;
};

static void ignore(void *context, const struct zc_event *event)
{
    (void)context, (void)event;
}

static uint64_t latest_time(struct zc_reader reader)
{
    uint64_t latest = 0;
    for (struct zc_event event; zc_read_event(&reader, &event);)
        latest = zc_max(latest, event.time);
    return latest;
}

static void replay_until(struct replay *replay, struct zc_log *log, struct zc_cursor *cursor,
                         uint64_t time)
{
    const uint8_t *blocks;
    for (size_t size; (size = zc_log_peek(log, cursor, &blocks));) {
        struct zc_block_header header;
        struct zc_reader reader;
        size = zc_reader_open(&reader, &header, blocks, size);
        uint64_t latest = latest_time(reader);
        if (header.type == ZC_BLOCK_EVENTS && latest >= time)
            return;
        replay->time = zc_max(replay->time, latest);
        cursor->offset += size;
        if (!zc_follow(&replay->follower, &replay->state, &header))
            continue;
        for (struct zc_event event; zc_read_event(&reader, &event);)
            zc_repair(&replay->state, &event);
    }
}

bool zc_excerpt_seek(struct zc_log *log, struct zc_cursor *cursor, uint64_t time,
                     struct zc_buffer *checkpoint)
{
    struct replay *replay = zc_alloc(sizeof *replay);
    if (!replay)
        return false;
    replay->state = (struct zc_state){
        .implied = {ignore, NULL}, .quiet = true, .incomplete = true, .trusts_addresses = true};
    zc_log_approach(log, cursor, time);
    replay_until(replay, log, cursor, time);

    replay->writer.header.number = replay->follower.number;
    replay->writer.header.events = replay->follower.events;
    zc_log_append_checkpoint(checkpoint, &replay->writer, &replay->state, replay->time);
    zc_state_clear(&replay->state);
    zc_free(replay, sizeof *replay);
    return !checkpoint->failed;
}
