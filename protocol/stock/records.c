/* Finds the records in a block, and hands each to its subject. Their ids are in dialect.c. */
#include "protocol/stock/reader.h"

static void fill_slot(struct zc_stock *stock, const struct zc_stock_record *record)
{
    struct zc_text text = {record->tail.data, zc_min(record->tail.size, ZC_TEXT_MAX)};
    if (record->type == ZC_T_MEM_NAME_PAYLOAD)
        stock->slots.pool = zc_load64(record->fields);
    else if (record->type == ZC_T_FRAME_IMAGE_DATA)
        stock->slots.image = record->tail;
    else if (record->type <= ZC_T_SINGLE_STRING_DATA_8)
        stock->slots.first = text;
    else
        stock->slots.second = text;
}

static void terminate(struct zc_stock *stock, const struct zc_stock_record *record)
{
    (void)record;
    stock->terminated = true;
}

/* The sizes of the fields, as in protocol 76, and of the length that a tail has before it. */
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
static const struct {
    zc_stock_taker *take;
    uint8_t size;
    uint8_t length_size;
    bool answers;
} rules[ZC_T_RECORDS] = {
    [ZC_T_ZONE_BEGIN_ALLOC_SRC_LOC] = {zc_stock_zone_begin, 8},
    [ZC_T_ZONE_BEGIN_ALLOC_SRC_LOC_CALLSTACK] = {zc_stock_zone_begin, 8},
    [ZC_T_ZONE_BEGIN] = {zc_stock_zone_begin, 16},
    [ZC_T_ZONE_BEGIN_32] = {zc_stock_zone_begin, 12},
    [ZC_T_ZONE_BEGIN_16] = {zc_stock_zone_begin, 10},
    [ZC_T_ZONE_BEGIN_CALLSTACK] = {zc_stock_zone_begin, 16},
    [ZC_T_ZONE_BEGIN_CALLSTACK_32] = {zc_stock_zone_begin, 12},
    [ZC_T_ZONE_BEGIN_CALLSTACK_16] = {zc_stock_zone_begin, 10},
    [ZC_T_ZONE_END] = {zc_stock_zone_end, 8},
    [ZC_T_ZONE_END_32] = {zc_stock_zone_end, 4},
    [ZC_T_ZONE_END_16] = {zc_stock_zone_end, 2},
    [ZC_T_ZONE_TEXT] = {zc_stock_annotation, 0},
    [ZC_T_ZONE_NAME] = {zc_stock_annotation, 0},
    [ZC_T_ZONE_COLOR] = {zc_stock_annotation, 3},
    [ZC_T_ZONE_VALUE] = {zc_stock_annotation, 8},
    [ZC_T_MESSAGE_APP_INFO] = {zc_stock_setting, 8},
    [ZC_T_PARAM_SETUP] = {zc_stock_setting, 17},
    [ZC_T_MESSAGE] = {zc_stock_message, 8},
    [ZC_T_MESSAGE_COLOR] = {zc_stock_message, 11},
    [ZC_T_MESSAGE_CALLSTACK] = {zc_stock_message, 8},
    [ZC_T_MESSAGE_COLOR_CALLSTACK] = {zc_stock_message, 11},
    [ZC_T_MESSAGE_LITERAL] = {zc_stock_message, 16},
    [ZC_T_MESSAGE_LITERAL_COLOR] = {zc_stock_message, 19},
    [ZC_T_MESSAGE_LITERAL_CALLSTACK] = {zc_stock_message, 16},
    [ZC_T_MESSAGE_LITERAL_COLOR_CALLSTACK] = {zc_stock_message, 19},
    [ZC_T_THREAD_CONTEXT] = {zc_stock_context, 4},
    [ZC_T_FIBER_ENTER] = {zc_stock_fiber, 24},
    [ZC_T_FIBER_LEAVE] = {zc_stock_fiber, 12},
    [ZC_T_CRASH_REPORT] = {zc_stock_crash, 16},
    [ZC_T_SOURCE_LOCATION_PAYLOAD] = {zc_stock_location_payload, 8, 2},
    [ZC_T_CALLSTACK_PAYLOAD] = {zc_stock_stack_payload, 8, 2},
    [ZC_T_CALLSTACK_ALLOC_PAYLOAD] = {zc_stock_stack_payload, 8, 2},
    [ZC_T_CALLSTACK_SERIAL] = {zc_stock_stack, 0},
    [ZC_T_CALLSTACK] = {zc_stock_stack, 0},
    [ZC_T_CALLSTACK_ALLOC] = {zc_stock_stack, 0},
    [ZC_T_MEM_NAME_PAYLOAD] = {fill_slot, 8},
    [ZC_T_FRAME_IMAGE_DATA] = {fill_slot, 8, 4},
    [ZC_T_MEM_ALLOC] = {zc_stock_memory, 26},
    [ZC_T_MEM_ALLOC_NAMED] = {zc_stock_memory, 26},
    [ZC_T_MEM_FREE] = {zc_stock_memory, 20},
    [ZC_T_MEM_FREE_NAMED] = {zc_stock_memory, 20},
    [ZC_T_MEM_ALLOC_CALLSTACK] = {zc_stock_memory, 26},
    [ZC_T_MEM_ALLOC_CALLSTACK_NAMED] = {zc_stock_memory, 26},
    [ZC_T_MEM_FREE_CALLSTACK] = {zc_stock_memory, 20},
    [ZC_T_MEM_FREE_CALLSTACK_NAMED] = {zc_stock_memory, 20},
    [ZC_T_MEM_DISCARD] = {zc_stock_memory, 20},
    [ZC_T_MEM_DISCARD_CALLSTACK] = {zc_stock_memory, 20},
    [ZC_T_LOCK_WAIT] = {zc_stock_lock, 16},
    [ZC_T_LOCK_OBTAIN] = {zc_stock_lock, 16},
    [ZC_T_LOCK_RELEASE] = {zc_stock_lock, 12},
    [ZC_T_LOCK_SHARED_WAIT] = {zc_stock_lock, 16},
    [ZC_T_LOCK_SHARED_OBTAIN] = {zc_stock_lock, 16},
    [ZC_T_LOCK_SHARED_RELEASE] = {zc_stock_lock, 16},
    [ZC_T_LOCK_NAME] = {zc_stock_lock, 4},
    [ZC_T_LOCK_ANNOUNCE] = {zc_stock_lock, 21},
    [ZC_T_LOCK_TERMINATE] = {zc_stock_lock, 12},
    [ZC_T_LOCK_MARK] = {zc_stock_lock, 16},
    [ZC_T_GPU_ZONE_BEGIN] = {zc_stock_gpu_zone, 23},
    [ZC_T_GPU_ZONE_BEGIN_CALLSTACK] = {zc_stock_gpu_zone, 23},
    [ZC_T_GPU_ZONE_BEGIN_ALLOC_SRC_LOC] = {zc_stock_gpu_zone, 15},
    [ZC_T_GPU_ZONE_BEGIN_ALLOC_SRC_LOC_CALLSTACK] = {zc_stock_gpu_zone, 15},
    [ZC_T_GPU_ZONE_END] = {zc_stock_gpu_zone, 15},
    [ZC_T_GPU_ZONE_BEGIN_SERIAL] = {zc_stock_gpu_zone, 23},
    [ZC_T_GPU_ZONE_BEGIN_CALLSTACK_SERIAL] = {zc_stock_gpu_zone, 23},
    [ZC_T_GPU_ZONE_BEGIN_ALLOC_SRC_LOC_SERIAL] = {zc_stock_gpu_zone, 15},
    [ZC_T_GPU_ZONE_BEGIN_ALLOC_SRC_LOC_CALLSTACK_SERIAL] = {zc_stock_gpu_zone, 15},
    [ZC_T_GPU_ZONE_END_SERIAL] = {zc_stock_gpu_zone, 15},
    [ZC_T_GPU_TIME] = {zc_stock_gpu, 11},
    [ZC_T_GPU_CONTEXT_NAME] = {zc_stock_gpu, 1},
    [ZC_T_GPU_ANNOTATION_NAME] = {zc_stock_gpu, 9},
    [ZC_T_GPU_CALIBRATION] = {zc_stock_gpu, 25},
    [ZC_T_GPU_TIME_SYNC] = {zc_stock_gpu, 17},
    [ZC_T_GPU_NEW_CONTEXT] = {zc_stock_gpu, 27},
    [ZC_T_GPU_ZONE_ANNOTATION] = {zc_stock_gpu, 23},
    [ZC_T_PLOT_DATA_INT] = {zc_stock_plot, 24},
    [ZC_T_PLOT_DATA_FLOAT] = {zc_stock_plot, 20},
    [ZC_T_PLOT_DATA_DOUBLE] = {zc_stock_plot, 24},
    [ZC_T_PLOT_CONFIG] = {zc_stock_plot, 15},
    [ZC_T_FRAME_MARK_MSG] = {zc_stock_frame, 16},
    [ZC_T_FRAME_MARK_MSG_START] = {zc_stock_frame, 16},
    [ZC_T_FRAME_MARK_MSG_END] = {zc_stock_frame, 16},
    [ZC_T_FRAME_VSYNC] = {zc_stock_frame, 12},
    [ZC_T_FRAME_IMAGE] = {zc_stock_image, 9},
    [ZC_T_SECTION_ENTER] = {zc_stock_section, 14},
    [ZC_T_SECTION_LEAVE] = {zc_stock_section, 12},
    [ZC_T_SECTION_SETUP] = {zc_stock_section, 2},
    [ZC_T_CALLSTACK_SAMPLE] = {zc_stock_sample, 12},
    [ZC_T_CALLSTACK_SAMPLE_32] = {zc_stock_sample, 8},
    [ZC_T_CALLSTACK_SAMPLE_16] = {zc_stock_sample, 6},
    [ZC_T_CALLSTACK_SAMPLE_CONTEXT_SWITCH] = {zc_stock_sample, 12},
    [ZC_T_CALLSTACK_SAMPLE_CONTEXT_SWITCH_32] = {zc_stock_sample, 8},
    [ZC_T_CALLSTACK_SAMPLE_CONTEXT_SWITCH_16] = {zc_stock_sample, 6},
    [ZC_T_CONTEXT_SWITCH] = {zc_stock_scheduling, 22},
    [ZC_T_THREAD_WAKEUP] = {zc_stock_scheduling, 15},
    [ZC_T_SYS_TIME_REPORT] = {zc_stock_machine, 12},
    [ZC_T_SYS_POWER_REPORT] = {zc_stock_machine, 24},
    [ZC_T_HW_SAMPLE_CPU_CYCLE] = {zc_stock_machine, 16},
    [ZC_T_HW_SAMPLE_INSTRUCTION_RETIRED] = {zc_stock_machine, 16},
    [ZC_T_HW_SAMPLE_CACHE_REFERENCE] = {zc_stock_machine, 16},
    [ZC_T_HW_SAMPLE_CACHE_MISS] = {zc_stock_machine, 16},
    [ZC_T_HW_SAMPLE_BRANCH_RETIRED] = {zc_stock_machine, 16},
    [ZC_T_HW_SAMPLE_BRANCH_MISS] = {zc_stock_machine, 16},
    [ZC_T_CPU_TOPOLOGY] = {zc_stock_machine, 16},
    [ZC_T_KEEP_ALIVE] = {NULL, 0},
    [ZC_T_CRASH] = {NULL, 0},
    [ZC_T_ZONE_VALIDATION] = {NULL, 4},
    [ZC_T_THREAD_GROUP_HINT] = {NULL, 8},

    /* These are taken even after a cut. */
    [ZC_T_SINGLE_STRING_DATA] = {fill_slot, 0, 2, true},
    [ZC_T_SECOND_STRING_DATA] = {fill_slot, 0, 2, true},
    [ZC_T_SINGLE_STRING_DATA_8] = {fill_slot, 0, 1, true},
    [ZC_T_SECOND_STRING_DATA_8] = {fill_slot, 0, 1, true},
    [ZC_T_TERMINATE] = {terminate, 0, 0, true},
    [ZC_T_STRING_DATA] = {zc_stock_name_answer, 8, 2, true},
    [ZC_T_THREAD_NAME] = {zc_stock_name_answer, 8, 2, true},
    [ZC_T_PLOT_NAME] = {zc_stock_name_answer, 8, 2, true},
    [ZC_T_FRAME_NAME] = {zc_stock_name_answer, 8, 2, true},
    [ZC_T_FIBER_NAME] = {zc_stock_name_answer, 8, 2, true},
    [ZC_T_SOURCE_LOCATION] = {zc_stock_location_answer, 31, 0, true},
    [ZC_T_CALLSTACK_FRAME_SIZE] = {zc_stock_symbol_answer, 9, 0, true},
    [ZC_T_SYMBOL_INFORMATION] = {zc_stock_symbol_answer, 12, 0, true},
    [ZC_T_CALLSTACK_FRAME] = {zc_stock_symbol_answer, 16, 0, true},
    [ZC_T_ACK_SERVER_QUERY_NOOP] = {zc_stock_symbol_answer, 0, 0, true},
    [ZC_T_ACK_SOURCE_CODE_NOT_AVAILABLE] = {zc_stock_symbol_answer, 4, 0, true},
    [ZC_T_ACK_SYMBOL_CODE_NOT_AVAILABLE] = {zc_stock_symbol_answer, 0, 0, true},
    [ZC_T_SYMBOL_CODE] = {zc_stock_symbol_answer, 8, 4, true},
    [ZC_T_SOURCE_CODE] = {zc_stock_symbol_answer, 8, 4, true},
    [ZC_T_TID_TO_PID] = {zc_stock_external, 16, 0, true},
    [ZC_T_EXTERNAL_NAME] = {zc_stock_external, 8, 2, true},
    [ZC_T_EXTERNAL_THREAD_NAME] = {zc_stock_external, 8, 2, true},
};

static int size_difference(const struct zc_dialect *dialect, enum zc_record type)
{
    switch (type) {
    case ZC_T_MESSAGE:
    case ZC_T_MESSAGE_COLOR:
    case ZC_T_MESSAGE_CALLSTACK:
    case ZC_T_MESSAGE_COLOR_CALLSTACK:
        return dialect->severities;
    case ZC_T_CONTEXT_SWITCH:
    case ZC_T_THREAD_WAKEUP:
        return dialect->long_switches ? 0 : -3;
    default:
        return 0;
    }
}

void zc_stock_load_layouts(struct zc_stock *stock)
{
    const struct zc_dialect *dialect = &stock->dialect;
    for (enum zc_record type = 0; type < ZC_T_RECORDS; type++) {
        uint8_t length_size = rules[type].length_size;
        int size = 1 + rules[type].size + size_difference(dialect, type) + length_size;
        if (zc_dialect_has(dialect, type))
            stock->layouts[dialect->ids[type]] =
                (struct zc_stock_layout){(uint8_t)type, (uint8_t)size, length_size};
    }
}

/* Returns the size of the record, or 0 if there is no whole one. */
ZC_HOT size_t find_record(const struct zc_stock *stock, const uint8_t *at, size_t room,
                          struct zc_stock_record *record)
{
    struct zc_stock_layout layout = stock->layouts[*at];
    if (zc_unlikely(layout.size > room))
        return 0;
    record->type = layout.type;
    record->fields = at + 1;
    if (zc_likely(!layout.length_size))
        return layout.size;

    const uint8_t *tail = at + layout.size;
    size_t length = layout.length_size == 1   ? tail[-1]
                    : layout.length_size == 2 ? zc_load16(tail - 2)
                                              : zc_load32(tail - 4);
    if (stock->dialect.packed &&
        (layout.type == ZC_T_SINGLE_STRING_DATA || layout.type == ZC_T_SECOND_STRING_DATA))
        length += 256;
    record->tail = (struct zc_text){(const char *)tail, length};
    return length <= room - layout.size ? layout.size + length : 0;
}

/* The client ends a block only when its next record does not fit, or when it has none. */
static void note_block_start(struct zc_stock *stock, size_t first_size)
{
    if (stock->previous_block_size + first_size > ZC_STOCK_BLOCK_MAX)
        return;
    ZC_STOCK_EMIT(stock, .kind = (enum zc_kind)ZC_STOCK_CAUGHT_UP, .time = stock->latest);
    if (stock->echoed)
        zc_stock_cut(stock);
}

bool zc_stock_read_block(struct zc_stock *stock, const uint8_t *block, size_t size)
{
    struct zc_stock_record record = {0};
    if (size)
        note_block_start(stock, find_record(stock, block, size, &record));
    stock->previous_block_size = size;

    for (const uint8_t *at = block, *end = block + size; at != end;) {
        size_t record_size = find_record(stock, at, (size_t)(end - at), &record);
        if (zc_unlikely(!record_size))
            return false;
        at += record_size;
        if (rules[record.type].take && zc_likely(!stock->is_cut || rules[record.type].answers))
            rules[record.type].take(stock, &record);
    }
    return true;
}
