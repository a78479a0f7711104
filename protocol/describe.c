#include "protocol/describe.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    PART_MAX = 300
};

static const char *shorten(char part[PART_MAX + 1], struct zc_text text)
{
    part[zc_text_copy(part, text, PART_MAX)] = '\0';
    return part;
}

enum subject {
    NOTHING,
    ZONE,
    LOCK,
    SPAN,
    FRAME_SET,
    POOL,
    GPU
};

static const struct {
    enum subject subject;
    const char *cause;
} faults[ZC_FAULTS] = {
    [ZC_FAULT_STRAY_END] = {ZONE, "was ended where it is not open: twice, or on another thread or "
                                  "fiber. The end is ignored"},
    [ZC_FAULT_NEVER_ENDED] =
        {ZONE, "was never ended on its own thread or fiber. It ends with its parent or its thread"},
    [ZC_FAULT_STRAY_ANNOTATION] =
        {ZONE, "was annotated while it was not the innermost open zone. The annotation is ignored"},
    [ZC_FAULT_TOO_DEEP] =
        {ZONE, "is nested too deeply; is an end missing? It is shown beside its parent"},
    [ZC_FAULT_STRAY_LEAVE] = {NOTHING,
                              "a thread left a fiber while it was in none. The leave is ignored"},
    [ZC_FAULT_STRAY_FRAME_END] = {FRAME_SET, "had an end without a start. The end is ignored"},
    [ZC_FAULT_FRAME_RESTARTED] = {FRAME_SET,
                                  "was started twice. The second start ends the first frame"},
    [ZC_FAULT_FRAMES_MIXED] =
        {FRAME_SET, "got both marks, and starts or ends. The kind that came second is ignored"},
    [ZC_FAULT_STRAY_FREE] = {POOL,
                             "had a free of an address that is not allocated. The free is ignored"},
    [ZC_FAULT_ALLOCATED_TWICE] =
        {POOL, "had an address allocated twice; is a free missing? The second frees the first"},
    [ZC_FAULT_STRAY_RELEASE] = {LOCK, "was released while it was not held. The release is ignored"},
    [ZC_FAULT_NOT_SHAREABLE] = {LOCK,
                                "is exclusive, but was used as a shared one. That use is ignored"},
    [ZC_FAULT_GPU_UNKNOWN] = {GPU, "was used before it was made. That use is ignored"},
    [ZC_FAULT_GPU_MADE_TWICE] = {GPU, "was made twice. The second is ignored"},
    [ZC_FAULT_GPU_STRAY_END] = {GPU, "had a zone end without a begin. The end is ignored"},
    [ZC_FAULT_GPU_QUERY_REUSED] =
        {GPU, "had a query used again before its timestamp came. It gets the previous timestamp"},
    [ZC_FAULT_STRAY_SECTION_END] = {NOTHING,
                                    "a section was ended twice. The second end is ignored"},
    [ZC_FAULT_STRAY_ASYNC] = {SPAN,
                              "had an end or an instant while it was not open. That is ignored"},
    [ZC_FAULT_TOO_MANY_SPANS] =
        {SPAN, "is one of too many that are open; is an end missing? It ends where another begins"},
};

#define PRINT(format, ...) snprintf(line, ZC_DESCRIPTION_MAX, "zonecast: " format ".", __VA_ARGS__)

static int describe_repair(char *line, const struct zc_event *event, const struct zc_names *names)
{
    static const char *const nouns[] = {[ZONE] = "zone", [LOCK] = "lock", [SPAN] = "async span"};
    enum subject subject = faults[event->aux].subject;
    const char *cause = faults[event->aux].cause;
    const struct zc_location *location = zc_names_location(names, event->id);
    char name[PART_MAX + 1];
    char file[PART_MAX + 1];
    switch (subject) {
    case ZONE:
    case LOCK:
    case SPAN:
        if (!location->file)
            return PRINT("%s \"%s\" %s", nouns[subject],
                         shorten(name, zc_names_label(names, event->id)), cause);
        return PRINT("%s \"%s\" at %s:%" PRIu32 " %s", nouns[subject],
                     shorten(name, zc_names_label(names, event->id)),
                     shorten(file, zc_names_string(names, location->file)), location->line, cause);
    case FRAME_SET:
        return PRINT("frame set \"%s\" %s",
                     event->id ? shorten(name, zc_names_string(names, event->id)) : "Frame", cause);
    case POOL:
        if (!event->id)
            return PRINT("the default memory pool %s", cause);
        return PRINT("memory pool \"%s\" %s", shorten(name, zc_names_string(names, event->id)),
                     cause);
    case GPU:
        return PRINT("GPU context %" PRIu32 " %s", event->id, cause);
    default:
        return PRINT("%s", cause);
    }
}

struct zc_text zc_describe(char line[ZC_DESCRIPTION_MAX], const struct zc_event *event,
                           const struct zc_names *names)
{
    if (event->kind == ZC_EV_REPAIR)
        return (struct zc_text){line, (size_t)describe_repair(line, event, names)};

    const char *what = "events dropped so far: they interrupted another event, or found no room";
    if (event->kind == ZC_EV_GAP && event->aux)
        what = "earlier events were discarded; ZONECAST_HISTORY sets how much is kept";
    else if (event->kind == ZC_EV_GAP)
        what = "events are missing in a gap that ends here";
    int size = snprintf(line, ZC_DESCRIPTION_MAX, "zonecast: %" PRIu64 " %s.", event->value, what);
    return (struct zc_text){line, (size_t)size};
}
