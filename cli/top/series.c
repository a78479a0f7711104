#include "cli/top/series.h"

#include <math.h>

static const uint64_t COLUMN_NANOSECONDS = 100000000;

void series_add(struct series *series, uint64_t time, double value)
{
    if (!isfinite(value))
        return;
    if (series->count && time < series->time + COLUMN_NANOSECONDS) {
        double *latest = &series->columns[(series->count - 1) % SERIES_COLUMNS];
        *latest = fmax(*latest, value);
        return;
    }
    series->time = time;
    series->columns[series->count++ % SERIES_COLUMNS] = value;
}

struct shown series_show(const struct series *series, size_t width, bool from_zero)
{
    static const char bars[][4] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    uint64_t first = series->count - zc_min(series->count, zc_min(width, SERIES_COLUMNS));

    /* Halves, so that no difference overflows. */
    double low = from_zero ? 0 : INFINITY;
    double high = -INFINITY;
    for (uint64_t i = first; i < series->count; i++) {
        low = fmin(low, series->columns[i % SERIES_COLUMNS] / 2);
        high = fmax(high, series->columns[i % SERIES_COLUMNS] / 2);
    }

    struct shown line = {""};
    char *end = line.text;
    for (uint64_t i = first; i < series->count; i++) {
        double value = series->columns[i % SERIES_COLUMNS] / 2;
        end = stpcpy(end, bars[high > low ? lround(7 * ((value - low) / (high - low))) : 0]);
    }
    return line;
}
