#include "protocol/tracy/symbols.h"

#include "protocol/stack.h"
#include "protocol/tracy/branches.h"
#include "protocol/tracy/tracy.h"

/*
 * How the viewer came by an address. It fetches the code of every symbol that it hears of, and asks
 * about every call in that code, so symbols stop one call away from a stack. Otherwise it would
 * fetch the whole program.
 */
enum standing {
    NOT_NAMED,
    FAR_FROM_STACK, /* It gets frames, without symbols. */
    NEAR_STACK,
    ON_STACK
};

enum {
    CODE_MAX = 128 << 10 /* The viewer asks for no more. */
};

struct symbol {
    uint32_t size;
    uint32_t file;
    uint32_t line;
    bool on_stack;
};

static const char UNKNOWN[] = "[unknown]";

static void mark(struct zc_tracy *tracy, uint64_t address, size_t size, enum standing standing)
{
    if (!zc_marks_raise(&tracy->symbols.addresses, address, size, standing))
        tracy->wire.out->failed = true;
}

void zc_tracy_name_file(struct zc_tracy *tracy, struct zc_text path)
{
    zc_sources_name(&tracy->symbols.sources, path);
}

/* ---- Stacks --------------------------------------------------------------------------------- */

/* The viewer asserts on some values of an address's top bits, which ours never have. */
static bool is_valid(struct zc_addresses stack)
{
    uint64_t all = 0;
    for (size_t i = 0; i < stack.depth; i++)
        all |= zc_stack_address(stack, i);
    return stack.depth && !(all >> 60);
}

static bool name_stack(struct zc_tracy *tracy, uint32_t handle, struct zc_addresses stack)
{
    if (!stack.depth)
        return false;
    uint8_t *sent = &tracy->symbols.stacks_sent[handle / 8];
    if (zc_likely(*sent >> handle % 8 & 1))
        return true;
    if (!is_valid(stack))
        return false;
    for (size_t i = 0; i < stack.depth; i++)
        mark(tracy, zc_stack_address(stack, i), 1, ON_STACK);
    *sent |= 1 << handle % 8;
    return true;
}

uint8_t *zc_tracy_stack_payload(struct zc_tracy *tracy, uint8_t *at, uint32_t stack)
{
    struct zc_addresses addresses = zc_stack_of(tracy->capture->names, stack);
    at = zc_put64(zc_tracy_record(tracy, at, ZC_T_CALLSTACK_PAYLOAD), 0);
    if (!name_stack(tracy, stack, addresses))
        return zc_put64(zc_put16(at, sizeof(uint64_t)), zc_address_in(ZC_GENERATION_NONE, 0));
    size_t size = addresses.depth * sizeof(uint64_t);
    return zc_put(zc_put16(at, (uint16_t)size), addresses.bytes, size);
}

/* ---- Answers -------------------------------------------------------------------------------- */

/* In the enum, the short form of a string's record follows `slot`. */
static uint8_t *put_string(const struct zc_tracy *tracy, uint8_t *at, enum zc_record slot,
                           struct zc_text text)
{
    text = text.size ? text : zc_text_of(UNKNOWN);
    size_t size = zc_min(text.size, ZC_FRAME_NAME_MAX);
    if (tracy->dialect.packed && size <= UINT8_MAX)
        at = zc_put8(zc_tracy_record(tracy, at, slot + 1), (uint8_t)size);
    else
        at = zc_put16(zc_tracy_record(tracy, at, slot),
                      (uint16_t)(size - (tracy->dialect.packed ? 256 : 0)));
    return zc_put(at, text.data, size);
}

static void name_symbol(struct zc_tracy *tracy, const struct zc_code_frame *frame, bool on_stack)
{
    struct zc_tracy_symbols *symbols = &tracy->symbols;
    struct symbol *symbol = zc_map_find(&symbols->symbols, frame->symbol);
    if (!symbol && (symbol = zc_map_add(&symbols->symbols, frame->symbol, sizeof *symbol)))
        *symbol = (struct symbol){.size = frame->symbol_size,
                                  .file = zc_sources_name(&symbols->sources, frame->symbol_file),
                                  .line = frame->symbol_line};
    if (symbol)
        symbol->on_stack |= on_stack;
}

static uint8_t *put_frame(struct zc_tracy *tracy, uint8_t *at, struct zc_code_frame frame,
                          enum standing standing)
{
    if (standing < NEAR_STACK)
        frame.symbol = frame.symbol_size = 0;
    if (frame.symbol)
        name_symbol(tracy, &frame, standing == ON_STACK);
    zc_tracy_name_file(tracy, frame.file);
    at = put_string(tracy, at, ZC_T_SINGLE_STRING_DATA, frame.function);
    at = put_string(tracy, at, ZC_T_SECOND_STRING_DATA, frame.file);
    at = zc_put32(zc_tracy_record(tracy, at, ZC_T_CALLSTACK_FRAME), frame.line);
    return zc_put32(zc_put64(at, frame.symbol), frame.symbol_size);
}

/* The whole answer goes in one block: the viewer cannot save a trace that has half of one. */
static void send_frames(struct zc_tracy *tracy, uint64_t address, struct zc_text packed)
{
    const struct zc_names *names = tracy->capture->names;
    enum standing standing = zc_mark_of(&tracy->symbols.addresses, address);
    const struct zc_module *module = standing ? zc_names_module_at(names, address) : NULL;
    struct zc_text image = module ? zc_names_string(names, module->path) : zc_text_of(NULL);
    if (standing && zc_is_text_address(address))
        image = zc_text_of("[script]");

    if (packed.size > ZC_TEXT_MAX / 2)
        zc_wire_clear_block(&tracy->wire);
    uint8_t *at = put_string(tracy, tracy->wire.at, ZC_T_SINGLE_STRING_DATA, image);
    uint8_t *count = zc_put64(zc_tracy_record(tracy, at, ZC_T_CALLSTACK_FRAME_SIZE), address);
    at = zc_put8(count, 0);
    for (struct zc_code_frame frame; *count < ZC_FRAMES_MAX && zc_frame_unpack(&packed, &frame);
         ++*count)
        at = put_frame(tracy, at, frame, standing);
    if (!*count) {
        *count = 1;
        at = put_frame(tracy, at, (struct zc_code_frame){0}, standing);
    }
    zc_wire_advance(&tracy->wire, at);
}

static void send_symbol(struct zc_tracy *tracy, uint64_t address)
{
    const struct symbol *symbol = zc_map_find(&tracy->symbols.symbols, address);
    const char *file = zc_sources_path(&tracy->symbols.sources, symbol ? symbol->file : 0);
    uint8_t *at = put_string(tracy, tracy->wire.at, ZC_T_SINGLE_STRING_DATA, zc_text_of(file));
    at = zc_put32(zc_tracy_record(tracy, at, ZC_T_SYMBOL_INFORMATION), symbol ? symbol->line : 0);
    zc_wire_advance(&tracy->wire, zc_put64(at, address));
}

static void send_bytes(struct zc_tracy *tracy, enum zc_record record, uint64_t key,
                       struct zc_text bytes)
{
    if (bytes.size > ZC_TEXT_MAX)
        zc_wire_clear_block(&tracy->wire);
    uint8_t *at = zc_put64(zc_tracy_record(tracy, tracy->wire.at, record), key);
    at = zc_put32(at, (uint32_t)bytes.size);
    zc_wire_advance(&tracy->wire, zc_put(at, bytes.data, bytes.size));
}

static void name_code(struct zc_tracy *tracy, uint64_t address, struct zc_text code)
{
    const struct symbol *symbol = zc_map_find(&tracy->symbols.symbols, address);
    const struct zc_module *module = zc_names_module_at(tracy->capture->names, address);
    mark(tracy, address, code.size, NEAR_STACK);
    for (size_t offset = 0; module && offset < code.size; offset++) {
        int64_t target;
        if (zc_branch_at(tracy->capture->process.cpu, code, offset, &target) &&
            zc_module_holds(module, address + (uint64_t)target))
            mark(tracy, address + (uint64_t)target, 1,
                 symbol->on_stack ? NEAR_STACK : FAR_FROM_STACK);
    }
}

static void send_code(struct zc_tracy *tracy, uint64_t address, struct zc_text code)
{
    if (!code.size) {
        zc_wire_advance(&tracy->wire,
                        zc_tracy_record(tracy, tracy->wire.at, ZC_T_ACK_SYMBOL_CODE_NOT_AVAILABLE));
        return;
    }
    name_code(tracy, address, code);
    send_bytes(tracy, ZC_T_SYMBOL_CODE, address, code);
}

static void send_source(struct zc_tracy *tracy, uint64_t request, struct zc_text text)
{
    if (text.size) {
        send_bytes(tracy, ZC_T_SOURCE_CODE, request, text);
        return;
    }
    uint8_t *at = zc_tracy_record(tracy, tracy->wire.at, ZC_T_ACK_SOURCE_CODE_NOT_AVAILABLE);
    zc_wire_advance(&tracy->wire, zc_put32(at, (uint32_t)request));
}

static void take_answer(void *tracy, struct zc_lookup lookup, struct zc_text answer)
{
    if (lookup.kind == ZC_LOOKUP_FRAMES)
        send_frames(tracy, lookup.key, answer);
    else if (lookup.kind == ZC_LOOKUP_CODE)
        send_code(tracy, lookup.key, answer);
    else
        send_source(tracy, lookup.key, answer);
}

/* ---- Queries -------------------------------------------------------------------------------- */

static void look_up(struct zc_tracy *tracy, bool allowed, struct zc_lookup lookup)
{
    if (allowed && tracy->capture->resolver)
        zc_lookups_add(&tracy->symbols.lookups, lookup);
    else
        take_answer(tracy, lookup, zc_text_of(NULL));
}

static void ask_frames(struct zc_tracy *tracy, uint64_t address)
{
    bool named = zc_mark_of(&tracy->symbols.addresses, address) != NOT_NAMED;
    if (named && zc_is_text_address(address))
        send_frames(tracy, address, zc_text_frame(tracy->capture->names, address));
    else
        look_up(tracy, named, (struct zc_lookup){ZC_LOOKUP_FRAMES, 0, address});
}

static void ask_code(struct zc_tracy *tracy, uint64_t address, uint32_t size)
{
    const struct symbol *symbol = zc_map_find(&tracy->symbols.symbols, address);
    look_up(tracy, symbol && size <= zc_min(symbol->size, CODE_MAX),
            (struct zc_lookup){ZC_LOOKUP_CODE, size, address});
}

/* A lookup of a source file carries the file's number as its size. */
static void ask_source(struct zc_tracy *tracy, uint64_t request)
{
    uint32_t file = zc_sources_spelled(&tracy->symbols.sources);
    look_up(tracy, file != 0, (struct zc_lookup){ZC_LOOKUP_SOURCE, file, request});
}

static const char *path_of(void *context, struct zc_lookup lookup)
{
    const struct zc_tracy *tracy = context;
    return zc_sources_path(&tracy->symbols.sources, lookup.size);
}

void zc_tracy_answer_symbols(struct zc_tracy *tracy, struct zc_query query)
{
    switch (query.kind) {
    case ZC_QUERY_STACK_FRAME:
        ask_frames(tracy, query.key);
        break;
    case ZC_QUERY_SYMBOL:
        send_symbol(tracy, query.key);
        break;
    case ZC_QUERY_SYMBOL_CODE:
        ask_code(tracy, query.key, query.extra);
        break;
    case ZC_QUERY_SOURCE_CODE:
        ask_source(tracy, query.key);
        break;
    default:
        zc_sources_spell(&tracy->symbols.sources, query);
        zc_wire_advance(&tracy->wire,
                        zc_tracy_record(tracy, tracy->wire.at, ZC_T_ACK_SERVER_QUERY_NOOP));
    }
}

void zc_tracy_symbols_open(struct zc_tracy *tracy)
{
    struct zc_lookups *lookups = &tracy->symbols.lookups;
    lookups->resolver = tracy->capture->resolver;
    lookups->take = take_answer;
    lookups->path_of = path_of;
    lookups->context = tracy;
    tracy->speaker.lookups = lookups;
}

void zc_tracy_symbols_free(struct zc_tracy *tracy)
{
    zc_lookups_release(&tracy->symbols.lookups);
    zc_marks_free(&tracy->symbols.addresses);
    zc_map_free(&tracy->symbols.symbols);
    zc_sources_free(&tracy->symbols.sources);
}
