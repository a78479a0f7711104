#include "cli/report/report.h"

#include "cli/source.h"

#include <ctype.h>
#include <stdlib.h>

enum {
    OPTION_JSON = OPTION_LONG_ONLY,
    OPTION_TOP,

    TEXT_TOP = 50,
    PROGRESS_STEP = 32 << 20 /* Bytes that take about a tenth of a second. */
};

struct report {
    struct profile profile; /* First, so that this can be its sink's context. */
    struct source *source;
    uint64_t shown_size;
};

static void after_read(void *context, uint64_t file_size)
{
    struct report *report = context;
    uint64_t size = report->source->size;
    if (size > file_size || size - report->shown_size < PROGRESS_STEP)
        return;
    report->shown_size = size;
    show_progress("Reading: %.0f%% of %s", 100.0 * (double)size / (double)file_size,
                  show_bytes((double)file_size).text);
}

static size_t parse_top(const char *text)
{
    if (strcmp(text, "all") == 0)
        return SIZE_MAX;
    char *end;
    size_t top = strtoul(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || !top)
        die_of_usage(&report_command, "--top takes a number above 0, or all, not '%s'", text);
    return top;
}

static int run(int argc, char **argv)
{
    bool json = false;
    size_t top = 0;
    for (int option; (option = next_option(&report_command, argc, argv)) != -1;) {
        if (option == OPTION_JSON)
            json = true;
        else
            top = parse_top(optarg);
    }
    const char *path = file_operand(&report_command, argc, argv);

    struct report report = {0};
    report.source = source_new((struct zc_sink){profile_take, &report});
    report.profile.capture.decoder = report.source->decoder;
    source_load(report.source, path, after_read);
    profile_finish(&report.profile);

    if (json)
        report_json(&report.profile, top ? top : SIZE_MAX);
    else
        report_text(&report.profile, top ? top : TEXT_TOP);
    flush_output();

    int status = source_verdict(report.source, path);
    profile_free(&report.profile);
    source_free(report.source);
    return status;
}

const struct command report_command = {
    .name = "report",
    .summary = "Print the statistics of a recording",
    .help = "Usage: zonecast report [--json] [--top N] FILE\n"
            "\n"
            "Prints the statistics of a recording's zones, frames, plots, memory, locks,\n"
            "GPU zones and sections. A FILE of - is standard input.\n"
            "\n"
            "Options:\n"
            "      --json   Print one JSON object, with times in nanoseconds\n"
            "      --top N  List the first N zones, locks and so on, or 'all'\n"
            "               (default: 50, or all with --json)\n"
            "  -h, --help   Show this help\n"
            "\n"
            "Example:\n"
            "  zonecast report game.zcast\n"
            "  zonecast report --json game.zcast | jq '.zones[] | {name, p99}'\n",
    .short_options = ":h",
    .long_options = (const struct option[]){{"json", no_argument, NULL, OPTION_JSON},
                                            {"top", required_argument, NULL, OPTION_TOP},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}},
    .run = run,
};
