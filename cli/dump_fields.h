/* What each kind of event is called in a dump, and the fields of its line. */
#ifndef ZC_CLI_DUMP_FIELDS_H
#define ZC_CLI_DUMP_FIELDS_H

#include "cli/capture.h"

struct dump_line {
    struct zc_json *json;
    const struct capture *capture;
    const struct zc_event *event;
    const struct zc_thread *thread;
};

/* Null for a kind that has no line. */
const char *dump_kind_name(enum zc_kind kind);

/* Adds the event's fields to an open object. */
void dump_write_fields(const struct dump_line *line);

/* A crash's text and stack, which the report has too. */
void dump_write_crash(const struct dump_line *line);

void dump_write_name(const struct dump_line *line, const char *key, uint32_t name);

/* Writes one of `words`, or a number from a later version that has no word yet. */
#define DUMP_WRITE_WORD(line, key, words, number) \
    dump_write_word(line, key, words, ZC_COUNT(words), number)
void dump_write_word(const struct dump_line *line, const char *key, const char *const words[],
                     size_t count, uint64_t number);

/* ---- dump_tracks.c ---- */

void dump_write_arguments(const struct dump_line *line);
void dump_write_instant(const struct dump_line *line);
void dump_write_id(const struct dump_line *line);
void dump_write_async_instant(const struct dump_line *line);
void dump_write_complete(const struct dump_line *line);
void dump_write_counter(const struct dump_line *line);
void dump_write_blob(const struct dump_line *line);
void dump_write_object(const struct dump_line *line);
void dump_write_process_name(const struct dump_line *line);
void dump_write_sampling(const struct dump_line *line);
void dump_write_samples_lost(const struct dump_line *line);
void dump_write_switch(const struct dump_line *line);
void dump_write_wakeup(const struct dump_line *line);
void dump_write_hardware_sample(const struct dump_line *line);

#endif
