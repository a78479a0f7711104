/*
 * A descriptor in a process that is not ours. A daemon closes every descriptor it has, and the next
 * file that it opens gets the same number; so we check what a number stands for before each use.
 */
#ifndef ZC_NET_DESCRIPTOR_H
#define ZC_NET_DESCRIPTOR_H

#include <stdbool.h>
#include <stdint.h>

/* All zeros is none. It is small enough to be atomic. */
struct zc_descriptor {
    int fd;
    uint32_t identity;
} __attribute__((aligned(8)));

/* Notes what a number stands for now. */
struct zc_descriptor zc_descriptor_of(int fd);

/*
 * Takes over what a system call has just returned, and moves it above the numbers that the host
 * will get next. If that was a failure, the result has an `fd` of -1 and errno is unchanged.
 */
struct zc_descriptor zc_descriptor_adopt(int fd);

/* These two are safe in a signal handler. */
bool zc_descriptor_is_ours(struct zc_descriptor descriptor);
void zc_descriptor_close(struct zc_descriptor descriptor);

#endif
