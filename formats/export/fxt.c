/* The Fuchsia trace format: one provider, ticks of 1 ns, and tables whose entries never change. */
#include "formats/export/fxt_words.h"

#include "protocol/memory.h"

enum {
    PROVIDER = 1,
    BYTE_FIELD_MAX = 255,
    RAW_BLOB = 1,
    READ_AND_EXECUTE = 5
};

static const uint64_t IDLE_WEIGHT = (uint64_t)INT32_MIN;

/* ---- Events --------------------------------------------------------------------------------- */

ZC_HOT void put_event(struct fxt *fxt, const struct zc_mark *mark, enum zc_phase phase,
                      const struct zc_caption *caption, struct backlog *backlog)
{
    uint8_t *at = zc_put64(start_record(fxt), mark->time);
    uint64_t header = ZC_FXT_EVENT | (uint64_t)phase << 16;
    header |= put_thread(&at, mark->row) << 24;
    header |= put_term(&at, caption->category) << 32;
    header |= (mark->name.data ? put_text(&at, first_part(mark->name, NAME_MAX_SIZE))
                               : put_term(&at, caption->name))
              << 48;
    if (backlog->next != backlog->end)
        header |= put_values(fxt, &at, backlog) << 20;
    if (phase == ZC_PHASE_INSTANT ? mark->extra : phase != ZC_PHASE_BEGIN && phase != ZC_PHASE_END)
        at = zc_put64(at, mark->extra);
    end_record(fxt, header, at);
}

/* What one record has no room for goes on in instants. */
static void put_backlog(struct fxt *fxt, const struct zc_mark *mark, struct backlog *backlog)
{
    struct zc_mark rest = {.row = mark->row, .time = mark->time};
    tell_term(fxt, &fxt->more);
    while (backlog->next != backlog->end)
        put_event(fxt, &rest, ZC_PHASE_INSTANT, &(struct zc_caption){.name = &fxt->more}, backlog);
}

static void write_counter(struct fxt *fxt, const struct zc_mark *mark)
{
    struct zc_row *row = mark->row;
    struct zc_value value = zc_scaled_value(mark);
    struct zc_caption caption = {.name = row->flat_name, .category = row->category};
    tell_term(fxt, caption.name);
    tell_term(fxt, caption.category);
    tell_term(fxt, value.name);
    put_event(fxt, &(struct zc_mark){.row = row, .time = mark->time, .extra = row->series_id},
              ZC_PHASE_COUNTER, &caption, &(struct backlog){&value, &value + 1, 0});
}

static void write_log(struct fxt *fxt, const struct zc_mark *mark)
{
    struct zc_text rest = mark->name;
    do {
        struct zc_text part = first_part(rest, ZC_FXT_TEXT_MAX);
        uint8_t *at = zc_put64(start_record(fxt), mark->time);
        uint64_t header = ZC_FXT_LOG | part.size << 16 | put_thread(&at, mark->row) << 32;
        end_record(fxt, header, put_padded(at, part));
        rest = (struct zc_text){rest.data + part.size, rest.size - part.size};
    } while (rest.size);
}

/* A userspace object if `type` is 0. */
static void put_object(struct fxt *fxt, uint64_t type, uint64_t id, const struct zc_row *thread,
                       const struct zc_term *name, struct backlog *backlog)
{
    uint8_t *at = zc_put64(start_record(fxt), id);
    uint64_t header = ZC_FXT_KERNEL_OBJECT | (type & BYTE_FIELD_MAX) << 16;
    if (!type) {
        header = ZC_FXT_USERSPACE_OBJECT;
        at = zc_put64(at, thread->pid);
    }
    header |= put_term(&at, name) << 24;
    header |= put_values(fxt, &at, backlog) << 40;
    end_record(fxt, header, at);
}

static void write_mark(struct zc_timeline_writer *writer, const struct zc_mark *mark)
{
    struct fxt *fxt = (struct fxt *)writer;
    if (mark->phase == ZC_PHASE_COUNTER) {
        write_counter(fxt, mark);
        return;
    }
    struct backlog backlog = {0};
    tell_thread(fxt, mark->row);
    tell_term(fxt, mark->caption->name);
    tell_term(fxt, mark->caption->category);
    if (mark->value_count) {
        tell_values(fxt, mark->values, mark->value_count);
        backlog = (struct backlog){mark->values, mark->values + mark->value_count, 0};
    }

    if (mark->phase == ZC_PHASE_OBJECT) {
        put_object(fxt, mark->object_type, mark->extra, mark->row, mark->caption->name, &backlog);
    } else if (mark->phase == ZC_PHASE_MESSAGE) {
        /* Perfetto passes over logs, and shows instants. */
        write_log(fxt, mark);
        put_event(fxt, &(struct zc_mark){.row = mark->row, .time = mark->time, .name = mark->name},
                  ZC_PHASE_INSTANT, mark->caption, &backlog);
    } else {
        put_event(fxt, mark, mark->phase, mark->caption, &backlog);
    }
    if (zc_unlikely(backlog.next != backlog.end))
        put_backlog(fxt, mark, &backlog);
}

/* ---- Other records -------------------------------------------------------------------------- */

static void put_named(struct fxt *fxt, struct zc_row *row, const struct zc_value *value)
{
    bool is_process = row->kind == ZC_ROW_PROCESS;
    struct backlog backlog = {0};
    tell_term(fxt, row->flat_name);
    if (value) {
        tell_values(fxt, value, 1);
        backlog = (struct backlog){value, value + 1, 0};
    }
    put_object(fxt, is_process ? ZC_FXT_OBJECT_PROCESS : ZC_FXT_OBJECT_THREAD,
               is_process ? row->pid : row->tid, row, row->flat_name, &backlog);
}

static void describe(struct zc_timeline_writer *writer, struct zc_row *row)
{
    struct fxt *fxt = (struct fxt *)writer;
    struct zc_value process = {.name = &fxt->process, .type = ZC_ARGUMENT_KOID, .bits = row->pid};
    if (row->kind <= ZC_ROW_LANE)
        put_named(fxt, row, row->kind == ZC_ROW_PROCESS ? NULL : &process);
    else if (row->kind == ZC_ROW_COUNTER)
        tell_thread(fxt, row);
}

static void label(struct zc_timeline_writer *writer, struct zc_row *process, struct zc_term *text)
{
    struct fxt *fxt = (struct fxt *)writer;
    put_named(
        fxt, process,
        &(struct zc_value){.name = &fxt->label, .type = ZC_ARGUMENT_STRING, .text = text->text});
}

/*
 * A blob without a type is a large record, which has a time. But Perfetto fails on one that is
 * larger than the others may be, so what is longer goes in plain blobs, which readers join by name.
 */
static void write_blob(struct zc_timeline_writer *writer, const struct zc_mark *mark,
                       const struct zc_event *part)
{
    struct fxt *fxt = (struct fxt *)writer;
    struct zc_term *name = mark->caption->name;
    tell_thread(fxt, mark->row);
    tell_term(fxt, name);
    size_t room = ZC_FXT_TEXT_MAX - (name->told == ZC_FXT_INLINE ? NAME_MAX_SIZE : 0);
    if (!part->aux && !part->value && !mark->extra && part->size <= room) {
        uint8_t *at = start_record(fxt) + WORD;
        uint64_t second = put_term(&at, name) << 16;
        at = zc_put64(at, mark->time);
        second |= put_thread(&at, mark->row) << 36;
        zc_put64(start_record(fxt), second);
        at = put_padded(zc_put64(at, part->size), (struct zc_text){part->text, part->size});
        end_record(fxt, ZC_FXT_LARGE, at);
        return;
    }

    uint64_t type = part->aux ? part->aux & BYTE_FIELD_MAX : RAW_BLOB;
    size_t offset = 0;
    do {
        struct zc_text piece = {part->text + offset, zc_min(part->size - offset, room)};
        uint8_t *at = start_record(fxt);
        uint64_t header = ZC_FXT_BLOB | put_term(&at, name) << 16 | piece.size << 32 | type << 48;
        end_record(fxt, header, put_padded(at, piece));
        offset += piece.size;
    } while (offset < part->size);
}

static void write_sample(struct zc_timeline_writer *writer, const struct zc_sample *sample)
{
    struct fxt *fxt = (struct fxt *)writer;
    struct zc_addresses stack = zc_stack_of(sample->decoder->names, sample->stack);
    uint64_t depth = zc_min(stack.depth, BYTE_FIELD_MAX);
    tell_thread(fxt, sample->thread);
    uint8_t *at = zc_put64(start_record(fxt), sample->time);
    uint64_t header = ZC_FXT_PROFILER | ZC_FXT_BACKTRACE << 16 | depth << 28 |
                      put_thread(&at, sample->thread) << 20;
    for (size_t i = 0; i < depth; i++)
        at = zc_put64(at, zc_address_in(0, zc_stack_address(stack, i)));
    end_record(fxt, header, at);
}

static void write_module(struct zc_timeline_writer *writer, const struct zc_row *process,
                         uint64_t time, const struct zc_module *module, struct zc_text path)
{
    struct fxt *fxt = (struct fxt *)writer;
    uint64_t header = ZC_FXT_PROFILER | (uint64_t)(uint16_t)fxt->modules++ << 28;
    struct zc_text build_id = {(const char *)module->build_id,
                               zc_min(module->build_id_size, ZC_BUILD_ID_MAX)};
    const char *slash = memrchr(path.data, '/', path.size);
    if (slash && path.size > BYTE_FIELD_MAX)
        path = (struct zc_text){slash + 1, path.size - (size_t)(slash + 1 - path.data)};
    path = first_part(path, BYTE_FIELD_MAX);

    uint8_t *at = zc_put64(zc_put64(zc_put64(start_record(fxt), time), process->pid), 0);
    end_record(fxt, header | ZC_FXT_MODULE << 16 | path.size << 44 | build_id.size << 52,
               put_padded(put_padded(at, path), build_id));

    at = zc_put64(zc_put64(zc_put64(start_record(fxt), time), process->pid), 0);
    at = zc_put64(zc_put64(at, zc_address_in(0, module->start)), module->end - module->start);
    end_record(fxt, header | ZC_FXT_MMAP << 16 | (uint64_t)READ_AND_EXECUTE << 44,
               zc_put64(at, module->start - module->bias));
}

static void write_handover(struct zc_timeline_writer *writer, const struct zc_handover *handover)
{
    static const uint8_t states[] = {[ZC_THREAD_PREEMPTED] = ZC_FXT_RUNNING,
                                     [ZC_THREAD_BLOCKED] = ZC_FXT_BLOCKED,
                                     [ZC_THREAD_UNINTERRUPTIBLE] = ZC_FXT_BLOCKED,
                                     [ZC_THREAD_SUSPENDED] = ZC_FXT_SUSPENDED,
                                     [ZC_THREAD_NEW] = ZC_FXT_NEW,
                                     [ZC_THREAD_DYING] = ZC_FXT_DYING,
                                     [ZC_THREAD_DEAD] = ZC_FXT_DEAD};
    struct fxt *fxt = (struct fxt *)writer;
    uint64_t state = states[handover->state];
    uint64_t cpu = (uint16_t)handover->cpu;
    if (fxt->legacy_switches && !handover->is_wakeup && cpu <= BYTE_FIELD_MAX) {
        /* A priority of 0 is what marks the idle thread. */
        uint8_t *at = zc_put64(start_record(fxt), handover->time);
        uint64_t header = ZC_FXT_SCHEDULER | cpu << 16 | state << 24;
        header |= put_thread(&at, handover->from) << 28 | (uint64_t) !!handover->from << 44;
        header |= put_thread(&at, handover->to) << 36 | (uint64_t) !!handover->to << 52;
        end_record(fxt, header, at);
        return;
    }

    struct zc_value values[2];
    size_t count = 0;
    uint64_t header = ZC_FXT_SCHEDULER | cpu << 20;
    if (handover->is_wakeup && handover->from)
        values[count++] = (struct zc_value){
            .name = &fxt->waker, .type = ZC_ARGUMENT_KOID, .bits = handover->from->tid};
    for (int side = 0; side < 2 && !handover->is_wakeup; side++) {
        if (!(side ? handover->to : handover->from))
            values[count++] = (struct zc_value){
                .name = &fxt->weights[side], .type = ZC_ARGUMENT_INT32, .bits = IDLE_WEIGHT};
    }
    tell_values(fxt, values, count);

    uint8_t *at = zc_put64(start_record(fxt), handover->time);
    if (handover->is_wakeup) {
        header |= (uint64_t)ZC_FXT_WAKEUP << 60;
    } else {
        header |= (uint64_t)ZC_FXT_SWITCH << 60 | state << 36;
        at = zc_put64(at, handover->from ? handover->from->tid : 0);
    }
    at = zc_put64(at, handover->to ? handover->to->tid : 0);
    header |= put_values(fxt, &at, &(struct backlog){values, values + count, 0}) << 16;
    end_record(fxt, header, at);
}

static void put_provider(struct fxt *fxt, enum zc_fxt_metadata what, const char *name)
{
    struct zc_text text = zc_text_of(name);
    end_record(fxt, ZC_FXT_METADATA | what << 16 | PROVIDER << 20 | text.size << 52,
               put_padded(start_record(fxt), text));
}

static void write_overflow(struct zc_timeline_writer *writer)
{
    put_provider((struct fxt *)writer, ZC_FXT_PROVIDER_EVENT, NULL);
}

static void close_writer(struct zc_timeline_writer *writer)
{
    struct fxt *fxt = (struct fxt *)writer;
    zc_spool_flush(&fxt->spool);
    zc_free(fxt, sizeof *fxt);
}

struct zc_timeline_writer *zc_fxt_open(struct zc_outlet out, bool legacy_switches)
{
    struct fxt *fxt = zc_alloc(sizeof *fxt);
    if (!fxt)
        return NULL;
    fxt->writer = (struct zc_timeline_writer){.reuses_flow_ids = true,
                                              .describe = describe,
                                              .label = label,
                                              .mark = write_mark,
                                              .close = close_writer,
                                              .blob = write_blob,
                                              .sample = write_sample,
                                              .handover = write_handover,
                                              .module = write_module,
                                              .overflow = write_overflow};
    fxt->legacy_switches = legacy_switches;
    fxt->process.text = zc_text_of("process");
    fxt->waker.text = zc_text_of("waker");
    fxt->label.text = zc_text_of("label");
    fxt->more.text = zc_text_of("(more)");
    fxt->weights[0].text = zc_text_of("outgoing_weight");
    fxt->weights[1].text = zc_text_of("incoming_weight");
    fxt->spool.out = out;

    zc_spool_commit(&fxt->spool, zc_put64(zc_spool_room(&fxt->spool), ZC_FXT_MAGIC));
    put_provider(fxt, ZC_FXT_PROVIDER_INFO, "zonecast");
    put_provider(fxt, ZC_FXT_PROVIDER_SECTION, NULL);
    end_record(fxt, ZC_FXT_INITIALIZATION, zc_put64(start_record(fxt), 1000000000));
    return &fxt->writer;
}
