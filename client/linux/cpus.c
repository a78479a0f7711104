#include "client/linux/system.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/sysinfo.h>

enum {
    LOAD_INTERVAL = 100000000
};

/* Returns -1 if the kernel does not say. */
static long read_topology(int cpu, const char *what)
{
    char path[96];
    char text[32];
    snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu%d/topology/%s", cpu, what);
    zc_read_text_file(path, text, sizeof text);
    return *text ? strtol(text, NULL, 10) : -1;
}

cpu_set_t zc_online_cpus(void)
{
    /* A container may have no such list, or an invented one. */
    cpu_set_t cpus = {0};
    sched_getaffinity(0, sizeof cpus, &cpus);

    char list[4096]; /* Such as "0-3,8". */
    zc_read_text_file("/sys/devices/system/cpu/online", list, sizeof list);
    for (char *at = list; *at >= '0' && *at <= '9'; at += *at == ',') {
        size_t first = strtoul(at, &at, 10);
        size_t last = *at == '-' ? strtoul(at + 1, &at, 10) : first;
        for (size_t cpu = first; cpu <= last && cpu < CPU_SETSIZE; cpu++)
            CPU_SET(cpu, &cpus);
    }
    return cpus;
}

void zc_log_topology(struct zc_log *log)
{
    for (int cpu = 0, count = get_nprocs_conf(); cpu < count; cpu++) {
        long core = read_topology(cpu, "core_id");
        long package = read_topology(cpu, "physical_package_id");
        long die = read_topology(cpu, "die_id");
        if (core >= 0)
            zc_log_add(log, (struct zc_event){.kind = ZC_EV_CPU,
                                              .id = (uint32_t)cpu,
                                              .aux = (uint32_t)core,
                                              .value = (uint64_t)(package > 0 ? package : 0) |
                                                       (uint64_t)(die > 0 ? die : 0) << 32});
    }
}

void zc_log_cpu_load(struct zc_log *log, struct zc_cpu_load *last)
{
    if (log->now - last->time < LOAD_INTERVAL)
        return;

    /* The first line is "cpu", then user, nice, system, idle, iowait, irq, softirq and steal. */
    char stat[256] = "";
    zc_reread_text_file(&last->file, "/proc/stat", stat, sizeof stat);
    struct zc_cpu_load now = {.file = last->file, .time = log->now};
    char *field = stat + 3;
    for (int i = 0; i < 8; i++) {
        uint64_t ticks = strtoull(field, &field, 10);
        now.total += ticks;
        now.busy += i == 3 || i == 4 ? 0 : ticks;
    }
    if (last->total && now.total > last->total && now.busy >= last->busy) {
        uint64_t total = now.total - last->total;
        float percent = 100 * (float)zc_min(now.busy - last->busy, total) / (float)total;
        zc_log_add(log, (struct zc_event){.kind = ZC_EV_CPU_LOAD,
                                          .time = now.time,
                                          .value = zc_load32(&percent)});
    }
    *last = now;
}
