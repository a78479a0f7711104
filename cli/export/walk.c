#include "cli/export/walk.h"

#include "cli/export/ids.h"
#include "protocol/describe.h"

#include <stdlib.h>
#include <zonecast/zonecast.h>

/* ---- Whose event it is ---------------------------------------------------------------------- */

static struct track *find_thread(struct walk *walk)
{
    return walk->thread = walk_thread(walk, walk->thread_id);
}

ZC_HOT struct track *current_thread(struct walk *walk)
{
    return zc_likely(walk->thread) ? walk->thread : find_thread(walk);
}

static struct track *find_track(struct walk *walk)
{
    const struct zc_thread *thread = walk->decoder->state.thread;
    walk->track = current_thread(walk);
    if (thread && thread->fiber)
        walk->track = walk_fiber(walk, thread->fiber->name);
    return walk->track;
}

ZC_HOT struct track *current_track(struct walk *walk)
{
    return zc_likely(walk->track) ? walk->track : find_track(walk);
}

static void name_thread(struct walk *walk, const struct zc_event *event)
{
    struct track *known = zc_map_find(&walk->threads, walk->thread_id);
    if (known && known->process != event->aux && !known->zones.size) {
        /* It was taken for a thread of another process. */
        slices_free(known);
        *known = (struct track){0};
        walk->thread = walk->track = NULL;
    }
    walk_rename(walk, current_thread(walk)->row, event->id);
}

/* ---- Instants of all sorts ------------------------------------------------------------------ */

static void write_message(struct walk *walk, const struct zc_event *event)
{
    static const char *const severities[] = {"trace", "debug", "info", "warning", "error", "fatal"};
    struct board *board = walk->board;
    struct track *track = current_track(walk);
    bool is_crash = event->kind == ZC_EV_CRASH;
    uint32_t severity = is_crash ? ZC_SEVERITY_FATAL : zc_min(event->id, ZC_SEVERITY_FATAL);
    slices_make_way(walk, track, event->time);
    if (severity != ZC_SEVERITY_INFO)
        board_add_text(board, board->words[WORD_SEVERITY], ZC_ARGUMENT_STRING,
                       zc_text_of(severities[severity]));
    walk_add_color(walk, is_crash ? 0 : event->aux);
    walk_add_stack(walk, is_crash ? event->aux : (uint32_t)event->value);

    struct zc_mark mark = {ZC_PHASE_MESSAGE, .row = track->row, .time = event->time,
                           .extra = severity};
    mark.caption = walk_own_caption(walk, WORD_MESSAGE, board->words[WORD_MESSAGE]);
    mark.name = is_crash ? walk_term(walk, event->id)->term.text
                         : board_mend(board, (struct zc_text){event->text, event->size});
    board_write(board, &mark);
}

static void write_instant(struct walk *walk, const struct zc_event *event)
{
    struct track *track = current_track(walk);
    slices_make_way(walk, track, event->time);
    walk_add_arguments(walk, event);
    board_write(walk->board,
                &(struct zc_mark){ZC_PHASE_INSTANT, .row = track->row, .time = event->time,
                                  .extra = zc_min(event->aux, ZC_EVENT_OF_ALL),
                                  .caption = walk_caption(walk, event->id)});
}

static void write_image(struct walk *walk, const struct zc_event *event)
{
    struct board *board = walk->board;
    struct term *name = board_term(board, zc_text_of("Image"));
    board_add(board, board->words[WORD_WIDTH], ZC_ARGUMENT_UINT32, event->aux & 0xffff);
    board_add(board, board->words[WORD_HEIGHT], ZC_ARGUMENT_UINT32, event->aux >> 16);
    spans_note(walk, "Frame images",
               (struct zc_mark){ZC_PHASE_INSTANT, .time = event->time,
                                .caption = walk_own_caption(walk, WORD_FRAME, name)});
}

/* Blobs and objects are no thread's, but their records name one. */
static void write_object(struct walk *walk, const struct zc_event *event)
{
    struct board *board = walk->board;
    bool is_blob = event->kind == ZC_EV_BLOB;
    struct track *thread =
        walk->thread_id ? current_thread(walk) : walk_thread(walk, walk->decoder->process.pid);
    struct zc_mark mark = {ZC_PHASE_OBJECT, .row = thread->row, .time = event->time};
    mark.caption =
        walk_own_caption(walk, is_blob ? WORD_BLOB : WORD_OBJECT, walk_term(walk, event->id));
    if (!is_blob) {
        mark.object_type = event->aux;
        mark.extra = event->value;
        walk_add_arguments(walk, event);
        board_write(board, &mark);
        return;
    }

    mark.extra = walk->blob_offset;
    walk->blob_offset = event->value ? walk->blob_offset + event->size : 0;
    struct zc_event part = *event;
    part.text = event->size ? event->text : "";
    if (board->writer->blob) {
        board->writer->blob(board->writer, &mark, &part);
        return;
    }
    board_add(board, board->words[WORD_TYPE], ZC_ARGUMENT_UINT32, event->aux);
    board_add_text(board, board->words[WORD_DATA], ZC_ARGUMENT_BLOB,
                   (struct zc_text){part.text, part.size});
    board_write(board, &mark);
}

/* ---- About the capture ---------------------------------------------------------------------- */

static void write_notice(struct walk *walk, const struct zc_event *event)
{
    struct board *board = walk->board;
    char line[ZC_DESCRIPTION_MAX];
    struct zc_text text = zc_describe(line, event, walk->decoder->names);
    if (event->kind == ZC_EV_REPAIR && walk_is_of_import(walk)) {
        /* That happened as the file was read, and is no event of the trace. */
        board->writer->label(board->writer, walk->process, &board_term(board, text)->term);
        return;
    }
    const char *name = event->kind == ZC_EV_REPAIR ? "Repair"
                       : event->kind == ZC_EV_GAP  ? "Gap"
                                                   : "Drops";
    struct zc_caption *caption =
        walk_own_caption(walk, WORD_ZONECAST, board_term(board, zc_text_of(name)));
    board_add_text(board, board->words[WORD_TEXT], ZC_ARGUMENT_STRING, text);
    struct zc_mark mark = {ZC_PHASE_INSTANT, .time = event->time, .caption = caption};
    if (event->kind == ZC_EV_GAP && !event->aux && walk->time && walk->time < event->time)
        mark = (struct zc_mark){ZC_PHASE_COMPLETE, .time = walk->time, .extra = event->time,
                                .caption = caption};
    spans_note(walk, "Gaps and repairs", mark);
    if (event->kind != ZC_EV_REPAIR && board->writer->overflow)
        board->writer->overflow(board->writer);
}

/* Ends what repair leaves open at a gap, and at the end of the input. */
static void cut(struct walk *walk, uint64_t time)
{
    bool was_unwinding = walk->decoder->unwinding;
    walk->decoder->unwinding = true;
    holds_cut(walk, time);
    gpus_cut(walk);
    walk->decoder->unwinding = was_unwinding;
    spans_forget_frames(walk);
    walk->blob_offset = 0;
}

static void take_rare(struct walk *walk, const struct zc_event *event)
{
    struct zc_timeline_writer *writer = walk->board->writer;
    switch (event->kind) {
    case ZC_EV_THREAD_NAME:
        name_thread(walk, event);
        break;
    case ZC_EV_THREAD_EXIT:
        if (zc_map_find(&walk->threads, walk->thread_id))
            slices_free(current_thread(walk));
        break;
    case ZC_EV_PROCESS_NAME:
        walk_rename(walk, walk_process(walk, event->id), event->aux);
        break;
    case ZC_EV_APP_INFO:
        writer->label(writer, walk->process, &walk_term(walk, event->id)->term);
        break;
    case ZC_EV_GPU_NAME:
    case ZC_EV_SECTION_CATEGORY:
    case ZC_EV_SECTION_BEGIN:
        labels_learn(&walk->capture.labels, event, walk->decoder->follower.restoring);
        break;
    case ZC_EV_SECTION_END:
        spans_section_end(walk, event);
        labels_forget(&walk->capture.labels, event);
        break;
    case ZC_EV_IMAGE:
        write_image(walk, event);
        break;
    case ZC_EV_BLOB:
    case ZC_EV_OBJECT:
        write_object(walk, event);
        break;
    case ZC_EV_GAP:
        if (!event->id)
            cut(walk, walk->time);
        write_notice(walk, event);
        break;
    case ZC_EV_REPAIR:
        write_notice(walk, event);
        break;
    case ZC_EV_DROPS:
        if (event->value > walk->drops)
            write_notice(walk, event);
        walk->drops = zc_max(walk->drops, event->value);
        break;
    default:
        break;
    }
}

static void take(void *context, const struct zc_event *event)
{
    struct walk *walk = context;
    switch (event->kind) {
    case ZC_EV_ZONE_BEGIN:
        slices_begin(walk, current_track(walk), event);
        break;
    case ZC_EV_ZONE_END:
        slices_end(walk, current_track(walk), event);
        break;
    case ZC_EV_ZONE_TEXT ... ZC_EV_ZONE_VALUE:
    case ZC_EV_ZONE_ARGUMENTS:
        slices_annotate(walk, current_track(walk), event);
        break;
    case ZC_EV_MESSAGE:
    case ZC_EV_CRASH:
        write_message(walk, event);
        break;
    case ZC_EV_INSTANT:
        write_instant(walk, event);
        break;
    case ZC_EV_THREAD:
        walk->thread_id = event->id;
        walk->thread = walk->track = NULL;
        break;
    case ZC_EV_FIBER_ENTER:
    case ZC_EV_FIBER_LEAVE:
        spans_fiber(walk, current_thread(walk), event);
        walk->track = NULL;
        break;
    case ZC_EV_PLOT_INT ... ZC_EV_PLOT_DOUBLE:
    case ZC_EV_COUNTER_INT:
    case ZC_EV_COUNTER_DOUBLE:
    case ZC_EV_CPU_LOAD:
    case ZC_EV_PARAMETER:
    case ZC_EV_SAMPLES_LOST:
        counters_take(walk, event);
        break;
    case ZC_EV_FRAME_MARK ... ZC_EV_FRAME_END:
        spans_frame(walk, event);
        break;
    case ZC_EV_ALLOC ... ZC_EV_DISCARD:
        counters_memory(walk, event);
        break;
    case ZC_EV_LOCK_WAIT ... ZC_EV_LOCK_MARK:
        current_thread(walk);
        holds_take(walk, event);
        break;
    case ZC_EV_LOCK_NAME:
    case ZC_EV_LOCK_DESTROY:
        holds_take(walk, event);
        break;
    case ZC_EV_GPU_BEGIN ... ZC_EV_GPU_NEW:
    case ZC_EV_GPU_CALIBRATE:
    case ZC_EV_GPU_SYNC:
        gpus_take(walk, event);
        break;
    case ZC_EV_ASYNC_BEGIN ... ZC_EV_ASYNC_END:
        spans_async(walk, current_thread(walk), event);
        break;
    case ZC_EV_FLOW_BEGIN ... ZC_EV_FLOW_END:
        slices_flow(walk, current_track(walk), event);
        break;
    case ZC_EV_COMPLETE:
        slices_complete(walk, current_track(walk), event);
        break;
    case ZC_EV_SAMPLE:
    case ZC_EV_SWITCH:
    case ZC_EV_WAKEUP:
        kernel_take(walk, event);
        break;
    default:
        take_rare(walk, event);
    }
    walk->time = zc_max(walk->time, event->time);
}

/* ---- From start to finish ------------------------------------------------------------------- */

struct conversion {
    const struct export_job *job;
    enum output_content content;
    struct zc_timeline_writer *(*open)(const struct export_job *job, struct zc_outlet out);
    struct board *board;
};

static void start(void *context, struct input *const *inputs, size_t count)
{
    struct conversion *conversion = context;
    struct zc_outlet out =
        destination_open(conversion->job->out, conversion->job->force, conversion->content);
    conversion->board = board_new(allocated(conversion->open(conversion->job, out)));
    for (size_t i = 0; i < count; i++) {
        struct walk *walk = allocated(calloc(1, sizeof *walk));
        walk->board = conversion->board;
        walk->input = inputs[i];
        walk->capture.decoder = walk->decoder = inputs[i]->decoder;
        walk->salt = salt_of(i);
        walk->process = walk_process(walk, 0);
        inputs[i]->sink = (struct zc_sink){take, walk};
    }
}

static void finish(void *context)
{
    struct walk *walk = context;
    cut(walk, input_now(walk->input));
    kernel_finish(walk);
    if (walk->unpaired_flows)
        say("left out %s whose begin is not in the recording",
            show_counted(walk->unpaired_flows, "flow end").text);

    counters_free(walk);
    gpus_free(walk);
    ZC_MAP_FOR_EACH (slot, &walk->threads)
        slices_free(slot->object);
    ZC_MAP_FOR_EACH (slot, &walk->fibers)
        slices_free(slot->object);
    struct zc_map *maps[] = {&walk->ids,   &walk->processes,    &walk->threads,   &walk->fibers,
                             &walk->lanes, &walk->own_captions, &walk->lane_sets, &walk->stacks,
                             &walk->flows, &walk->frame_sets};
    for (size_t i = 0; i < ZC_COUNT(maps); i++)
        zc_map_free(maps[i]);
    zc_buffer_free(&walk->spans);
    labels_free(&walk->capture.labels);
    free(walk);
}

static int export_timeline(struct conversion *conversion)
{
    int status = inputs_read(conversion->job, &(struct consumer){start, finish, conversion, true});
    conversion->board->writer->close(conversion->board->writer);
    board_free(conversion->board);
    destination_close();
    return status;
}

static struct zc_timeline_writer *open_perfetto(const struct export_job *job, struct zc_outlet out)
{
    (void)job;
    return zc_perfetto_open(out, false);
}

static struct zc_timeline_writer *open_fxt(const struct export_job *job, struct zc_outlet out)
{
    return zc_fxt_open(out, job->legacy_switches);
}

static struct zc_timeline_writer *open_chrome(const struct export_job *job, struct zc_outlet out)
{
    (void)job;
    return zc_chrome_open(out);
}

int export_perfetto(const struct export_job *job)
{
    return export_timeline(&(struct conversion){job, OUTPUT_BINARY, .open = open_perfetto});
}

int export_fxt(const struct export_job *job)
{
    return export_timeline(&(struct conversion){job, OUTPUT_BINARY, .open = open_fxt});
}

int export_chrome(const struct export_job *job)
{
    return export_timeline(&(struct conversion){job, OUTPUT_TEXT, .open = open_chrome});
}
