/* The flight recorder's API. It takes no lock and no memory, so a signal handler may call it. */
#include "client/files/requests.h"

#include "client/clock.h"
#include "client/diagnose.h"
#include "client/life.h"
#include "client/linux/system.h"
#include "client/loop.h"
#include "client/tail.h"
#include "client/unnoticed.h"

enum stage {
    FREE,
    FILLING,
    ASKED,
    TAKEN,
    ANSWERED
};

/* Sequentially consistent: none of this is on a hot path. The stage says who may use the rest. */
static _Atomic uint32_t stage;
static _Atomic int result;
static struct zc_request request;

static bool advance(uint32_t from, uint32_t to)
{
    return atomic_compare_exchange_strong(&stage, &from, to);
}

bool zc_request_is_waiting(void)
{
    return stage == ASKED;
}

const struct zc_request *zc_request_take(void)
{
    return advance(ASKED, TAKEN) ? &request : NULL;
}

void zc_request_answer(int answer)
{
    result = answer;
    advance(TAKEN, ANSWERED);
    zc_wake_waiters(&stage);
}

void zc_requests_after_fork(void)
{
    stage = FREE;
}

static int fill(int kind, struct zc_text text, double seconds)
{
    request.kind = kind;
    request.time = zc_nanoseconds(CLOCK_MONOTONIC);
    request.nanoseconds = seconds < 1e9 ? (uint64_t)(seconds * 1e9) : (uint64_t)1e18;
    request.nanoseconds += seconds > 0 && !request.nanoseconds;
    if (kind != ZC_REQUEST_SAVE || !text.size) {
        request.text[zc_text_copy(request.text, text, sizeof request.text - 1)] = '\0';
        return 0;
    }
    int error = zc_anchor_path(request.text, text);
    if (error)
        zc_diagnose("cannot save the history to %.200s: %s", text.data, strerrordesc_np(-error));
    return error;
}

static int await_answer(void)
{
    stage = ASKED;
    for (uint32_t now; (now = stage) != ANSWERED;) {
        if (!zc_loop_await(&stage, now) && stage != ANSWERED)
            return -ENODATA;
    }
    return result;
}

static int ask_in_turn(int kind, const char *text, double seconds)
{
    while (!advance(FREE, FILLING)) {
        uint32_t now = stage;
        if (now != FREE && !zc_loop_await(&stage, now))
            return -ENODATA;
    }
    int answer = fill(kind, zc_text_of(text), seconds);
    if (!answer)
        answer = await_answer();
    stage = FREE;
    zc_wake_waiters(&stage);
    return answer;
}

static int ask(int kind, const char *text, double seconds)
{
    /* So that a handler which interrupts us does not wait for our turn to end. */
    static _Thread_local volatile bool is_asking __attribute__((tls_model("initial-exec")));

    ZC_UNNOTICED;
    if (!(seconds >= 0))
        return -EINVAL;
    if (is_asking || zc_thread_tail == &zc_muted_tail)
        return -EDEADLK;
    zc_ensure_started();
    if (zc_is_stowaway())
        return -ENODATA;

    is_asking = true;
    int answer = ask_in_turn(kind, text, seconds);
    is_asking = false;
    return answer;
}

int zc_save(const char *path, double seconds)
{
    return ask(ZC_REQUEST_SAVE, path, seconds);
}

int zc_save_on_slow_frame(const char *set, double seconds)
{
    return ask(ZC_REQUEST_FRAME_LIMIT, set, seconds);
}

int zc_save_on_slow_zone(const char *name, double seconds)
{
    return ask(ZC_REQUEST_ZONE_LIMIT, name, seconds);
}
