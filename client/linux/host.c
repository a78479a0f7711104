#include "client/linux/system.h"

#include "protocol/text.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>
#include <unistd.h>

#ifdef __x86_64__
#include <cpuid.h>
#endif

void zc_reread_text_file(struct zc_descriptor *file, const char *path, char *text, size_t capacity)
{
    if (!zc_descriptor_is_ours(*file))
        *file = zc_descriptor_adopt(open(path, O_RDONLY | O_CLOEXEC));
    ssize_t size = pread(file->fd, text, capacity - 1, 0);
    text[size > 0 ? size : 0] = '\0';
}

void zc_read_text_file(const char *path, char *text, size_t capacity)
{
    struct zc_descriptor file = {0};
    zc_reread_text_file(&file, path, text, capacity);
    zc_descriptor_close(file);
}

/* Returns the model's name, which may be in `brand`. */
static const char *describe_cpu(struct zc_process *process, uint32_t brand[13])
{
#ifdef __x86_64__
    uint32_t a;
    uint32_t vendor[3];
    process->cpu = ZC_CPU_X86_64;
    __cpuid(0, a, vendor[0], vendor[2], vendor[1]);
    memcpy(process->cpu_vendor, vendor, sizeof process->cpu_vendor);
    __cpuid(1, a, vendor[0], vendor[2], vendor[1]);
    process->cpu_signature = (a & 0xfff) | (a & 0xfff0000) >> 4;

    for (size_t i = 0; i < 3; i++)
        __cpuid(0x80000002 + i, brand[4 * i], brand[4 * i + 1], brand[4 * i + 2], brand[4 * i + 3]);
    return (const char *)brand + strspn((const char *)brand, " ");
#else
    /* The kernel has no name for it, only the register that identifies its maker and model. */
    char *id = (char *)brand;
    process->cpu = ZC_CPU_ARM64;
    zc_read_text_file("/sys/devices/system/cpu/cpu0/regs/identification/midr_el1", id, 19);
    return id[0] ? id : "unknown";
#endif
}

void zc_describe_process(struct zc_process *process)
{
    struct stat program = {0};
    uint32_t brand[13] = {0};
    const char *model = describe_cpu(process, brand);

    /* Not stat(), which under an emulator describes the emulator. */
    struct zc_descriptor file = zc_descriptor_adopt(open("/proc/self/exe", O_PATH | O_CLOEXEC));
    fstat(file.fd, &program);
    zc_descriptor_close(file);
    process->pid = (uint32_t)getpid();

    /* Reproducible builds date their files 0, which would keep a viewer from asking for sources. */
    process->executable_time = zc_max((uint64_t)program.st_mtime, 1);
    struct zc_text name = zc_text_of(program_invocation_short_name);
    process->name[zc_text_copy(process->name, name, sizeof process->name - 1)] = '\0';

    struct utsname system = {0};
    struct sysinfo totals = {0};
    uname(&system);
    sysinfo(&totals);
    snprintf(process->host, sizeof process->host,
             "OS: %s %s\nHost: %s\nArch: %s\nCPU: %s\nCPU cores: %d\nRAM: %lu MB\n"
             "Client: zonecast %s\n",
             system.sysname, system.release, system.nodename, system.machine, model, get_nprocs(),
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
