#include "crew.h"

#include <err.h>
#include <pthread.h>
#include <stdlib.h>

#include "ticks.h"

struct member {
    struct player player;
    unsigned index;
    uint64_t cpu_ns;
};

/* The barrier orders every access to the job and to the members' results. */
static struct {
    pthread_barrier_t barrier;
    const struct job *job;
    struct member *members;
    unsigned size;
} crew;

static void serve(struct member *member)
{
    for (;;) {
        pthread_barrier_wait(&crew.barrier);
        const struct job *job = crew.job;
        size_t first = job->count * member->index / crew.size;
        size_t end = job->count * (member->index + 1) / crew.size;

        uint64_t start = clock_ns(CLOCK_THREAD_CPUTIME_ID);
        player_play(&member->player, job->bench_case, job->varied, end - first,
                    job->samples ? job->samples + first : NULL);
        member->cpu_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID) - start;
        pthread_barrier_wait(&crew.barrier);
    }
}

/* Puts real frames beneath the cases, so that every call stack has as many as it asks for. */
__attribute__((noinline)) static void descend(struct member *member, unsigned frames)
{
    static void (*volatile const bottom)(struct member *) = serve; /* It might return. */
    if (frames)
        descend(member, frames - 1);
    else
        bottom(member);
    __asm__ volatile(""); /* No tail call. */
}

static void *start_member(void *member)
{
    descend(member, STACK_DEPTH);
    return NULL;
}

void crew_start(unsigned threads)
{
    crew.size = threads;
    crew.members = aligned_alloc(_Alignof(struct member), threads * sizeof *crew.members);
    if (!crew.members || pthread_barrier_init(&crew.barrier, NULL, threads + 1))
        errx(EXIT_FAILURE, "no memory for %u threads", threads);

    for (unsigned i = 0; i < threads; i++) {
        pthread_t thread;
        crew.members[i].index = i;
        player_init(&crew.members[i].player, i);
        if (pthread_create(&thread, NULL, start_member, &crew.members[i]))
            errx(EXIT_FAILURE, "cannot start %u threads", threads);
    }
}

uint64_t crew_run(const struct job *job)
{
    crew.job = job;
    pthread_barrier_wait(&crew.barrier);
    pthread_barrier_wait(&crew.barrier);

    uint64_t cpu_ns = 0;
    for (unsigned i = 0; i < crew.size; i++)
        cpu_ns += crew.members[i].cpu_ns;
    return cpu_ns;
}
