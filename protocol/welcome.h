/* What a client says after the status, in Tracy's dialects. */
#ifndef ZC_PROTOCOL_WELCOME_H
#define ZC_PROTOCOL_WELCOME_H

#include <stddef.h>
#include <stdint.h>

enum zc_welcome_flags {
    ZC_WELCOME_ON_DEMAND = 1, /* Two u64 follow: the frame marks so far, and the present tick. */
    ZC_WELCOME_IGNORE_STRAY_FREES = 2,
    ZC_WELCOME_CODE_TRANSFER = 4,
    ZC_WELCOME_COMBINE_SAMPLES = 8
};

struct __attribute__((packed)) zc_welcome {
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

_Static_assert(sizeof(struct zc_welcome) == 1170, "the welcome is sent as it is");

enum {
    /* Here a long welcome has one more u64, the cost of an event. */
    ZC_WELCOME_SPLIT = offsetof(struct zc_welcome, resolution)
};

#endif
