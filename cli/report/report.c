#include "cli/export/target.h"
#include "cli/report/again.h"
#include "cli/report/options.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

enum {
    THREADS_LISTED = 20
};

struct reading {
    struct profile profile;
    struct filter filter;
    struct source *source;
};

static void reading_start(struct reading *reading)
{
    *reading = (struct reading){0};
    reading->source = source_new((struct zc_sink){profile_take, &reading->profile});
    reading->profile.capture.decoder = reading->source->decoder;
}

static void reading_free(struct reading *reading)
{
    zc_map_free(&reading->filter.chosen_threads);
    zc_map_free(&reading->filter.chosen_fibers);
    profile_free(&reading->profile);
    source_free(reading->source);
}

static _Noreturn void die_of_thread(const struct profile *profile, const char *path,
                                    const char *pattern)
{
    struct zc_map_slot *slots = sorted_by_key(&profile->threads);
    struct shown list = show("%s", profile->threads.count ? "it has" : "it has none");
    for (size_t i = 0; i < zc_min(profile->threads.count, THREADS_LISTED); i++) {
        struct zc_text name = listing_name(profile, LIST_SCHEDULING, slots[i].key);
        list = show("%s%s %" PRIu64 "%s%s%s", list.text, i ? "," : "", slots[i].key,
                    name.size ? " '" : "", show_text(name).text, name.size ? "'" : "");
    }
    free(slots);
    die("no thread or fiber of %s matches '%s'; %s%s", path, pattern, list.text,
        profile->threads.count > THREADS_LISTED ? " and more" : "");
}

static void choose_threads(struct filter *filter, const struct profile *whole, const char *path)
{
    const struct zc_decoder *decoder = whole->capture.decoder;
    for (size_t i = 0; i < filter->threads.count; i++) {
        const char *pattern = filter->threads.texts[i];
        const void *chosen = NULL;
        ZC_MAP_FOR_EACH (slot, &whole->threads) {
            if (strcmp(pattern, show("%" PRIu64, slot->key).text) == 0 ||
                pattern_matches(pattern, listing_name(whole, LIST_SCHEDULING, slot->key)))
                chosen = allocated(zc_map_get(&filter->chosen_threads, slot->key, 0));
        }
        ZC_MAP_FOR_EACH (slot, &decoder->state.fibers) {
            if (pattern_matches(pattern, zc_names_string(decoder->names, slot->key)))
                chosen = allocated(zc_map_get(&filter->chosen_fibers, slot->key, 0));
        }
        if (!chosen)
            die_of_thread(whole, path, pattern);
    }
}

/* A thread may get its name after its first events, so it takes a reading to choose by name. */
static void read_twice(struct reading *reading, const char *path)
{
    struct reading first;
    reading_start(&first);
    first.source->keeps = true;
    source_load(first.source, path, NULL);
    profile_finish(&first.profile);
    choose_threads(&reading->filter, &first.profile, path);

    read_again(reading->source, first.source);
    memcpy(reading->source->problem, first.source->problem, sizeof first.source->problem);
    reading_free(&first);
}

static void read_profile(struct reading *reading, const struct options *options, const char *path)
{
    struct profile *profile = &reading->profile;
    reading_start(reading);
    reading->filter = options->filter;
    reading->filter.decoder = reading->source->decoder;
    if (options->filters)
        profile_set_filter(profile, &reading->filter);
    profile->zones.tree = calls_start(&profile->calls, options->source);

    if (options->filter.threads.count)
        read_twice(reading, path);
    else
        source_load(reading->source, path, NULL);
    profile_finish(profile);
    calls_finish(&profile->calls, reading->source->decoder, profile->filter);
}

/* A filter that leaves nothing is more likely a slip than an answer. */
static void remark_on_filter(const struct reading *reading)
{
    const struct profile *profile = &reading->profile;
    const struct filter *filter = &reading->filter;
    int64_t first = capture_time(&profile->capture, profile->capture.first_time);
    int64_t last = capture_time(&profile->capture, reading->source->decoder->time);
    if (profile->filter && ((int64_t)filter->from > last || (int64_t)filter->to < first)) {
        say("the recording has only the times from %.6fs to %.6fs", (double)first / 1e9,
            (double)last / 1e9);
        return;
    }
    size_t count = 0;
    for (enum listing listing = 0; filter->names.count && listing < LISTINGS; listing++) {
        struct rows rows = listing_rows(profile, listing);
        count += rows.count;
        free(rows.slots);
    }
    if (filter->names.count && !count)
        say("nothing is called '%s'; --name takes a whole name, or wildcards as in '*%s*'",
            filter->names.texts[0], filter->names.texts[0]);
}

static int run_comparison(struct options *options)
{
    static struct zc_json json;
    struct reading old, new;
    read_profile(&old, options, options->old_path);
    read_profile(&new, options, options->path);
    remark_on_filter(&new);

    json.out = standard_output;
    struct sheet sheet = {.json = options->form == FORM_JSON ? &json : NULL};
    struct comparison comparison = options->comparison;
    comparison.sheet = options->form == FORM_TEXT ? NULL : &sheet;
    int status = compare(&old.profile, &new.profile, &comparison);

    int damage = source_verdict(old.source, options->old_path);
    damage |= source_verdict(new.source, options->path);
    reading_free(&old);
    reading_free(&new);
    return damage ? EXIT_FAILURE : status;
}

static struct zc_outlet open_flame_graph(const struct options *options)
{
    struct stat in, out;
    if (stat(options->path, &in) == 0 && stat(options->flame_graph, &out) == 0 &&
        in.st_dev == out.st_dev && in.st_ino == out.st_ino)
        die("%s is the recording itself", options->flame_graph);
    destination_guard();
    return destination_open(options->flame_graph, options->force, OUTPUT_TEXT);
}

static void print_report(const struct profile *profile, const struct options *options)
{
    struct report_style style = options->style;
    bool has_only_samples = profile->calls.samples && !profile->zones.stats.count;
    if (!style.trees[BOTTOM_UP] && profile->calls.samples)
        style.trees[TOP_DOWN] = true;

    if (options->form == FORM_JSON)
        report_json(profile, &style);
    else if (options->form == FORM_TEXT)
        report_text(profile, &style);
    else if (options->table == TABLES)
        report_csv(profile, &style, has_only_samples ? LIST_FUNCTIONS : LIST_ZONES);
    else
        report_csv(profile, &style, options->table);
    flush_output();
}

static int run_report(const struct options *options)
{
    struct zc_outlet picture =
        options->flame_graph ? open_flame_graph(options) : (struct zc_outlet){0};
    struct reading reading;
    read_profile(&reading, options, options->path);
    remark_on_filter(&reading);

    const struct profile *profile = &reading.profile;
    if (profile->zones.other_function && profile->calls.source == CALLS_OF_ZONES)
        say("the zones have over %s paths; the tree has the later ones as " OTHER_ZONES,
            show_count(ZONE_PATHS_MAX).text);
    if (picture.write) {
        if (!zc_tree_node(calls_tree(&profile->calls), ZC_TREE_ROOT)->total)
            die("there are no %s to draw", options->source == CALLS_OF_EITHER  ? "samples or zones"
                                           : options->source == CALLS_OF_ZONES ? "zones"
                                                                               : "samples");
        report_flame_graph(profile, picture);
        destination_close();
    }
    if (!options->flame_graph || strcmp(options->flame_graph, "-") != 0)
        print_report(profile, options);

    int status = source_verdict(reading.source, options->path);
    reading_free(&reading);
    return status;
}

static int run(int argc, char **argv)
{
    struct options options;
    options_parse(&options, argc, argv);
    int status = options.old_path ? run_comparison(&options) : run_report(&options);
    options_free(&options);
    return status;
}

const struct command report_command = {
    .name = "report",
    .summary = "Print the statistics and call trees of a recording, or compare two",
    .help = "Usage: zonecast report [OPTION]... FILE\n"
            "       zonecast report [OPTION]... --compare OLD NEW\n"
            "\n"
            "Prints the statistics of a recording's zones, frames, counters, memory, locks,\n"
            "spans and samples. FILE may also be FXT or a .cpuprofile; - is standard input.\n"
            "\n"
            "Options:\n"
            "      --json               Print one JSON object, with times in nanoseconds\n"
            "      --csv                Print the zones as CSV\n"
            "      --table NAME         Print another table as CSV, such as locks or leaks\n"
            "      --top N              List the first N zones, locks and so on, or 'all'\n"
            "                           (default: 50, or all in JSON and CSV)\n"
            "  -h, --help               Show this help\n"
            "\n"
            "Filters (a PATTERN is a whole name, or has * and ?; give several for any):\n"
            "      --thread PATTERN     Only these threads or fibers; an id will do\n"
            "      --name PATTERN       Only zones, locks, functions and so on of this name\n"
            "      --from, --to TIME    Only this part: 1.5s or 250ms after the program began\n"
            "\n"
            "Call trees, of samples, or of zones where there are none:\n"
            "      --top-down           Print callers above callees (default with samples)\n"
            "      --bottom-up          Print the busiest functions above their callers\n"
            "      --min-share PERCENT  Leave out smaller nodes (default: 1 in text)\n"
            "      --tree-of WHAT       Use 'samples' or 'zones'\n"
            "      --flamegraph OUT     Draw the tree as an SVG file\n"
            "  -f, --force              Replace OUT if it exists\n"
            "\n"
            "Comparing (the exit status is 3 if anything is worse):\n"
            "      --compare OLD        Compare zones, frames, spans and peak memory\n"
            "      --metric WHAT        mean (default), min, p50, p99, max, total or self\n"
            "      --threshold PERCENT  The greatest rise that passes (default: 10)\n"
            "      --ignore-below TIME  Pass whatever takes less than this in all\n"
            "\n"
            "Example:\n"
            "  zonecast report game.zcast\n"
            "  zonecast report --thread 'worker*' --from 2s --flamegraph game.svg game.zcast\n"
            "  zonecast report --json game.zcast | jq '.zones[] | {name, p99}'\n"
            "  zonecast report --compare old.zcast new.zcast --metric p50 --threshold 5\n",
    .short_options = ":hf",
    .long_options = report_long_options,
    .run = run,
};
