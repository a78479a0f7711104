#include "cli/report/histogram.h"

#include "cli/command.h"

#include <stdlib.h>

static uint64_t *new_row(void)
{
    return allocated(calloc(HISTOGRAM_ROW, sizeof(uint64_t)));
}

void histogram_start_row(struct histogram *histogram, uint64_t bucket)
{
    histogram->rows[bucket / HISTOGRAM_ROW] = new_row();
    histogram->rows[bucket / HISTOGRAM_ROW][bucket % HISTOGRAM_ROW] = 1;
}

void histogram_merge(struct histogram *histogram, const struct histogram *more)
{
    if (!more->count)
        return;
    histogram->min = histogram->count ? zc_min(histogram->min, more->min) : more->min;
    histogram->max = zc_max(histogram->max, more->max);
    histogram->count += more->count;
    histogram->sum += more->sum;
    for (size_t row = 0; row < HISTOGRAM_ROWS; row++) {
        if (more->rows[row] && !histogram->rows[row])
            histogram->rows[row] = new_row();
        for (size_t column = 0; more->rows[row] && column < HISTOGRAM_ROW; column++)
            histogram->rows[row][column] += more->rows[row][column];
    }
}

void histogram_free(struct histogram *histogram)
{
    for (size_t row = 0; row < HISTOGRAM_ROWS; row++)
        free(histogram->rows[row]);
}

static uint64_t middle_of(size_t row, size_t column)
{
    if (!row)
        return column;
    uint64_t width = (uint64_t)1 << (row - 1);
    return (HISTOGRAM_ROW + column) * width + width / 2;
}

static uint64_t percentile(const struct histogram *histogram, unsigned percent)
{
    uint64_t rank = (histogram->count * percent + 99) / 100;
    if (rank == 1)
        return histogram->min;
    uint64_t seen = 0;
    for (size_t row = 0; row < HISTOGRAM_ROWS && rank < histogram->count; row++) {
        for (size_t column = 0; histogram->rows[row] && column < HISTOGRAM_ROW; column++) {
            seen += histogram->rows[row][column];
            if (seen >= rank)
                return zc_min(zc_max(middle_of(row, column), histogram->min), histogram->max);
        }
    }
    return histogram->max;
}

const char *statistic_key(enum statistic statistic)
{
    static const char *const keys[STATISTICS] = {"mean", "min", "p50", "p99", "max"};
    return keys[statistic];
}

uint64_t histogram_statistic(const struct histogram *histogram, enum statistic statistic)
{
    switch (statistic) {
    case STATISTIC_MEAN:
        return (histogram->sum + histogram->count / 2) / histogram->count;
    case STATISTIC_MIN:
        return histogram->min;
    case STATISTIC_P50:
        return percentile(histogram, 50);
    case STATISTIC_P99:
        return percentile(histogram, 99);
    default:
        return histogram->max;
    }
}
