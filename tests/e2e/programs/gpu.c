/* Commands for GPUs. They act on the latest to be made. */
#include "puppet.h"

#include <stdlib.h>
#include <string.h>

static zc_gpu gpu;
static zc_gpu_zone open_zones[16];
static int depth;

/* NAME API TICKS PERIOD CALIBRATED */
static void gpu_new(char **args)
{
    gpu = zc_gpu_new(args[0], (enum zc_gpu_api)number(args[1]), (int64_t)number(args[2]),
                     strtof(args[3], NULL), number(args[4]));
}

/* QUERY [NAME [STACK_DEPTH]]. Without a name it is the macro's zone "draw". */
static void gpu_begin(char **args)
{
    uint16_t query = (uint16_t)number(args[0]);
    if (!args[1]) {
        open_zones[depth++] = ZC_GPU_ZONE_BEGIN(gpu, query, "draw");
        return;
    }
    struct zc_source source = {.name = args[1], .name_size = strlen(args[1])};
    zc_callstack stack = args[2] ? zc_callstack_capture((int)number(args[2])) : (zc_callstack){0};
    open_zones[depth++] = zc_gpu_zone_begin_with(gpu, query, &source, stack);
}

/* QUERY. With no zone open, it ends the last one again. */
static void gpu_end(char **args)
{
    depth -= depth > 0;
    zc_gpu_zone_end(open_zones[depth], (uint16_t)number(args[0]));
}

/* QUERY TICKS */
static void gpu_time(char **args)
{
    zc_gpu_time(gpu, (uint16_t)number(args[0]), (int64_t)number(args[1]));
}

/* TICKS ELAPSED */
static void gpu_calibrate(char **args)
{
    zc_gpu_calibrate(gpu, (int64_t)number(args[0]), (int64_t)number(args[1]));
}

/* TICKS */
static void gpu_sync(char **args)
{
    zc_gpu_sync(gpu, (int64_t)number(args[0]));
}

const struct command gpu_commands[] = {
    {"gpu_new", gpu_new},
    {"gpu_begin", gpu_begin},
    {"gpu_end", gpu_end},
    {"gpu_time", gpu_time},
    {"gpu_calibrate", gpu_calibrate},
    {"gpu_sync", gpu_sync},
    {0},
};
