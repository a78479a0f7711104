/* Each fast way of writing gives the bytes of the library that it stands in for. Seeded. */
#include "formats/export/timeline.h"
#include "formats/json.h"

#include <err.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    TERMS = 200,
    CAPTIONS = 300,
    ROWS = 12,
    VALUES_MAX = 6,
    MARKS = 20000,
    NUMBERS = 100000
};

static uint64_t state;

static uint64_t roll(uint64_t below)
{
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (state >> 24) % below;
}

/* Of any length, so that every size of varint comes up. */
static uint64_t any_number(void)
{
    uint64_t high = roll(1ULL << 32);
    uint64_t bits = high << 32 | roll(1ULL << 32);
    return bits >> roll(64);
}

/* Some are long enough for sizes of two and three bytes. */
static struct zc_text any_text(void)
{
    static char letters[20000];
    if (!*letters)
        memset(letters, 'x', sizeof letters);
    return (struct zc_text){letters, roll(roll(200) ? 140 : sizeof letters)};
}

static void collect(void *buffer, const void *bytes, size_t size)
{
    zc_buffer_append(buffer, bytes, size);
}

static struct zc_term terms[TERMS];
static struct zc_caption captions[CAPTIONS];
static struct zc_row rows[ROWS];

static struct zc_term *term_or_none(void)
{
    return roll(2) ? &terms[roll(TERMS)] : NULL;
}

static void define(struct zc_timeline_writer *writer)
{
    for (uint32_t i = 0; i < TERMS; i++)
        terms[i] = (struct zc_term){any_text(), .number = i + 1};
    for (uint32_t i = 0; i < CAPTIONS; i++) {
        captions[i] = (struct zc_caption){&terms[i % TERMS], .line = i, .number = i + 1};
        captions[i].category = term_or_none();
        captions[i].file = term_or_none();
    }
    for (uint32_t i = 0; i < ROWS; i++) {
        rows[i] =
            (struct zc_row){(enum zc_row_kind)(i % (ZC_ROW_COUNTER + 1)), .number = 1 + 40 * i,
                            .parent = i ? rows : NULL, .info.flags = i & 1};
        rows[i].tid = rows[i].pid = (uint32_t)any_number();
        rows[i].name = term_or_none();
        writer->describe(writer, &rows[i]);
    }
}

static void write_any_mark(struct zc_timeline_writer *writer)
{
    static const enum zc_phase phases[] = {ZC_PHASE_INSTANT, ZC_PHASE_COUNTER,  ZC_PHASE_BEGIN,
                                           ZC_PHASE_END,     ZC_PHASE_COMPLETE, ZC_PHASE_MESSAGE};
    struct zc_value values[VALUES_MAX];
    uint64_t links[VALUES_MAX];
    for (size_t i = 0; i < VALUES_MAX; i++) {
        values[i] = (struct zc_value){.name = &terms[roll(TERMS)]};
        values[i].type = (enum zc_argument_type)roll(ZC_ARGUMENT_BLOB);
        values[i].bits = links[i] = any_number();
        values[i].text = any_text();
        values[i].term = values[i].type == ZC_ARGUMENT_STRING ? term_or_none() : NULL;
    }
    struct zc_mark mark = {phases[roll(ZC_COUNT(phases))], .values = values};
    mark.row = &rows[roll(ROWS)];
    mark.time = any_number();
    mark.extra = roll(3);
    mark.caption = &captions[roll(CAPTIONS)];
    mark.value_count = roll(VALUES_MAX);
    mark.leaving = (struct zc_links){links, roll(3)};
    mark.reaching = (struct zc_links){links + 3, roll(3)};
    if (mark.phase == ZC_PHASE_MESSAGE || !roll(4))
        mark.name = any_text();
    if (mark.phase == ZC_PHASE_COUNTER)
        values->type = roll(2) ? ZC_ARGUMENT_DOUBLE : ZC_ARGUMENT_INT64;
    writer->mark(writer, &mark);
}

static void write_from_the_kernel(struct zc_timeline_writer *writer)
{
    uint32_t told = 1 + (uint32_t)roll(1000);
    struct zc_handover handover = {.time = any_number()};
    handover.cpu = (uint32_t)roll(300);
    handover.is_wakeup = roll(2);
    handover.state = (enum zc_thread_state)roll(ZC_THREAD_DEAD + 1);
    handover.from = roll(3) ? &rows[roll(ROWS)] : NULL;
    handover.to = &rows[roll(ROWS)];
    writer->handover(writer, &handover);
    writer->sample(writer, &(struct zc_sample){handover.to, handover.time, .told = &told});
}

static struct zc_buffer trace(bool packer_only)
{
    struct zc_buffer bytes = {0};
    struct zc_timeline_writer *writer =
        zc_perfetto_open((struct zc_outlet){collect, &bytes}, packer_only);
    state = 1;
    define(writer);
    for (int i = 0; i < MARKS; i++)
        (i % 8 ? write_any_mark : write_from_the_kernel)(writer);
    writer->close(writer);
    return bytes;
}

static void compare_packets(void)
{
    struct zc_buffer packed = trace(true);
    struct zc_buffer direct = trace(false);
    if (packed.size < MARKS || packed.size != direct.size ||
        memcmp(packed.data, direct.data, packed.size) != 0)
        errx(EXIT_FAILURE, "protobuf-c gives other packets: %zu bytes, and not %zu", packed.size,
             direct.size);
    zc_buffer_free(&packed);
    zc_buffer_free(&direct);
}

static void expect(struct zc_json *json, const char *text)
{
    if (json->size != strlen(text) || memcmp(json->buffer, text, json->size) != 0)
        errx(EXIT_FAILURE, "%.*s should be %s", (int)json->size, json->buffer, text);
    json->size = 0;
    json->needs_comma = false;
}

static void compare_double(struct zc_json *json, double value)
{
    char text[32];
    for (int digits = 15; digits == 15 || strtod(text, NULL) != value; digits++)
        snprintf(text, sizeof text, "%.*g", digits, value);
    zc_json_double(json, NULL, value);
    expect(json, text);
}

static void compare_numbers(void)
{
    static struct zc_json json;
    for (int power = -12; power < 60; power++) {
        double marks[] = {ldexp(1, power), pow(10, power)};
        for (size_t i = 0; i < ZC_COUNT(marks); i++) {
            compare_double(&json, marks[i]);
            compare_double(&json, nextafter(marks[i], 0));
            compare_double(&json, -nextafter(marks[i], INFINITY));
        }
    }
    for (int i = 0; i < NUMBERS; i++) {
        char text[32];
        uint64_t number = any_number();
        compare_double(&json, (double)(int64_t)number / pow(i % 2 ? 10 : 2, (double)roll(24)));
        snprintf(text, sizeof text, "%" PRIu64, number);
        zc_json_uint(&json, NULL, number);
        expect(&json, text);
        snprintf(text, sizeof text, "%" PRId64, (int64_t)~number);
        zc_json_int(&json, NULL, (int64_t)~number);
        expect(&json, text);
    }
}

int main(void)
{
    compare_packets();
    compare_numbers();
    return EXIT_SUCCESS;
}
