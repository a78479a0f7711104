#include "cli/top/panes.h"

#include "cli/page.h"
#include "cli/top/terminal.h"

#include <math.h>
#include <zonecast/zonecast.h>

/* In columns. A figure's includes the space before it. */
enum {
    NAME_MIN = 20,
    NAME_MAX_WIDTH = 60,
    ZONE_FIGURE = 8,
    SERIES_FIGURE = 10,
    SERIES_NAME_MIN = 16,
    SOURCE_MIN = 14,
    GRAPH_MIN = 12,
    TIME_WIDTH = 10,
    THREAD_WIDTH = 15
};

static int clamp(int value, int low, int high)
{
    return value > high ? high : value < low ? low : value;
}

struct shown show_number(double number)
{
    static const char *const prefixes[] = {"k", "M", "G", "T"};
    if (fabs(number) < 99999.5)
        return show(fabs(number) < 999.5 ? "%.3g" : "%.0f", number);
    double scaled = number;
    for (size_t i = 0; i < ZC_COUNT(prefixes); i++) {
        scaled /= 1000;
        if (fabs(scaled) < 999.5)
            return show("%.3g%s", scaled, prefixes[i]);
    }
    return show("%.2g", number);
}

static struct shown title_of(const struct view *view, const struct controls *controls,
                             struct area area)
{
    static const char *const titles[PANES] = {"Zones", "Frames", "Plots", "Messages"};
    const char *mark = area.pane == controls->focus ? "▸" : " ";
    size_t count = view_count(view, area.pane);
    if (area.count == count || !area.count)
        return show("%s%s", mark, titles[area.pane]);
    return show("%s%s %zu-%zu/%zu", mark, titles[area.pane], area.first + 1,
                area.first + area.count, count);
}

/* ---- Zones ---------------------------------------------------------------------------------- */

struct zone_layout {
    int name_width;
    int x[ZONE_COLUMNS]; /* 0 for one that there is no room for. */
    int source_x;
};

/* A narrow screen keeps the column that is sorted by, and then the most telling. */
static struct zone_layout lay_out_zones(const struct view *view, enum zone_column sorted, int width)
{
    const enum zone_column wanted[] = {sorted,      COLUMN_SELF,  COLUMN_MEAN,
                                       COLUMN_RATE, COLUMN_MAX,   COLUMN_TOTAL,
                                       COLUMN_P99,  COLUMN_COUNT, COLUMN_P50};
    int longest = NAME_MIN;
    for (size_t i = 0; i < view_count(view, PANE_ZONES); i++) {
        const struct zone_row *row = view_row(view, PANE_ZONES, i);
        longest = clamp((int)row->name.size + 1, longest, NAME_MAX_WIDTH);
    }

    bool shown[ZONE_COLUMNS] = {[COLUMN_NAME] = true};
    int left = width;
    for (size_t i = 0; i < ZC_COUNT(wanted); i++) {
        int kept = left == width ? 0 : clamp(width * 2 / 5, NAME_MIN, longest);
        if (!shown[wanted[i]] && left - ZONE_FIGURE >= kept) {
            shown[wanted[i]] = true;
            left -= ZONE_FIGURE;
        }
    }

    int roomy = clamp(width / 5, longest, NAME_MAX_WIDTH);
    struct zone_layout layout = {.name_width = left >= roomy + SOURCE_MIN ? roomy : left};
    layout.source_x = layout.name_width;
    for (size_t column = COLUMN_SELF; column < ZONE_COLUMNS; column++) {
        layout.x[column] = shown[column] ? layout.source_x : 0;
        layout.source_x += shown[column] ? ZONE_FIGURE : 0;
    }
    layout.source_x += 2;
    return layout;
}

static struct shown show_zone_figure(enum zone_column column, double figure)
{
    if (column <= COLUMN_TOTAL)
        return figure < 9999.5 ? show("%.1f%%", figure) : show("%s%%", show_number(figure).text);
    if (column <= COLUMN_COUNT)
        return show_number(figure);
    return figure < 0 ? show("-") : show_duration(figure);
}

static void draw_zone_headings(const struct zone_layout *layout, struct order order,
                               struct area area, const char *title)
{
    static const char *const headings[ZONE_COLUMNS] = {"",     "Self", "Total", "Per s", "Count",
                                                       "Mean", "p50",  "p99",   "Max"};
    const char *arrow = order.reversed == (order.column == COLUMN_NAME) ? "▼" : "▲";
    if (order.column == COLUMN_NAME)
        put_left(area.y, 0, layout->name_width, STYLE_CHOSEN, show("%s %s", title, arrow).text);
    for (enum zone_column column = COLUMN_SELF; column < ZONE_COLUMNS; column++) {
        bool sorted = column == order.column;
        if (layout->x[column])
            put_right(area.y, layout->x[column], ZONE_FIGURE, sorted ? STYLE_CHOSEN : STYLE_HEADING,
                      show("%s%s", sorted ? arrow : "", headings[column]).text);
    }
    put_left(area.y, layout->source_x, area.width, STYLE_HEADING, "Source");
}

static void draw_zones(const struct view *view, const struct controls *controls, struct area area)
{
    struct zone_layout layout = lay_out_zones(view, controls->order.column, area.width);
    const struct page page = {.decoder = view->decoder};
    draw_zone_headings(&layout, controls->order, area, title_of(view, controls, area).text);
    for (size_t i = 0; i < area.count; i++) {
        const struct zone_row *row = view_row(view, PANE_ZONES, area.first + i);
        int y = area.y + 1 + (int)i;
        put_left(y, 1, layout.name_width - 1, STYLE_PLAIN, show_text(row->name).text);
        for (enum zone_column column = COLUMN_SELF; column < ZONE_COLUMNS; column++) {
            if (layout.x[column])
                put_right(y, layout.x[column] + 1, ZONE_FIGURE - 1, STYLE_PLAIN,
                          show_zone_figure(column, row->figures[column]).text);
        }
        put_left(y, layout.source_x, area.width, STYLE_FAINT,
                 show_source(&page, row->location).text);
    }
}

/* ---- Frames and plots ----------------------------------------------------------------------- */

static struct shown show_series_figure(enum unit unit, double figure)
{
    if (!(fabs(figure) < 1e15) || unit == UNIT_NUMBER)
        return show_number(figure);
    if (unit == UNIT_PERCENT)
        return show("%s%%", show_number(figure).text);
    return unit == UNIT_BYTES ? show_bytes(figure) : show_duration(figure);
}

static struct shown show_series_name(const struct series_row *row)
{
    struct shown name = show_text(row->name);
    if (row->thread)
        name = show("%s [%u]", name.text, row->thread);
    if (row->unit_name.size && row->unit == UNIT_NUMBER)
        name = show("%s (%s)", name.text, show_text(row->unit_name).text);
    return name;
}

static void draw_series(const struct view *view, struct area area)
{
    static const char *const headings[][SERIES_FIGURES] = {
        [PANE_FRAMES] = {"Mean", "p50", "p99", "Max"},
        [PANE_PLOTS] = {"Last", "Min", "Mean", "Max"},
    };
    int name_width = clamp(area.width / 4, SERIES_NAME_MIN, NAME_MAX_WIDTH / 2);
    int figures = clamp((area.width - name_width - GRAPH_MIN) / SERIES_FIGURE, 1, SERIES_FIGURES);
    int graph_x = name_width + figures * SERIES_FIGURE + 2;
    size_t graph_width = (size_t)clamp(area.width - graph_x, 0, SERIES_COLUMNS);

    /* With room for fewer than all, those after the first go from the left. */
    for (int place = 0; place < figures; place++) {
        int figure = place ? SERIES_FIGURES - figures + place : 0;
        int x = name_width + place * SERIES_FIGURE + 1;
        put_right(area.y, x, SERIES_FIGURE - 1, STYLE_HEADING, headings[area.pane][figure]);
        for (size_t i = 0; i < area.count; i++) {
            const struct series_row *row = view_row(view, area.pane, area.first + i);
            put_right(area.y + 1 + (int)i, x, SERIES_FIGURE - 1, STYLE_PLAIN,
                      show_series_figure(row->unit, row->figures[figure]).text);
        }
    }
    for (size_t i = 0; i < area.count; i++) {
        const struct series_row *row = view_row(view, area.pane, area.first + i);
        int y = area.y + 1 + (int)i;
        put_left(y, 1, name_width - 1, STYLE_PLAIN, show_series_name(row).text);
        put_left(y, graph_x, (int)graph_width, STYLE_GRAPH,
                 series_show(&row->series, graph_width, area.pane == PANE_FRAMES).text);
    }
}

/* ---- Messages ------------------------------------------------------------------------------- */

static struct shown show_sender(const struct view *view, const struct message *message)
{
    if (message->thread_name)
        return show_text(zc_names_string(view->decoder->names, message->thread_name));
    return message->thread ? show("%u", message->thread) : show("%s", "");
}

static enum style style_of(uint32_t severity)
{
    if (severity >= ZC_SEVERITY_WARNING)
        return severity == ZC_SEVERITY_WARNING ? STYLE_WARNING : STYLE_ERROR;
    return severity == ZC_SEVERITY_INFO ? STYLE_PLAIN : STYLE_FAINT;
}

static void draw_messages(const struct view *view, struct area area)
{
    int time_width = area.width >= 50 ? TIME_WIDTH : 0;
    int thread_width = area.width >= 80 ? THREAD_WIDTH : 0;
    for (size_t i = 0; i < area.count; i++) {
        const struct message_row *row = view_row(view, PANE_MESSAGES, area.first + i);
        const struct message *message = row->message;
        double seconds = (double)(int64_t)(message->time - view->decoder->process.start) / 1e9;
        int y = area.y + 1 + (int)i;
        put_right(y, 0, time_width, STYLE_FAINT,
                  show("%.*fs", seconds < 1e4 ? 3 : 0, seconds).text);
        put_left(y, time_width + 1, thread_width - 1, STYLE_FAINT, show_sender(view, message).text);
        put_left(y, time_width + thread_width + 1, area.width, style_of(message->severity),
                 show_text(row->name).text);
    }
}

void draw_pane(const struct view *view, const struct controls *controls, struct area area)
{
    put_left(area.y, 0, area.width, STYLE_HEADING, title_of(view, controls, area).text);
    if (area.pane == PANE_ZONES)
        draw_zones(view, controls, area);
    else if (area.pane == PANE_MESSAGES)
        draw_messages(view, area);
    else
        draw_series(view, area);
}
