#include "cli/export/board.h"

#include "cli/export/ids.h"
#include "formats/export/mend.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* Above every real thread's id. */
static const uint32_t FIRST_LANE = 1U << 30;

struct board *board_new(struct zc_timeline_writer *writer)
{
    static const char *const words[WORDS] = {
        [WORD_NAME] = "name",           [WORD_TEXT] = "text",
        [WORD_VALUE] = "value",         [WORD_COLOR] = "color",
        [WORD_STACK] = "stack",         [WORD_UNFINISHED] = "unfinished",
        [WORD_SEVERITY] = "severity",   [WORD_MARK] = "mark",
        [WORD_SHARED] = "shared",       [WORD_WIDTH] = "width",
        [WORD_HEIGHT] = "height",       [WORD_TYPE] = "type",
        [WORD_DATA] = "data",           [WORD_MESSAGE] = "message",
        [WORD_FRAME] = "frame",         [WORD_FIBER] = "fiber",
        [WORD_SECTION] = "section",     [WORD_LOCK_WAIT] = "lock_wait",
        [WORD_LOCK_HOLD] = "lock_hold", [WORD_BLOB] = "blob",
        [WORD_OBJECT] = "object",       [WORD_ZONECAST] = "zonecast",
        [WORD_MORE] = "(more)"};
    struct board *board = allocated(calloc(1, sizeof *board));
    board->writer = writer;
    for (size_t i = 0; i < WORDS; i++)
        board->words[i] = board_term(board, zc_text_of(words[i]));
    board_clear(board);
    claim(&board->ids, 0, 1); /* Readers take it for the idle thread. */
    return board;
}

void board_free(struct board *board)
{
    ZC_MAP_FOR_EACH (slot, &board->terms)
        free((char *)((struct term *)slot->object)->term.text.data);
    struct zc_map *maps[] = {&board->terms, &board->captions, &board->rows,  &board->ids,
                             &board->cpus,  &board->series,   &board->spans, &board->namesakes};
    for (size_t i = 0; i < ZC_COUNT(maps); i++)
        zc_map_free(maps[i]);
    free(board);
}

/* ---- Interning: contents whose hashes are equal take the next free key. --------------------- */

struct term *board_term(struct board *board, struct zc_text text)
{
    static char room[ZC_TERM_MAX];
    text.size = zc_min(text.size, sizeof room / ZC_MENDED_GROWTH);
    text = zc_mend(text, room);
    uint64_t key = XXH3_64bits(text.data, text.size);
    struct term *term;
    for (; (term = zc_map_find(&board->terms, key)); key++) {
        if (term->term.text.size == text.size &&
            !memcmp(term->term.text.data, text.data, text.size))
            return term;
    }
    term = allocated(zc_map_add(&board->terms, key, sizeof *term));
    term->term.text = (struct zc_text){allocated(strndup(text.data, text.size)), text.size};
    term->term.number = (uint32_t)board->terms.count;
    return term;
}

struct term *board_print(struct board *board, const char *format, ...)
{
    static char line[ZC_TEXT_MAX + 256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    return board_term(board, zc_text_of(line));
}

struct zc_caption *board_caption(struct board *board, struct zc_caption caption)
{
    const size_t size = offsetof(struct zc_caption, number);
    uint64_t key = XXH3_64bits(&caption, size);
    struct zc_caption *known;
    for (; (known = zc_map_find(&board->captions, key)); key++) {
        if (memcmp(known, &caption, size) == 0)
            return known;
    }
    known = allocated(zc_map_add(&board->captions, key, sizeof *known));
    *known = caption;
    known->number = (uint32_t)board->captions.count;
    known->told = 0;
    return known;
}

struct zc_row *board_row(struct board *board, struct zc_row row)
{
    row.number = (uint32_t)board->rows.count + 1;
    if (row.kind == ZC_ROW_LANE)
        row.tid = (uint32_t)claim(&board->ids, FIRST_LANE + board->lanes++, 1);
    if (!row.flat_name)
        row.flat_name = row.name;
    struct zc_row *kept = allocated(zc_map_add(&board->rows, row.number, sizeof row));
    *kept = row;
    board->writer->describe(board->writer, kept);
    return kept;
}

/* ---- Values --------------------------------------------------------------------------------- */

struct zc_text board_mend(struct board *board, struct zc_text text)
{
    char *room = board->texts + board->text_size;
    text = zc_mend(text.size ? text : zc_text_of(NULL), room);
    board->text_size += text.data == room ? text.size : 0;
    return text;
}

static struct term *next_namesake(struct board *board, struct term *name)
{
    for (;;) {
        uint64_t key = (uint64_t)name->term.number << 32 | ++name->uses;
        struct term **next = allocated(zc_map_get(&board->namesakes, key, sizeof(struct term *)));
        if (!*next)
            *next = board_print(board, "%.200s_%u", name->term.text.data, (unsigned)name->uses);
        if ((*next)->slice != board->slice)
            return *next;
    }
}

struct zc_value *board_add(struct board *board, struct term *name, enum zc_argument_type type,
                           uint64_t bits)
{
    if (zc_unlikely(name->slice == board->slice))
        name = next_namesake(board, name);
    name->slice = board->slice;
    name->uses = 1;
    struct zc_value *value = &board->values[board->value_count++];
    *value = (struct zc_value){.name = &name->term, .type = type, .bits = bits};
    return value;
}

void board_add_text(struct board *board, struct term *name, enum zc_argument_type type,
                    struct zc_text text)
{
    struct zc_value *value = board_add(board, name, type, 0);
    value->text = type == ZC_ARGUMENT_STRING ? board_mend(board, text) : text;
    if (type == ZC_ARGUMENT_STRING || board->writer->blob)
        return;

    char *hex = board->texts + board->text_size;
    for (size_t i = 0; i < 2 * text.size; i++)
        hex[i] = "0123456789abcdef"[(uint8_t)text.data[i / 2] >> (i % 2 ? 0 : 4) & 15];
    board->text_size += 2 * text.size;
    value->type = ZC_ARGUMENT_STRING;
    value->text = (struct zc_text){hex, 2 * text.size};
}

void board_add_term(struct board *board, struct term *name, struct term *text)
{
    struct zc_value *value = board_add(board, name, ZC_ARGUMENT_STRING, 0);
    value->term = &text->term;
    value->text = text->term.text;
}
