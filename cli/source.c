#include "cli/source.h"

#include "cli/command.h"
#include "cli/import.h"
#include "cli/show.h"
#include "formats/scratch.h"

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
    source->modules.names = source->decoder->names;
    source->decoder->resolved.fallback = (struct zc_fallback){modules_frames, &source->modules};
    return source;
}

void source_free(struct source *source)
{
    modules_free(&source->modules);
    zc_decoder_free(source->decoder);
    zc_names_free(source->final_names);
    if (source->kept)
        fclose(source->kept);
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

static struct sigaction later_interrupts;

static void pass_over_interrupt(int number)
{
    sigaction(number, &later_interrupts, NULL);
}

/* Ctrl-C reaches all of `zonecast record -o - | zonecast report -`, but is meant for the first. */
static void outlast_one_interrupt(void)
{
    struct sigaction action = {.sa_handler = pass_over_interrupt, .sa_flags = SA_RESTART};
    struct sigaction old;
    if (sigaction(SIGINT, NULL, &old) != 0 || old.sa_handler == SIG_IGN ||
        old.sa_handler == pass_over_interrupt)
        return;
    later_interrupts = old;
    sigaction(SIGINT, &action, NULL);
}

/* Symbols may follow their use. What is wrong with the file is left for the second reading. */
static void read_symbols(struct source *source, int fd, size_t bytes_read, const char *name)
{
    struct source *scout = source_new((struct zc_sink){0});
    off_t start = lseek(fd, -(off_t)bytes_read, SEEK_CUR) + (off_t)bytes_read;
    for (ptrdiff_t size = 1; size > 0;) {
        uint8_t *room;
        size_t capacity = source_room(scout, &room);
        size = source_received(scout, read(fd, room, capacity));
    }
    source_finish(scout);
    scout->decoder->resolved.fallback = source->decoder->resolved.fallback;
    source->decoder->resolved = scout->decoder->resolved;
    source->decoder->resolved.final_names = source->final_names = scout->decoder->names;
    source->modules.names = source->final_names;
    scout->decoder->names = NULL;
    scout->decoder->resolved = (struct zc_resolved){0};
    source_free(scout);
    if (lseek(fd, start, SEEK_SET) < 0)
        die("cannot read %s again: %s", name, strerror(errno));
}

struct loading {
    struct source *source;
    const char *name;
    int fd;
    uint64_t file_size; /* 0 if that is unknown. */
    uint64_t shown_size;
    bool copies;
    void (*after_read)(void *context, uint64_t file_size);
};

static size_t read_some(const struct loading *loading, uint8_t *bytes, size_t capacity)
{
    ssize_t size = read(loading->fd, bytes, capacity);
    if (size < 0)
        die("cannot read %s: %s", loading->name, strerror(errno));
    return (size_t)size;
}

static void show_reading(struct loading *loading, uint64_t size)
{
    const uint64_t step = 16 << 20;
    if (size - loading->shown_size < step)
        return;
    loading->shown_size = size;
    if (size <= loading->file_size)
        show_progress("Reading: %.0f%% of %s", 100.0 * (double)size / (double)loading->file_size,
                      show_bytes((double)loading->file_size).text);
    else
        show_progress("Reading: %s", show_bytes((double)size).text);
}

static _Noreturn void die_of_copying(const struct loading *loading)
{
    die("cannot copy %s to %s, for which TMPDIR names another folder: %s", loading->name,
        zc_scratch_folder(), strerror(errno));
}

/* Takes bytes of the recording that have been put in the source's room. */
static void decode(struct loading *loading, const uint8_t *room, size_t size)
{
    struct source *source = loading->source;
    if (loading->copies && (fwrite(room, 1, size, source->kept) != size || fflush(source->kept)))
        die_of_copying(loading);
    ptrdiff_t result = source_received(source, (ptrdiff_t)size);
    if (result < 0) {
        source_explain(source, loading->name, result);
        exit(EXIT_FAILURE);
    }
    if (loading->after_read)
        loading->after_read(source->decoder->sink.context, loading->file_size);
    else
        show_reading(loading, source->size);
}

static void decode_copy(void *context, const void *bytes, size_t size)
{
    struct loading *loading = context;
    for (size_t at = 0, part; at < size; at += part) {
        uint8_t *room;
        part = zc_min(size - at, source_room(loading->source, &room));
        decode(loading, memcpy(room, (const uint8_t *)bytes + at, part), part);
    }
}

static void keep(struct loading *loading, bool is_itself, size_t bytes_read)
{
    struct source *source = loading->source;
    if (!source->keeps)
        return;
    loading->copies = !is_itself;
    source->kept = is_itself ? fdopen(dup(loading->fd), "r") : zc_scratch_file();
    if (!source->kept)
        die_of_copying(loading);
    source->kept_start = is_itself ? lseek(loading->fd, 0, SEEK_CUR) - (off_t)bytes_read : 0;
}

static void load_recording(struct loading *loading, const uint8_t *start, size_t size)
{
    struct source *source = loading->source;
    keep(loading, loading->file_size, size);
    if (loading->file_size && source->symbols_first)
        read_symbols(source, loading->fd, size, loading->name);
    decode_copy(loading, start, size);
    while (size) {
        uint8_t *room;
        size_t capacity = source_room(source, &room);
        size = read_some(loading, room, capacity);
        decode(loading, room, size);
    }
}

static void load_other(struct loading *loading, struct import *import, const uint8_t *start,
                       size_t size)
{
    static uint8_t bytes[256 << 10];
    keep(loading, false, 0);
    uint64_t total = size;
    for (; size && import_feed(import, start, size); start = bytes) {
        size = read_some(loading, bytes, sizeof bytes);
        show_reading(loading, total += size);
    }
    loading->file_size = loading->shown_size = 0;
    import_close(import, loading->source->problem, sizeof loading->source->problem);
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

    struct loading loading = {source, name, fd, S_ISREG(status.st_mode) ? status.st_size : 0,
                              .after_read = after_read};
    uint8_t start[ZC_IMPORTER_PEEK] = {0};
    size_t size = 0;
    for (size_t part = 1; part && size < sizeof start; size += part)
        part = read_some(&loading, start + size, sizeof start - size);
    struct import import;
    if (size && import_open(&import, start, (struct zc_outlet){decode_copy, &loading}))
        load_other(&loading, &import, start, size);
    else
        load_recording(&loading, start, size);
    clear_progress();
    close(fd);

    if (!source->decoder->version && *source->problem)
        die("%s %s", name, source->problem);
    if (!source->decoder->version)
        die("%s %s", name, source->size ? "is cut short within its header" : "is empty");
    source_finish(source);
}

bool source_read_again(struct source *source, const struct source *loaded)
{
    uint8_t *room;
    size_t capacity = zc_min(source_room(source, &room), loaded->size - source->size);

    /* A little at a time: a caller may have to hold all the events that come of it. */
    return source_received(source, pread(fileno(loaded->kept), room, zc_min(capacity, 16 << 10),
                                         loaded->kept_start + (off_t)source->size)) > 0;
}

int source_verdict(const struct source *source, const char *path)
{
    const struct zc_decoder *decoder = source->decoder;
    if (decoder->damaged_bytes)
        say("%s is damaged: %s had to be skipped, with the events that depend on them",
            name_of(path), show_counted(decoder->damaged_bytes, "byte").text);
    if (*source->problem)
        say("%s %s", name_of(path), source->problem);
    else if (!decoder->complete)
        say("%s is incomplete: its program died, or it was cut short or is still being written",
            name_of(path));
    return decoder->damaged_bytes || *source->problem ? EXIT_FAILURE : EXIT_SUCCESS;
}
