/* Plots and frame sets. */
#include "tests/unit/support/viewer/subject.h"

#include <math.h>

enum point {
    INT,
    FLOAT,
    DOUBLE
};

enum frame {
    NONE,
    MARK,
    START,
    END
};

struct frame_set {
    uint64_t time;
    enum frame last;
};

static double read_value(struct viewer *viewer, enum point type)
{
    union {
        uint64_t bits;
        int64_t integer;
        float narrow;
        double wide;
    } as = {read_field(viewer, type == FLOAT ? 4 : 8)};
    return type == INT ? (double)as.integer : type == FLOAT ? as.narrow : as.wide;
}

static void read_point(struct viewer *viewer, int type)
{
    uint64_t name = read_field(viewer, 8);
    uint64_t delta = read_field(viewer, 8);
    double value = read_value(viewer, (enum point)type);
    if (!demand(viewer, isfinite(value), "plot values are finite, or the clocks would part"))
        return;

    uint64_t time = time_of_delta(viewer, CLOCK_THREAD, delta);
    uint64_t *latest = table_get(&viewer->plots, name, sizeof *latest);
    demand(viewer, time >= *latest || viewer->protocol == 69 || viewer->protocol == 82,
           "a plot's points are sorted");
    *latest = time;
    ask_once(viewer, QUERY_PLOT, name);
    transcribe(viewer, "%" PRIu64 " plot %" PRIu64 " = %g", time, name, value);
}

static void read_config(struct viewer *viewer, int form)
{
    (void)form;
    uint64_t name = read_field(viewer, 8);
    unsigned format = (unsigned)read_field(viewer, 1);
    unsigned step = (unsigned)read_field(viewer, 1);
    unsigned fill = (unsigned)read_field(viewer, 1);
    demand(viewer, format <= 3, "a plot's format is one of the four");
    ask_once(viewer, QUERY_PLOT, name);
    transcribe(viewer, "plot %" PRIu64 " format %u step %u fill %u bgr #%06" PRIx64, name, format,
               step, fill, read_field(viewer, 4));
}

static void read_frame(struct viewer *viewer, int what)
{
    static const char *const words[] = {[MARK] = "mark", [START] = "start", [END] = "finish"};
    uint64_t time = time_of_tick(viewer, read_field(viewer, 8));
    uint64_t name = read_field(viewer, 8);
    struct frame_set *set = table_get(&viewer->frame_sets, name, sizeof *set);

    if (name)
        ask_once(viewer, QUERY_FRAME_SET, name);
    demand(viewer, name >> 63 == 0, "a frame set's handle has bit 63 clear");
    demand(viewer, name || what == MARK, "starts and ends have a name");
    demand(viewer, name || time >= viewer->first_frame, "default marks follow the connection");
    demand(viewer, set->last == NONE || (set->last == MARK) == (what == MARK),
           "a frame set is continuous or discontinuous, never both");
    demand(viewer, what == MARK || (what == END) == (set->last == START),
           "starts and ends alternate");
    demand(viewer, time >= set->time, "the times of a frame set never decrease");
    *set = (struct frame_set){time, (enum frame)what};
    transcribe(viewer, "%" PRIu64 " %s %s frame", time, words[what], name ? "named" : "default");
}

static const struct record records[] = {
    {{43, 45, 45, 55}, read_point, INT},    /* PlotDataInt */
    {{44, 46, 46, 56}, read_point, FLOAT},  /* PlotDataFloat */
    {{45, 47, 47, 57}, read_point, DOUBLE}, /* PlotDataDouble */
    {{90, 92, 93, 106}, read_config, 0},    /* PlotConfig */
    {{67, 69, 70, 83}, read_frame, MARK},   /* FrameMarkMsg */
    {{68, 70, 71, 84}, read_frame, START},  /* FrameMarkMsgStart */
    {{69, 71, 72, 85}, read_frame, END},    /* FrameMarkMsgEnd */
    {.read = NULL},
};

static void release(struct viewer *viewer)
{
    table_free(&viewer->plots, NULL);
    table_free(&viewer->frame_sets, NULL);
}

const struct subject series_subject = {records, release};
