#include "protocol/welcome.h"
#include "protocol/tracy/tracy.h"

enum {
    LONGEST_PERIOD = 1000000000 /* The viewer adds it to times. */
};

void zc_tracy_welcome(const struct zc_tracy *tracy, bool late, uint64_t frames, uint64_t time)
{
    const struct zc_process *process = &tracy->capture->process;
    const struct zc_event *sampling =
        zc_state_lasting(&tracy->capture->log->state, ZC_EV_SAMPLING, 0);
    struct zc_welcome welcome = {
        .nanoseconds_per_tick = 1,
        .origin = tracy->origin,
        .init_end = late ? tracy->origin + 1 : time,
        .resolution = 1,
        .start_unix_seconds = process->start_unix / 1000000000,
        .executable_time = process->executable_time,
        .pid = process->pid,
        .sampling_period = sampling ? zc_min(sampling->value, LONGEST_PERIOD) : 0,
        /* A free's allocation may be from before the history, or in a gap. */
        .flags = ZC_WELCOME_IGNORE_STRAY_FREES | (late ? ZC_WELCOME_ON_DEMAND : 0) |
                 (tracy->capture->resolver ? ZC_WELCOME_CODE_TRANSFER : 0),
        .cpu = (uint8_t)process->cpu,
        .cpu_signature = process->cpu_signature,
    };
    memcpy(welcome.cpu_vendor, process->cpu_vendor, sizeof welcome.cpu_vendor);
    zc_text_copy(welcome.name, zc_text_of(process->name), sizeof welcome.name - 1);
    zc_text_copy(welcome.host, zc_text_of(process->host), sizeof welcome.host - 1);

    const size_t split = ZC_WELCOME_SPLIT;
    const uint64_t event_cost = 0;
    zc_buffer_append(tracy->wire.out, &welcome, split);
    if (tracy->dialect.long_welcome)
        zc_buffer_append(tracy->wire.out, &event_cost, sizeof event_cost);
    zc_buffer_append(tracy->wire.out, (const uint8_t *)&welcome + split, sizeof welcome - split);

    const uint64_t on_demand[] = {frames, time};
    if (late)
        zc_buffer_append(tracy->wire.out, on_demand, sizeof on_demand);
}
