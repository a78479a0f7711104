/*
 * pthread's mutexes and reader-writer locks, shown in the viewer.
 *
 *     static struct zc_mutex jobs = ZC_MUTEX_INIT("jobs");
 *     zc_mutex_lock(&jobs);
 *
 * Each function returns what its pthread namesake does. For a mutex with attributes, call
 * pthread_mutex_init() on its `native` member before its first use. Under ZONECAST_DISABLE they are
 * the pthread calls and nothing more.
 */
#ifndef ZONECAST_MUTEX_H
#define ZONECAST_MUTEX_H

#include <errno.h>
#include <pthread.h>

#include "zonecast.h"

struct zc_mutex {
    pthread_mutex_t native;
    struct zc_lock lock;
};

#define ZC_MUTEX_INIT(name)                           \
    {                                                 \
        PTHREAD_MUTEX_INITIALIZER, ZC_LOCK_INIT(name) \
    }

/* A robust mutex is held even when its result is that the last owner died. */
static inline int zc_mutex_locked_(struct zc_mutex *mutex, int result)
{
    if (result == 0 || result == EOWNERDEAD)
        zc_lock_obtain(&mutex->lock);
    return result;
}

static inline int zc_mutex_trylock(struct zc_mutex *mutex)
{
    return zc_mutex_locked_(mutex, pthread_mutex_trylock(&mutex->native));
}

/* A lock that is free takes no wait, which saves an event. */
static inline int zc_mutex_lock(struct zc_mutex *mutex)
{
#ifndef ZONECAST_DISABLE
    int result = zc_mutex_trylock(mutex);
    if (result != EBUSY)
        return result;
    zc_lock_wait(&mutex->lock);
#endif
    return zc_mutex_locked_(mutex, pthread_mutex_lock(&mutex->native));
}

static inline int zc_mutex_unlock(struct zc_mutex *mutex)
{
    zc_lock_release(&mutex->lock);
    return pthread_mutex_unlock(&mutex->native);
}

static inline int zc_mutex_destroy(struct zc_mutex *mutex)
{
    zc_lock_destroy(&mutex->lock);
    return pthread_mutex_destroy(&mutex->native);
}

static inline void zc_cond_woke_(void *mutex)
{
    zc_lock_obtain(&((struct zc_mutex *)mutex)->lock);
}

/* With a null deadline it waits without one. The mutex is held again even if it is cancelled. */
static inline int zc_cond_timedwait(pthread_cond_t *condition, struct zc_mutex *mutex,
                                    const struct timespec *deadline)
{
    int result;
    zc_lock_release(&mutex->lock);
#ifndef ZONECAST_DISABLE
    pthread_cleanup_push(zc_cond_woke_, mutex);
#endif
    result = deadline ? pthread_cond_timedwait(condition, &mutex->native, deadline)
                      : pthread_cond_wait(condition, &mutex->native);
#ifndef ZONECAST_DISABLE
    pthread_cleanup_pop(result != EPERM && result != ENOTRECOVERABLE);
#endif
    return result;
}

static inline int zc_cond_wait(pthread_cond_t *condition, struct zc_mutex *mutex)
{
    return zc_cond_timedwait(condition, mutex, NULL);
}

/* Strict ISO C hides these, unless _POSIX_C_SOURCE asks for them. */
#ifdef PTHREAD_RWLOCK_INITIALIZER

struct zc_rwlock {
    pthread_rwlock_t native;
    struct zc_lock lock;
    bool writing; /* Guarded by the lock itself. */
};

#define ZC_RWLOCK_INIT(name)                                         \
    {                                                                \
        PTHREAD_RWLOCK_INITIALIZER, ZC_SHARED_LOCK_INIT(name), false \
    }

static inline int zc_rwlock_locked_(struct zc_rwlock *rwlock, bool writing, int result)
{
    if (result == 0 && writing) {
        rwlock->writing = true;
        zc_lock_obtain(&rwlock->lock);
    } else if (result == 0) {
        zc_lock_obtain_shared(&rwlock->lock);
    }
    return result;
}

static inline int zc_rwlock_tryrdlock(struct zc_rwlock *rwlock)
{
    return zc_rwlock_locked_(rwlock, false, pthread_rwlock_tryrdlock(&rwlock->native));
}

static inline int zc_rwlock_trywrlock(struct zc_rwlock *rwlock)
{
    return zc_rwlock_locked_(rwlock, true, pthread_rwlock_trywrlock(&rwlock->native));
}

static inline int zc_rwlock_rdlock(struct zc_rwlock *rwlock)
{
#ifndef ZONECAST_DISABLE
    if (zc_rwlock_tryrdlock(rwlock) == 0)
        return 0;
    zc_lock_wait_shared(&rwlock->lock);
#endif
    return zc_rwlock_locked_(rwlock, false, pthread_rwlock_rdlock(&rwlock->native));
}

static inline int zc_rwlock_wrlock(struct zc_rwlock *rwlock)
{
#ifndef ZONECAST_DISABLE
    if (zc_rwlock_trywrlock(rwlock) == 0)
        return 0;
    zc_lock_wait(&rwlock->lock);
#endif
    return zc_rwlock_locked_(rwlock, true, pthread_rwlock_wrlock(&rwlock->native));
}

static inline int zc_rwlock_unlock(struct zc_rwlock *rwlock)
{
    if (rwlock->writing) {
        rwlock->writing = false;
        zc_lock_release(&rwlock->lock);
    } else {
        zc_lock_release_shared(&rwlock->lock);
    }
    return pthread_rwlock_unlock(&rwlock->native);
}

static inline int zc_rwlock_destroy(struct zc_rwlock *rwlock)
{
    zc_lock_destroy(&rwlock->lock);
    return pthread_rwlock_destroy(&rwlock->native);
}

#endif

#endif
