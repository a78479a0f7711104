#include "cli/export/ids.h"
#include "cli/export/walk.h"

#include <inttypes.h>

enum {
    STACK_LINES_MAX = 256
};

struct term *walk_new_term(struct walk *walk, uint32_t handle)
{
    const struct zc_names *names = walk->decoder->names;
    struct term *term = board_term(walk->board, zc_names_string(names, handle));
    if (handle < zc_names_string_count(names))
        walk->terms[handle] = term;
    return term;
}

static struct zc_term *term_if_any(struct walk *walk, uint32_t handle)
{
    struct zc_term *term = &walk_term(walk, handle)->term;
    return term->text.size ? term : NULL;
}

struct zc_caption *walk_new_caption(struct walk *walk, uint32_t location)
{
    const struct zc_names *names = walk->decoder->names;
    const struct zc_location *source = zc_names_location(names, location);
    struct zc_caption *caption = board_caption(
        walk->board,
        (struct zc_caption){.name = &board_term(walk->board, zc_names_label(names, location))->term,
                            .category = term_if_any(walk, source->category),
                            .function = term_if_any(walk, source->function),
                            .file = term_if_any(walk, source->file),
                            .line = source->line});
    if (location < zc_names_location_count(names))
        walk->captions[location] = caption;
    return caption;
}

struct zc_caption *walk_own_caption(struct walk *walk, enum word category, struct term *name)
{
    uint64_t key = (uint64_t)name->term.number << 8 | category;
    struct zc_caption **caption =
        allocated(zc_map_get(&walk->own_captions, key, sizeof(struct zc_caption *)));
    if (!*caption)
        *caption = board_caption(
            walk->board,
            (struct zc_caption){&name->term, .category = &walk->board->words[category]->term});
    return *caption;
}

/* ---- Rows ----------------------------------------------------------------------------------- */

struct zc_row *walk_process(struct walk *walk, uint32_t pid)
{
    const struct zc_process *own = &walk->decoder->process;
    pid = pid ? pid : own->pid;
    struct zc_row **row = allocated(zc_map_get(&walk->processes, pid, sizeof(struct zc_row *)));
    if (*row)
        return *row;

    const struct zc_event *named = zc_state_lasting(&walk->decoder->state, ZC_EV_PROCESS_NAME, pid);
    struct zc_row process = {ZC_ROW_PROCESS, .name = named ? term_if_any(walk, named->aux) : NULL};
    process.pid = process.tid = exported_id(&walk->board->ids, &walk->ids, pid);
    if (pid == own->pid && *own->name && !process.name)
        process.name = &board_term(walk->board, zc_text_of(own->name))->term;
    return *row = board_row(walk->board, process);
}

struct track *walk_thread(struct walk *walk, uint32_t id)
{
    struct track *track = allocated(zc_map_get(&walk->threads, id, sizeof *track));
    if (track->row)
        return track;

    const struct zc_thread *known = zc_map_find(&walk->decoder->state.threads, id);
    track->process = known ? known->process : 0;
    struct zc_row *process = walk_process(walk, track->process);
    track->row = board_row(walk->board,
                           (struct zc_row){.kind = ZC_ROW_THREAD,
                                           .pid = process->pid,
                                           .tid = exported_id(&walk->board->ids, &walk->ids, id),
                                           .parent = process,
                                           .name = known ? term_if_any(walk, known->name) : NULL});
    return track;
}

struct track *walk_fiber(struct walk *walk, uint32_t name)
{
    struct track *track = allocated(zc_map_get(&walk->fibers, name, sizeof *track));
    if (!track->row)
        track->row = board_row(
            walk->board, walk_lane_model(walk, walk->thread->row->parent, walk_term(walk, name)));
    return track;
}

void walk_rename(struct walk *walk, struct zc_row *row, uint32_t name)
{
    struct zc_term *term = term_if_any(walk, name);
    if (!term || term == row->name)
        return;
    row->name = row->flat_name = term;
    walk->board->writer->describe(walk->board->writer, row);
}

struct zc_row walk_lane_model(struct walk *walk, struct zc_row *parent, struct term *name)
{
    struct zc_row lane = {ZC_ROW_LANE, .pid = parent->pid, .parent = parent, .name = &name->term};
    const char *own = name->term.text.data;
    if (parent->kind != ZC_ROW_PROCESS && parent->name)
        lane.flat_name = &board_print(walk->board, "%s: %s", parent->name->text.data, own)->term;
    else if (parent->kind != ZC_ROW_PROCESS)
        lane.flat_name = &board_print(walk->board, "%" PRIu32 ": %s", parent->tid, own)->term;
    return lane;
}

/* ---- Values --------------------------------------------------------------------------------- */

struct stack *walk_stack(struct walk *walk, uint32_t handle)
{
    return allocated(zc_map_get(&walk->stacks, handle, sizeof(struct stack)));
}

static struct shown show_frame(const struct zc_stack_frame *frame)
{
    if (*frame->function && *frame->file)
        return show("%s (%s:%" PRIu32 ")\n", frame->function, frame->file, frame->line);
    if (*frame->function)
        return show("%s\n", frame->function);
    if (*frame->module)
        return show("%s+0x%" PRIx64 "\n", frame->module, frame->offset);
    return show("0x%" PRIx64 "\n", zc_address_in(0, frame->address));
}

static struct term *stack_text(struct walk *walk, uint32_t handle)
{
    static struct zc_stack_frame frames[STACK_LINES_MAX];
    struct zc_buffer lines = {0};
    size_t count = zc_decoder_frames(walk->decoder, handle, frames, STACK_LINES_MAX);
    for (size_t i = 0; i < count; i++) {
        struct shown line = show_frame(&frames[i]);
        zc_buffer_append(&lines, line.text, strlen(line.text));
    }
    struct zc_text text = {(const char *)lines.data, lines.size - 1};
    struct term *term = board_term(walk->board, lines.size ? text : zc_text_of(NULL));
    zc_buffer_free(&lines);
    return term;
}

void walk_add_stack(struct walk *walk, uint32_t handle)
{
    if (!handle)
        return;
    struct stack *stack = walk_stack(walk, handle);
    if (!stack->text)
        stack->text = stack_text(walk, handle);
    board_add_term(walk->board, walk->board->words[WORD_STACK], stack->text);
}

void walk_add_color(struct walk *walk, uint32_t color)
{
    struct board *board = walk->board;
    if (!color)
        return;
    char *text = board->texts + board->text_size;
    text[0] = '#';
    for (int i = 0; i < 6; i++)
        text[6 - i] = "0123456789abcdef"[color >> 4 * i & 15];
    board->text_size += 7;
    board_add(board, board->words[WORD_COLOR], ZC_ARGUMENT_STRING, 0)->text =
        (struct zc_text){text, 7};
}

void walk_add_unfinished(struct walk *walk)
{
    if (zc_unlikely(walk->decoder->unwinding))
        board_add(walk->board, walk->board->words[WORD_UNFINISHED], ZC_ARGUMENT_BOOL, true);
}

void walk_add_argument(struct walk *walk, const struct zc_argument *argument)
{
    struct term *name = walk_term(walk, argument->name);
    if (zc_argument_has_text(argument->type))
        board_add_text(walk->board, name, argument->type, argument->text);
    else
        board_add(walk->board, name, argument->type, argument->value);
}

void walk_add_arguments(struct walk *walk, const struct zc_event *event)
{
    struct zc_text packed = {event->text, event->size};
    for (struct zc_argument argument; zc_argument_unpack(&packed, &argument);)
        walk_add_argument(walk, &argument);
}
