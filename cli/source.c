#include "cli/source.h"

#include "cli/show.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

struct source *source_new(struct zc_sink sink)
{
    struct source *source = allocated(calloc(1, sizeof *source));
    source->decoder = allocated(zc_decoder_new(sink));
    return source;
}

void source_free(struct source *source)
{
    zc_decoder_free(source->decoder);
    free(source);
}

size_t source_room(struct source *source, uint8_t **room)
{
    source->filled -= source->taken;
    memmove(source->buffer, source->buffer + source->taken, source->filled);
    source->taken = 0;
    *room = source->buffer + source->filled;
    return sizeof source->buffer - source->filled;
}

ptrdiff_t source_received(struct source *source, ptrdiff_t size)
{
    if (size <= 0)
        return size;
    source->size += (size_t)size;
    source->filled += (size_t)size;

    ptrdiff_t taken = zc_decoder_feed(source->decoder, source->buffer, source->filled);
    if (taken < 0)
        return taken;
    source->taken = (size_t)taken;
    return size;
}

ptrdiff_t source_read(struct source *source, int fd)
{
    uint8_t *room;
    size_t capacity = source_room(source, &room);
    ssize_t size = read(fd, room, capacity);
    return source_received(source, size < 0 ? -errno : size);
}

void source_finish(struct source *source)
{
    zc_decoder_finish(source->decoder, source->buffer + source->taken,
                      source->filled - source->taken);
}

static const char *other_kind(const struct source *source)
{
    static const struct {
        const char *magic;
        const char *what;
    } kinds[] = {
        {"tr\xfdP", "is a .tracy file, not a zonecast recording; open it with Tracy's viewer"},
        {"\x1f\x8b", "is compressed with gzip; decompress it first"},
        {"\x28\xb5\x2f\xfd", "is compressed with zstd; decompress it first"},
        {"\x89ZCAST", "has a damaged header; was it copied as text?"},
    };
    for (size_t i = 0; i < ZC_COUNT(kinds); i++) {
        if (memcmp(source->buffer, kinds[i].magic, strlen(kinds[i].magic)) == 0)
            return kinds[i].what;
    }
    return "is not a zonecast recording";
}

void source_explain(const struct source *source, const char *name, ptrdiff_t error)
{
    if (error == -EILSEQ)
        say("%s %s", name, other_kind(source));
    else if (error == -EPROTONOSUPPORT)
        say("%s has format version %u, and this zonecast reads version %d; use a newer zonecast",
            name, (unsigned)source->decoder->version, ZC_RECORDING_VERSION);
    else
        say("cannot read %s: %s", name, strerror((int)-error));
}

static bool is_standard_input(const char *path)
{
    return strcmp(path, "-") == 0;
}

static const char *name_of(const char *path)
{
    return is_standard_input(path) ? "standard input" : path;
}

static void do_nothing(int number)
{
    (void)number;
}

/* Ctrl-C reaches all of `zonecast record -o - | zonecast report -`, but is meant for the first. */
static void outlast_one_interrupt(void)
{
    struct sigaction action = {.sa_handler = do_nothing, .sa_flags = SA_RESETHAND | SA_RESTART};
    struct sigaction old;
    if (sigaction(SIGINT, NULL, &old) == 0 && old.sa_handler == SIG_DFL)
        sigaction(SIGINT, &action, NULL);
}

/* Symbols may follow their use. What is wrong with the file is left for the second reading. */
static void read_symbols(struct zc_decoder *decoder, int fd, const char *name)
{
    struct source *scout = source_new((struct zc_sink){0});
    off_t start = lseek(fd, 0, SEEK_CUR);
    while (source_read(scout, fd) > 0) {
    }
    source_finish(scout);
    decoder->resolved = scout->decoder->resolved;
    scout->decoder->resolved = (struct zc_resolved){0};
    source_free(scout);
    if (lseek(fd, start, SEEK_SET) < 0)
        die("cannot read %s again: %s", name, strerror(errno));
}

void source_load(struct source *source, const char *path,
                 void (*after_read)(void *context, uint64_t file_size))
{
    const char *name = name_of(path);
    int fd = is_standard_input(path) ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0)
        die("cannot open %s: %s", name, strerror(errno));
    if (isatty(fd))
        die("%s is a terminal, not a recording", name);
    if (S_ISFIFO(status.st_mode))
        outlast_one_interrupt();
    if (S_ISREG(status.st_mode) && source->symbols_first)
        read_symbols(source->decoder, fd, name);

    ptrdiff_t result;
    while ((result = source_read(source, fd)) > 0)
        after_read(source->decoder->sink.context, (uint64_t)status.st_size);
    clear_progress();
    close(fd);

    if (result < 0) {
        source_explain(source, name, result);
        exit(EXIT_FAILURE);
    }
    if (!source->decoder->version)
        die("%s %s", name, source->size ? "is cut short within its header" : "is empty");
    source_finish(source);
}

int source_verdict(const struct source *source, const char *path)
{
    const struct zc_decoder *decoder = source->decoder;
    if (decoder->damaged_bytes)
        say("%s is damaged: %s had to be skipped, with the events that depend on them",
            name_of(path), show_counted(decoder->damaged_bytes, "byte").text);
    if (!decoder->complete)
        say("%s is incomplete: its program died, or it was cut short or is still being written",
            name_of(path));
    return decoder->damaged_bytes ? EXIT_FAILURE : EXIT_SUCCESS;
}
