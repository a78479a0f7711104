/*
 * Finds the profilers that listen in the processes that we have started, however deep. No other
 * program is ever dialled: Tracy's own client has only one capture to give.
 */
#ifndef ZC_CLI_RECORD_LISTENERS_H
#define ZC_CLI_RECORD_LISTENERS_H

#include "net/address.h"
#include "protocol/map.h"

struct listeners {
    /*
     * The caller sets these. `found` returns false to hear of that one again. `tracy` is its
     * process if it is Tracy's own client, and otherwise 0.
     */
    bool (*found)(void *context, const struct zc_address *address, uint64_t inode, pid_t tracy);
    void *context;

    int kernel;
    struct in_addr mark; /* A loopback address on which only our zonecast programs listen. */
    struct zc_map seen;  /* A set of inodes. */
};

/* Gives the address for ZONECAST_LISTEN. Fails where the kernel does not list sockets. */
bool listeners_open(struct listeners *listeners, struct zc_address *for_zonecast);
void listeners_close(struct listeners *listeners);

/* Reports those that are new. */
void listeners_scan(struct listeners *listeners);

/* Makes one new again. */
void listeners_forget(struct listeners *listeners, uint64_t inode);

#endif
