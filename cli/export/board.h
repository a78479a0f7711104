/* What all the inputs of an export share: the writer, and the terms, captions and rows that it
 * sees.
 */
#ifndef ZC_CLI_EXPORT_BOARD_H
#define ZC_CLI_EXPORT_BOARD_H

#include "cli/command.h"
#include "formats/export/timeline.h"

struct term {
    struct zc_term term;

    /* For numbering the values of a slice that have this name. */
    uint64_t slice;
    uint32_t uses;
};

/* Names and categories of our own. */
enum word {
    WORD_NAME,
    WORD_TEXT,
    WORD_VALUE,
    WORD_COLOR,
    WORD_STACK,
    WORD_UNFINISHED,
    WORD_SEVERITY,
    WORD_MARK,
    WORD_SHARED,
    WORD_WIDTH,
    WORD_HEIGHT,
    WORD_TYPE,
    WORD_DATA,
    WORD_MESSAGE,
    WORD_FRAME,
    WORD_FIBER,
    WORD_SECTION,
    WORD_LOCK_WAIT,
    WORD_LOCK_HOLD,
    WORD_BLOB,
    WORD_OBJECT,
    WORD_ZONECAST,
    WORD_MORE,
    WORDS
};

struct board {
    struct zc_timeline_writer *writer;
    struct term *words[WORDS];

    struct zc_map terms; /* Of struct term, by hash; and likewise the captions. */
    struct zc_map captions;
    struct zc_map namesakes;
    struct zc_map rows; /* By number. */
    struct zc_map ids;  /* These four are sets of what is taken. */
    struct zc_map cpus;
    struct zc_map series;
    struct zc_map spans;
    uint32_t lanes;
    uint64_t links;

    /* The values of the mark that is being made. */
    uint64_t slice;
    size_t value_count;
    size_t text_size;
    struct zc_value values[ZC_MARK_VALUES_MAX];
    char texts[ZC_MARK_TEXT_MAX];
};

struct board *board_new(struct zc_timeline_writer *writer);
void board_free(struct board *board);

/* These take any bytes, and cut what is too long for a term. */
struct term *board_term(struct board *board, struct zc_text text);
struct term *board_print(struct board *board, const char *format, ...) PRINTF_LIKE(2);

struct zc_caption *board_caption(struct board *board, struct zc_caption caption);

/* Numbers a row, gives a lane its tid, and describes it. */
struct zc_row *board_row(struct board *board, struct zc_row row);

/* Starts the values of a new mark. */
ZC_HOT void board_clear(struct board *board)
{
    board->slice++;
    board->value_count = board->text_size = 0;
}

/* Returns the text as UTF-8, which lasts until the board is cleared or the text is gone. */
struct zc_text board_mend(struct board *board, struct zc_text text);

/* A name that the mark has already gets a number: text, text_2, text_3. */
struct zc_value *board_add(struct board *board, struct term *name, enum zc_argument_type type,
                           uint64_t bits);
void board_add_text(struct board *board, struct term *name, enum zc_argument_type type,
                    struct zc_text text);
void board_add_term(struct board *board, struct term *name, struct term *text);

/* Writes a mark with the values that have been added, but for the first `skipped`. */
ZC_HOT void board_write_from(struct board *board, struct zc_mark *mark, size_t skipped)
{
    mark->values = board->values + skipped;
    mark->value_count = board->value_count - skipped;
    board->writer->mark(board->writer, mark);
    board_clear(board);
}

ZC_HOT void board_write(struct board *board, struct zc_mark *mark)
{
    board_write_from(board, mark, 0);
}

#endif
