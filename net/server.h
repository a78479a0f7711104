/* Serves a capture to the viewers that dial a listener. Everything runs on one libev loop. */
#ifndef ZC_NET_SERVER_H
#define ZC_NET_SERVER_H

#include "net/connection.h"

#include <sys/types.h>

enum {
    ZC_VIEWERS_MAX = 4,

    /* The rest are for peers that have not said hello. A newcomer displaces the oldest of those. */
    ZC_CONNECTIONS_MAX = ZC_VIEWERS_MAX + 8
};

struct zc_server_hooks {
    /* Viewers may have come, gone or made progress. */
    void (*changed)(void *context);
    void (*diagnose)(const char *format, ...) __attribute__((format(printf, 1, 2)));
    void *context;
};

struct zc_server {
    struct ev_loop *loop;
    const struct zc_capture *capture;
    struct zc_server_hooks hooks;
    uid_t sudo_user; /* Admitted on loopback, beside our own user and root. */
    bool check_users;
    bool finishing;    /* Sessions end as soon as they have had what is in the log. */
    uint64_t sessions; /* Viewers accepted so far. */
    uint64_t bytes_sent;
    unsigned complaints;

    struct zc_descriptor socket;
    ev_io listener;
    ev_timer listener_rest;
    size_t count;
    struct zc_connection *connections[ZC_CONNECTIONS_MAX]; /* Oldest first. */
};

/* Takes over a listener from zc_listen(), in place of any other. The first four members must be
 * set. */
void zc_server_listen(struct zc_server *server, int listener);

/* False before that, after the next, and if the host has closed the listener. */
bool zc_server_is_listening(const struct zc_server *server);

/* Takes no more connections, but for those that are waiting already. */
void zc_server_stop_listening(struct zc_server *server);

/* Closes the descriptors and touches nothing else: for the child of a fork. */
void zc_server_abandon(const struct zc_server *server);

/* Has every session send some of what is new. Returns whether one could send more now. */
bool zc_server_run(struct zc_server *server);

/* Ends every session in order, those to come too. A viewer that stalls meanwhile is left. */
void zc_server_finish(struct zc_server *server);

size_t zc_server_viewers(const struct zc_server *server);

/* Whether each viewer has been sent the event blocks before `number`, or is stalled. */
bool zc_server_delivered(struct zc_server *server, uint64_t number);

#endif
