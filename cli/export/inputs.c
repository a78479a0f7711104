/*
 * source_load() runs to the end of its file, so each input has a thread to stop on. Only one runs
 * at a time, and the semaphores that hand the turn over order everything that they share.
 */
#include "cli/export/inputs.h"

#include "cli/show.h"
#include "cli/source.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <sys/resource.h>

enum {
    TURN_EVENTS = 4096,
    PROGRESS_STEP = 4 << 20
};

/* Inputs whose clocks are set this closely alike, in nanoseconds, are taken to have read one. */
static const uint64_t SAME_CLOCK = 1000000;

struct reader {
    struct input input;
    struct reading *reading;
    struct source *source;
    const char *path;
    uint64_t counted_size;
    bool is_counted;

    pthread_t thread;
    sem_t turn;
    unsigned events_left; /* Until it looks whether it is still the earliest. */
    uint64_t time;        /* Of the event at which it has stopped. */
    bool is_in_blob;      /* Its parts must stay together. */
    bool ended;
};

struct reading {
    struct reader *readers;
    size_t count;
    sem_t turn;
    uint64_t turn_ends;

    uint64_t size; /* Of all the files. */
    uint64_t size_read;
    uint64_t size_shown;
};

static void await(sem_t *turn)
{
    while (sem_wait(turn) != 0) {
    }
}

static void take(void *context, const struct zc_event *event)
{
    struct reader *reader = context;
    struct input *input = &reader->input;
    if (zc_likely(reader->events_left)) {
        reader->events_left--;
    } else if (!reader->is_in_blob) {
        reader->events_left = TURN_EVENTS;
        reader->time = input->decoder->time;
        if (reader->time + input->shift >= reader->reading->turn_ends) {
            sem_post(&reader->reading->turn);
            await(&reader->turn);
        }
    }
    reader->is_in_blob = event->kind == ZC_EV_BLOB && event->value;

    struct zc_event shifted;
    if (input->shift && event->time) {
        shifted = *event;
        shifted.time += input->shift;
        event = &shifted;
    }
    input->sink.take(input->sink.context, event);
}

static void after_read(void *context, uint64_t file_size)
{
    struct reader *reader = context;
    struct reading *reading = reader->reading;
    reading->size += reader->is_counted ? 0 : file_size;
    reader->is_counted = true;
    reading->size_read += reader->source->size - reader->counted_size;
    reader->counted_size = reader->source->size;
    if (reading->size_read - reading->size_shown < PROGRESS_STEP)
        return;
    reading->size_shown = reading->size_read;
    if (reading->size_read <= reading->size)
        show_progress("Exporting: %.0f%%",
                      100.0 * (double)reading->size_read / (double)reading->size);
    else
        show_progress("Exporting: %s read", show_bytes((double)reading->size_read).text);
}

static void *read_all(void *context)
{
    struct reader *reader = context;
    source_load(reader->source, reader->path, after_read);
    reader->ended = true;
    sem_post(&reader->reading->turn);
    return NULL;
}

/* It runs until its first event. */
static void start_reader(struct reading *reading, size_t index, const char *path, bool symbols)
{
    struct reader *reader = &reading->readers[index];
    *reader = (struct reader){.reading = reading, .path = path};
    reader->source = source_new((struct zc_sink){take, reader});
    reader->source->symbols_first = symbols;
    reader->input = (struct input){.decoder = reader->source->decoder, .index = index};
    sem_init(&reader->turn, 0, 0);
    int error = pthread_create(&reader->thread, NULL, read_all, reader);
    if (error)
        die("cannot read %zu files at once: %s", reading->count, strerror(error));
    await(&reading->turn);
}

/* The Unix time at which an input's clock read 0; or 0 if it does not say. */
static uint64_t epoch_of(const struct reader *reader)
{
    const struct zc_process *process = &reader->input.decoder->process;
    return process->start_unix > process->start ? process->start_unix - process->start : 0;
}

/* The clock that was started first is the timeline's, so that no time is negative. */
static void align(struct reading *reading)
{
    uint64_t earliest = UINT64_MAX;
    for (size_t i = 0; i < reading->count; i++) {
        if (epoch_of(&reading->readers[i]))
            earliest = zc_min(earliest, epoch_of(&reading->readers[i]));
    }
    for (size_t i = 0; i < reading->count; i++) {
        struct reader *reader = &reading->readers[i];
        uint64_t epoch = epoch_of(reader);
        if (!epoch || epoch - earliest < SAME_CLOCK)
            continue;
        reader->input.shift = zc_min(epoch - earliest, 1ULL << 61);
        for (const struct reader *other = reading->readers; other < reader; other++) {
            if (zc_max(epoch, epoch_of(other)) - zc_min(epoch, epoch_of(other)) < SAME_CLOCK)
                reader->input.shift = other->input.shift;
        }
    }
}

/* Returns null when all have ended. The turn lasts until the time of the next earliest. */
static struct reader *choose_earliest(struct reading *reading)
{
    struct reader *chosen = NULL;
    uint64_t earliest = reading->turn_ends = UINT64_MAX;
    for (struct reader *reader = reading->readers; reader < reading->readers + reading->count;
         reader++) {
        uint64_t time = reader->time + reader->input.shift;
        if (!reader->source)
            continue;
        reading->turn_ends = zc_min(reading->turn_ends, zc_max(time, earliest));
        if (time < earliest) {
            earliest = time;
            chosen = reader;
        }
    }
    return chosen;
}

static int retire(struct reader *reader, const struct consumer *consumer)
{
    pthread_join(reader->thread, NULL);
    sem_destroy(&reader->turn);
    consumer->finish(reader->input.sink.context);
    int status = source_verdict(reader->source, reader->path);
    source_free(reader->source);
    reader->source = NULL;
    return status;
}

int inputs_read(const struct export_job *job, const struct consumer *consumer)
{
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});

    struct reading reading = {.count = job->input_count};
    reading.readers = allocated(calloc(reading.count, sizeof *reading.readers));
    struct input **inputs = allocated(calloc(reading.count, sizeof(struct input *)));
    sem_init(&reading.turn, 0, 0);
    for (size_t i = 0; i < reading.count; i++) {
        start_reader(&reading, i, job->inputs[i], consumer->wants_symbols);
        inputs[i] = &reading.readers[i].input;
    }
    align(&reading);
    consumer->start(consumer->context, inputs, reading.count);

    int status = EXIT_SUCCESS;
    for (struct reader *reader; (reader = choose_earliest(&reading));) {
        if (!reader->ended) {
            sem_post(&reader->turn);
            await(&reading.turn);
        }
        if (reader->ended)
            status |= retire(reader, consumer);
    }
    sem_destroy(&reading.turn);
    free(inputs);
    free(reading.readers);
    return status;
}
