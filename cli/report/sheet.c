#include "cli/report/sheet.h"

#include "cli/capture.h"
#include "formats/profile/visible.h"

#include <inttypes.h>
#include <stdio.h>

void sheet_open(struct sheet *sheet, const char *key)
{
    if (sheet->json)
        zc_json_open(sheet->json, key, '[');
    sheet->is_heading = !sheet->json;
}

void sheet_close(struct sheet *sheet)
{
    if (sheet->json)
        zc_json_close(sheet->json, ']');
}

void row_open(struct sheet *sheet)
{
    if (sheet->json)
        zc_json_open(sheet->json, NULL, '{');
    sheet->has_cells = false;
}

void row_close(struct sheet *sheet)
{
    if (sheet->json)
        zc_json_close(sheet->json, '}');
    else
        putchar('\n');
    sheet->is_heading = false;
}

/* Starts a cell of CSV, and returns whether its value is wanted. */
static bool start_cell(struct sheet *sheet, const char *key)
{
    printf("%s%s", sheet->has_cells ? "," : "", sheet->is_heading ? key : "");
    sheet->has_cells = true;
    return !sheet->is_heading;
}

static void write_quoted(void *unused, const void *bytes, size_t size)
{
    (void)unused;
    for (const char *at = bytes; size--; at++) {
        if (*at == '"')
            putchar('"');
        putchar(*at);
    }
}

void cell_text(struct sheet *sheet, const char *key, struct zc_text text)
{
    if (sheet->json) {
        zc_json_text(sheet->json, key, text);
    } else if (start_cell(sheet, key) && text.size) {
        size_t first = 0;
        while (first + 1 < text.size && text.data[first] == ' ')
            first++;
        fputs(text.data[first] && strchr("=+-@", text.data[first]) ? "\"'" : "\"", stdout);
        zc_write_visible((struct zc_outlet){write_quoted, NULL}, text);
        putchar('"');
    }
}

void cell_string(struct sheet *sheet, const char *key, const char *string)
{
    cell_text(sheet, key, zc_text_of(string));
}

void cell_uint(struct sheet *sheet, const char *key, uint64_t value)
{
    if (sheet->json)
        zc_json_uint(sheet->json, key, value);
    else if (start_cell(sheet, key))
        printf("%" PRIu64, value);
}

void cell_int(struct sheet *sheet, const char *key, int64_t value)
{
    if (sheet->json)
        zc_json_int(sheet->json, key, value);
    else if (start_cell(sheet, key))
        printf("%" PRId64, value);
}

void cell_point(struct sheet *sheet, const char *key, const struct zc_event *point)
{
    /* JSON's numbers are the shortest that read back exactly, which suits CSV too. */
    static struct zc_json number;
    if (sheet->json) {
        write_plot_value(sheet->json, key, point);
    } else if (start_cell(sheet, key)) {
        number.size = number.needs_comma = 0;
        write_plot_value(&number, NULL, point);
        fwrite(number.buffer, 1, number.size, stdout);
    }
}

void cell_double(struct sheet *sheet, const char *key, double value)
{
    cell_point(sheet, key,
               &(struct zc_event){.kind = ZC_EV_PLOT_DOUBLE, .value = zc_load64(&value)});
}

void cell_null(struct sheet *sheet, const char *key)
{
    if (sheet->json)
        zc_json_null(sheet->json, key);
    else
        start_cell(sheet, key);
}

void cell_absent(struct sheet *sheet, const char *key)
{
    if (!sheet->json)
        start_cell(sheet, key);
}
