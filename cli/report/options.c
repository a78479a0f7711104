#include "cli/report/options.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

enum {
    OPTION_JSON = OPTION_LONG_ONLY,
    OPTION_CSV,
    OPTION_TABLE,
    OPTION_TOP,
    OPTION_THREAD,
    OPTION_NAME,
    OPTION_FROM,
    OPTION_TO,
    OPTION_COMPARE,

    /* These are not for a comparison. */
    OPTION_TOP_DOWN,
    OPTION_BOTTOM_UP,
    OPTION_MIN_SHARE,
    OPTION_TREE_OF,
    OPTION_FLAME_GRAPH,

    /* These are only for one. */
    OPTION_METRIC,
    OPTION_THRESHOLD,
    OPTION_IGNORE_BELOW,

    TEXT_TOP = 50
};

const struct option report_long_options[] = {
    {"json", no_argument, NULL, OPTION_JSON},
    {"csv", no_argument, NULL, OPTION_CSV},
    {"table", required_argument, NULL, OPTION_TABLE},
    {"top", required_argument, NULL, OPTION_TOP},
    {"thread", required_argument, NULL, OPTION_THREAD},
    {"name", required_argument, NULL, OPTION_NAME},
    {"from", required_argument, NULL, OPTION_FROM},
    {"to", required_argument, NULL, OPTION_TO},
    {"compare", required_argument, NULL, OPTION_COMPARE},
    {"top-down", no_argument, NULL, OPTION_TOP_DOWN},
    {"bottom-up", no_argument, NULL, OPTION_BOTTOM_UP},
    {"min-share", required_argument, NULL, OPTION_MIN_SHARE},
    {"tree-of", required_argument, NULL, OPTION_TREE_OF},
    {"flamegraph", required_argument, NULL, OPTION_FLAME_GRAPH},
    {"metric", required_argument, NULL, OPTION_METRIC},
    {"threshold", required_argument, NULL, OPTION_THRESHOLD},
    {"ignore-below", required_argument, NULL, OPTION_IGNORE_BELOW},
    {"force", no_argument, NULL, 'f'},
    {"help", no_argument, NULL, 'h'},
    {0},
};

#define REFUSE(...) die_of_usage(&report_command, __VA_ARGS__)

static const char *name_of(int option)
{
    const struct option *known = report_long_options;
    while (known->val != option)
        known++;
    return known->name;
}

static size_t parse_top(const char *text)
{
    if (strcmp(text, "all") == 0)
        return SIZE_MAX;
    char *end;
    size_t top = strtoul(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || !top)
        REFUSE("--top takes a number above 0, or all, not '%s'", text);
    return top;
}

/* Returns a fraction. */
static double parse_percent(int option, const char *text)
{
    char *end;
    double percent = strtod(text, &end);
    const char *rest = end + strspn(end, " ");
    if (end == text || rest[*rest == '%'] || !isfinite(percent) || percent < 0)
        REFUSE("--%s takes a percentage such as 5 or 0.5%%, not '%s'", name_of(option), text);
    return percent / 100;
}

static unsigned parse_word(int option, const char *text, const char *(*word)(unsigned),
                           unsigned count)
{
    struct shown typed = show("%s", text), list = show("%s", word(0));
    for (char *dash; (dash = strchr(typed.text, '-'));)
        *dash = '_';
    for (unsigned i = 0; i < count; i++) {
        if (strcasecmp(typed.text, word(i)) == 0)
            return i;
        if (i)
            list = show("%s%s%s", list.text, i + 1 < count ? ", " : " or ", word(i));
    }
    REFUSE("--%s takes %s, not '%s'", name_of(option), list.text, text);
}

static const char *source_key(unsigned source)
{
    return source == CALLS_OF_SAMPLES ? "samples" : "zones";
}

static void set_form(struct options *options, enum form form)
{
    if (options->form && options->form != form)
        REFUSE("--json cannot go with --csv or --table");
    options->form = form;
}

static void take_filter(struct filter *filter, int option)
{
    if (option == OPTION_THREAD)
        filter->threads.texts[filter->threads.count++] = optarg;
    else if (option == OPTION_NAME)
        filter->names.texts[filter->names.count++] = optarg;
    else if (option == OPTION_FROM)
        filter->from = parse_time(&report_command, "--from", optarg);
    else
        filter->to = parse_time(&report_command, "--to", optarg);
}

static void take(struct options *options, int option)
{
    switch (option) {
    case OPTION_JSON:
    case OPTION_CSV:
        set_form(options, option == OPTION_JSON ? FORM_JSON : FORM_CSV);
        break;
    case OPTION_TABLE:
        set_form(options, FORM_CSV);
        options->table = parse_word(option, optarg, table_key, TABLES);
        break;
    case OPTION_TOP:
        options->style.top = parse_top(optarg);
        break;
    case OPTION_THREAD ... OPTION_TO:
        take_filter(&options->filter, option);
        options->filters = true;
        break;
    case OPTION_COMPARE:
        options->old_path = optarg;
        break;
    case OPTION_TOP_DOWN:
    case OPTION_BOTTOM_UP:
        options->style.trees[option - OPTION_TOP_DOWN] = true;
        break;
    case OPTION_MIN_SHARE:
        options->style.min_share = parse_percent(option, optarg);
        break;
    case OPTION_TREE_OF:
        options->source = parse_word(option, optarg, source_key, CALLS_OF_EITHER);
        break;
    case OPTION_FLAME_GRAPH:
        options->flame_graph = optarg;
        break;
    case OPTION_METRIC:
        options->comparison.metric = parse_word(option, optarg, metric_key, METRICS);
        break;
    case OPTION_THRESHOLD:
        options->comparison.threshold = parse_percent(option, optarg);
        break;
    case OPTION_IGNORE_BELOW:
        options->comparison.ignore_below = parse_time(&report_command, "--ignore-below", optarg);
        break;
    default:
        options->force = true;
    }
}

/* CSV is one table, and asking for a tree is one way to name it. */
static void settle_table(struct options *options)
{
    bool *trees = options->style.trees;
    for (enum direction direction = TOP_DOWN; direction < DIRECTIONS; direction++) {
        unsigned table = TABLE_TOP_DOWN + direction;
        if (trees[direction] && options->table != TABLES && options->table != table)
            REFUSE("CSV holds one table, not both %s and %s", table_key(options->table),
                   table_key(table));
        if (trees[direction])
            options->table = table;
        trees[direction] = options->table == table;
    }
}

static void settle(struct options *options)
{
    struct report_style *style = &options->style;
    if (options->filter.from >= options->filter.to)
        REFUSE("--to must be later than --from");
    if (options->old_path && strcmp(options->old_path, "-") == 0 && strcmp(options->path, "-") == 0)
        REFUSE("only one of the two recordings can be standard input");
    if (options->flame_graph && strcmp(options->flame_graph, "-") == 0 && options->form)
        REFUSE("the flame graph and the report cannot both go to standard output");
    if (options->form == FORM_CSV)
        settle_table(options);

    if (!style->top)
        style->top = options->form == FORM_TEXT ? TEXT_TOP : SIZE_MAX;
    if (style->min_share < 0)
        style->min_share = options->form == FORM_TEXT && style->top != SIZE_MAX ? 0.01 : 0;
    options->comparison.top = style->top;

    bool asks_for_tree = style->trees[TOP_DOWN] || style->trees[BOTTOM_UP] || options->flame_graph;
    if (!asks_for_tree && options->source == CALLS_OF_EITHER)
        options->source = CALLS_OF_SAMPLES;
    else if (!asks_for_tree)
        style->trees[TOP_DOWN] = true;
}

void options_parse(struct options *options, int argc, char **argv)
{
    *options = (struct options){
        .table = TABLES,
        .style.min_share = -1,
        .source = CALLS_OF_EITHER,
        .filter = {.to = FILTER_NO_END,
                   .names.texts = allocated(calloc((size_t)argc, sizeof(char *))),
                   .threads.texts = allocated(calloc((size_t)argc, sizeof(char *)))},
        .comparison = {.metric = STATISTIC_MEAN, .threshold = 0.1},
    };
    int for_one = 0, for_two = 0;
    for (int option; (option = next_option(&report_command, argc, argv)) != -1;) {
        take(options, option);
        if (option >= OPTION_METRIC)
            for_two = option;
        else if (option >= OPTION_TOP_DOWN || option == OPTION_TABLE)
            for_one = option;
    }
    if (argc - optind == 2 && !options->old_path)
        REFUSE("report takes one recording, or two as --compare OLD NEW");
    options->path = file_operand(&report_command, argc, argv);
    if (options->old_path && for_one)
        REFUSE("--%s cannot go with --compare", name_of(for_one));
    if (!options->old_path && for_two)
        REFUSE("--%s needs --compare", name_of(for_two));
    settle(options);
}

void options_free(struct options *options)
{
    free(options->filter.names.texts);
    free(options->filter.threads.texts);
}
