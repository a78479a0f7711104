#include "cli/output.h"

#include "cli/command.h"
#include "cli/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Beside the old file, or beside what a link leads to, so that a rename can replace it. */
static int create_replacement(struct output *output, const char *path)
{
    output->replaced = realpath(path, NULL);
    if (!output->replaced)
        return -1;
    int directory_size = (int)(strrchr(output->replaced, '/') - output->replaced);
    if (asprintf(&output->created, "%.*s/.zonecast-XXXXXX", directory_size, output->replaced) < 0)
        return -1;
    return mkostemp(output->created, O_CLOEXEC);
}

static int create_new(const char *path)
{
    return open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
}

static int open_path(struct output *output, const char *path, bool may_replace)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        output->created = allocated(strdup(path));
        return create_new(path);
    }
    if (S_ISBLK(status.st_mode))
        die("%s is a disk, not a file", path);
    if (!S_ISREG(status.st_mode))
        return open(path, O_WRONLY | O_NOCTTY | O_CLOEXEC);
    if (!may_replace)
        die("%s exists; --force replaces it", path);
    return create_replacement(output, path);
}

void output_open_for(struct output *output, const char *path, bool may_replace,
                     enum output_content content)
{
    bool is_standard = strcmp(path, "-") == 0;
    *output = (struct output){.name = is_standard ? "standard output" : path};
    output->fd = is_standard ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)
                             : open_path(output, path, may_replace);
    if (output->fd < 0)
        die("cannot write to %s: %s", output->name, strerror(errno));
    if (content == OUTPUT_BINARY && isatty(output->fd))
        die("%s is a terminal, and a recording is binary", output->name);
}

static bool fail(const struct output *output)
{
    say("cannot write to %s: %s", output->name,
        errno == EINTR ? "its reader takes nothing" : strerror(errno));
    return false;
}

bool output_create(struct output *output, const char *path)
{
    struct output created = {.name = path, .fd = create_new(path)};
    if (created.fd < 0)
        return fail(&created);
    created.created = allocated(strdup(path));
    *output = created;
    return true;
}

static bool write_all(int fd, const uint8_t *bytes, size_t size)
{
    for (;;) {
        ssize_t written = write(fd, bytes, size);
        if (written == (ssize_t)size)
            return true;
        if (written < 0 && errno != EINTR)
            return false;
        if (signals_stop_request() == STOP_AT_ONCE) {
            errno = EINTR;
            return false;
        }
        if (written > 0) {
            bytes += written;
            size -= (size_t)written;
        }
    }
}

bool output_write(struct output *output, const uint8_t *bytes, size_t size)
{
    if (write_all(output->fd, bytes, size)) {
        output->size += size;
        return true;
    }
    fail(output);
    if (output->created && ftruncate(output->fd, (off_t)output->size) != 0)
        say("%s ends in part of a frame, which readers pass over", output->name);
    return false;
}

bool output_keep(struct output *output)
{
    if (!output->kept && output->replaced && rename(output->created, output->replaced) != 0)
        return fail(output);
    output->kept = true;
    return true;
}

bool output_close(struct output *output)
{
    bool closed = close(output->fd) == 0 || fail(output);
    if (output->created && !output->kept)
        unlink(output->created);
    free(output->created);
    free(output->replaced);
    return closed;
}
