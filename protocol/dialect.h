/* The versions of Tracy's protocol, as data. */
#ifndef ZC_PROTOCOL_DIALECT_H
#define ZC_PROTOCOL_DIALECT_H

#include <stdbool.h>
#include <stdint.h>

/* Tracy's records, under the names that Tracy has for them. */
enum zc_record {
    ZC_T_ZONE_BEGIN,
    ZC_T_ZONE_BEGIN_32,
    ZC_T_ZONE_BEGIN_16,
    ZC_T_ZONE_END,
    ZC_T_ZONE_END_32,
    ZC_T_ZONE_END_16,
    ZC_T_ZONE_BEGIN_ALLOC_SRC_LOC,
    ZC_T_ZONE_TEXT,
    ZC_T_ZONE_NAME,
    ZC_T_ZONE_COLOR,
    ZC_T_ZONE_VALUE,
    ZC_T_MESSAGE,
    ZC_T_MESSAGE_COLOR,
    ZC_T_MESSAGE_APP_INFO,
    ZC_T_PLOT_DATA_INT,
    ZC_T_PLOT_DATA_FLOAT,
    ZC_T_PLOT_DATA_DOUBLE,
    ZC_T_PLOT_CONFIG,
    ZC_T_FRAME_MARK_MSG,
    ZC_T_FRAME_MARK_MSG_START,
    ZC_T_FRAME_MARK_MSG_END,
    ZC_T_FIBER_ENTER,
    ZC_T_FIBER_LEAVE,
    ZC_T_THREAD_CONTEXT,
    ZC_T_TERMINATE,
    ZC_T_KEEP_ALIVE,
    ZC_T_SINGLE_STRING_DATA,
    ZC_T_SINGLE_STRING_DATA_8,
    ZC_T_SOURCE_LOCATION_PAYLOAD,
    ZC_T_SOURCE_LOCATION,
    ZC_T_STRING_DATA,
    ZC_T_THREAD_NAME,
    ZC_T_PLOT_NAME,
    ZC_T_FRAME_NAME,
    ZC_T_FIBER_NAME,
    ZC_T_ACK_SERVER_QUERY_NOOP,
    ZC_T_RECORDS
};

struct zc_dialect {
    uint32_t protocol;
    bool packed;     /* Zone times and prefix strings have short forms. */
    bool severities; /* Messages have one. */
    uint8_t ids[ZC_T_RECORDS];
};

/* The protocols below, for a message about one that is not among them. */
#define ZC_DIALECTS_SPOKEN "76 (Tracy 0.13) and 82 (Tracy 0.14)"

/* Returns false if the protocol is not one that we speak. */
bool zc_dialect_load(struct zc_dialect *dialect, uint32_t protocol);

#endif
