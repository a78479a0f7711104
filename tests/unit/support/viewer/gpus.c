/* GPU contexts and their zones. */
#include "tests/unit/support/viewer/subject.h"

enum {
    SERIAL = 1,
    ALLOCATED = 2,
    WITH_STACK = 4
};

struct gpu {
    bool made;
    bool calibrated;
    bool one_stack;
    struct table depths;      /* By thread. */
    struct table outstanding; /* By query. */
};

static struct gpu *read_gpu(struct viewer *viewer)
{
    struct gpu *gpu = table_get(&viewer->gpus, read_field(viewer, 1), sizeof *gpu);
    demand(viewer, gpu->made, "a GPU context is made first");
    return gpu;
}

static void read_context(struct viewer *viewer, int form)
{
    (void)form;
    static const uint64_t last_apis[] = {5, 8, 9, 10};
    read_tail(viewer, 16);
    uint64_t thread = read_field(viewer, 4);
    read_field(viewer, 4);
    struct gpu *gpu = table_get(&viewer->gpus, read_field(viewer, 1), sizeof *gpu);
    demand(viewer, !gpu->made, "a GPU context is made once");
    gpu->made = true;
    gpu->one_stack = thread;
    gpu->calibrated = read_field(viewer, 1) & 1;
    uint64_t api = read_field(viewer, 1);
    demand(viewer, api && api <= last_apis[viewer->column], "a GPU's API is one that it knows");
    transcribe(viewer, "gpu of api %" PRIu64, api);
}

static void read_name(struct viewer *viewer, int form)
{
    (void)form;
    read_gpu(viewer);
    transcribe(viewer, "gpu is \"%s\"", empty_slot(viewer, SLOT_STRING)->data);
}

static void read_clocks(struct viewer *viewer, int calibrates)
{
    read_tail(viewer, calibrates ? 24 : 16);
    demand(viewer, read_gpu(viewer)->calibrated || !calibrates, "a calibration was promised");
}

static void read_edge(struct viewer *viewer, int form, bool begins)
{
    enum clock clock = form & SERIAL ? CLOCK_SERIAL : CLOCK_THREAD;
    uint64_t time = time_of_delta(viewer, clock, read_field(viewer, 8));
    uint64_t thread = read_field(viewer, 4);
    uint64_t query = read_field(viewer, 2);
    struct gpu *gpu = read_gpu(viewer);
    size_t *depth = table_get(&gpu->depths, begins && gpu->one_stack ? 0 : thread, sizeof *depth);
    if (demand(viewer, begins || *depth, "a GPU zone's end matches a begin"))
        *depth += begins ? 1 : -1;
    bool *outstanding = table_get(&gpu->outstanding, query, sizeof *outstanding);
    demand(viewer, !*outstanding, "an outstanding GPU query is not used");
    *outstanding = true;
    transcribe(viewer, "%" PRIu64 " gpu %s %" PRIu64, time, begins ? "begin" : "end", query);
}

static void read_begin(struct viewer *viewer, int form)
{
    read_edge(viewer, form, true);
    if (form & ALLOCATED)
        use_allocated_location(viewer);
    else
        use_location(viewer, read_field(viewer, 8));
    if (form & WITH_STACK)
        empty_slot(viewer, form & SERIAL ? SLOT_SERIAL_STACK : SLOT_THREAD_STACK);
}

static void read_end(struct viewer *viewer, int form)
{
    read_edge(viewer, form, false);
}

static void read_time(struct viewer *viewer, int form)
{
    (void)form;
    uint64_t ticks = viewer->clocks[CLOCK_GPU] += read_field(viewer, 8);
    uint64_t query = read_field(viewer, 2);
    bool *outstanding = table_get(&read_gpu(viewer)->outstanding, query, sizeof *outstanding);
    demand(viewer, *outstanding, "a GPU time is for an outstanding query");
    *outstanding = false;
    transcribe(viewer, "gpu query %" PRIu64 " = %" PRIu64, query, ticks);
}

static const struct record records[] = {
    {{79, 81, 82, 95}, read_context, 0},                    /* GpuNewContext */
    {{49, 51, 51, 61}, read_name, 0},                       /* GpuContextName */
    {{60, 62, 63, 76}, read_clocks, true},                  /* GpuCalibration */
    {{61, 63, 64, 77}, read_clocks, false},                 /* GpuTimeSync */
    {{48, 50, 50, 60}, read_time, 0},                       /* GpuTime */
    {{33, 35, 35, 45}, read_begin, 0},                      /* GpuZoneBegin */
    {{34, 36, 36, 46}, read_begin, WITH_STACK},             /* GpuZoneBeginCallstack */
    {{35, 37, 37, 47}, read_begin, ALLOCATED},              /* GpuZoneBeginAllocSrcLoc */
    {{36, 38, 38, 48}, read_begin, ALLOCATED | WITH_STACK}, /* GpuZoneBeginAllocSrcLocCallstack */
    {{37, 39, 39, 49}, read_end, 0},                        /* GpuZoneEnd */
    /* The same five, Serial. */
    {{38, 40, 40, 50}, read_begin, SERIAL},
    {{39, 41, 41, 51}, read_begin, SERIAL | WITH_STACK},
    {{40, 42, 42, 52}, read_begin, SERIAL | ALLOCATED},
    {{41, 43, 43, 53}, read_begin, SERIAL | ALLOCATED | WITH_STACK},
    {{42, 44, 44, 54}, read_end, SERIAL},
    {.read = NULL},
};

static void release_gpu(void *object)
{
    struct gpu *gpu = object;
    table_free(&gpu->depths, NULL);
    table_free(&gpu->outstanding, NULL);
}

static void release(struct viewer *viewer)
{
    table_free(&viewer->gpus, release_gpu);
}

const struct subject gpus_subject = {records, release};
