/*
 * Each spilled segment is a file of its own that lives only as a mapping. It takes no descriptor
 * and no memory until it is read, and its disk space returns when it is unmapped or the process
 * dies.
 */
#include "client/diagnose.h"
#include "client/linux/system.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

static char directory[PATH_MAX];
static bool complained;

static void *write_and_map(int fd, const uint8_t *bytes, size_t size, uint64_t used)
{
    struct statvfs disk;
    struct stat file;
    if (fstatvfs(fd, &disk) != 0 || fstat(fd, &file) != 0 || file.st_nlink ||
        !S_ISREG(file.st_mode))
        return MAP_FAILED;

    /* At most half of what would be free without us. A short write means the same. */
    errno = ENOSPC;
    if (used + 2 * size > disk.f_bavail * disk.f_frsize || write(fd, bytes, size) != (ssize_t)size)
        return MAP_FAILED;
    return mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
}

static const uint8_t *store(const uint8_t *bytes, size_t size, uint64_t used)
{
    struct zc_descriptor file =
        zc_descriptor_adopt(open(directory, O_TMPFILE | O_RDWR | O_EXCL | O_CLOEXEC, 0600));
    void *copy = file.fd < 0 ? MAP_FAILED : write_and_map(file.fd, bytes, size, used);
    if (copy == MAP_FAILED && !complained) {
        complained = true;
        zc_diagnose("cannot keep a slow viewer's backlog in %s (%s); it will see a gap", directory,
                    strerrordesc_np(errno));
    }
    zc_descriptor_close(file);
    if (copy == MAP_FAILED)
        return NULL;
    madvise(copy, size, MADV_DONTFORK);
    return copy;
}

static void release(const uint8_t *copy, size_t size)
{
    munmap((void *)copy, size);
}

struct zc_spill zc_spill_to_disk(uint64_t limit)
{
    /* Not /tmp, which is often memory. */
    const char *chosen = secure_getenv("TMPDIR");
    snprintf(directory, sizeof directory, "%s", chosen && *chosen ? chosen : "/var/tmp");
    return (struct zc_spill){store, release, limit};
}
