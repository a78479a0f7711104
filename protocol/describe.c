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

static int describe_repair(char *line, const struct zc_event *event, const struct zc_names *names)
{
    static const char *const causes[ZC_FAULTS] = {
        [ZC_FAULT_STRAY_END] = "was ended where it is not open: twice, or on another thread or "
                               "fiber. The end is ignored",
        [ZC_FAULT_NEVER_ENDED] = "was never ended. It ends with its parent or its thread",
        [ZC_FAULT_STRAY_ANNOTATION] = "was annotated while it was not the innermost open zone. The "
                                      "annotation is ignored",
        [ZC_FAULT_TOO_DEEP] = "is nested too deeply; is an end missing? It is shown beside its "
                              "parent",
        [ZC_FAULT_STRAY_LEAVE] = "a thread left a fiber while it was in none. The leave is ignored",
        [ZC_FAULT_STRAY_FRAME_END] = "had an end without a start. The end is ignored",
        [ZC_FAULT_FRAME_RESTARTED] = "was started twice. The second start ends the first frame",
        [ZC_FAULT_FRAMES_MIXED] =
            "got both marks, and starts or ends. The kind that came second is "
            "ignored",
    };
    const char *cause = causes[event->aux];
    char name[PART_MAX + 1];
    char file[PART_MAX + 1];

    if (event->aux == ZC_FAULT_STRAY_LEAVE)
        return snprintf(line, ZC_DESCRIPTION_MAX, "zonecast: %s.", cause);
    if (event->aux > ZC_FAULT_STRAY_LEAVE)
        return snprintf(line, ZC_DESCRIPTION_MAX, "zonecast: frame set \"%s\" %s.",
                        event->id ? shorten(name, zc_names_string(names, event->id)) : "Frame",
                        cause);
    const struct zc_location *location = zc_names_location(names, event->id);
    return snprintf(line, ZC_DESCRIPTION_MAX, "zonecast: zone \"%s\" at %s:%" PRIu32 " %s.",
                    shorten(name, zc_names_label(names, event->id)),
                    shorten(file, zc_names_string(names, location->file)), location->line, cause);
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
