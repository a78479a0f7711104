/* Rows of named cells on standard output: as an array of JSON objects, or as CSV. */
#ifndef ZC_CLI_REPORT_SHEET_H
#define ZC_CLI_REPORT_SHEET_H

#include "formats/json.h"
#include "protocol/event.h"

/* In CSV, every row must have the same cells. */
struct sheet {
    struct zc_json *json; /* Null for CSV. */
    bool is_heading;      /* For CSV: the cells of this row give their keys. */
    bool has_cells;
};

void sheet_open(struct sheet *sheet, const char *key);
void sheet_close(struct sheet *sheet);

void row_open(struct sheet *sheet);
void row_close(struct sheet *sheet);

/* In CSV, text that a spreadsheet would run as a formula gets an apostrophe first. */
void cell_text(struct sheet *sheet, const char *key, struct zc_text text);
void cell_string(struct sheet *sheet, const char *key, const char *string);
void cell_uint(struct sheet *sheet, const char *key, uint64_t value);
void cell_int(struct sheet *sheet, const char *key, int64_t value);
void cell_double(struct sheet *sheet, const char *key, double value);
void cell_point(struct sheet *sheet, const char *key, const struct zc_event *point);

/* These are empty in CSV. In JSON the first is null, and the second is left out. */
void cell_null(struct sheet *sheet, const char *key);
void cell_absent(struct sheet *sheet, const char *key);

#endif
