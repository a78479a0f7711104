/* Locking a pthread mutex and unlocking it. */
#include <pthread.h>

#include "driver/player.h"

enum {
    SHARED_LOCKS = 32
};

/* No other thread takes this lock. */
static void lock_loop(struct player *player, size_t count)
{
    static __thread struct probe_mutex mutex;
    static __thread bool ready;
    (void)player;
    if (!ready)
        probe_mutex_init(&mutex);
    ready = true;

    while (count--) {
        probe_lock(&mutex);
        probe_unlock(&mutex);
    }
}

static struct {
    struct probe_mutex mutex __attribute__((aligned(128)));
} shared_locks[SHARED_LOCKS];

static void init_shared_locks(void)
{
    for (size_t i = 0; i < SHARED_LOCKS; i++)
        probe_mutex_init(&shared_locks[i].mutex);
}

/* Every thread takes these, and works while it holds one, so that others sometimes wait. */
static void lock_step(struct player *player, const struct step *step)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, init_shared_locks);

    struct probe_mutex *mutex = &shared_locks[step->name % SHARED_LOCKS].mutex;
    probe_lock(mutex);
    player_inside(player, step, 0);
    probe_unlock(mutex);
}
