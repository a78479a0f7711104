/* Frames, functions, machine code and source files. They may follow their use, so nothing waits. */
#include "protocol/stock/reader.h"

enum {
    /* While it exits, the client blocks for good if more than 8192 are unanswered. */
    UNANSWERED_MAX = 4096,
    CODE_MAX = 128 << 10,
    TRANSFER_PART = 12
};

struct function {
    uint32_t size;
    uint32_t image;
    uint32_t file;
    uint32_t line;
    bool described;
};

struct image {
    uint64_t start;
    uint64_t end;
};

/* In `waiting`, each is followed by its packed frames. */
struct waiting {
    uint64_t address;
    uint64_t size;
};

/* The kernel's addresses would pass for those of a generation that is set aside. */
uint64_t zc_stock_address(uint64_t address)
{
    return address >> ZC_GENERATION_SHIFT ? zc_address_in(ZC_GENERATION_NONE, address) : address;
}

/* ---- Queries -------------------------------------------------------------------------------- */

void zc_stock_ask_later(struct zc_stock *stock, struct zc_query query)
{
    uint8_t bytes[ZC_QUERY_SIZE];
    zc_query_encode(bytes, query);
    if (!stock->options.names_only)
        stock->failed |= !zc_buffer_append(&stock->symbols.backlog, bytes, sizeof bytes);
}

void zc_stock_count_late_answer(struct zc_stock *stock)
{
    stock->symbols.unanswered -= !!stock->symbols.unanswered;
    stock->answers++;
}

static bool is_new(struct zc_stock *stock, struct zc_map *set, uint64_t key)
{
    return !zc_map_find(set, key) && zc_stock_get(stock, set, key, 0);
}

void zc_stock_want_frames(struct zc_stock *stock, uint64_t address)
{
    if (is_new(stock, &stock->symbols.addresses, address))
        zc_stock_ask_later(stock, (struct zc_query){.kind = ZC_QUERY_STACK_FRAME, .key = address});
}

static void transfer(struct zc_stock *stock, uint32_t name)
{
    struct zc_text text = zc_names_string(stock->composer->capture.names, name);
    size_t size = text.size + 1;
    zc_stock_ask_later(stock, (struct zc_query){.kind = ZC_QUERY_TRANSFER, .key = size});
    for (size_t offset = 0; offset < size; offset += TRANSFER_PART) {
        uint8_t part[TRANSFER_PART] = {0};
        memcpy(part, text.data + offset, zc_min(sizeof part, size - offset));
        zc_stock_ask_later(
            stock, (struct zc_query){ZC_QUERY_TRANSFER_PART, zc_load64(part), zc_load32(part + 8)});
    }
}

/* The number of the request is the file's name. */
void zc_stock_want_source(struct zc_stock *stock, uint32_t file, uint32_t image)
{
    if (!stock->gives_sources || file < ZC_STRING_FIRST ||
        !is_new(stock, &stock->symbols.files, file))
        return;
    if (image)
        transfer(stock, image);
    transfer(stock, file);
    zc_stock_ask_later(stock, (struct zc_query){.kind = ZC_QUERY_SOURCE_CODE, .key = file});
}

/* ---- Answers -------------------------------------------------------------------------------- */

static struct zc_text take_known(struct zc_text *slot)
{
    static const char unknown[] = "[unknown]";
    struct zc_text text = zc_stock_take_text(slot);
    if (text.size == sizeof unknown - 1 && memcmp(text.data, unknown, text.size) == 0)
        text.size = 0;
    return text;
}

static void start_frames(struct zc_stock *stock, const uint8_t *fields)
{
    struct zc_stock_symbols *symbols = &stock->symbols;
    uint64_t address = symbols->address = zc_stock_address(zc_load64(fields));
    symbols->frames_left = fields[8];
    symbols->answer.size = 0;
    symbols->image = zc_composer_string(stock->composer, take_known(&stock->slots.first));

    struct image *image = symbols->image
                              ? zc_stock_get(stock, &symbols->images, symbols->image, sizeof *image)
                              : NULL;
    if (image)
        *image = (struct image){image->end ? zc_min(image->start, address) : address,
                                zc_max(image->end, address + 1)};
}

static void want_function(struct zc_stock *stock, uint64_t symbol, uint32_t size)
{
    struct zc_map *functions = &stock->symbols.functions;
    uint64_t key = zc_stock_address(symbol);
    struct function *function = zc_map_find(functions, key);
    if (!symbol || function || !(function = zc_stock_get(stock, functions, key, sizeof *function)))
        return;
    *function = (struct function){.size = size, .image = stock->symbols.image};
    zc_stock_ask_later(stock, (struct zc_query){.kind = ZC_QUERY_SYMBOL, .key = symbol});
}

/* Adds a frame to the answer, unless that is full. */
static void pack(struct zc_stock *stock, struct zc_buffer *answer,
                 const struct zc_code_frame *frame)
{
    uint8_t *room = zc_buffer_reserve(answer, ZC_PACKED_FRAME_MAX);
    size_t size = room ? (size_t)(zc_frame_pack(room, frame) - room) : 0;
    answer->size += answer->size + size <= ZC_TEXT_MAX ? size : 0;
    stock->failed |= !room;
}

static void take_frame(struct zc_stock *stock, const uint8_t *fields)
{
    struct zc_stock_symbols *symbols = &stock->symbols;
    struct zc_code_frame frame = {.function = take_known(&stock->slots.first),
                                  .file = take_known(&stock->slots.second),
                                  .line = zc_load32(fields),
                                  .symbol = zc_stock_address(zc_load64(fields + 4)),
                                  .symbol_size = zc_load32(fields + 12),
                                  .symbol_file = zc_text_of(NULL)};
    if (!symbols->frames_left)
        return;
    want_function(stock, zc_load64(fields + 4), frame.symbol_size);
    zc_stock_want_source(stock, zc_composer_string(stock->composer, frame.file), symbols->image);
    pack(stock, &symbols->answer, &frame);
    if (--symbols->frames_left)
        return;

    struct waiting waiting = {symbols->address, symbols->answer.size};
    if (!stock->failed && zc_buffer_reserve(&symbols->waiting, sizeof waiting + waiting.size)) {
        zc_buffer_append(&symbols->waiting, &waiting, sizeof waiting);
        zc_buffer_append(&symbols->waiting, symbols->answer.data, waiting.size);
    }
    stock->failed |= symbols->waiting.failed;
}

static void describe_function(struct zc_stock *stock, const uint8_t *fields)
{
    uint64_t symbol = zc_load64(fields + 4);
    struct zc_text file = take_known(&stock->slots.first);
    struct function *function = zc_map_find(&stock->symbols.functions, zc_stock_address(symbol));
    if (!function || function->described)
        return;
    function->described = true;
    function->file = zc_composer_string(stock->composer, file);
    function->line = zc_load32(fields);
    zc_stock_want_source(stock, function->file, function->image);
    if (stock->gives_code && function->size && function->size <= CODE_MAX)
        zc_stock_ask_later(stock, (struct zc_query){ZC_QUERY_SYMBOL_CODE, symbol, function->size});
}

static void add_in_parts(struct zc_stock *stock, struct zc_event event, struct zc_text bytes)
{
    for (; event.aux < bytes.size; event.aux += event.size) {
        event.text = bytes.data + event.aux;
        event.size = (uint32_t)zc_min(bytes.size - event.aux, ZC_TEXT_MAX);
        zc_composer_add(stock->composer, event);
    }
}

void zc_stock_symbol_answer(struct zc_stock *stock, const struct zc_stock_record *record)
{
    const uint8_t *fields = record->fields;
    switch (record->type) {
    case ZC_T_CALLSTACK_FRAME:
        take_frame(stock, fields);
        return;
    case ZC_T_CALLSTACK_FRAME_SIZE:
        start_frames(stock, fields);
        break;
    case ZC_T_SYMBOL_INFORMATION:
        describe_function(stock, fields);
        break;
    case ZC_T_SYMBOL_CODE:
        add_in_parts(
            stock,
            (struct zc_event){.kind = ZC_EV_CODE, .value = zc_stock_address(zc_load64(fields))},
            record->tail);
        break;
    case ZC_T_SOURCE_CODE:
        if (zc_map_find(&stock->symbols.files, zc_load64(fields)))
            add_in_parts(stock, (struct zc_event){.kind = ZC_EV_SOURCE, .id = zc_load32(fields)},
                         record->tail);
        break;
    default:
        break;
    }
    zc_stock_count_late_answer(stock);
}

/* ---- Definitions ---------------------------------------------------------------------------- */

/* Adds where each function starts. Without `force`, it fails if that is not known yet. */
static bool define_frames(struct zc_stock *stock, uint64_t address, struct zc_text packed,
                          bool force)
{
    struct zc_buffer *whole = &stock->symbols.whole;
    whole->size = 0;
    for (struct zc_code_frame frame; zc_frame_unpack(&packed, &frame);) {
        const struct function *function = zc_map_find(&stock->symbols.functions, frame.symbol);
        if (function && !function->described && !force)
            return false;
        if (function) {
            frame.symbol_file = zc_names_string(stock->composer->capture.names, function->file);
            frame.symbol_line = function->line;
        }
        pack(stock, whole, &frame);
    }
    add_in_parts(stock, (struct zc_event){.kind = ZC_EV_FRAMES, .value = address},
                 (struct zc_text){(const char *)whole->data, whole->size});
    return true;
}

static void define_waiting(struct zc_stock *stock, bool force)
{
    struct zc_stock_symbols *symbols = &stock->symbols;
    for (struct waiting waiting; symbols->waiting_done < symbols->waiting.size;) {
        const char *at = (const char *)symbols->waiting.data + symbols->waiting_done;
        memcpy(&waiting, at, sizeof waiting);
        if (!define_frames(stock, waiting.address,
                           (struct zc_text){at + sizeof waiting, waiting.size}, force))
            break;
        symbols->waiting_done += sizeof waiting + waiting.size;
    }
    zc_stock_compact(&symbols->waiting, &symbols->waiting_done);
}

void zc_stock_pursue_symbols(struct zc_stock *stock)
{
    struct zc_stock_symbols *symbols = &stock->symbols;
    while (symbols->backlog_sent < symbols->backlog.size && symbols->unanswered < UNANSWERED_MAX) {
        zc_stock_ask(stock, zc_query_decode(symbols->backlog.data + symbols->backlog_sent));
        symbols->backlog_sent += ZC_QUERY_SIZE;
        symbols->unanswered++;
    }
    zc_stock_compact(&symbols->backlog, &symbols->backlog_sent);
    define_waiting(stock, !symbols->unanswered);
}

/* The client says only which image each address is in, so a module spans those that were seen. */
void zc_stock_finish_symbols(struct zc_stock *stock)
{
    define_waiting(stock, true);
    ZC_MAP_FOR_EACH (slot, &stock->symbols.images) {
        const struct image *image = slot->object;
        struct zc_module module = {
            .start = image->start, .end = image->end, .path = (uint32_t)slot->key};
        add_in_parts(stock, (struct zc_event){.kind = ZC_EV_MODULE},
                     (struct zc_text){(const char *)&module, sizeof module});
    }
}

void zc_stock_free_symbols(struct zc_stock *stock)
{
    struct zc_stock_symbols *symbols = &stock->symbols;
    zc_buffer_free(&symbols->backlog);
    zc_buffer_free(&symbols->waiting);
    zc_buffer_free(&symbols->answer);
    zc_buffer_free(&symbols->whole);
    zc_map_free(&symbols->addresses);
    zc_map_free(&symbols->functions);
    zc_map_free(&symbols->files);
    zc_map_free(&symbols->images);
}
