/* The versions of Tracy's protocol, as data. */
#ifndef ZC_PROTOCOL_DIALECT_H
#define ZC_PROTOCOL_DIALECT_H

#include <stdbool.h>
#include <stdint.h>

/* Tracy's records, under the names that Tracy has for them. Variants follow their plain form. */
enum zc_record {
    ZC_T_ZONE_BEGIN,
    ZC_T_ZONE_BEGIN_32,
    ZC_T_ZONE_BEGIN_16,
    ZC_T_ZONE_BEGIN_CALLSTACK,
    ZC_T_ZONE_BEGIN_CALLSTACK_32,
    ZC_T_ZONE_BEGIN_CALLSTACK_16,
    ZC_T_ZONE_END,
    ZC_T_ZONE_END_32,
    ZC_T_ZONE_END_16,
    ZC_T_ZONE_BEGIN_ALLOC_SRC_LOC,
    ZC_T_ZONE_BEGIN_ALLOC_SRC_LOC_CALLSTACK,
    ZC_T_ZONE_TEXT,
    ZC_T_ZONE_NAME,
    ZC_T_ZONE_COLOR,
    ZC_T_ZONE_VALUE,
    ZC_T_MESSAGE,
    ZC_T_MESSAGE_COLOR,
    ZC_T_MESSAGE_CALLSTACK,
    ZC_T_MESSAGE_COLOR_CALLSTACK,
    ZC_T_MESSAGE_APP_INFO,
    ZC_T_PLOT_DATA_INT,
    ZC_T_PLOT_DATA_FLOAT,
    ZC_T_PLOT_DATA_DOUBLE,
    ZC_T_PLOT_CONFIG,
    ZC_T_FRAME_MARK_MSG,
    ZC_T_FRAME_MARK_MSG_START,
    ZC_T_FRAME_MARK_MSG_END,
    ZC_T_FRAME_IMAGE,
    ZC_T_FRAME_IMAGE_DATA,
    ZC_T_FIBER_ENTER,
    ZC_T_FIBER_LEAVE,
    ZC_T_MEM_ALLOC,
    ZC_T_MEM_ALLOC_NAMED,
    ZC_T_MEM_ALLOC_CALLSTACK,
    ZC_T_MEM_ALLOC_CALLSTACK_NAMED,
    ZC_T_MEM_FREE,
    ZC_T_MEM_FREE_NAMED,
    ZC_T_MEM_FREE_CALLSTACK,
    ZC_T_MEM_FREE_CALLSTACK_NAMED,
    ZC_T_MEM_DISCARD,
    ZC_T_MEM_DISCARD_CALLSTACK,
    ZC_T_MEM_NAME_PAYLOAD,
    ZC_T_LOCK_WAIT,
    ZC_T_LOCK_OBTAIN,
    ZC_T_LOCK_RELEASE,
    ZC_T_LOCK_SHARED_WAIT,
    ZC_T_LOCK_SHARED_OBTAIN,
    ZC_T_LOCK_SHARED_RELEASE,
    ZC_T_LOCK_MARK,
    ZC_T_LOCK_NAME,
    ZC_T_LOCK_ANNOUNCE,
    ZC_T_LOCK_TERMINATE,
    ZC_T_GPU_ZONE_BEGIN,
    ZC_T_GPU_ZONE_BEGIN_CALLSTACK,
    ZC_T_GPU_ZONE_BEGIN_ALLOC_SRC_LOC,
    ZC_T_GPU_ZONE_BEGIN_ALLOC_SRC_LOC_CALLSTACK,
    ZC_T_GPU_ZONE_END,
    ZC_T_GPU_TIME,
    ZC_T_GPU_NEW_CONTEXT,
    ZC_T_GPU_CONTEXT_NAME,
    ZC_T_GPU_CALIBRATION,
    ZC_T_GPU_TIME_SYNC,
    ZC_T_SECTION_ENTER,
    ZC_T_SECTION_LEAVE,
    ZC_T_SECTION_SETUP,
    ZC_T_PARAM_SETUP,
    ZC_T_SYS_TIME_REPORT,
    ZC_T_CPU_TOPOLOGY,
    ZC_T_CALLSTACK_PAYLOAD,
    ZC_T_CALLSTACK,
    ZC_T_CALLSTACK_SERIAL,
    ZC_T_CALLSTACK_FRAME_SIZE,
    ZC_T_CALLSTACK_FRAME,
    ZC_T_SYMBOL_INFORMATION,
    ZC_T_SYMBOL_CODE,
    ZC_T_SOURCE_CODE,
    ZC_T_ACK_SYMBOL_CODE_NOT_AVAILABLE,
    ZC_T_ACK_SOURCE_CODE_NOT_AVAILABLE,
    ZC_T_THREAD_CONTEXT,
    ZC_T_CRASH_REPORT,
    ZC_T_CRASH,
    ZC_T_TERMINATE,
    ZC_T_KEEP_ALIVE,
    ZC_T_SINGLE_STRING_DATA,
    ZC_T_SINGLE_STRING_DATA_8,
    ZC_T_SECOND_STRING_DATA,
    ZC_T_SECOND_STRING_DATA_8,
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
    bool packed;       /* Zone times and prefix strings have short forms. */
    bool severities;   /* Messages have one. */
    bool buttons;      /* A parameter can be one. */
    bool long_welcome; /* It has one more field. */
    uint8_t last_gpu_api;
    uint8_t ids[ZC_T_RECORDS];
};

enum {
    ZC_T_ABSENT = 255 /* The id of a record that a dialect lacks. */
};

static inline bool zc_dialect_has(const struct zc_dialect *dialect, enum zc_record record)
{
    return dialect->ids[record] != ZC_T_ABSENT;
}

/* The protocols below, for a message about one that is not among them. */
#define ZC_DIALECTS_SPOKEN "69 (Tracy 0.11.1), 74 (Tracy 0.12), 76 (Tracy 0.13) and 82 (Tracy 0.14)"

/* Returns false if the protocol is not one that we speak. */
bool zc_dialect_load(struct zc_dialect *dialect, uint32_t protocol);

#endif
