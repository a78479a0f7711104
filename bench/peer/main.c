/*
 * Usage: peer PORT PROTOCOL LAYOUT...
 *
 * A LAYOUT, one for each id, is the four numbers of a struct layout.
 *
 * A viewer that only reads. It prints an empty line when it starts to dial, and another when it is
 * connected. Then it takes requests, one at a time:
 *
 *   COUNTER COUNT
 *
 * It answers once it has had that many such records in all and the stream has gone quiet, or when
 * no more will come. The answer is the client's CPU clock at that moment, the bytes so far, the
 * stacks that were too short, and the count of every kind of record.
 *
 * It decodes only while the stream is quiet, so as not to compete with the client for a core.
 */
#include <err.h>
#include <inttypes.h>
#include <poll.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "dial.h"
#include "driver/ticks.h"
#include "driver/words.h"
#include "tally.h"

enum {
    QUIET_MS = 15, /* Longer than the stock client sleeps between two looks at its queues. */
    PATIENCE_MS = 5000,
    READ_SIZE = 1 << 20,
    QUERY_SIZE = 13
};

struct request {
    bool open;
    unsigned id;
    uint64_t count;
    unsigned fruitless_ms;
};

struct peer {
    int fd; /* -1 once the stream has ended. */
    clockid_t client_clock;
    char *backlog;
    size_t backlog_size, backlog_capacity;
    struct request request;
    struct tally tally;
};

static void hang_up(struct peer *peer)
{
    static const char terminate_query[QUERY_SIZE] = {0};
    send(peer->fd, terminate_query, sizeof terminate_query, MSG_NOSIGNAL);
    close(peer->fd);
    peer->fd = -1;
}

static void receive(struct peer *peer)
{
    if (peer->backlog_capacity - peer->backlog_size < READ_SIZE) {
        peer->backlog_capacity = 2 * peer->backlog_capacity + READ_SIZE;
        peer->backlog = realloc(peer->backlog, peer->backlog_capacity);
        if (!peer->backlog)
            err(EXIT_FAILURE, "backlog");
    }
    ssize_t size = recv(peer->fd, peer->backlog + peer->backlog_size, READ_SIZE, 0);
    if (size > 0)
        peer->backlog_size += (size_t)size;
    else
        hang_up(peer);
}

static void decode_backlog(struct peer *peer)
{
    if (!peer->backlog_size)
        return;
    size_t used = tally_add(&peer->tally, peer->backlog, peer->backlog_size);
    peer->backlog_size -= used;
    memmove(peer->backlog, peer->backlog + used, peer->backlog_size);
    if (peer->fd >= 0 && peer->tally.counts[RECORD_TERMINATE])
        hang_up(peer);
}

static bool read_request(struct request *request)
{
    char line[64];
    char *rest = fgets(line, sizeof line, stdin);
    if (!rest)
        return false;
    *request = (struct request){.open = true};
    request->id = (unsigned)take_number(&rest, 0, RECORD_KINDS - 1);
    request->count = take_number(&rest, 0, UINT64_MAX);
    return true;
}

static void answer(const struct tally *tally, uint64_t client_cpu_ns)
{
    printf("%" PRIu64 " %" PRIu64 " %" PRIu64, client_cpu_ns, tally->bytes, tally->short_stacks);
    for (size_t id = 0; id < RECORD_KINDS; id++)
        printf(" %" PRIu64, tally->counts[id]);
    putchar('\n');
}

static void use_quiet(struct peer *peer)
{
    struct request *request = &peer->request;
    const uint64_t *count = &peer->tally.counts[request->id];

    /* Read first, so that the client does not pay for idling while we decode. */
    uint64_t client_cpu_ns = clock_ns(peer->client_clock);
    uint64_t before = *count;
    decode_backlog(peer);

    request->fruitless_ms = *count == before ? request->fruitless_ms + QUIET_MS : 0;
    if (request->open &&
        (*count >= request->count || peer->fd < 0 || request->fruitless_ms > PATIENCE_MS)) {
        answer(&peer->tally, client_cpu_ns);
        request->open = false;
    }
}

int main(int argc, char **argv)
{
    static struct peer peer;
    pid_t client;

    if (argc < 4 || argc - 3 > UINT8_MAX)
        errx(EXIT_FAILURE, "usage: %s PORT PROTOCOL LAYOUT...", argv[0]);
    setlinebuf(stdout);
    tally_init(&peer.tally);
    for (int id = 0; id < argc - 3; id++) {
        struct layout *layout = &peer.tally.layouts[id];
        layout->counter = (uint8_t)take_number(&argv[3 + id], 0, RECORD_KINDS - 1);
        layout->size = (uint8_t)take_number(&argv[3 + id], 1, UINT8_MAX);
        layout->length_size = (uint8_t)take_number(&argv[3 + id], 0, 4);
        layout->length_bias = (uint16_t)take_number(&argv[3 + id], 0, UINT16_MAX);
    }
    putchar('\n');
    peer.fd = dial((uint16_t)take_number(&argv[1], 1, UINT16_MAX),
                   (uint8_t)take_number(&argv[2], 76, UINT8_MAX), &client);
    /* A client that has ended already has no clock, and nobody will ask for it. */
    clock_getcpuclockid(client, &peer.client_clock);
    putchar('\n');

    for (;;) {
        struct pollfd fds[] = {{peer.fd, POLLIN, 0}, {STDIN_FILENO, POLLIN, 0}};
        int ready = poll(fds, 2, peer.request.open || peer.backlog_size ? QUIET_MS : -1);
        if (ready == 0)
            use_quiet(&peer);
        if (fds[0].revents)
            receive(&peer);
        if (fds[1].revents && !read_request(&peer.request))
            return EXIT_SUCCESS;
    }
}
