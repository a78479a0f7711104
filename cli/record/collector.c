#include "cli/record/collector.h"

#include "cli/access.h"
#include "cli/record/recording.h"
#include "cli/signals.h"

#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const double ANSWER_SECONDS = 5;

enum {
    GUESTS_MAX = 256,
    STRANGERS_MAX = 192 /* Those that have sent no frame. A newcomer displaces the oldest. */
};

struct guest {
    struct recording recording;
    char *path;
    double arrival;
};

static struct collector {
    const struct recorder_options *options;
    struct zc_acceptor acceptor;
    size_t count;
    struct guest *guests[GUESTS_MAX]; /* Oldest first. */
    unsigned last_number;
    unsigned files;
    bool failed;
    bool is_ending;
    ev_timer check;
} collector;

/* The number goes before the extension: run.zcast gives run-1.zcast. */
static char *next_free_path(void)
{
    const char *pattern = collector.options->path;
    const char *dot = strrchr(pattern, '.');
    if (!dot || dot == pattern || dot[-1] == '/' || strchr(dot, '/'))
        dot = strchr(pattern, '\0');
    for (struct stat status;;) {
        char *path;
        if (asprintf(&path, "%.*s-%u%s", (int)(dot - pattern), pattern, ++collector.last_number,
                     dot) < 0)
            die("out of memory");
        if (lstat(path, &status) != 0)
            return path;
        free(path);
    }
}

static bool on_opening(struct recording *recording)
{
    struct guest *guest = recording->owner;
    guest->path = next_free_path();
    return output_create(&recording->output, guest->path);
}

static void on_started(struct recording *recording)
{
    say("recording %s (pid %u) of %s to %s", recording_show_program(recording).text,
        (unsigned)recording->capture.decoder->process.pid, recording->link.name,
        recording->output.name);
}

/* The link is still at work, so the guest is freed later. */
static void on_closed(void *unused)
{
    (void)unused;
    ev_feed_event(collector.acceptor.loop, &collector.check, EV_TIMER);
}

static void dismiss(struct guest *guest)
{
    bool kept = guest->recording.output.kept;
    bool succeeded = recording_conclude(&guest->recording, NULL);
    collector.failed |= guest->recording.failed || (kept && !succeeded);
    collector.files += kept;
    free(guest->path);
    free(guest);
}

static void on_check(struct ev_loop *loop, ev_timer *timer, int events)
{
    (void)timer, (void)events;
    size_t staying = 0;
    for (size_t i = 0; i < collector.count; i++) {
        struct guest *guest = collector.guests[i];
        struct link *link = &guest->recording.link;
        if (link->phase != LINK_CLOSED && !guest->recording.output.kept &&
            ev_now(loop) - guest->arrival > ANSWER_SECONDS) {
            access_complain(NULL, show("%s does not answer", link->name).text);
            link_close(link);
        }
        if (link->phase == LINK_CLOSED)
            dismiss(guest);
        else
            collector.guests[staying++] = guest;
    }
    collector.count = staying;
    if (collector.is_ending && !staying)
        ev_break(loop, EVBREAK_ALL);
}

static void make_room(void)
{
    size_t strangers = 0;
    for (size_t i = collector.count; i-- > 0;) {
        struct recording *recording = &collector.guests[i]->recording;
        if (!recording->output.kept && ++strangers >= STRANGERS_MAX)
            link_close(&recording->link);
    }
}

static void on_program(void *unused, struct zc_stream *stream)
{
    (void)unused;
    make_room();
    if (collector.count == GUESTS_MAX) {
        access_complain(NULL, show("refused a program: %d are connected already", GUESTS_MAX).text);
        zc_stream_close(stream);
        return;
    }
    struct guest *guest = collector.guests[collector.count++] = allocated(calloc(1, sizeof *guest));
    guest->recording = (struct recording){.opening = on_opening, .started = on_started};
    guest->recording.owner = guest;
    guest->arrival = ev_now(stream->loop);
    recording_init(&guest->recording, stream->loop, on_closed);
    link_adopt(&guest->recording.link, stream);
}

static void end_all(void (*end)(struct link *link))
{
    collector.is_ending = true;
    zc_acceptor_close(&collector.acceptor);
    for (size_t i = 0; i < collector.count; i++)
        end(&collector.guests[i]->recording.link);
    on_closed(NULL);
}

static void on_signal(struct ev_loop *loop, ev_async *watcher, int events)
{
    (void)loop, (void)watcher, (void)events;
    end_all(signals_stop_request() == STOP_AT_ONCE ? link_close : link_end);
}

static void on_limit(struct ev_loop *loop, ev_timer *timer, int events)
{
    (void)loop, (void)timer, (void)events;
    end_all(link_end);
}

/* Now, and not when the first program has come. */
static void check_directory(const char *pattern)
{
    char *copy = allocated(strdup(pattern));
    const char *directory = dirname(copy);
    if (access(directory, W_OK | X_OK) != 0)
        die("cannot write to %s: %s", directory, strerror(errno));
    free(copy);
}

int collector_run(const struct recorder_options *options)
{
    static ev_async signalled;
    static ev_timer limit;
    struct ev_loop *loop = allocated(EV_DEFAULT);
    check_directory(options->path);
    ev_async_init(&signalled, on_signal);
    ev_async_start(loop, &signalled);
    signals_catch(loop, &signalled, false);
    ev_timer_init(&limit, on_limit, options->seconds, 0);
    if (options->seconds)
        ev_timer_start(loop, &limit);
    ev_timer_init(&collector.check, on_check, 1, 1);
    ev_timer_start(loop, &collector.check);

    collector.options = options;
    collector.acceptor =
        (struct zc_acceptor){.loop = loop, .tls = options->tls, .admitted = on_program};
    access_listen(&collector.acceptor, options->address, "program");
    ev_run(loop, 0);
    if (!collector.files)
        say("nothing was recorded");
    return collector.files && !collector.failed ? EXIT_SUCCESS : EXIT_FAILURE;
}
