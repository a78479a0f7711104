/* The numbers of the Fuchsia trace format, which its reader and its writer share. */
#ifndef ZC_FORMATS_FXT_FXT_H
#define ZC_FORMATS_FXT_FXT_H

#include <stdint.h>

static const uint64_t ZC_FXT_MAGIC = 0x0016547846040010;

enum {
    ZC_FXT_WORDS_MAX = 4095, /* In any record but a large one. */
    ZC_FXT_TEXT_MAX = 32000,
    ZC_FXT_ARGUMENTS_MAX = 15,
    ZC_FXT_STRINGS = 1 << 15, /* The size of the table; entry 0 is not used. */
    ZC_FXT_THREADS = 1 << 8,
    ZC_FXT_INLINE = 0x8000 /* In a string reference: the rest is a size, and the text follows. */
};

enum zc_fxt_record {
    ZC_FXT_METADATA,
    ZC_FXT_INITIALIZATION,
    ZC_FXT_STRING,
    ZC_FXT_THREAD,
    ZC_FXT_EVENT,
    ZC_FXT_BLOB,
    ZC_FXT_USERSPACE_OBJECT,
    ZC_FXT_KERNEL_OBJECT,
    ZC_FXT_SCHEDULER,
    ZC_FXT_LOG,
    ZC_FXT_PROFILER,
    ZC_FXT_LARGE = 15
};

enum zc_fxt_metadata {
    ZC_FXT_PROVIDER_INFO = 1,
    ZC_FXT_PROVIDER_SECTION,
    ZC_FXT_PROVIDER_EVENT,
    ZC_FXT_TRACE_INFO
};

enum zc_fxt_event {
    ZC_FXT_INSTANT,
    ZC_FXT_COUNTER,
    ZC_FXT_DURATION_BEGIN,
    ZC_FXT_DURATION_END,
    ZC_FXT_DURATION_COMPLETE,
    ZC_FXT_ASYNC_BEGIN,
    ZC_FXT_ASYNC_INSTANT,
    ZC_FXT_ASYNC_END,
    ZC_FXT_FLOW_BEGIN,
    ZC_FXT_FLOW_STEP,
    ZC_FXT_FLOW_END
};

enum zc_fxt_object {
    ZC_FXT_OBJECT_PROCESS = 1,
    ZC_FXT_OBJECT_THREAD
};

enum zc_fxt_scheduler {
    ZC_FXT_LEGACY_SWITCH,
    ZC_FXT_SWITCH,
    ZC_FXT_WAKEUP
};

enum zc_fxt_thread_state {
    ZC_FXT_NEW,
    ZC_FXT_RUNNING,
    ZC_FXT_SUSPENDED,
    ZC_FXT_BLOCKED,
    ZC_FXT_DYING,
    ZC_FXT_DEAD
};

enum zc_fxt_profiler {
    ZC_FXT_MODULE,
    ZC_FXT_MMAP,
    ZC_FXT_BACKTRACE
};

#endif
