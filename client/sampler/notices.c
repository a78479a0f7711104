#include "client/sampler/notices.h"

#include "client/linux/system.h"
#include "client/sampler/sandbox.h"
#include "protocol/names.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

static const char *remedy_for(int error)
{
    char level[16];
    zc_read_text_file("/proc/sys/kernel/perf_event_paranoid", level, sizeof level);
    bool is_refusal = error == EPERM || error == EACCES;
    if (is_refusal && strtol(level, NULL, 10) > 2)
        return "or run `sysctl kernel.perf_event_paranoid=2`";
    if ((is_refusal || error == ENOSYS) && zc_is_under_seccomp())
        return "or have the seccomp filter allow perf_event_open (in Docker, --cap-add PERFMON)";
    if (error == ENOBUFS)
        return "or allow more locked memory (`ulimit -l`)";
    if (error == ENOSYS || error == EINVAL)
        return "since perf events need Linux 5.13 or later";
    return is_refusal ? "or give the program CAP_PERFMON" : "which need no perf events";
}

#define PRINT(format, ...) snprintf(line, sizeof line, "zonecast: " format ".", __VA_ARGS__)

void zc_notice_log(struct zc_log *log, enum zc_notice notice, uint32_t number)
{
    char line[320];
    int size;
    if (notice == ZC_NOTICE_NO_PERF)
        size =
            PRINT("there are no samples or context switches, because perf events cannot be "
                  "opened (%s). Set ZONECAST_SAMPLE_HZ=1000 to sample with timers and a signal, %s",
                  strerrordesc_np((int)number), remedy_for((int)number));
    else if (notice == ZC_NOTICE_NO_TIMERS)
        size =
            PRINT("there are no samples, because perf events cannot be opened and neither can "
                  "timers (%s). They need /proc, timer_create, process_vm_readv and a free signal",
                  strerrordesc_np((int)number));
    else if (notice == ZC_NOTICE_UNSAMPLED_THREADS)
        size = PRINT(
            "%u threads are not sampled, for lack of descriptors or memory. Raise `ulimit -n`",
            number);
    else
        size =
            PRINT("samples have filled their room for call stacks. From here on, a stack that is "
                  "new keeps only its innermost function, under \"%s\"",
                  "(too many call stacks)");

    zc_log_add(log, (struct zc_event){.kind = ZC_EV_THREAD, .id = zc_thread_id()});
    if (log->state.thread && !log->state.thread->name)
        zc_log_add(log, (struct zc_event){.kind = ZC_EV_THREAD_NAME, .id = ZC_STRING_ZONECAST});
    zc_log_add(log, (struct zc_event){.kind = ZC_EV_MESSAGE,
                                      .id = ZC_SEVERITY_WARNING,
                                      .time = log->now,
                                      .text = line,
                                      .size = (uint32_t)size});
}
