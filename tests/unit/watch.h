/* For tests of what a Tracy viewer is shown. */
#ifndef TESTS_UNIT_WATCH_H
#define TESTS_UNIT_WATCH_H

#include "tests/unit/support/capture.h"
#include "tests/unit/support/peer.h"

#include <criterion/criterion.h>

/* A viewer that keeps a transcript, and has had all there is so far. */
static inline struct peer *watch(const struct zc_capture *capture, uint32_t protocol)
{
    struct peer *peer = peer_new(capture, protocol);
    peer->viewer->transcribes = true;
    peer_catch_up(peer);
    return peer;
}

#define ASSERT_SHOWN(peer, lines)                                           \
    cr_assert(strstr((const char *)(peer)->viewer->transcript.data, lines), \
              "expected\n%s\nin\n%.2000s", lines, (peer)->viewer->transcript.data)

#endif
