/*
 * Things are matched by name, since lines move and files are renamed between two builds. Where one
 * name is used in several files, the file's last component tells them apart.
 */
#include "cli/report/compare.h"

#include "cli/page.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum side {
    OLD,
    NEW,
    SIDES
};

/* In the order of the result. */
enum verdict {
    WORSE,
    BETTER,
    ADDED,
    GONE,
    UNMEASURED,
    SAME,
    VERDICTS
};

static const char *const verdicts[] = {"worse", "better", "added", "gone", "unmeasured", "same"};

static const char *const kinds[LISTINGS] = {
    [LIST_ZONES] = "zone",   [LIST_FRAME_SETS] = "frame",   [LIST_SPANS] = "span",
    [LIST_POOLS] = "memory", [LIST_FUNCTIONS] = "function",
};

/* A row of either profile. */
struct entry {
    enum listing listing;
    enum side side;
    const char *name, *file;
    const void *object;
};

struct figure {
    bool is_present, is_known;
    uint64_t value, count, total;
};

struct result {
    enum listing listing;
    const char *name, *file;
    struct figure figures[SIDES];
    enum verdict verdict;
};

struct work {
    const struct comparison *comparison;
    const struct profile *profiles[SIDES];
    struct entry *entries;
    size_t entry_count;
    struct result *results;
    size_t count;
    size_t tally[VERDICTS];
};

const char *metric_key(unsigned metric)
{
    return metric < STATISTICS ? statistic_key(metric) : metric == METRIC_TOTAL ? "total" : "self";
}

/* ---- Matching ------------------------------------------------------------------------------- */

static const char *file_of(const struct profile *profile, enum listing listing, uint32_t number)
{
    const struct zc_names *names = profile->capture.decoder->names;
    if (listing == LIST_FUNCTIONS)
        return basename(zc_tree_function(&profile->calls.of_samples, number).file.data);
    if (listing == LIST_ZONES || listing == LIST_SPANS)
        return basename(zc_names_string(names, zc_names_location(names, number)->file).data);
    return "";
}

static void gather(struct work *work, enum side side, enum listing listing)
{
    const struct profile *profile = work->profiles[side];
    struct rows rows = listing_rows(profile, listing);
    work->entries = allocated(
        reallocarray(work->entries, work->entry_count + rows.count + 1, sizeof *work->entries));
    for (const struct zc_map_slot *slot = rows.slots; slot < rows.slots + rows.count; slot++)
        work->entries[work->entry_count++] =
            (struct entry){listing, side, listing_name(profile, listing, slot->key).data,
                           file_of(profile, listing, (uint32_t)slot->key), slot->object};
    free(rows.slots);
}

static int compare_names(const struct entry *a, const struct entry *b)
{
    return a->listing != b->listing ? (int)a->listing - (int)b->listing : strcmp(a->name, b->name);
}

static int compare_entries(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    int by_name = compare_names(a, b);
    return by_name ? by_name : strcmp(a->file, b->file);
}

static bool has_several_files(const struct entry *first, const struct entry *end)
{
    const char *files[SIDES] = {0};
    for (const struct entry *entry = first; entry < end; entry++) {
        if (files[entry->side] && strcmp(files[entry->side], entry->file) != 0)
            return true;
        files[entry->side] = entry->file;
    }
    return false;
}

/* ---- Judging -------------------------------------------------------------------------------- */

/* A pool's bytes and allocations go in `total` and `cut`; a function's figures are samples. */
static void add_entry(struct zone_stats *sum, const struct entry *entry)
{
    if (entry->listing == LIST_POOLS) {
        sum->total += ((const struct pool_stats *)entry->object)->peak_bytes;
        sum->cut += ((const struct pool_stats *)entry->object)->allocations;
    } else if (entry->listing == LIST_FUNCTIONS) {
        sum->total += ((const struct function_stats *)entry->object)->total;
        sum->self += ((const struct function_stats *)entry->object)->self;
    } else if (entry->listing == LIST_FRAME_SETS) {
        histogram_merge(&sum->durations, &((const struct frame_stats *)entry->object)->durations);
        sum->total = sum->self = sum->durations.sum;
    } else {
        const struct zone_stats *stats = entry->object;
        histogram_merge(&sum->durations, &stats->durations);
        sum->total += stats->total;
        sum->self += entry->listing == LIST_SPANS ? stats->total : stats->self;
    }
}

static struct figure measure(const struct work *work, enum side side, const struct entry *first,
                             const struct entry *end)
{
    struct zone_stats sum = {0};
    struct figure figure = {.is_known = true};
    for (const struct entry *entry = first; entry < end; entry++) {
        if (entry->side == side) {
            add_entry(&sum, entry);
            figure.is_present = true;
        }
    }
    unsigned metric = work->comparison->metric;
    figure.count = sum.durations.count;
    figure.total = sum.total;
    figure.value = metric == METRIC_SELF ? sum.self : sum.total;
    if (first->listing == LIST_POOLS) {
        figure.count = sum.cut;
        figure.value = sum.total;
        figure.total = UINT64_MAX;
    } else if (first->listing == LIST_FUNCTIONS) {
        uint64_t interval = work->profiles[side]->calls.interval;
        figure.count = figure.value;
        figure.value *= interval;
        figure.total *= interval;
        figure.is_known = interval > 0;
    } else if (metric < STATISTICS) {
        figure.is_known = figure.count > 0;
        figure.value = figure.count ? histogram_statistic(&sum.durations, metric) : 0;
    }
    histogram_free(&sum.durations);
    figure.is_known &= figure.is_present;
    return figure;
}

/* A count of samples is uncertain by its square root. This is three times that of a difference. */
static double sampling_noise(const struct work *work, const struct figure figures[SIDES])
{
    double variance = 0;
    for (enum side side = OLD; side < SIDES; side++)
        variance += (double)figures[side].value * (double)work->profiles[side]->calls.interval;
    return 3 * sqrt(variance);
}

static enum verdict judge(const struct work *work, const struct result *result)
{
    const struct figure *old = &result->figures[OLD], *new = &result->figures[NEW];
    if (!old->is_present || !new->is_present)
        return old->is_present ? GONE : ADDED;
    if (!old->is_known || !new->is_known)
        return UNMEASURED;
    double rise = (double)new->value - (double)old->value;
    double noise = result->listing == LIST_FUNCTIONS ? sampling_noise(work, result->figures) : 0;

    /* The last factor keeps rounding from failing a rise that is exactly the threshold. */
    double allowed = work->comparison->threshold * (double)old->value * (1 + 1e-12);
    if (zc_max(old->total, new->total) < work->comparison->ignore_below ||
        fabs(rise) <= fmax(noise, allowed))
        return SAME;
    return rise > 0 ? WORSE : BETTER;
}

static void add_result(struct work *work, const struct entry *first, const struct entry *end,
                       const char *file)
{
    struct result *result = &work->results[work->count++];
    *result = (struct result){.listing = first->listing, .name = first->name, .file = file};
    for (enum side side = OLD; side < SIDES; side++)
        result->figures[side] = measure(work, side, first, end);
    result->verdict = judge(work, result);
    work->tally[result->verdict]++;
}

static void match(struct work *work)
{
    qsort(work->entries, work->entry_count, sizeof *work->entries, compare_entries);
    work->results = allocated(calloc(work->entry_count + 1, sizeof *work->results));
    const struct entry *last = work->entries + work->entry_count;
    for (const struct entry *first = work->entries, *end = first; first < last;) {
        while (end < last && compare_names(first, end) == 0)
            end++;
        bool by_file = has_several_files(first, end);
        for (const struct entry *next = first; first < end; first = next) {
            while (next < end && (!by_file || compare_entries(first, next) == 0))
                next++;
            add_result(work, first, next, by_file ? first->file : "");
        }
    }
}

static int compare_results(const void *left, const void *right)
{
    const struct result *a = left, *b = right;
    uint64_t weights[] = {zc_max(a->figures[OLD].total, a->figures[NEW].total),
                          zc_max(b->figures[OLD].total, b->figures[NEW].total)};
    if (a->verdict != b->verdict)
        return (int)a->verdict - (int)b->verdict;
    if (a->listing != b->listing)
        return (int)a->listing - (int)b->listing;
    if (weights[0] != weights[1])
        return weights[0] > weights[1] ? -1 : 1;
    return strcmp(a->name, b->name) != 0 ? strcmp(a->name, b->name) : strcmp(a->file, b->file);
}

/* ---- The result ----------------------------------------------------------------------------- */

/* As a fraction, or NaN. */
static double change_of(const struct result *result)
{
    const struct figure *old = &result->figures[OLD], *new = &result->figures[NEW];
    if (!old->is_known || !new->is_known || !old->value)
        return NAN;
    return ((double)new->value - (double)old->value) / (double)old->value;
}

static const char *metric_of(const struct work *work, const struct result *result)
{
    unsigned metric = work->comparison->metric;
    if (result->listing == LIST_FUNCTIONS && metric != METRIC_SELF)
        return "total";
    return result->listing == LIST_POOLS ? "peak_bytes" : metric_key(metric);
}

static void write_result(const struct work *work, const struct result *result)
{
    static const char *const keys[SIDES][2] = {{"old", "old_count"}, {"new", "new_count"}};
    struct sheet *sheet = work->comparison->sheet;
    row_open(sheet);
    cell_string(sheet, "name", result->name);
    cell_string(sheet, "file", result->file);
    cell_string(sheet, "kind", kinds[result->listing]);
    cell_string(sheet, "metric", metric_of(work, result));
    for (enum side side = OLD; side < SIDES; side++) {
        if (result->figures[side].is_known)
            cell_uint(sheet, keys[side][0], result->figures[side].value);
        else
            cell_null(sheet, keys[side][0]);
        cell_uint(sheet, keys[side][1], result->figures[side].count);
    }
    if (isnan(change_of(result)))
        cell_null(sheet, "change");
    else
        cell_double(sheet, "change", change_of(result));
    cell_string(sheet, "verdict", verdicts[result->verdict]);
    row_close(sheet);
}

static void write_results(const struct work *work, size_t shown)
{
    struct sheet *sheet = work->comparison->sheet;
    if (sheet->json) {
        zc_json_open(sheet->json, NULL, '{');
        zc_json_double(sheet->json, "threshold", work->comparison->threshold);
        for (enum verdict verdict = WORSE; verdict < VERDICTS; verdict++)
            zc_json_uint(sheet->json, verdicts[verdict], work->tally[verdict]);
    }
    sheet_open(sheet, "rows");
    if (sheet->is_heading)
        write_result(work, &(struct result){0});
    for (size_t i = 0; i < shown; i++)
        write_result(work, &work->results[i]);
    sheet_close(sheet);
    if (sheet->json) {
        zc_json_close(sheet->json, '}');
        zc_json_flush(sheet->json);
    }
}

static void add_cells(const struct work *work, struct table *table, const struct result *result)
{
    struct shown name =
        *result->file ? show("%s (%s)", result->name, result->file) : show("%s", result->name);
    table_add(table, show_text(zc_text_of(name.text)).text);
    table_add(table, show("%s %s", kinds[result->listing],
                          result->listing == LIST_POOLS ? "peak" : metric_of(work, result))
                         .text);
    struct shown (*show_value)(double) = result->listing == LIST_POOLS ? show_bytes : show_duration;
    for (const struct figure *figure = result->figures; figure < result->figures + SIDES; figure++)
        table_add(table, figure->is_known ? show_value((double)figure->value).text : "-");
    double change = change_of(result);
    table_add(table, isnan(change) ? "-" : show("%+.1f%%", 100 * change).text);
    table_add(table, result->verdict == WORSE ? "WORSE" : verdicts[result->verdict]);
}

static void print_results(const struct work *work, size_t shown)
{
    struct page page = {.width = screen_columns(STDOUT_FILENO), .top = shown};
    struct shown summary =
        show("At a threshold of %g%%: %s worse", 100 * work->comparison->threshold,
             show_count(work->tally[WORSE]).text);
    for (enum verdict verdict = BETTER; verdict < VERDICTS; verdict++) {
        if (work->tally[verdict])
            summary = show("%s, %s %s", summary.text, show_count(work->tally[verdict]).text,
                           verdicts[verdict]);
    }
    print_wrapped("", 0, summary.text, page.width);

    struct table table = {.width = page.width};
    ADD_HEADINGS(&table, "Name", "Figure", "Old", "New", "Change", "Verdict");
    table_end_heading(&table);
    for (size_t i = 0; i < shown; i++)
        add_cells(work, &table, &work->results[i]);
    print_top(&page, &table, work->count);
}

int compare(const struct profile *old, const struct profile *new,
            const struct comparison *comparison)
{
    /* Zones are what the program chose to measure. Samples stand in only where there are none. */
    bool has_zones = old->zones.stats.count || new->zones.stats.count;
    struct work work = {.comparison = comparison, .profiles = {old, new}};
    for (enum listing listing = 0; listing < LISTINGS; listing++) {
        if (kinds[listing] && !(listing == LIST_FUNCTIONS && has_zones)) {
            gather(&work, OLD, listing);
            gather(&work, NEW, listing);
        }
    }
    match(&work);
    qsort(work.results, work.count, sizeof *work.results, compare_results);

    size_t shown = zc_max(zc_min(comparison->top, work.count), work.tally[WORSE]);
    if (comparison->sheet)
        write_results(&work, shown);
    else
        print_results(&work, shown);
    flush_output();
    free(work.entries);
    free(work.results);

    if (work.tally[WORSE] + work.tally[BETTER] + work.tally[SAME])
        return work.tally[WORSE] ? EXIT_REGRESSION : EXIT_SUCCESS;
    say("the two recordings have nothing in common that can be compared");
    return EXIT_FAILURE;
}
