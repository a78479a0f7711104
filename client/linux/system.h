/* What the client needs from Linux beyond POSIX. */
#ifndef ZC_CLIENT_LINUX_SYSTEM_H
#define ZC_CLIENT_LINUX_SYSTEM_H

#include "net/descriptor.h"
#include "protocol/log.h"
#include "protocol/process.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>

/* ---- memory.c ---- */

/* Faults in the pages of a fresh allocation with one call. */
void zc_memory_populate(void *memory, size_t size);
void zc_memory_after_fork(void);

/* Whether an allocation has ever failed. */
bool zc_memory_has_run_out(void);

/* ---- spill.c ---- */

/* Keeps a backlog in private files that have no name, up to `limit` bytes. */
struct zc_spill zc_spill_to_disk(uint64_t limit);

/* ---- threads.c ---- */

/* Set by the one thread, besides the owner of the log, that makes small allocations. */
extern _Thread_local bool zc_thread_is_sampler __attribute__((tls_model("initial-exec")));

/* Remembers where the process may run, for zc_thread_start(). */
void zc_note_allowed_cpus(void);

/*
 * Starts a thread of ours: with every signal blocked, and without the caller's real-time policy or
 * its choice of core. Returns 0 or a negative errno value.
 */
int zc_thread_start(pthread_t *thread, void *(*run)(void *), void *argument);

uint32_t zc_thread_id(void);
bool zc_thread_exists(uint32_t id);

/* The kernel's name for the calling thread, which goes to `name`; or "Main thread". */
const char *zc_thread_system_name(char name[16]);

/* The same for any thread of the process. Returns null if it is gone. */
const char *zc_thread_name_of(uint32_t id, char name[16]);

/* Whether zc_thread_start() made it. That is remembered for a second after its end. */
bool zc_thread_is_ours(uint32_t id);

/* What pthread_getcpuclockid() gives, for a thread that is known only by its id. */
clockid_t zc_thread_clock(uint32_t id);

/* Nanoseconds that our threads have used, with those that have ended. One may count twice. */
uint64_t zc_our_cpu_time(void);

#define ZC_THREADS_FOLDER "/proc/self/task"

/* Calls `visit` for each of the host's threads. `folder` is a descriptor for the above. */
void zc_threads_visit(int folder, void (*visit)(void *context, uint32_t id), void *context);

void zc_threads_after_fork(void);

/* Whether our threads are all that keeps the process alive. */
bool zc_only_our_threads_remain(void);

/* Sleeps for at most `milliseconds`, unless *word has changed from `value`. */
void zc_wait_on(_Atomic uint32_t *word, uint32_t value, int milliseconds);
void zc_wake_waiters(_Atomic uint32_t *word);

/* Acts as a full memory fence on every running thread. Returns false if it is not allowed. */
bool zc_fence_all_threads(void);

/* ---- signals.c: for a signal handler ---- */

const void *zc_interrupted_address(const ucontext_t *context);

/* Has `signal` sent to the calling thread. A second call moves the time. */
void zc_signal_after(int signal, int milliseconds);

/* Has the process die of this signal, as if it had had no handler. */
void zc_die_on_return(const siginfo_t *cause);

/* ---- cpus.c ---- */

cpu_set_t zc_online_cpus(void);
void zc_log_topology(struct zc_log *log);

struct zc_cpu_load {
    struct zc_descriptor file;
    uint64_t time;
    uint64_t busy;
    uint64_t total;
};

/* Logs the whole machine's load since the last reading, unless that was under 100 ms ago. */
void zc_log_cpu_load(struct zc_log *log, struct zc_cpu_load *last);

/* ---- host.c ---- */

/* Reads the start of a file as a string, which is empty on failure. */
void zc_read_text_file(const char *path, char *text, size_t capacity);

/* The same, keeping it open: each new descriptor is a chance for the host to close it under us. */
void zc_reread_text_file(struct zc_descriptor *file, const char *path, char *text, size_t capacity);

/* Fills in all but the start. */
void zc_describe_process(struct zc_process *process);

bool zc_counter_is_trusted(void);

/* The main program's read-only segments: text there can neither change nor be unloaded. */
void zc_find_constants(uintptr_t *start, uintptr_t *end);

#endif
