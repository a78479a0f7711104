/* For work on the host's threads that makes system calls. */
#ifndef ZC_CLIENT_UNNOTICED_H
#define ZC_CLIENT_UNNOTICED_H

#include <errno.h>
#include <pthread.h>

struct zc_unnoticed {
    int error;
    int cancel_state;
};

static inline struct zc_unnoticed zc_unnoticed_begin(void)
{
    struct zc_unnoticed saved = {.error = errno};
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &saved.cancel_state);
    return saved;
}

static inline void zc_unnoticed_end(const struct zc_unnoticed *saved)
{
    pthread_setcancelstate(saved->cancel_state, &(int){0});
    errno = saved->error;
}

/* To the end of the block, errno is kept and nothing is a cancellation point. */
#define ZC_UNNOTICED                                                                         \
    const struct zc_unnoticed unnoticed __attribute__((cleanup(zc_unnoticed_end), unused)) = \
        zc_unnoticed_begin()

#endif
