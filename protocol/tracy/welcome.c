#include "protocol/tracy/tracy.h"

enum {
    FLAG_ON_DEMAND = 1,
    FLAG_IGNORE_STRAY_FREES = 2, /* The allocation may be from before the history, or in a gap. */
    FLAG_CODE_TRANSFER = 4,

    LONGEST_PERIOD = 1000000000 /* The viewer adds it to times. */
};

struct __attribute__((packed)) welcome {
    double nanoseconds_per_tick;
    uint64_t origin;
    uint64_t init_end;
    uint64_t resolution;
    uint64_t start_unix_seconds;
    uint64_t executable_time; /* 0 keeps the viewer from asking for source files. */
    uint64_t pid;
    uint64_t sampling_period;
    uint8_t flags;
    uint8_t cpu;
    char cpu_vendor[12];
    uint32_t cpu_signature;
    char name[64];
    char host[1024];
};

_Static_assert(sizeof(struct welcome) == 1170, "the welcome is sent as it is");

void zc_tracy_welcome(const struct zc_tracy *tracy, bool late, uint64_t frames, uint64_t time)
{
    const struct zc_process *process = &tracy->capture->process;
    const struct zc_event *sampling =
        zc_state_lasting(&tracy->capture->log->state, ZC_EV_SAMPLING, 0);
    struct welcome welcome = {
        .nanoseconds_per_tick = 1,
        .origin = tracy->origin,
        .init_end = late ? tracy->origin + 1 : time,
        .resolution = 1,
        .start_unix_seconds = process->start_unix / 1000000000,
        .executable_time = process->executable_time,
        .pid = process->pid,
        .sampling_period = sampling ? zc_min(sampling->value, LONGEST_PERIOD) : 0,
        .flags = FLAG_IGNORE_STRAY_FREES | (late ? FLAG_ON_DEMAND : 0) |
                 (tracy->capture->resolver ? FLAG_CODE_TRANSFER : 0),
        .cpu = (uint8_t)process->cpu,
        .cpu_signature = process->cpu_signature,
    };
    memcpy(welcome.cpu_vendor, process->cpu_vendor, sizeof welcome.cpu_vendor);
    zc_text_copy(welcome.name, zc_text_of(process->name), sizeof welcome.name - 1);
    zc_text_copy(welcome.host, zc_text_of(process->host), sizeof welcome.host - 1);

    const size_t split = offsetof(struct welcome, resolution);
    const uint64_t event_cost = 0;
    zc_buffer_append(tracy->wire.out, &welcome, split);
    if (tracy->dialect.long_welcome)
        zc_buffer_append(tracy->wire.out, &event_cost, sizeof event_cost);
    zc_buffer_append(tracy->wire.out, (const uint8_t *)&welcome + split, sizeof welcome - split);

    const uint64_t on_demand[] = {frames, time};
    if (late)
        zc_buffer_append(tracy->wire.out, on_demand, sizeof on_demand);
}
