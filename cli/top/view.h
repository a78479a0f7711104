/* The model at one moment, as rows. A pause keeps one, which can still be sorted and filtered. */
#ifndef ZC_CLI_TOP_VIEW_H
#define ZC_CLI_TOP_VIEW_H

#include "cli/top/model.h"

enum zone_column {
    COLUMN_NAME,
    COLUMN_SELF, /* These three are recent. The first two are percentages of one thread's time. */
    COLUMN_TOTAL,
    COLUMN_RATE,
    COLUMN_COUNT,
    COLUMN_MEAN, /* These four are negative while no zone has been seen whole. */
    COLUMN_P50,
    COLUMN_P99,
    COLUMN_MAX,
    ZONE_COLUMNS
};

/* What --sort calls them. */
extern const char *const zone_column_names[ZONE_COLUMNS];

/* Each kind of row starts with its name, which is not yet fit to show. */
struct zone_row {
    struct zc_text name;
    uint32_t location;
    uint64_t self; /* Ever. It breaks ties. */
    double figures[ZONE_COLUMNS];
};

enum unit {
    UNIT_NUMBER,
    UNIT_BYTES,
    UNIT_PERCENT,
    UNIT_NANOSECONDS
};

enum {
    SERIES_FIGURES = 4
};

struct series_row {
    struct zc_text name;
    uint32_t thread; /* Whose counter it is, or 0. */
    enum unit unit;
    struct zc_text unit_name;       /* It follows a number. */
    double figures[SERIES_FIGURES]; /* Frames: mean, p50, p99, max. Plots: last, min, mean, max. */
    struct series series;
};

struct message_row {
    struct zc_text name; /* Its text. */
    const struct message *message;
};

enum pane {
    PANE_ZONES,
    PANE_FRAMES,
    PANE_PLOTS,
    PANE_MESSAGES,
    PANES
};

/* All zeros is empty. */
struct view {
    const struct zc_decoder *decoder; /* Only for its names and its process. */
    uint64_t age;
    double event_rate;
    size_t threads;
    struct shown faults;
    bool has_losses;

    struct zc_buffer rows[PANES];
    struct zc_buffer listed[PANES]; /* Of pointers to the rows that pass the filter, in order. */
    struct message messages[MESSAGES_KEPT];
};

struct order {
    enum zone_column column;
    bool reversed;
};

/* view_arrange() must follow. */
void view_update(struct view *view, const struct model *model);

/* Lists the rows whose name, or for a zone its file, holds the filter in either case. */
void view_arrange(struct view *view, const char *filter, struct order order);

static inline size_t view_count(const struct view *view, enum pane pane)
{
    return view->listed[pane].size / sizeof(void *);
}

static inline const void *view_row(const struct view *view, enum pane pane, size_t index)
{
    return ((const void *const *)view->listed[pane].data)[index];
}

void view_free(struct view *view);

#endif
