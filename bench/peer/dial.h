/* The viewer's side of connecting. */
#ifndef BENCH_DIAL_H
#define BENCH_DIAL_H

#include <stdint.h>
#include <sys/types.h>

/*
 * Dials the port on loopback every 10 ms, as tracy-capture does, until a client has welcomed
 * protocol 76. Returns the socket, on which blocks come next.
 */
int dial(uint16_t port, uint8_t protocol, pid_t *client);

#endif
