/* What the command line of `zonecast report` asks for. */
#ifndef ZC_CLI_REPORT_OPTIONS_H
#define ZC_CLI_REPORT_OPTIONS_H

#include "cli/report/compare.h"
#include "cli/report/report.h"

enum form {
    FORM_TEXT,
    FORM_JSON,
    FORM_CSV
};

struct options {
    const char *path;
    enum form form;
    unsigned table; /* For CSV; TABLES if none was named. */
    struct report_style style;
    enum calls_source source;

    struct filter filter;
    bool filters;

    const char *flame_graph;
    bool force;

    const char *old_path; /* Null, unless this is a comparison. */
    struct comparison comparison;
};

extern const struct option report_long_options[];

/* Exits if they are wrong. */
void options_parse(struct options *options, int argc, char **argv);
void options_free(struct options *options);

#endif
