#include "tests/unit/support/capture.h"
#include "tests/unit/support/peer.h"

#include <criterion/criterion.h>
#include <errno.h>

enum {
    HOURS = 3,
    ZONES_EACH_HOUR = 2
};

static struct bytes file;
static struct zc_decoder *decoder;
static struct trace out;

/* Zones inside one that stays open. Each has a frame of its own, and each hour a checkpoint. */
static void record(void)
{
    struct zc_capture *capture = capture_new(NULL, MIB, 0);
    struct peer *peer = peer_new(capture, ZC_PROTOCOL_NATIVE);
    uint64_t now = START;
    capture_add(capture, EVENTS(THREAD(1), BEGIN(OUTER, now)));
    for (int hour = 0; hour < HOURS; hour++) {
        for (int i = 0; i < ZONES_EACH_HOUR; i++, now += 10) {
            peer_catch_up(peer);
            capture_add(capture, EVENTS(BEGIN(INNER, now + 1), EVENT(ZONE_TEXT, TEXT("text")),
                                        END(INNER, now + 5)));
        }
        zc_log_set_time(capture->log, now += HOUR + 1);
    }
    peer_finish(peer);
    bytes_append(&file, peer->received.data + 1, peer->received.size - 1);
    peer_free(peer);
    capture_free(capture);
}

static void tear_down(void)
{
    bytes_free(&file);
    zc_decoder_free(decoder);
    trace_free(&out);
}

TestSuite(decoder, .init = record, .fini = tear_down);

static void restart(void)
{
    zc_decoder_free(decoder);
    trace_free(&out);
    decoder = zc_decoder_new(trace_sink(&out));
}

/* Whatever the bytes are, the events must keep the rules and leave nothing open. */
static void decode(const uint8_t *bytes, size_t size)
{
    restart();
    ptrdiff_t taken = zc_decoder_feed(decoder, bytes, size);
    cr_assert_geq(taken, 0);
    zc_decoder_finish(decoder, bytes + taken, size - (size_t)taken);

    struct rules rules = {0};
    for (size_t i = 0; i < out.count; i++)
        cr_assert_null(rules_take(&rules, &out.events[i]));
    cr_assert_eq(rules.open, 0);
    rules_free(&rules);
}

static size_t frame_size(size_t at)
{
    return ZC_FRAME_HEADER_SIZE + zc_load32(file.data + at + 4);
}

Test(decoder, reads_the_process_the_names_and_the_end)
{
    decode(file.data, file.size);
    cr_assert(decoder->complete && !decoder->damaged_bytes && !decoder->missed);
    cr_assert_eq(trace_count(&out, ZC_EV_ZONE_TEXT), HOURS * ZONES_EACH_HOUR);
    cr_assert_gt(out.events[out.count - 1].time, START + HOURS * HOUR);

    const struct zc_process *process = &decoder->process;
    cr_assert(process->start == START && process->start_unix == 1700000000123456789);
    cr_assert(process->pid == 4321 && process->cpu == ZC_CPU_ARM64);
    cr_assert_str_eq(process->name, "sample");
    cr_assert_str_eq(process->host, "OS: any\n");
    cr_assert_str_eq(zc_names_label(decoder->names, OUTER).data, "alpha");
    cr_assert_eq(zc_names_location(decoder->names, INNER)->line, 30);
}

Test(decoder, opens_any_prefix_of_a_recording)
{
    size_t texts = 0;
    for (size_t size = 0; size < file.size; size++) {
        decode(file.data, size);
        cr_assert(!decoder->complete && !decoder->damaged_bytes && !decoder->missed);
        cr_assert_geq(trace_count(&out, ZC_EV_ZONE_TEXT), texts);
        texts = trace_count(&out, ZC_EV_ZONE_TEXT);
        if (out.count)
            cr_assert_str_eq(zc_names_label(decoder->names, OUTER).data, "alpha");
    }
    cr_assert_eq(texts, HOURS * ZONES_EACH_HOUR);
}

Test(decoder, takes_a_recording_byte_by_byte)
{
    restart();
    size_t taken = 0;
    for (size_t offered = 0; offered <= file.size; offered++)
        taken += (size_t)zc_decoder_feed(decoder, file.data + taken, offered - taken);
    cr_assert(taken == file.size && decoder->complete && !decoder->damaged_bytes);
    cr_assert_eq(trace_count(&out, ZC_EV_ZONE_TEXT), HOURS * ZONES_EACH_HOUR);
}

Test(decoder, skips_and_reports_any_damaged_frame_and_counts_what_it_missed)
{
    const size_t events = 1 + 3 * HOURS * ZONES_EACH_HOUR;
    size_t frames_with_loss = 0;
    for (size_t at = ZC_RECORDING_HEADER_SIZE; at + frame_size(at) < file.size;
         at += frame_size(at)) {
        /* Each field of the header, with a size that passes the end of the file; the payload. */
        const size_t size = frame_size(at);
        const size_t places[] = {0, 4, 6, 7, 8, 12, size - 1};
        for (size_t i = 0; i < ZC_COUNT(places); i++) {
            file.data[at + places[i]] ^= 1;
            decode(file.data, file.size);
            file.data[at + places[i]] ^= 1;

            cr_assert_eq(decoder->damaged_bytes, size, "byte %zu at %zu", places[i], at);
            cr_assert(decoder->complete);
            size_t read = 3 * trace_count(&out, ZC_EV_ZONE_TEXT) + decoder->missed;
            cr_assert(read == events || read == events - 1, "all but the outer zone's begin");
            cr_assert_leq(decoder->missed, 1 + 3 * ZONES_EACH_HOUR);
        }
        frames_with_loss += decoder->missed > 0;
    }
    cr_assert_geq(frames_with_loss, HOURS * ZONES_EACH_HOUR);
}

static void append_block(struct zc_buffer *to, enum zc_block_type type,
                         const struct zc_event *events, size_t count)
{
    static struct zc_writer writer;
    static uint8_t block[ZC_BLOCK_MAX];
    zc_writer_reset(&writer, type);
    for (size_t i = 0; i < count; i++)
        zc_write_event(&writer.pen, &events[i]);
    zc_frame_write(to, block, zc_writer_copy(&writer, block));
}

Test(decoder, skips_kinds_and_blocks_that_it_does_not_know)
{
    const struct zc_event unknown = {
        .kind = ZC_EV_KINDS - 1, .id = 1, .aux = 2, .time = 30, .value = 4, TEXT("five")};
    struct zc_buffer made = {0};
    zc_frame_write_header(&made);
    append_block(&made, ZC_BLOCK_DEFINITIONS,
                 EVENTS(unknown, EVENT(STRING, .id = 99, TEXT("known"))));
    append_block(&made, ZC_BLOCK_CHECKPOINT, EVENTS(EVENT(CHECKPOINT), unknown));
    append_block(&made, 999, EVENTS(THREAD(2)));
    append_block(&made, ZC_BLOCK_EVENTS, EVENTS(THREAD(1), BEGIN(9, 20), unknown, END(9, 40)));
    decode(made.data, made.size);
    cr_assert(trace_is(&out, EVENTS(THREAD(1), BEGIN(9, 20), END(9, 40))));
    cr_assert_str_eq(zc_names_string(decoder->names, 99).data, "known");
    cr_assert_eq(decoder->damaged_bytes, 0);
    zc_buffer_free(&made);
}

Test(decoder, takes_an_absurd_time_for_damage)
{
    struct zc_buffer made = {0};
    zc_frame_write_header(&made);
    append_block(&made, ZC_BLOCK_CHECKPOINT, EVENTS(THREAD(1), BEGIN(9, UINT64_MAX)));
    decode(made.data, made.size);
    cr_assert_eq(trace_count(&out, ZC_EV_ZONE_BEGIN), 0);
    cr_assert_gt(decoder->damaged_bytes, 0);
    zc_buffer_free(&made);
}

Test(decoder, without_a_sink_still_counts)
{
    decoder = zc_decoder_new((struct zc_sink){0});
    cr_assert_eq(zc_decoder_feed(decoder, file.data, file.size), (ptrdiff_t)file.size);
    cr_assert(decoder->complete);
    cr_assert_eq(decoder->follower.events, 1 + 3 * HOURS * ZONES_EACH_HOUR);
}

Test(decoder, refuses_a_later_format_and_says_which)
{
    restart();
    zc_put32(file.data + 8, ZC_RECORDING_VERSION + 1);
    cr_assert_eq(zc_decoder_feed(decoder, file.data, file.size), -EPROTONOSUPPORT);
    cr_assert_eq(decoder->version, ZC_RECORDING_VERSION + 1);
    zc_decoder_finish(decoder, file.data, file.size);
    cr_assert_eq(out.count, 0);
}

Test(decoder, refuses_other_files)
{
    static const char files[][16] = {"{\"traceEvents\":", "\x89PNG\r\n\x1a\n", "tr\xfdP",
                                     "\x89ZCAST\n\x01",   ZC_RECORDING_MAGIC,  ""};
    for (size_t i = 0; i < ZC_COUNT(files); i++) {
        restart();
        cr_assert_eq(zc_decoder_feed(decoder, (const uint8_t *)files[i], sizeof *files), -EILSEQ);
    }
    restart();
    cr_assert_eq(zc_decoder_feed(decoder, (const uint8_t *)"x", 1), -EILSEQ);
}
