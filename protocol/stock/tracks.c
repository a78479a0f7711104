/* Threads and fibers, and the zones, messages and stacks on them. */
#include "protocol/stock/reader.h"

#include <zonecast/zonecast.h>

/* ---- Threads -------------------------------------------------------------------------------- */

struct zc_stock_thread *zc_stock_thread(struct zc_stock *stock, uint32_t id)
{
    struct zc_stock_thread *thread =
        id ? zc_stock_get(stock, &stock->threads, id, sizeof *thread) : NULL;
    if (!thread)
        return &stock->nobody;
    thread->id = id;
    return thread;
}

void zc_stock_switch(struct zc_stock *stock, struct zc_stock_thread *thread)
{
    if (stock->selected != thread)
        ZC_STOCK_EMIT(stock, .kind = ZC_EV_THREAD, .id = thread->id);
    stock->selected = thread;
}

void zc_stock_introduce(struct zc_stock *stock, struct zc_stock_thread *thread)
{
    zc_stock_switch(stock, thread);
    if (!thread->introduced)
        ZC_STOCK_EMIT(stock, .kind = ZC_EV_THREAD_NAME, .aux = thread->process,
                      .id = zc_stock_refer(stock, ZC_STOCK_THREADS, thread->id, ZC_STOCK_ID));
    thread->introduced = true;
}

void zc_stock_context(struct zc_stock *stock, const struct zc_stock_record *record)
{
    stock->current = zc_stock_thread(stock, zc_load32(record->fields));
    stock->thread_clock = 0;
}

void zc_stock_fiber(struct zc_stock *stock, const struct zc_stock_record *record)
{
    const uint8_t *fields = record->fields;
    bool enters = record->type == ZC_T_FIBER_ENTER;
    uint64_t time = zc_stock_advance(stock, &stock->thread_clock, fields);
    zc_stock_select_id(stock, zc_load32(fields + (enters ? 16 : 8)));
    if (enters)
        ZC_STOCK_EMIT(
            stock, .kind = ZC_EV_FIBER_ENTER, .time = time, .aux = zc_load32(fields + 20),
            .id = zc_stock_refer(stock, ZC_STOCK_FIBERS, zc_load64(fields + 8), ZC_STOCK_ID));
    else
        ZC_STOCK_EMIT(stock, .kind = ZC_EV_FIBER_LEAVE, .time = time);
}

/* ---- Zones ---------------------------------------------------------------------------------- */

/* zc_stock_emit(), without a call. */
ZC_HOT void emit_edge(struct zc_stock *stock, struct zc_event event)
{
    if (zc_likely(!stock->held.active))
        zc_composer_add_inline(stock->composer, event);
    else
        zc_stock_hold(stock, event);
}

void zc_stock_zone_begin(struct zc_stock *stock, const struct zc_stock_record *record)
{
    struct zc_event event = {.kind = ZC_EV_ZONE_BEGIN};
    unsigned variant = record->type - ZC_T_ZONE_BEGIN;
    bool has_stack;
    zc_stock_select(stock, stock->current);
    if (record->type <= ZC_T_ZONE_BEGIN_CALLSTACK_16) {
        has_stack = record->type >= ZC_T_ZONE_BEGIN_CALLSTACK;
        unsigned form = has_stack ? variant - 3 : variant;
        event.time = zc_stock_advance_packed(stock, &stock->thread_clock, record->fields, form);
        event.id = zc_stock_refer(stock, ZC_STOCK_LOCATIONS,
                                  zc_load64(record->fields + (8 >> form)), ZC_STOCK_ID);
    } else {
        has_stack = record->type == ZC_T_ZONE_BEGIN_ALLOC_SRC_LOC_CALLSTACK;
        event.time = zc_stock_advance(stock, &stock->thread_clock, record->fields);
        event.id = zc_stock_take(&stock->slots.location);
    }
    if (has_stack)
        event.aux = zc_stock_take(&stock->current->stack);
    emit_edge(stock, event);
}

void zc_stock_zone_end(struct zc_stock *stock, const struct zc_stock_record *record)
{
    zc_stock_select(stock, stock->current);
    uint64_t time = zc_stock_advance_packed(stock, &stock->thread_clock, record->fields,
                                            record->type - ZC_T_ZONE_END);
    emit_edge(stock, (struct zc_event){.kind = ZC_EV_ZONE_END, .time = time});
}

void zc_stock_annotation(struct zc_stock *stock, const struct zc_stock_record *record)
{
    zc_stock_select(stock, stock->current);
    if (record->type == ZC_T_ZONE_COLOR) {
        ZC_STOCK_EMIT(stock, .kind = ZC_EV_ZONE_COLOR, .aux = zc_stock_color(record->fields));
    } else if (record->type == ZC_T_ZONE_VALUE) {
        ZC_STOCK_EMIT(stock, .kind = ZC_EV_ZONE_VALUE, .value = zc_load64(record->fields));
    } else {
        struct zc_text text = zc_stock_take_text(&stock->slots.first);
        ZC_STOCK_EMIT(stock,
                      .kind = record->type == ZC_T_ZONE_TEXT ? ZC_EV_ZONE_TEXT : ZC_EV_ZONE_NAME,
                      .text = text.data, .size = (uint32_t)text.size);
    }
}

/* ---- Messages ------------------------------------------------------------------------------- */

void zc_stock_message(struct zc_stock *stock, const struct zc_stock_record *record)
{
    /* Both families go: plain, with a colour, with a stack, with both. */
    bool is_literal = record->type >= ZC_T_MESSAGE_LITERAL &&
                      record->type <= ZC_T_MESSAGE_LITERAL_COLOR_CALLSTACK;
    unsigned variant = record->type - (is_literal ? ZC_T_MESSAGE_LITERAL : ZC_T_MESSAGE);
    const uint8_t *rest = record->fields + (variant & 1 ? 11 : 8);
    bool severities = stock->dialect.severities;

    zc_stock_select(stock, stock->current);
    struct zc_text text = zc_stock_take_text(&stock->slots.first);
    if (is_literal)
        text =
            zc_names_string(stock->composer->capture.names,
                            zc_stock_refer(stock, ZC_STOCK_STRINGS,
                                           zc_load64(rest) >> (severities ? 8 : 0), ZC_STOCK_TEXT));
    ZC_STOCK_EMIT(
        stock, .kind = ZC_EV_MESSAGE, .time = zc_stock_time(stock, zc_load64(record->fields)),
        .id = severities ? (uint32_t)zc_min(*rest >> 4, ZC_SEVERITY_FATAL) : ZC_SEVERITY_INFO,
        .aux = variant & 1 ? zc_stock_color(record->fields + 8) : 0,
        .value = variant & 2 ? zc_stock_take(&stock->current->stack) : 0, .text = text.data,
        .size = (uint32_t)text.size);
}

void zc_stock_crash(struct zc_stock *stock, const struct zc_stock_record *record)
{
    zc_stock_select(stock, stock->current);
    ZC_STOCK_EMIT(
        stock, .kind = ZC_EV_CRASH, .time = zc_stock_time(stock, zc_load64(record->fields)),
        .aux = zc_stock_take(&stock->current->stack),
        .id = zc_stock_refer(stock, ZC_STOCK_STRINGS, zc_load64(record->fields + 8), ZC_STOCK_ID));
}

/* ---- Stacks --------------------------------------------------------------------------------- */

uint32_t zc_stock_join_stacks(struct zc_stock *stock, struct zc_addresses inner, uint32_t outer)
{
    uint64_t addresses[ZC_CALLSTACK_MAX];
    struct zc_addresses rest = zc_stack_of(stock->composer->capture.names, outer);
    size_t depth = zc_min(inner.depth + rest.depth, ZC_CALLSTACK_MAX);
    if (!depth)
        return 0;
    for (size_t i = 0; i < depth; i++)
        addresses[i] =
            i < inner.depth ? zc_stack_address(inner, i) : zc_stack_address(rest, i - inner.depth);
    return zc_composer_stack(stock->composer, addresses, depth);
}

static uint32_t native_stack(struct zc_stock *stock, struct zc_text tail)
{
    uint64_t addresses[ZC_CALLSTACK_MAX];
    size_t depth = zc_min(tail.size / sizeof *addresses, ZC_CALLSTACK_MAX);
    if (!depth)
        return 0;
    for (size_t i = 0; i < depth; i++)
        addresses[i] = zc_stock_address(zc_load64(tail.data + i * sizeof *addresses));

    uint32_t next = zc_names_string_count(stock->composer->capture.names);
    uint32_t stack = zc_composer_stack(stock->composer, addresses, depth);
    for (size_t i = 0; stack == next && i < depth; i++)
        zc_stock_want_frames(stock, zc_load64(tail.data + i * sizeof *addresses));
    return stack;
}

/* Takes a text with a 16-bit length off the front, after `skipped` bytes. */
static bool take_counted(struct zc_text *rest, size_t skipped, struct zc_text *text)
{
    size_t start = skipped + 2;
    if (rest->size < start || rest->size - start < zc_load16(rest->data + skipped))
        return false;
    *text = (struct zc_text){rest->data + start, zc_load16(rest->data + skipped)};
    *rest = (struct zc_text){text->data + text->size, rest->size - start - text->size};
    return true;
}

/* An interpreter's frames, which go inside any native ones. Their count is implied by the size. */
static uint32_t script_stack(struct zc_stock *stock, struct zc_text tail, uint32_t native)
{
    uint64_t addresses[UINT8_MAX];
    size_t depth = 0;
    struct zc_text rest = {tail.data + !!tail.size, tail.size - !!tail.size};
    for (struct zc_code_frame frame = {.symbol_file = zc_text_of(NULL)}; depth < UINT8_MAX;) {
        const char *line = rest.data;
        if (!take_counted(&rest, 4, &frame.function) || !take_counted(&rest, 0, &frame.file))
            break;
        frame.line = zc_load32(line);
        addresses[depth++] = zc_composer_frame(stock->composer, &frame);
        zc_stock_want_source(stock, zc_composer_string(stock->composer, frame.file), 0);
    }
    return zc_stock_join_stacks(stock, (struct zc_addresses){(const char *)addresses, depth},
                                native);
}

void zc_stock_stack_payload(struct zc_stock *stock, const struct zc_stock_record *record)
{
    stock->slots.stack = record->type == ZC_T_CALLSTACK_PAYLOAD
                             ? native_stack(stock, record->tail)
                             : script_stack(stock, record->tail, stock->slots.stack);
}

void zc_stock_stack(struct zc_stock *stock, const struct zc_stock_record *record)
{
    *(record->type == ZC_T_CALLSTACK_SERIAL ? &stock->slots.serial_stack : &stock->current->stack) =
        zc_stock_take(&stock->slots.stack);
}
