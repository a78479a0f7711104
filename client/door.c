#include "client/door.h"

#include "client/diagnose.h"
#include "client/dial_out.h"
#include "net/acceptor.h"
#include "net/announce.h"
#include "net/listen.h"

#include <errno.h>
#include <stdatomic.h>
#include <unistd.h>

/* In seconds. */
static const double SHORTEST_LIFE = 0.03; /* A waiting tracy-capture dials every 10 ms. */
static const double SHORTEST_LIFE_DIALLING = 2;
static const double LAST_HANDSHAKES = 1;

enum {
    TENDS_PER_ANNOUNCEMENT = 2, /* A viewer forgets an entry after 4 seconds. */
    USUAL_PROTOCOL = 76
};

static struct door {
    struct zc_settings settings;
    struct zc_server *server;
    struct zc_tls *tls;
    struct zc_acceptor acceptor;
    struct zc_dial_out dial_out;
    struct zc_descriptor listener; /* Until the acceptor has it. */
    struct zc_descriptor announcer;
    ev_timer opening;
    ev_timer closing;
    unsigned tends;
    bool was_robbed;
    bool is_shut;
} door;

/* The one that has a door with TLS. A child made without fork() has no other sign. Its
 * accesses are sequentially consistent. */
static _Atomic pid_t process_with_tls;

static void stop_before_openssl(void)
{
    if (process_with_tls == getpid())
        zc_stop();
}

/* With a viewer there already, it is worth staying for the host's other exit handlers. */
static void stop_unless_watched(void)
{
    if (process_with_tls == getpid() && !zc_is_connected())
        zc_stop();
}

static int open_listener(void)
{
    struct zc_address *address = &door.settings.address;
    const char *why;
    int port;
    int listener = zc_listen(address, &port, &why);
    if (listener >= 0) {
        door.listener = zc_descriptor_adopt(listener);
        return address->port = port;
    }

    /* Files need no port. */
    const struct zc_file_settings *files = &door.settings.files;
    bool goes_on = *files->path || files->limits.count || files->save_path_given ||
                   (door.settings.reports_crashes && files->save_max);
    const char *outcome = goes_on ? "no viewer can attach" : "not profiling";
    if (address->port == ZC_PORT_UNSET)
        zc_diagnose("cannot listen on %s, ports %d to %d: %s; %s", address->host, ZC_PORT_FIRST,
                    ZC_PORT_LAST, why, outcome);
    else
        zc_diagnose("cannot listen on %s, port %d: %s; %s", address->host, address->port, why,
                    outcome);
    zc_door_close();
    return goes_on ? 0 : listener;
}

int zc_door_open(const struct zc_settings *settings)
{
    door.settings = *settings;
    if (zc_credentials_given(&settings->credentials) && (settings->listens || settings->dials)) {
        static const struct zc_tls_warnings warnings = {stop_unless_watched, stop_before_openssl};
        char problem[ZC_PROBLEM_SIZE];
        door.tls = zc_tls_new(&settings->credentials, &warnings, problem);
        if (!door.tls) {
            zc_diagnose("TLS is asked for, but %s; not profiling", problem);
            return -EINVAL;
        }
        process_with_tls = getpid();
    }
    return settings->listens ? open_listener() : 0;
}

/* With TLS, even the program's name is only for those that have proved themselves. */
static void announce(bool present)
{
    if (!door.settings.announces || door.tls)
        return;
    const struct zc_process *process = &door.server->capture->process;
    uint32_t usual = door.server->last_protocol ? door.server->last_protocol : USUAL_PROTOCOL;
    struct zc_announcement announcement = {
        .port = (uint16_t)door.settings.address.port,
        .protocol = door.settings.announced_protocol ? door.settings.announced_protocol : usual,
        .pid = process->pid,
        .age = present ? (int32_t)door.tends : -1,
    };
    memcpy(announcement.name, process->name, sizeof announcement.name);
    zc_announce(&door.announcer, door.acceptor.socket, &announcement);
}

static void report_change(void)
{
    door.server->hooks.changed(door.server->hooks.context);
}

static void on_admitted(void *unused, struct zc_stream *stream)
{
    (void)unused;
    zc_server_add(door.server, stream);
    report_change();
}

static void on_refused(void *unused, const char *why)
{
    (void)unused;
    if (why)
        zc_server_complain(door.server, why);
    report_change();
}

static void on_opening(struct ev_loop *loop, ev_timer *timer, int events)
{
    (void)loop, (void)timer, (void)events;
    announce(true);
}

static void on_closing(struct ev_loop *loop, ev_timer *timer, int events)
{
    (void)loop, (void)timer, (void)events;
    zc_acceptor_close(&door.acceptor);
    report_change();
}

void zc_door_start(struct zc_server *server)
{
    door.server = server;
    door.acceptor = (struct zc_acceptor){
        .loop = server->loop,
        .tls = door.tls,
        .sudo_user = door.settings.sudo_user,
        .guest = "viewer",
        .handshakes_max = 32,
        .advice = "share a secret through ZONECAST_TOKEN_FILE, or admit whoever can reach this "
                  "machine with ZONECAST_LISTEN=0.0.0.0",
        .admitted = on_admitted,
        .refused = on_refused,
    };
    ev_timer_init(&door.opening, on_opening, 0, 0);
    ev_timer_init(&door.closing, on_closing, LAST_HANDSHAKES, 0);
    if (door.settings.dials)
        zc_dial_out_start(&door.dial_out, server, &door.settings.address, door.tls);
    if (door.settings.listens) {
        zc_acceptor_listen(&door.acceptor, door.listener.fd);
        door.listener = (struct zc_descriptor){0};
        ev_timer_start(server->loop, &door.opening);
    }
}

void zc_door_mend(void)
{
    if (!door.settings.listens || door.server->finishing ||
        zc_acceptor_is_listening(&door.acceptor))
        return;
    const char *why;
    int listener = zc_listen(&door.settings.address, &(int){0}, &why);
    if (listener >= 0)
        zc_acceptor_listen(&door.acceptor, listener);
    if (!door.was_robbed)
        zc_diagnose("the program has closed our sockets, and so left any viewer; %s",
                    listener >= 0 ? "listening again" : why);
    door.was_robbed = true;
}

void zc_door_tend(void)
{
    zc_server_check_peers(door.server);
    if (++door.tends % TENDS_PER_ANNOUNCEMENT == 0 && !door.is_shut)
        announce(true);
}

double zc_door_shortest_life(void)
{
    return door.settings.dials ? SHORTEST_LIFE_DIALLING : SHORTEST_LIFE;
}

bool zc_door_expects_viewer(bool soon)
{
    return door.settings.listens || (door.settings.dials && !(soon && door.dial_out.has_failed));
}

bool zc_door_shut(void)
{
    if (!door.is_shut) {
        door.is_shut = true;
        ev_timer_stop(door.server->loop, &door.opening);
        ev_timer_start(door.server->loop, &door.closing);
        announce(false);
        zc_dial_out_stop(&door.dial_out);
        zc_acceptor_stop(&door.acceptor);
    }
    return !door.acceptor.count && !zc_acceptor_is_listening(&door.acceptor);
}

void zc_door_leave(void)
{
    if (door.tls)
        door.tls->leave_thread();
}

static void close_descriptors(void)
{
    zc_acceptor_abandon(&door.acceptor);
    zc_dialer_abandon(&door.dial_out.dialer);
    zc_descriptor_close(door.listener);
    zc_descriptor_close(door.announcer);
    process_with_tls = 0;
}

void zc_door_close(void)
{
    close_descriptors();
    if (door.tls)
        door.tls->free(door.tls);
    door = (struct door){0};
}

void zc_door_after_fork(void)
{
    close_descriptors();

    /* It may have been in mid-change, so it cannot be freed. Leak checkers need to see it kept. */
    static struct zc_tls *volatile parents_tls __attribute__((used, unused));
    parents_tls = door.tls;
    door = (struct door){0};
}
