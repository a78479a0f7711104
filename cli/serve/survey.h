/* A first reading of a whole recording, for what a viewer asks before it has had the events. */
#ifndef ZC_CLI_SERVE_SURVEY_H
#define ZC_CLI_SERVE_SURVEY_H

#include "cli/source.h"

struct survey {
    struct source *source;      /* Its decoder has every name and symbol. It can be read again. */
    struct zc_map thread_names; /* The last ZC_EV_THREAD_NAME of each, by its id. */
    uint64_t first_time;
    bool starts_late; /* The program had discarded its oldest events. */
};

/* Exits if the file is no recording. */
void survey_load(struct survey *survey, const char *path);
void survey_free(struct survey *survey);

#endif
