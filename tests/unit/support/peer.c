#include "tests/unit/support/peer.h"

#include "tests/unit/support/memory.h"
#include "tests/unit/support/require.h"

static void take_decoded(void *context, const struct zc_event *event)
{
    struct peer *peer = context;
    REQUIRE_KEPT(rules_take(&peer->rules, event));
    trace_add(&peer->trace, event);
}

struct peer *peer_new(const struct zc_capture *capture, uint32_t protocol)
{
    struct peer *peer = calloc(1, sizeof *peer);
    REQUIRE(peer);
    zc_session_init(&peer->session, capture);
    bytes_append(&peer->to_send, "TracyPrf", 8);
    bytes_append(&peer->to_send, &protocol, sizeof protocol);

    /* A shortage of memory is for the session alone. */
    struct shortage shortage = memory_plan((struct shortage){0});
    if (protocol == ZC_PROTOCOL_NATIVE)
        peer->decoder = zc_decoder_new((struct zc_sink){take_decoded, peer});
    else
        peer->viewer = viewer_new(protocol);
    memory_plan(shortage);
    return peer;
}

void peer_free(struct peer *peer)
{
    zc_session_release(&peer->session);
    bytes_free(&peer->to_send);
    bytes_free(&peer->received);
    viewer_free(peer->viewer);
    zc_decoder_free(peer->decoder);
    rules_free(&peer->rules);
    trace_free(&peer->trace);
    free(peer);
}

static void decode(struct peer *peer)
{
    if (peer->received.data[0] != ZC_STATUS_ACCEPTED) {
        REQUIRE(peer->received.size == 1);
        return;
    }
    peer->decoded = zc_max(peer->decoded, 1);
    const uint8_t *bytes = peer->received.data + peer->decoded;
    size_t size = peer->received.size - peer->decoded;
    if (peer->viewer) {
        peer->decoded += viewer_read(peer->viewer, bytes, size);
        REQUIRE_KEPT(peer->viewer->broken);
        return;
    }
    struct shortage shortage = memory_plan((struct shortage){0});
    ptrdiff_t taken = zc_decoder_feed(peer->decoder, bytes, size);
    memory_plan(shortage);
    REQUIRE(taken >= 0 && peer->decoder->damaged_bytes == 0);
    peer->decoded += (size_t)taken;
}

static size_t send_some(struct peer *peer, size_t max)
{
    if (peer->viewer && !peer->mute) {
        bytes_append(&peer->to_send, peer->viewer->queries.data, peer->viewer->queries.size);
        peer->viewer->queries.size = 0;
    }
    uint8_t *room;
    size_t size = zc_min(zc_session_input(&peer->session, &room), zc_min(peer->to_send.size, max));
    if (size) {
        memcpy(room, peer->to_send.data, size);
        zc_session_received(&peer->session, size);
        bytes_drop_front(&peer->to_send, size);
    }
    return size;
}

static size_t receive_some(struct peer *peer, size_t max)
{
    const uint8_t *bytes;
    size_t size = zc_min(zc_session_output(&peer->session, &bytes), max);
    if (size) {
        bytes_append(&peer->received, bytes, size);
        zc_session_sent(&peer->session, size);
        decode(peer);
    }
    return size;
}

bool peer_step(struct peer *peer, size_t send_max, size_t receive_max)
{
    size_t sent = send_some(peer, send_max);
    zc_session_run(&peer->session);
    size_t received = receive_some(peer, receive_max);
    return sent || received || zc_session_has_work(&peer->session);
}

void peer_catch_up(struct peer *peer)
{
    while (peer_step(peer, SIZE_MAX, SIZE_MAX))
        continue;
}

void peer_finish(struct peer *peer)
{
    struct zc_session *session = &peer->session;
    zc_session_finish(session);
    peer_catch_up(peer);
    if (session->phase == ZC_PHASE_OVER && session->outcome == ZC_OUTCOME_NO_MEMORY)
        return;
    if (peer->viewer) {
        REQUIRE(peer->viewer->left);
        REQUIRE(session->phase == ZC_PHASE_OVER && session->outcome == ZC_OUTCOME_LEFT);
    } else {
        REQUIRE(session->phase == ZC_PHASE_ENDED && peer->decoder->complete);
        REQUIRE(peer->decoded == peer->received.size);
    }
}
