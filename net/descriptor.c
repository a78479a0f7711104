#include "net/descriptor.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    /* Within the 64 that a process starts with: growing the table stalls a threaded one. */
    LOWEST = 40
};

/* Never 0, unless the descriptor is closed. */
static uint32_t identity_of(int fd)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return 0;
    uint64_t mixed = (status.st_ino ^ (uint64_t)status.st_dev << 40) * 0x9e3779b97f4a7c15U;
    return (uint32_t)(mixed >> 32) | 1;
}

struct zc_descriptor zc_descriptor_of(int fd)
{
    return (struct zc_descriptor){fd, identity_of(fd)};
}

struct zc_descriptor zc_descriptor_adopt(int fd)
{
    if (fd < 0)
        return (struct zc_descriptor){.fd = -1};
    struct zc_descriptor low = zc_descriptor_of(fd);
    int high = fd < LOWEST ? fcntl(fd, F_DUPFD_CLOEXEC, LOWEST) : -1;
    if (high < 0)
        return low;
    zc_descriptor_close(low);
    return (struct zc_descriptor){high, low.identity};
}

bool zc_descriptor_is_ours(struct zc_descriptor descriptor)
{
    return descriptor.identity && identity_of(descriptor.fd) == descriptor.identity;
}

void zc_descriptor_close(struct zc_descriptor descriptor)
{
    if (zc_descriptor_is_ours(descriptor))
        close(descriptor.fd);
}
