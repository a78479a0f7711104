#include "cli/report/filter.h"

#include <fnmatch.h>
#include <strings.h>

bool pattern_matches(const char *pattern, struct zc_text name)
{
    /* A name such as operator[] is no pattern for itself. */
    return strcasecmp(pattern, name.data) == 0 || fnmatch(pattern, name.data, FNM_CASEFOLD) == 0;
}

bool filter_has_name(const struct filter *filter, struct zc_text name)
{
    if (!filter || !filter->names.count)
        return true;
    for (size_t i = 0; i < filter->names.count; i++) {
        if (pattern_matches(filter->names.texts[i], name))
            return true;
    }
    return false;
}

bool filter_has_thread(const struct filter *filter, uint32_t id)
{
    return !filter || !filter->threads.count || zc_map_find(&filter->chosen_threads, id);
}

bool filter_has_track(const struct filter *filter)
{
    if (!filter || !filter->threads.count)
        return true;
    const struct zc_thread *thread = filter->decoder->state.thread;
    return thread && (filter_has_thread(filter, thread->id) ||
                      (thread->fiber && zc_map_find(&filter->chosen_fibers, thread->fiber->name)));
}

static uint64_t start_of(const struct filter *filter)
{
    /* An event can be a little older than the start, and no --from must not leave it out. */
    return filter->from ? filter->decoder->process.start + filter->from : 0;
}

static uint64_t end_of(const struct filter *filter)
{
    return filter->decoder->process.start + filter->to;
}

enum coverage filter_clip(const struct filter *filter, uint64_t *begin, uint64_t *end)
{
    if (!filter || (*begin >= start_of(filter) && *end <= end_of(filter)))
        return COVERS_ALL;
    *begin = zc_max(*begin, start_of(filter));
    *end = zc_min(*end, end_of(filter));
    return *begin < *end ? COVERS_PART : COVERS_NONE;
}

bool filter_has_time(const struct filter *filter, uint64_t time)
{
    return !filter || (time >= start_of(filter) && time <= end_of(filter));
}

bool filter_has_ended(const struct filter *filter, uint64_t time)
{
    return filter && time > end_of(filter);
}
