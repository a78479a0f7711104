#include "protocol/dialect.h"

#include "protocol/bytes.h"

static const struct zc_dialect dialects[] = {
    {.protocol = 69, .long_welcome = true, .last_gpu_api = 5},
    {.protocol = 74, .long_welcome = true, .last_gpu_api = 8},
    {.protocol = 76, .last_gpu_api = 9},
    {.protocol = 82, .packed = true, .severities = true, .buttons = true, .last_gpu_api = 10},
};

#define NONE ZC_T_ABSENT

/* A column for each of those. */
static const uint8_t ids[ZC_T_RECORDS][ZC_COUNT(dialects)] = {
    [ZC_T_ZONE_BEGIN] = {15, 15, 15, 19},
    [ZC_T_ZONE_BEGIN_32] = {NONE, NONE, NONE, 20},
    [ZC_T_ZONE_BEGIN_16] = {NONE, NONE, NONE, 21},
    [ZC_T_ZONE_BEGIN_CALLSTACK] = {16, 16, 16, 22},
    [ZC_T_ZONE_BEGIN_CALLSTACK_32] = {NONE, NONE, NONE, 23},
    [ZC_T_ZONE_BEGIN_CALLSTACK_16] = {NONE, NONE, NONE, 24},
    [ZC_T_ZONE_END] = {17, 17, 17, 25},
    [ZC_T_ZONE_END_32] = {NONE, NONE, NONE, 26},
    [ZC_T_ZONE_END_16] = {NONE, NONE, NONE, 27},
    [ZC_T_ZONE_BEGIN_ALLOC_SRC_LOC] = {7, 7, 7, 7},
    [ZC_T_ZONE_BEGIN_ALLOC_SRC_LOC_CALLSTACK] = {8, 8, 8, 8},
    [ZC_T_ZONE_TEXT] = {0, 0, 0, 0},
    [ZC_T_ZONE_NAME] = {1, 1, 1, 1},
    [ZC_T_ZONE_COLOR] = {65, 67, 68, 81},
    [ZC_T_ZONE_VALUE] = {66, 68, 69, 82},
    [ZC_T_MESSAGE] = {2, 2, 2, 2},
    [ZC_T_MESSAGE_COLOR] = {3, 3, 3, 3},
    [ZC_T_MESSAGE_CALLSTACK] = {4, 4, 4, 4},
    [ZC_T_MESSAGE_COLOR_CALLSTACK] = {5, 5, 5, 5},
    [ZC_T_MESSAGE_APP_INFO] = {6, 6, 6, 6},
    [ZC_T_PLOT_DATA_INT] = {43, 45, 45, 55},
    [ZC_T_PLOT_DATA_FLOAT] = {44, 46, 46, 56},
    [ZC_T_PLOT_DATA_DOUBLE] = {45, 47, 47, 57},
    [ZC_T_PLOT_CONFIG] = {90, 92, 93, 106},
    [ZC_T_FRAME_MARK_MSG] = {67, 69, 70, 83},
    [ZC_T_FRAME_MARK_MSG_START] = {68, 70, 71, 84},
    [ZC_T_FRAME_MARK_MSG_END] = {69, 71, 72, 85},
    [ZC_T_FRAME_IMAGE] = {14, 14, 14, 18},
    [ZC_T_FRAME_IMAGE_DATA] = {107, 109, 111, 126},
    [ZC_T_FIBER_ENTER] = {55, 57, 58, 68},
    [ZC_T_FIBER_LEAVE] = {56, 58, 59, 69},
    [ZC_T_MEM_ALLOC] = {25, 25, 25, 35},
    [ZC_T_MEM_ALLOC_NAMED] = {26, 26, 26, 36},
    [ZC_T_MEM_ALLOC_CALLSTACK] = {29, 29, 29, 39},
    [ZC_T_MEM_ALLOC_CALLSTACK_NAMED] = {30, 30, 30, 40},
    [ZC_T_MEM_FREE] = {27, 27, 27, 37},
    [ZC_T_MEM_FREE_NAMED] = {28, 28, 28, 38},
    [ZC_T_MEM_FREE_CALLSTACK] = {31, 31, 31, 41},
    [ZC_T_MEM_FREE_CALLSTACK_NAMED] = {32, 32, 32, 42},
    [ZC_T_MEM_DISCARD] = {NONE, 33, 33, 43},
    [ZC_T_MEM_DISCARD_CALLSTACK] = {NONE, 34, 34, 44},
    [ZC_T_MEM_NAME_PAYLOAD] = {98, 100, 101, 116},
    [ZC_T_LOCK_WAIT] = {18, 18, 18, 28},
    [ZC_T_LOCK_OBTAIN] = {19, 19, 19, 29},
    [ZC_T_LOCK_RELEASE] = {20, 20, 20, 30},
    [ZC_T_LOCK_SHARED_WAIT] = {21, 21, 21, 31},
    [ZC_T_LOCK_SHARED_OBTAIN] = {22, 22, 22, 32},
    [ZC_T_LOCK_SHARED_RELEASE] = {23, 23, 23, 33},
    [ZC_T_LOCK_MARK] = {74, 76, 77, 90},
    [ZC_T_LOCK_NAME] = {24, 24, 24, 34},
    [ZC_T_LOCK_ANNOUNCE] = {72, 74, 75, 88},
    [ZC_T_LOCK_TERMINATE] = {73, 75, 76, 89},
    [ZC_T_GPU_ZONE_BEGIN] = {33, 35, 35, 45},
    [ZC_T_GPU_ZONE_BEGIN_CALLSTACK] = {34, 36, 36, 46},
    [ZC_T_GPU_ZONE_BEGIN_ALLOC_SRC_LOC] = {35, 37, 37, 47},
    [ZC_T_GPU_ZONE_BEGIN_ALLOC_SRC_LOC_CALLSTACK] = {36, 38, 38, 48},
    [ZC_T_GPU_ZONE_END] = {37, 39, 39, 49},
    [ZC_T_GPU_TIME] = {48, 50, 50, 60},
    [ZC_T_GPU_NEW_CONTEXT] = {79, 81, 82, 95},
    [ZC_T_GPU_CONTEXT_NAME] = {49, 51, 51, 61},
    [ZC_T_GPU_CALIBRATION] = {60, 62, 63, 76},
    [ZC_T_GPU_TIME_SYNC] = {61, 63, 64, 77},
    [ZC_T_SECTION_ENTER] = {NONE, NONE, NONE, 70},
    [ZC_T_SECTION_LEAVE] = {NONE, NONE, NONE, 71},
    [ZC_T_SECTION_SETUP] = {NONE, NONE, NONE, 72},
    [ZC_T_PARAM_SETUP] = {91, 93, 94, 107},
    [ZC_T_SYS_TIME_REPORT] = {81, 83, 84, 97},
    [ZC_T_CPU_TOPOLOGY] = {95, 97, 98, 111},
    [ZC_T_CALLSTACK_PAYLOAD] = {104, 106, 108, 123},
    [ZC_T_CALLSTACK] = {10, 10, 10, 10},
    [ZC_T_CALLSTACK_SERIAL] = {9, 9, 9, 9},
    [ZC_T_CALLSTACK_FRAME_SIZE] = {50, 52, 53, 63},
    [ZC_T_CALLSTACK_FRAME] = {80, 82, 83, 96},
    [ZC_T_SYMBOL_INFORMATION] = {51, 53, 54, 64},
    [ZC_T_SYMBOL_CODE] = {110, 112, 114, 129},
    [ZC_T_SOURCE_CODE] = {111, 113, 115, 130},
    [ZC_T_ACK_SYMBOL_CODE_NOT_AVAILABLE] = {94, 96, 97, 110},
    [ZC_T_ACK_SOURCE_CODE_NOT_AVAILABLE] = {93, 95, 96, 109},
    [ZC_T_THREAD_CONTEXT] = {59, 61, 62, 75},
    [ZC_T_CRASH_REPORT] = {63, 65, 66, 79},
    [ZC_T_CRASH] = {62, 64, 65, 78},
    [ZC_T_TERMINATE] = {57, 59, 60, 73},
    [ZC_T_KEEP_ALIVE] = {58, 60, 61, 74},
    [ZC_T_SINGLE_STRING_DATA] = {96, 98, 99, 112},
    [ZC_T_SINGLE_STRING_DATA_8] = {NONE, NONE, NONE, 114},
    [ZC_T_SECOND_STRING_DATA] = {97, 99, 100, 113},
    [ZC_T_SECOND_STRING_DATA_8] = {NONE, NONE, NONE, 115},
    [ZC_T_SOURCE_LOCATION_PAYLOAD] = {103, 105, 107, 122},
    [ZC_T_SOURCE_LOCATION] = {71, 73, 74, 87},
    [ZC_T_STRING_DATA] = {100, 102, 104, 119},
    [ZC_T_THREAD_NAME] = {101, 103, 105, 120},
    [ZC_T_PLOT_NAME] = {102, 104, 106, 121},
    [ZC_T_FRAME_NAME] = {106, 108, 110, 125},
    [ZC_T_FIBER_NAME] = {112, 114, 116, 131},
    [ZC_T_ACK_SERVER_QUERY_NOOP] = {92, 94, 95, 108},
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
