/* What a viewer is told about the program before any event. */
#ifndef ZC_PROTOCOL_PROCESS_H
#define ZC_PROTOCOL_PROCESS_H

#include <stdint.h>

enum zc_cpu {
    ZC_CPU_UNKNOWN = 0,
    ZC_CPU_X86_64 = 2,
    ZC_CPU_ARM64 = 4
};

struct zc_process {
    uint64_t start;           /* When profiling started, on the events' clock. */
    uint64_t start_unix;      /* The same moment, in nanoseconds since 1970. */
    uint64_t executable_time; /* When the program's file was written, in seconds since 1970. */
    uint32_t pid;
    enum zc_cpu cpu;
    char cpu_vendor[12];    /* On x86. It has no terminator. */
    uint32_t cpu_signature; /* Likewise: stepping, model and family, as a viewer wants them. */
    char name[64];
    char host[1024]; /* Lines of text about the machine. */
};

#endif
