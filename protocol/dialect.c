#include "protocol/dialect.h"

#include "protocol/bytes.h"

static const struct zc_dialect dialects[] = {
    {.protocol = 76},
    {.protocol = 82, .packed = true, .severities = true},
};

enum {
    NONE = 255
};

/* A column for each of those. */
static const uint8_t ids[ZC_T_RECORDS][ZC_COUNT(dialects)] = {
    [ZC_T_ZONE_BEGIN] = {15, 19},
    [ZC_T_ZONE_BEGIN_32] = {NONE, 20},
    [ZC_T_ZONE_BEGIN_16] = {NONE, 21},
    [ZC_T_ZONE_END] = {17, 25},
    [ZC_T_ZONE_END_32] = {NONE, 26},
    [ZC_T_ZONE_END_16] = {NONE, 27},
    [ZC_T_ZONE_BEGIN_ALLOC_SRC_LOC] = {7, 7},
    [ZC_T_ZONE_TEXT] = {0, 0},
    [ZC_T_ZONE_NAME] = {1, 1},
    [ZC_T_ZONE_COLOR] = {68, 81},
    [ZC_T_ZONE_VALUE] = {69, 82},
    [ZC_T_MESSAGE] = {2, 2},
    [ZC_T_MESSAGE_COLOR] = {3, 3},
    [ZC_T_MESSAGE_APP_INFO] = {6, 6},
    [ZC_T_PLOT_DATA_INT] = {45, 55},
    [ZC_T_PLOT_DATA_FLOAT] = {46, 56},
    [ZC_T_PLOT_DATA_DOUBLE] = {47, 57},
    [ZC_T_PLOT_CONFIG] = {93, 106},
    [ZC_T_FRAME_MARK_MSG] = {70, 83},
    [ZC_T_FRAME_MARK_MSG_START] = {71, 84},
    [ZC_T_FRAME_MARK_MSG_END] = {72, 85},
    [ZC_T_FIBER_ENTER] = {58, 68},
    [ZC_T_FIBER_LEAVE] = {59, 69},
    [ZC_T_THREAD_CONTEXT] = {62, 75},
    [ZC_T_TERMINATE] = {60, 73},
    [ZC_T_KEEP_ALIVE] = {61, 74},
    [ZC_T_SINGLE_STRING_DATA] = {99, 112},
    [ZC_T_SINGLE_STRING_DATA_8] = {NONE, 114},
    [ZC_T_SOURCE_LOCATION_PAYLOAD] = {107, 122},
    [ZC_T_SOURCE_LOCATION] = {74, 87},
    [ZC_T_STRING_DATA] = {104, 119},
    [ZC_T_THREAD_NAME] = {105, 120},
    [ZC_T_PLOT_NAME] = {106, 121},
    [ZC_T_FRAME_NAME] = {110, 125},
    [ZC_T_FIBER_NAME] = {116, 131},
    [ZC_T_ACK_SERVER_QUERY_NOOP] = {95, 108},
};

bool zc_dialect_load(struct zc_dialect *dialect, uint32_t protocol)
{
    for (size_t column = 0; column < ZC_COUNT(dialects); column++) {
        if (dialects[column].protocol != protocol)
            continue;
        *dialect = dialects[column];
        for (size_t record = 0; record < ZC_T_RECORDS; record++)
            dialect->ids[record] = ids[record][column];
        return true;
    }
    return false;
}
