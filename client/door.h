/*
 * How viewers reach the program: a listener with its announcements, or else dialling out.
 * There is one door. Between start and close, only the loop's thread uses it.
 */
#ifndef ZC_CLIENT_DOOR_H
#define ZC_CLIENT_DOOR_H

#include "client/settings.h"
#include "net/server.h"

/* Loads credentials and listens. Returns the port or 0, or -errno after a diagnostic. */
int zc_door_open(const struct zc_settings *settings);

/* Hands viewers to the server, once its loop runs. */
void zc_door_start(struct zc_server *server);

/* Listens anew if the host has closed the listener. */
void zc_door_mend(void);

/* For once a second: announces the program, and looks for peers that have died. */
void zc_door_tend(void);

/* For how many seconds from its start a program that has ended should wait for a first viewer. */
double zc_door_shortest_life(void);

/* Whether one can come at all: ever, or else `soon`. */
bool zc_door_expects_viewer(bool soon);

/* Lets nobody new in. Returns whether it is done with those that were on their way. */
bool zc_door_shut(void);

/* The last thing that the loop's thread does. */
void zc_door_leave(void);

/* Frees it, when there is no such thread. */
void zc_door_close(void);

/* Closes the parent's descriptors and forgets the rest. */
void zc_door_after_fork(void);

#endif
