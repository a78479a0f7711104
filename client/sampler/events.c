/* The keeper makes the system calls themselves, since sanitizers know one table of descriptors. */
#include "client/sampler/events.h"

#include "client/linux/system.h"
#include "client/sampler/sandbox.h"
#include "client/sampler/source.h"
#include "client/tail.h"
#include "protocol/bytes.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    RING_MIN = 128 << 10,
    RING_MAX = 16 << 20,
    ALL_RINGS_MAX = 64 << 20,
    RING_NANOSECONDS = 100000000, /* What a ring should have room for. */
    RING_SAMPLES_MIN = 32,
    STACK_COPY_MIN = 8 << 10,
    HOLDERS_MAX = 64,
    LISTINGS_MAX = 4,
    LISTED_MAX = 1 << 16,
    FOREVER = INT32_MAX
};

enum phase {
    OPENING,
    OPEN,
    ENDED
};

/* The atomics are sequentially consistent. Leaving OPENING publishes the rest. */
static struct keeper {
    pthread_t thread;
    _Atomic uint32_t phase;
    int error;
    struct zc_rings *rings;
    cpu_set_t cpus; /* Those that get a ring. */
    size_t ring_size;
    struct perf_event_attr attributes;

    /* A pair of sockets. The keeper ends when the one in the host's table does. */
    struct zc_descriptor leash;
    struct zc_descriptor collar;           /* It becomes descriptor 0 of the keeper's table. */
    struct pollfd polls[ZC_RINGS_MAX + 1]; /* Each ring's, and then the collar. */
    int first_event;                       /* The descriptors from here on are for threads. */

    pthread_t holders[HOLDERS_MAX];
    size_t holder_count;
    _Atomic uint32_t holders_ready;

    size_t listed_count;
} keeper;

static uint32_t listed[LISTED_MAX];

static int open_event(const struct perf_event_attr *attributes, uint32_t thread, size_t cpu,
                      int ring)
{
    const unsigned long into_ring = PERF_FLAG_FD_OUTPUT | PERF_FLAG_FD_NO_GROUP;
    long fd = syscall(SYS_perf_event_open, attributes, thread, cpu, ring, ring < 0 ? 0 : into_ring);
    return fd < 0 ? -errno : (int)fd;
}

static int close_from(int first, unsigned flags)
{
    return syscall(SYS_close_range, first, ~0U, flags) == 0 ? 0 : -errno;
}

/* ---- Rings ---------------------------------------------------------------------------------- */

static void unmap_rings(void)
{
    for (size_t cpu = 0; cpu < keeper.rings->count; cpu++) {
        if (keeper.rings->of_cpu[cpu])
            munmap(keeper.rings->of_cpu[cpu], keeper.ring_size + (size_t)getpagesize());
        keeper.rings->of_cpu[cpu] = NULL;
    }
}

/* A ring belongs to an event that counts nothing, on this thread, which outlives all the others. */
static int map_ring(size_t cpu)
{
    const struct perf_event_attr owner = {
        .size = sizeof owner,
        .type = PERF_TYPE_SOFTWARE,
        .config = PERF_COUNT_SW_DUMMY,
        .exclude_kernel = 1,
        .use_clockid = 1,
        .clockid = CLOCK_MONOTONIC,
        .watermark = 1,
        .wakeup_watermark = (uint32_t)keeper.ring_size / 4,
    };
    keeper.polls[cpu] = (struct pollfd){-1, POLLIN, 0};
    if (!CPU_ISSET(cpu, &keeper.cpus))
        return 0;
    int fd = keeper.polls[cpu].fd = open_event(&owner, 0, cpu, -1);
    if (fd < 0)
        return fd;
    void *ring = mmap(NULL, keeper.ring_size + (size_t)getpagesize(), PROT_READ | PROT_WRITE,
                      MAP_SHARED, fd, 0);
    if (ring == MAP_FAILED)
        return -ENOBUFS;
    keeper.rings->of_cpu[cpu] = ring;
    return 0;
}

/* They count as locked memory. Half of the limit is left for the host's io_uring, RDMA and perf. */
static size_t room_for_rings(void)
{
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct held[_LINUX_CAPABILITY_U32S_3] = {0};
    struct rlimit limit;
    syscall(SYS_capget, &header, held);
    if (held[0].effective & CAP_TO_MASK(CAP_IPC_LOCK) || getrlimit(RLIMIT_MEMLOCK, &limit) != 0)
        return ALL_RINGS_MAX;
    return zc_min(limit.rlim_cur / 2, ALL_RINGS_MAX);
}

static int map_rings(void)
{
    size_t room = room_for_rings() / (size_t)CPU_COUNT(&keeper.cpus);
    size_t wanted = RING_NANOSECONDS / keeper.attributes.sample_period * ZC_STACK_COPY_MAX;
    keeper.ring_size = (size_t)RING_SAMPLES_MIN * ZC_STACK_COPY_MAX;
    while (keeper.ring_size < zc_min(wanted, RING_MAX))
        keeper.ring_size *= 2;
    while (keeper.ring_size > RING_MIN && keeper.ring_size > room)
        keeper.ring_size /= 2;

    for (;; keeper.ring_size /= 2) {
        int error = 0;
        for (size_t cpu = 0; cpu < keeper.rings->count && !error; cpu++)
            error = map_ring(cpu);
        if (error != -ENOBUFS || keeper.ring_size == RING_MIN)
            return error;
        unmap_rings();
        close_from(1, 0);
    }
}

/* ---- Threads -------------------------------------------------------------------------------- */

static void *hold(void *unused)
{
    (void)unused;
    zc_thread_tail = &zc_muted_tail;
    close_from(INT32_MAX, CLOSE_RANGE_UNSHARE);
    keeper.holders_ready++;
    zc_wake_waiters(&keeper.holders_ready);
    for (uint32_t phase; (phase = keeper.phase) != ENDED;)
        zc_wait_on(&keeper.phase, phase, FOREVER);
    close_from(0, 0);
    return NULL;
}

/* When the table is full, another thread takes a copy of it. Returns whether there is room now. */
static bool make_room(void)
{
    if (keeper.holder_count == HOLDERS_MAX ||
        zc_thread_start(&keeper.holders[keeper.holder_count], hold, NULL) != 0)
        return false;
    keeper.holder_count++;
    for (uint32_t ready; (ready = keeper.holders_ready) != keeper.holder_count;)
        zc_wait_on(&keeper.holders_ready, ready, FOREVER);
    return close_from(keeper.first_event, 0) == 0;
}

static int attach_on(uint32_t thread, size_t cpu)
{
    struct perf_event_attr *attributes = &keeper.attributes;
    int fd = open_event(attributes, thread, cpu, keeper.polls[cpu].fd);
    if ((fd == -EACCES || fd == -EPERM) && !attributes->exclude_kernel) {
        attributes->exclude_kernel = 1;
        fd = open_event(attributes, thread, cpu, keeper.polls[cpu].fd);
    }
    if (fd == -EMFILE && make_room())
        fd = open_event(attributes, thread, cpu, keeper.polls[cpu].fd);
    return fd < 0 ? fd : 0;
}

static void attach(void *attached, uint32_t thread)
{
    for (size_t i = 0; i < keeper.listed_count; i++) {
        if (listed[i] == thread)
            return;
    }
    int error = keeper.listed_count < LISTED_MAX ? 0 : -EMFILE;
    if (!error)
        listed[keeper.listed_count++] = thread;
    for (size_t cpu = 0; cpu < keeper.rings->count && !error; cpu++)
        error = keeper.rings->of_cpu[cpu] ? attach_on(thread, cpu) : 0;
    *(size_t *)attached += !error;
    if (error && error != -ESRCH) {
        keeper.error = error;
        keeper.rings->unsampled_threads++;
    }
}

/*
 * A thread that starts meanwhile may or may not inherit events. It is given its own in any case,
 * and the reader passes over what comes twice.
 */
static int attach_all(void)
{
    int folder = (int)syscall(SYS_openat, AT_FDCWD, ZC_THREADS_FOLDER, O_DIRECTORY);
    if (folder < 0)
        return -errno;
    keeper.first_event = folder + 1;
    size_t attached = 0;
    for (int i = 0; i < LISTINGS_MAX; i++) {
        size_t before = keeper.listed_count;
        zc_threads_visit(folder, attach, &attached);
        if (keeper.listed_count == before)
            break;
    }
    return attached ? 0 : keeper.error;
}

/* ---- The keeper ----------------------------------------------------------------------------- */

static void enter(enum phase phase)
{
    keeper.phase = phase;
    zc_wake_waiters(&keeper.phase);
}

static int open_all(void)
{
    int error = map_rings();
    if (error)
        return error;

    /* A ring must last from one round to the next, with time to spare, before stacks can be deep.
     */
    size_t samples =
        zc_max(RING_NANOSECONDS / 4 / keeper.attributes.sample_period, RING_SAMPLES_MIN);
    keeper.attributes.sample_stack_user =
        (uint32_t)zc_min(zc_max(keeper.ring_size / samples, STACK_COPY_MIN), ZC_STACK_COPY_MAX) &
        ~7U;
    return attach_all();
}

static void watch(void)
{
    size_t count = keeper.rings->count;
    keeper.polls[count] = (struct pollfd){0, POLLIN, 0};
    while ((syscall(SYS_ppoll, keeper.polls, count + 1, NULL, NULL, 0) >= 0 || errno == EINTR) &&
           !keeper.polls[count].revents)
        zc_sampler_wake();
}

static void *keep(void *unused)
{
    (void)unused;
    zc_thread_tail = &zc_muted_tail;
    pthread_setname_np(pthread_self(), "zonecast-perf");
    keeper.error = close_from(keeper.collar.fd + 1, CLOSE_RANGE_UNSHARE);
    if (keeper.error) {
        enter(ENDED);
        return NULL;
    }
    bool has_collar = zc_descriptor_is_ours(keeper.collar);
    syscall(SYS_dup3, keeper.collar.fd, 0, 0);
    close_from(1, 0);

    keeper.error = has_collar ? open_all() : -EBADF;
    if (!keeper.error) {
        enter(OPEN);
        watch();
    }
    enter(ENDED);
    for (size_t i = 0; i < keeper.holder_count; i++)
        pthread_join(keeper.holders[i], NULL);
    close_from(0, 0);
    zc_sampler_wake();
    return NULL;
}

int zc_events_open(struct zc_rings *rings, const struct perf_event_attr *model)
{
    int ends[2];
    if (zc_perf_would_kill())
        return -EPERM;

    /* The kernel would take any that could be plugged in: in a virtual machine, often hundreds. */
    cpu_set_t cpus = zc_online_cpus();
    if (!CPU_COUNT(&cpus))
        return -ENODEV;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return -errno;
    struct zc_descriptor collar = zc_descriptor_adopt(ends[0]);
    *rings = (struct zc_rings){0};
    for (size_t cpu = 0; cpu < ZC_RINGS_MAX; cpu++)
        rings->count = CPU_ISSET(cpu, &cpus) ? cpu + 1 : rings->count;
    keeper = (struct keeper){.rings = rings,
                             .cpus = cpus,
                             .attributes = *model,
                             .leash = zc_descriptor_adopt(ends[1]),
                             .collar = collar};

    int error = zc_thread_start(&keeper.thread, keep, NULL);
    while (!error && keeper.phase == OPENING)
        zc_wait_on(&keeper.phase, OPENING, FOREVER);
    zc_descriptor_close(collar);
    if (error)
        zc_descriptor_close(keeper.leash);
    else if ((error = keeper.error))
        zc_events_close(rings);
    return error;
}

void zc_events_close(struct zc_rings *rings)
{
    /* A child may have a copy of it, so closing is not enough. */
    if (zc_descriptor_is_ours(keeper.leash))
        shutdown(keeper.leash.fd, SHUT_RDWR);
    zc_descriptor_close(keeper.leash);
    keeper.leash = (struct zc_descriptor){0};
    pthread_join(keeper.thread, NULL);
    unmap_rings();
    rings->count = 0;
}

bool zc_events_have_ended(void)
{
    return keeper.phase == ENDED;
}

void zc_events_after_fork(void)
{
    zc_descriptor_close(keeper.collar);
    keeper.collar = (struct zc_descriptor){0};
    zc_descriptor_close(keeper.leash);
    keeper.leash = (struct zc_descriptor){0};
}
