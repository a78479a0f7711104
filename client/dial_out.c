#include "client/dial_out.h"

#include "client/search.h"

#include <stdio.h>

/* In seconds. */
static const double FIRST_PAUSE = 0.1;
static const double LONGEST_PAUSE = 5;
static const double SOUND_SESSION = 1; /* A shorter one may be a recorder that fails each time. */
static const double FIRST_POLL = 0.001;
static const double LONGEST_POLL = 0.5;

static void wait_for(struct zc_dial_out *out, double seconds)
{
    out->timer.repeat = seconds;
    ev_timer_again(out->server->loop, &out->timer);
}

static double doubled(double seconds, double limit)
{
    return 2 * seconds < limit ? 2 * seconds : limit;
}

static void end_search(struct zc_dial_out *out)
{
    zc_search_free(out->search);
    out->search = NULL;
}

static void try_later(struct zc_dial_out *out, const char *problem)
{
    if (*problem && strcmp(problem, out->said) != 0) {
        snprintf(out->said, sizeof out->said, "%s", problem);
        char line[sizeof out->said + sizeof out->address->host + 64];
        snprintf(line, sizeof line, "cannot connect to %s, port %d: %s; still trying",
                 out->address->host, out->address->port, problem);
        zc_server_complain(out->server, line);
    }
    out->has_failed = true;
    wait_for(out, out->pause);
    out->pause = doubled(out->pause, LONGEST_PAUSE);
}

static void on_closed(void *context, const struct zc_stream *stream)
{
    struct zc_dial_out *out = context;
    if (out->server->sessions != out->sessions &&
        ev_now(out->server->loop) - out->connected >= SOUND_SESSION) {
        out->pause = FIRST_PAUSE;
        *out->said = '\0';
    }
    try_later(out, stream ? stream->problem : "out of memory");
}

static void on_dialled(void *context, struct zc_stream *stream, const char *problem)
{
    struct zc_dial_out *out = context;
    struct zc_server *server = out->server;
    end_search(out);
    out->sessions = server->sessions;
    out->connected = ev_now(server->loop);
    if (stream)
        zc_server_add(server, stream);
    else
        try_later(out, problem);
    server->hooks.changed(server->hooks.context);
}

/* Each attempt looks the host up anew: a device may start before its network does. */
static void on_timer(struct ev_loop *loop, ev_timer *timer, int events)
{
    (void)events;
    struct zc_dial_out *out = timer->data;
    double poll = out->search ? doubled(timer->repeat, LONGEST_POLL) : FIRST_POLL;
    ev_timer_stop(loop, timer);
    if (!out->search)
        out->search = zc_search_start(out->address);

    const char *problem = "out of memory";
    if (out->search && !zc_search_result(out->search, &out->dialer.addresses, &problem))
        wait_for(out, poll);
    else if (problem)
        on_dialled(out, NULL, problem);
    else
        zc_dialer_start(&out->dialer);
}

void zc_dial_out_start(struct zc_dial_out *out, struct zc_server *server,
                       const struct zc_address *address, struct zc_tls *tls)
{
    *out = (struct zc_dial_out){.server = server, .address = address, .pause = FIRST_PAUSE};
    out->dialer = (struct zc_dialer){.loop = server->loop,
                                     .host = address->host,
                                     .tls = tls,
                                     .done = on_dialled,
                                     .context = out};
    server->caller = (struct zc_server_caller){on_closed, out};
    ev_timer_init(&out->timer, on_timer, 0, 0);
    out->timer.data = out;
    ev_timer_start(server->loop, &out->timer);
}

void zc_dial_out_stop(struct zc_dial_out *out)
{
    if (!out->server)
        return;
    ev_timer_stop(out->server->loop, &out->timer);
    zc_dialer_stop(&out->dialer);
    end_search(out);
    out->server->caller = (struct zc_server_caller){0};
    zc_server_drop_strangers(out->server);
    out->server = NULL;
}
