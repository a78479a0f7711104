#include "client/files/target.h"

#include "client/parse.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum {
    FLAGS = O_WRONLY | O_APPEND | O_NONBLOCK | O_NOCTTY | O_CLOEXEC,
    PRIVATE = 0600,
    NUMBER_MAX = 99999,
    FREE_SPACE_KEPT = 1 << 30 /* Or a tenth of the disk, if that is less. */
};

int zc_target_name(struct zc_target *target, const char *pattern, const struct zc_process *process,
                   const char *suffix)
{
    snprintf(target->name, sizeof target->name, "%s-%u%s.zcast", process->name, process->pid,
             suffix);
    return zc_expand_path(target->path, pattern, process->pid) ? 0 : -ENAMETOOLONG;
}

/* The lock tells a file that another process has only just opened from one that is left empty. */
static int claim(int fd, bool is_new)
{
    struct stat file;
    if (fstat(fd, &file) != 0)
        return -errno;
    if (S_ISCHR(file.st_mode))
        return isatty(fd) ? -ENOTTY : 0;
    if (flock(fd, LOCK_EX | LOCK_NB) != 0 && (errno == EWOULDBLOCK || !is_new))
        return S_ISFIFO(file.st_mode) ? -EBUSY : -EEXIST;
    if (S_ISFIFO(file.st_mode))
        return 0;
    if (fstat(fd, &file) != 0 || file.st_size || file.st_nlink > 1)
        return -EEXIST;
    return is_new || (file.st_uid == geteuid() && fchmod(fd, PRIVATE) == 0) ? 0 : -EEXIST;
}

/* Returns a descriptor or a negative errno value. Another user may have laid a link or a pipe. */
static int open_existing(struct zc_target *target)
{
    struct stat file;
    if (lstat(target->path, &file) != 0 || (file.st_uid != geteuid() && file.st_uid != 0))
        return -EEXIST;
    bool is_empty = S_ISREG(file.st_mode) && !file.st_size;
    if (!is_empty &&
        (stat(target->path, &file) != 0 || !(S_ISFIFO(file.st_mode) || S_ISCHR(file.st_mode))))
        return -EEXIST;
    target->is_regular = is_empty;
    int fd = open(target->path, FLAGS | (is_empty ? O_NOFOLLOW : 0));
    return fd >= 0 ? fd : is_empty ? -EEXIST : -errno;
}

/* Returns -EEXIST if this name is taken. */
static int try_path(struct zc_target *target)
{
    int fd = open(target->path, FLAGS | O_CREAT | O_EXCL, PRIVATE);
    bool is_new = target->is_regular = fd >= 0;
    if (!is_new)
        fd = errno == EEXIST ? open_existing(target) : -errno;
    if (fd < 0)
        return fd;
    struct zc_descriptor descriptor = zc_descriptor_adopt(fd);
    int error = claim(descriptor.fd, is_new);
    if (error)
        zc_descriptor_close(descriptor);
    else
        target->descriptor = descriptor;
    return error;
}

static int try_numbered_paths(struct zc_target *target)
{
    char *name = strrchr(target->path, '/') + 1; /* An anchored path has one. */
    char *dot = strrchr(name, '.');
    char *end = dot && dot != name ? dot : name + strlen(name);
    char extension[NAME_MAX + 1];
    snprintf(extension, sizeof extension, "%s", end);

    size_t room = (size_t)(target->path + sizeof target->path - end);
    int error = -EEXIST;
    while (error == -EEXIST && target->number < NUMBER_MAX) {
        bool fits = (size_t)snprintf(end, room, "-%d%s", ++target->number, extension) < room;
        error = fits ? try_path(target) : -ENAMETOOLONG;
    }
    return error;
}

static bool has_room(const struct zc_target *target)
{
    struct statvfs disk;
    if (!target->optional || !target->is_regular || fstatvfs(target->descriptor.fd, &disk) != 0 ||
        !disk.f_blocks)
        return true;
    uint64_t kept = zc_min(disk.f_blocks * disk.f_frsize / 10, FREE_SPACE_KEPT);
    return disk.f_bavail * disk.f_frsize >= target->optional + kept;
}

int zc_target_open(struct zc_target *target)
{
    struct stat file;
    size_t size = strlen(target->path);
    bool has_slash = target->path[size - 1] == '/';
    bool exists = stat(target->path, &file) == 0;
    if (has_slash && !exists)
        return -errno;
    if (exists && S_ISDIR(file.st_mode)) {
        size -= has_slash;
        size_t room = sizeof target->path - size;
        if ((size_t)snprintf(target->path + size, room, "/%s", target->name) >= room)
            return -ENAMETOOLONG;
    }

    /* Beside /dev/stdout is no place for a file. */
    int error = try_path(target);
    if (error == -EEXIST && strcmp(target->path, "/dev/stdout") == 0)
        return -ESPIPE;
    if (error == -EEXIST)
        error = try_numbered_paths(target);
    if (error || has_room(target))
        return error;
    unlink(target->path);
    zc_target_close(target);
    return -ENOBUFS;
}

/* A host that closes all its descriptors takes ours too. The file must still be the same one. */
static int reopen(struct zc_target *target)
{
    if (!target->is_regular)
        return -EBADF;
    struct zc_descriptor again = zc_descriptor_adopt(open(target->path, FLAGS | O_NOFOLLOW));
    if (again.identity == target->descriptor.identity) {
        target->descriptor = again;
        return 0;
    }
    zc_descriptor_close(again);

    /* The host may still be closing descriptors, and have taken this one too. */
    return again.fd >= 0 && !again.identity ? 0 : -EBADF;
}

ptrdiff_t zc_target_write(struct zc_target *target, const uint8_t *bytes, size_t size)
{
    if (!zc_descriptor_is_ours(target->descriptor))
        return reopen(target);
    ssize_t written = write(target->descriptor.fd, bytes, size);
    if (written >= 0) {
        target->size += (uint64_t)written;
        return written;
    }
    if (errno == EBADF)
        return reopen(target);
    if (errno != EAGAIN && errno != EINTR)
        return -errno;
    poll(&(struct pollfd){.fd = target->descriptor.fd, .events = POLLOUT}, 1, ZC_PIPE_WAIT_MS);
    return 0;
}

void zc_target_cut(struct zc_target *target, uint64_t size)
{
    if (target->is_regular && zc_descriptor_is_ours(target->descriptor) &&
        ftruncate(target->descriptor.fd, (off_t)size) == 0)
        target->size = size;
}

int zc_target_close(struct zc_target *target)
{
    bool failed = zc_descriptor_is_ours(target->descriptor) && close(target->descriptor.fd) != 0;
    int error = failed && errno != EINTR && errno != EBADF ? -errno : 0;
    target->descriptor = (struct zc_descriptor){0};
    return error;
}

const char *zc_target_explain(int error)
{
    switch (-error) {
    case EBADF:
        return "the program has closed its descriptor, and it cannot be opened again";
    case EBUSY:
        return "another process is recording to it";
    case ENOSPC:
        return "the disk is full";
    case ENOBUFS:
        return "that would leave the disk nearly full";
    case ENOTTY:
        return "it is a terminal";
    case ENXIO:
    case EPIPE:
        return "nothing is reading from it";
    case ESPIPE:
        return "it is not a pipe";
    case ETIMEDOUT:
        return "it has taken nothing for 10 seconds";
    default:
        return strerrordesc_np(-error);
    }
}
