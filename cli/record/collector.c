#include "cli/record/collector.h"

#include "cli/access.h"
#include "cli/record/guests.h"
#include "cli/signals.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    STRANGERS_MAX = 192 /* Those that have sent no frame. A newcomer displaces the oldest. */
};

static struct collector {
    struct zc_acceptor acceptor;
    struct guests guests;
    bool is_ending;
} collector;

static void on_started(struct recording *recording)
{
    say("recording %s (pid %u) of %s to %s", recording_show_program(recording).text,
        (unsigned)recording->capture.decoder->process.pid, recording->link.name,
        recording->output.name);
}

static void on_check(struct ev_loop *loop, ev_timer *timer, int events)
{
    (void)timer, (void)events;
    struct guests *guests = &collector.guests;
    for (size_t i = 0; i < guests->count;) {
        guests_doubt(guests, guests->all[i]);
        if (guests->all[i]->recording.link.phase == LINK_CLOSED)
            guests_dismiss(guests, i, NULL);
        else
            i++;
    }
    if (collector.is_ending && !guests->count)
        ev_break(loop, EVBREAK_ALL);
}

static void make_room(void)
{
    size_t strangers = 0;
    for (size_t i = collector.guests.count; i-- > 0;) {
        struct recording *recording = &collector.guests.all[i]->recording;
        if (!recording->output.kept && ++strangers >= STRANGERS_MAX)
            link_close(&recording->link);
    }
}

static void on_program(void *unused, struct zc_stream *stream)
{
    (void)unused;
    make_room();
    if (collector.guests.count == GUESTS_MAX) {
        access_complain(NULL, show("refused a program: %d are connected already", GUESTS_MAX).text);
        zc_stream_close(stream);
        return;
    }
    link_adopt(&guests_add(&collector.guests)->recording.link, stream);
}

static void end_all(void (*end)(struct link *link))
{
    collector.is_ending = true;
    zc_acceptor_close(&collector.acceptor);
    for (size_t i = 0; i < collector.guests.count; i++)
        end(&collector.guests.all[i]->recording.link);
    ev_feed_event(collector.guests.loop, &collector.guests.check, EV_TIMER);
}

static void on_signal(void *unused, enum stop_request request)
{
    (void)unused;
    end_all(request == STOP_AT_ONCE ? link_close : link_end);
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
    static ev_timer limit;
    struct ev_loop *loop = allocated(EV_DEFAULT);
    collector.guests = (struct guests){.loop = loop,
                                       .pattern = options->path,
                                       .opening = guests_open_numbered,
                                       .started = on_started};
    check_directory(options->path);
    signals_watch(loop, on_signal, NULL, false);
    ev_timer_init(&limit, on_limit, options->seconds, 0);
    if (options->seconds)
        ev_timer_start(loop, &limit);
    ev_timer_init(&collector.guests.check, on_check, 1, 1);
    ev_timer_start(loop, &collector.guests.check);

    collector.acceptor =
        (struct zc_acceptor){.loop = loop, .tls = options->tls, .admitted = on_program};
    access_listen(&collector.acceptor, options->address, "program");
    ev_run(loop, 0);
    if (!collector.guests.files)
        say("nothing was recorded");
    return collector.guests.files && !collector.guests.failed ? EXIT_SUCCESS : EXIT_FAILURE;
}
