#include "cli/serve/survey.h"

#include "cli/command.h"

static void take(void *context, const struct zc_event *event)
{
    struct survey *survey = context;
    const struct zc_decoder *decoder = survey->source->decoder;
    if (zc_unlikely(!survey->first_time))
        survey->first_time = decoder->time;
    if (event->kind == ZC_EV_GAP && event->aux)
        survey->starts_late = true;
    if (event->kind == ZC_EV_THREAD_NAME) {
        struct zc_event *last =
            allocated(zc_map_get(&survey->thread_names, decoder->state.thread->id, sizeof *last));
        *last = (struct zc_event){.kind = event->kind, .id = event->id, .aux = event->aux};
    }
}

void survey_load(struct survey *survey, const char *path)
{
    *survey = (struct survey){.source = source_new((struct zc_sink){take, survey})};
    survey->source->keeps = true;
    source_load(survey->source, path, NULL);
}

void survey_free(struct survey *survey)
{
    source_free(survey->source);
    zc_map_free(&survey->thread_names);
}
