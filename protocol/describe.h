/* Words for the events that are about the capture itself. */
#ifndef ZC_PROTOCOL_DESCRIBE_H
#define ZC_PROTOCOL_DESCRIBE_H

#include "protocol/names.h"

enum {
    ZC_DESCRIPTION_MAX = 1024
};

/* Writes one line, starting "zonecast: ", for a ZC_EV_REPAIR, ZC_EV_DROPS or ZC_EV_GAP. */
struct zc_text zc_describe(char line[ZC_DESCRIPTION_MAX], const struct zc_event *event,
                           const struct zc_names *names);

#endif
