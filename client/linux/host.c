#include "client/linux/system.h"

#include "protocol/text.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>
#include <unistd.h>

void zc_read_text_file(const char *path, char *text, size_t capacity)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t size = fd < 0 ? 0 : read(fd, text, capacity - 1);
    text[size > 0 ? size : 0] = '\0';
    if (fd >= 0)
        close(fd);
}

void zc_describe_process(struct zc_process *process)
{
    process->pid = (uint32_t)getpid();
#ifdef __x86_64__
    process->cpu = ZC_CPU_X86_64;
#else
    process->cpu = ZC_CPU_ARM64;
#endif
    struct zc_text name = zc_text_of(program_invocation_short_name);
    process->name[zc_text_copy(process->name, name, sizeof process->name - 1)] = '\0';

    struct utsname system = {0};
    struct sysinfo totals = {0};
    uname(&system);
    sysinfo(&totals);
    snprintf(process->host, sizeof process->host,
             "OS: %s %s\nHost: %s\nArch: %s\nCPU cores: %d\nRAM: %lu MB\nClient: zonecast %s\n",
             system.sysname, system.release, system.nodename, system.machine, get_nprocs(),
             totals.totalram * totals.mem_unit >> 20, ZC_VERSION);
}

bool zc_counter_is_trusted(void)
{
#ifdef __x86_64__
    /* The kernel takes the counter off this list once it has seen it drift or jump. */
    char sources[256];
    zc_read_text_file("/sys/devices/system/clocksource/clocksource0/available_clocksource", sources,
                      sizeof sources);
    return strncmp(sources, "tsc ", 4) == 0 || strstr(sources, " tsc ");
#else
    return true; /* The architecture requires one counter, of fixed rate, for all cores. */
#endif
}

static int note_constants(struct dl_phdr_info *program, size_t size, void *context)
{
    (void)size;
    uintptr_t *range = context;
    for (size_t i = 0; i < program->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &program->dlpi_phdr[i];
        if (segment->p_type != PT_LOAD)
            continue;
        if (segment->p_flags & PF_W)
            break;
        if (!range[1])
            range[0] = program->dlpi_addr + segment->p_vaddr;
        range[1] = program->dlpi_addr + segment->p_vaddr + segment->p_memsz;
    }
    return 1; /* The main program comes first, and the others may be unloaded. */
}

void zc_find_constants(uintptr_t *start, uintptr_t *end)
{
    uintptr_t range[2] = {0};
    dl_iterate_phdr(note_constants, range);
    *start = range[0];
    *end = range[1];
}
