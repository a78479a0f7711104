/* The parts that FXT's records are made of: words, references to the tables, and arguments. */
#ifndef ZC_FORMATS_EXPORT_FXT_WORDS_H
#define ZC_FORMATS_EXPORT_FXT_WORDS_H

#include "formats/export/spool.h"
#include "formats/export/timeline.h"
#include "formats/fxt/fxt.h"

enum {
    WORD = 8,
    RECORD_MAX = ZC_FXT_WORDS_MAX * WORD,
    NAME_MAX_SIZE = 8000, /* Three of these still leave an event room for a value. */
    SPLIT_MIN = 64        /* No value is started in less room than this. */
};

struct fxt {
    struct zc_timeline_writer writer;
    bool legacy_switches;
    uint32_t strings; /* The last entry of each table. */
    uint32_t threads;
    uint32_t modules;
    struct zc_term process, waker, label, more, weights[2];
    struct zc_spool spool;
};

/* ---- Words, and the tables ------------------------------------------------------------------ */

static inline uint8_t *put_padded(uint8_t *at, struct zc_text text)
{
    zc_put64(at + text.size / WORD * WORD, 0);
    zc_copy(at, text.data, text.size);
    return at + (text.size + WORD - 1) / WORD * WORD;
}

/* Where a record's body goes. end_record() fills in its header. */
ZC_HOT uint8_t *start_record(struct fxt *fxt)
{
    return zc_spool_room(&fxt->spool) + WORD;
}

ZC_HOT void end_record(struct fxt *fxt, uint64_t header, const uint8_t *end)
{
    uint8_t *start = zc_spool_room(&fxt->spool);
    zc_put64(start, header | (uint64_t)(end - start) / WORD << 4);
    zc_spool_commit(&fxt->spool, end);
}

/* The start of a text, cut between characters. */
static inline struct zc_text first_part(struct zc_text text, size_t limit)
{
    if (text.size > limit) {
        while (limit && (text.data[limit] & 0xc0) == 0x80)
            limit--;
        text.size = limit;
    }
    return text;
}

static inline void define_string(struct fxt *fxt, struct zc_term *term)
{
    term->told = ZC_FXT_INLINE;
    if (fxt->strings + 1 == ZC_FXT_STRINGS || !term->text.size || term->text.size > ZC_FXT_TEXT_MAX)
        return;
    term->told = ++fxt->strings;
    end_record(fxt, ZC_FXT_STRING | (uint64_t)term->told << 16 | (uint64_t)term->text.size << 32,
               put_padded(start_record(fxt), term->text));
}

/* These two come before the record that refers to the term or the row is started. */
ZC_HOT void tell_term(struct fxt *fxt, struct zc_term *term)
{
    if (term && zc_unlikely(!term->told))
        define_string(fxt, term);
}

ZC_HOT void tell_thread(struct fxt *fxt, struct zc_row *row)
{
    if (zc_likely(row->told) || fxt->threads + 1 == ZC_FXT_THREADS)
        return;
    row->told = ++fxt->threads;
    end_record(fxt, ZC_FXT_THREAD | row->told << 16,
               zc_put64(zc_put64(start_record(fxt), row->pid), row->tid));
}

static inline void tell_values(struct fxt *fxt, const struct zc_value *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        tell_term(fxt, values[i].name);
        tell_term(fxt, values[i].term);
    }
}

/* These three return a reference, and put at *at whatever it says is inline. */
static inline uint64_t put_text(uint8_t **at, struct zc_text text)
{
    *at = put_padded(*at, text);
    return text.size ? ZC_FXT_INLINE | text.size : 0;
}

ZC_HOT uint64_t put_term(uint8_t **at, const struct zc_term *term)
{
    if (!term)
        return 0;
    return zc_likely(term->told != ZC_FXT_INLINE)
               ? term->told
               : put_text(at, first_part(term->text, NAME_MAX_SIZE));
}

ZC_HOT uint64_t put_thread(uint8_t **at, const struct zc_row *row)
{
    if (row && row->told)
        return row->told;
    *at = zc_put64(zc_put64(*at, row ? row->pid : 0), row ? row->tid : 0);
    return 0;
}

/* ---- Arguments ------------------------------------------------------------------------------ */

/* What has not been written yet. */
struct backlog {
    const struct zc_value *next;
    const struct zc_value *end;
    size_t offset; /* In the text of `next`. */
};

/* Returns the bits that it has in the argument's header. */
static inline uint64_t put_text_value(uint8_t **at, const uint8_t *limit, struct backlog *backlog)
{
    const struct zc_value *value = backlog->next;
    if (value->term && value->term->told != ZC_FXT_INLINE)
        return value->term->told;
    struct zc_text rest = {value->text.data + backlog->offset, value->text.size - backlog->offset};
    size_t room = zc_min((size_t)(limit - *at), ZC_FXT_TEXT_MAX);
    struct zc_text part = value->type == ZC_ARGUMENT_STRING
                              ? first_part(rest, room)
                              : (struct zc_text){rest.data, zc_min(rest.size, room)};
    backlog->offset = part.size < rest.size ? backlog->offset + part.size : 0;
    uint64_t reference = put_text(at, part);
    return value->type == ZC_ARGUMENT_STRING ? reference : part.size;
}

/* Writes as many as the record has room for, less one word, and returns how many. */
static inline uint64_t put_values(struct fxt *fxt, uint8_t **at, struct backlog *backlog)
{
    const uint8_t *limit = zc_spool_room(&fxt->spool) + RECORD_MAX - WORD;
    uint64_t count = 0;
    while (backlog->next != backlog->end && count < ZC_FXT_ARGUMENTS_MAX) {
        const struct zc_value *value = backlog->next;
        uint8_t *start = *at;
        uint8_t *end = start + WORD;
        uint64_t header = value->type | put_term(&end, value->name) << 16;
        if (limit - end < SPLIT_MIN)
            break;
        if (zc_argument_has_text(value->type))
            header |= put_text_value(&end, limit, backlog) << 32;
        else if (zc_argument_size(value->type) == 12)
            end = zc_put64(end, value->bits);
        else
            header |= (value->type == ZC_ARGUMENT_BOOL ? value->bits != 0 : value->bits) << 32;
        zc_put64(start, header | (uint64_t)(end - start) / WORD << 4);
        *at = end;
        count++;
        if (backlog->offset)
            break;
        backlog->next++;
    }
    return count;
}

#endif
