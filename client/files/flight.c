#include "client/files/flight.h"

#include "client/diagnose.h"
#include "client/files/file.h"
#include "client/files/lookout.h"
#include "client/files/requests.h"
#include "client/gate.h"

#include <errno.h>
#include <stdio.h>

/* In nanoseconds. */
static const uint64_t USUAL_SPAN = 10000000000;
static const uint64_t REST_MIN = 1000000000;

enum cause {
    NONE,
    ASKED,
    SLOW,
    CRASH
};

static struct flight {
    const struct zc_capture *capture;
    const struct zc_file_settings *settings;

    struct zc_limits limits;
    struct zc_lookout *lookout; /* While there are limits, and files left for them. */
    int overruns;
    uint64_t rest_end[2]; /* For overruns that have ended, and for hangs. */
    char complaint[256];  /* About the latest overrun. */

    enum cause next; /* What waits for the file to be done. */
    uint64_t next_since;

    enum cause cause;
    struct zc_file *file;
} flight;

/* ---- Saving --------------------------------------------------------------------------------- */

/* 0 is the whole history. */
static uint64_t span_before(uint64_t time, uint64_t span)
{
    return span && span < time ? time - span : 0;
}

static uint64_t automatic_span(enum cause cause)
{
    if (flight.settings->save_span_given || cause == CRASH)
        return flight.settings->save_span;
    return USUAL_SPAN;
}

static void report(const char *path, int number, int error)
{
    const char *explanation = zc_target_explain(error);
    const char *why = flight.cause == SLOW ? flight.complaint : "the program has crashed";
    if (flight.cause != ASKED && error)
        zc_diagnose("%s; cannot save the history to %s: %s", why, path, explanation);
    else if (flight.cause != ASKED)
        zc_diagnose("%s; saved the history to %s%s", why, path,
                    flight.cause == SLOW && flight.overruns == flight.settings->save_max
                        ? ", the last that ZONECAST_SAVE_MAX allows"
                        : "");
    else if (error)
        zc_diagnose("cannot save the history to %.300s: %s", path, explanation);
    if (flight.cause == ASKED)
        zc_request_answer(error ? error : number);
    flight.cause = NONE;
}

static int open_file(struct zc_scribe *scribe, const char *pattern, uint64_t since)
{
    static const char *const suffixes[] = {[ASKED] = "", [SLOW] = "-slow", [CRASH] = "-crash"};
    int error =
        zc_target_name(&scribe->target, pattern, &flight.capture->process, suffixes[flight.cause]);
    if (error)
        return error;
    flight.file = zc_file_open(flight.capture, scribe, since);
    if (!flight.file)
        return -ENOMEM;
    zc_session_finish(&flight.file->session);
    if (flight.cause != ASKED)
        scribe->target.optional = 1 + zc_log_backlog(&flight.file->session.cursor);

    /* A new thread takes malloc's lock, which a crash or an exit may hold. Without one, we write.
     */
    if (!(zc_gate_bits() & ZC_GATE_STOPPED))
        zc_scribe_start(scribe);
    return 0;
}

static void begin_save(enum cause cause, const char *pattern, uint64_t since)
{
    flight.cause = cause;
    struct zc_scribe *scribe = zc_scribe_new();
    int error = scribe ? open_file(scribe, pattern, since) : -ENOMEM;
    if (error)
        report(pattern, 0, error);
    if (error && scribe)
        zc_scribe_dismiss(scribe);
}

static void advance_save(void)
{
    struct zc_file *file = flight.file;
    zc_file_run(file, true);
    if (!file->is_over)
        return;

    /* A scribe that has stalled may still be choosing the name. */
    const struct zc_target *target = &file->scribe->target;
    bool is_stuck = file->error == -ETIMEDOUT;
    report(is_stuck ? "its file" : target->path, is_stuck ? 0 : target->number, file->error);
    zc_file_close(&flight.file);
}

/* ---- Slow frames and zones ------------------------------------------------------------------ */

static int adjust_lookout(void)
{
    if (!flight.limits.count || flight.overruns >= flight.settings->save_max) {
        zc_lookout_free(flight.lookout);
        flight.lookout = NULL;
    } else if (flight.lookout) {
        zc_lookout_refresh(flight.lookout);
    } else if (!(flight.lookout = zc_lookout_new(flight.capture, &flight.limits))) {
        return -ENOMEM;
    }
    return 0;
}

/* Not "%f", which takes the host's locale and may allocate. */
static void show_milliseconds(char text[32], uint64_t nanoseconds)
{
    snprintf(text, 32, "%llu.%03u ms", (unsigned long long)(nanoseconds / 1000000),
             (unsigned)(nanoseconds / 1000 % 1000));
}

static void describe(const struct zc_overrun *overrun)
{
    char name[96];
    char duration[32];
    char limit[32];
    name[zc_text_copy(name, overrun->name, sizeof name - 1)] = '\0';
    show_milliseconds(duration, overrun->end - overrun->begin);
    show_milliseconds(limit, overrun->limit);
    snprintf(flight.complaint, sizeof flight.complaint, "a %s%s%s%s %s %s, over its limit of %s",
             overrun->is_frame ? "frame" : "zone", *name ? " \"" : "", name, *name ? "\"" : "",
             overrun->is_hang ? "has not ended after" : "took", duration, limit);
}

/* On a track of our own, where its time cannot move any of the program's. */
static void mark_in_log(uint64_t time)
{
    struct zc_log *log = flight.capture->log;
    char text[sizeof flight.complaint + 16];
    int size = snprintf(text, sizeof text, "zonecast: %s", flight.complaint);
    zc_log_add(log, (struct zc_event){.kind = ZC_EV_THREAD, .id = 1U << 30 | ZC_STRING_ZONECAST});
    zc_log_add(log, (struct zc_event){.kind = ZC_EV_THREAD_NAME, .id = ZC_STRING_ZONECAST});
    zc_log_add(log, (struct zc_event){.kind = ZC_EV_MESSAGE,
                                      .id = ZC_SEVERITY_WARNING,
                                      .time = time,
                                      .text = text,
                                      .size = (uint32_t)size});
    zc_log_seal(log);
}

static bool is_busy(void)
{
    return flight.next != NONE || flight.cause == SLOW || flight.cause == CRASH;
}

/*
 * The rest is as long as a file goes back, so that no moment is saved again and again. But a hang
 * may be the last chance, and if it does end, its first file lacks that end.
 */
static void save_overrun(const struct zc_overrun *overrun)
{
    uint64_t span = automatic_span(SLOW);
    flight.rest_end[overrun->is_hang] = overrun->end + zc_max(span ? span : USUAL_SPAN, REST_MIN);
    flight.next = SLOW;
    flight.next_since = span_before(overrun->begin, span);
    describe(overrun);
    mark_in_log(overrun->end);
    if (++flight.overruns == flight.settings->save_max)
        adjust_lookout();
}

static void look_out(void)
{
    struct zc_overrun overrun;
    if (flight.lookout &&
        zc_lookout_run(flight.lookout, is_busy() ? UINT64_MAX : flight.rest_end[false], &overrun))
        save_overrun(&overrun);
}

static void look_for_hangs(void)
{
    struct zc_overrun overrun;
    look_out();
    if (flight.lookout && !is_busy() && flight.capture->log->now >= flight.rest_end[true] &&
        zc_lookout_find_hang(flight.lookout, &overrun))
        save_overrun(&overrun);
}

/* ---- The loop's calls ----------------------------------------------------------------------- */

void zc_flight_start(const struct zc_capture *capture, const struct zc_file_settings *settings)
{
    flight.capture = capture;
    flight.settings = settings;
    flight.limits = settings->limits;
    if (flight.limits.count && !capture->log->history)
        zc_diagnose("the history's size is 0, so nothing is saved after a slow frame or zone");
    else
        adjust_lookout();
}

void zc_flight_run(void)
{
    look_out();
    if (flight.file)
        advance_save();
    if (flight.file || flight.next == NONE)
        return;
    begin_save(flight.next, flight.settings->save_path, flight.next_since);
    flight.next = NONE;
    if (flight.file)
        advance_save();
}

bool zc_flight_has_request(void)
{
    return zc_request_is_waiting() && !flight.file;
}

static int set_limit(const struct zc_request *request)
{
    int error = zc_limits_set(&flight.limits, request->kind == ZC_REQUEST_FRAME_LIMIT,
                              zc_text_of(request->text), request->nanoseconds);
    return error ? error : adjust_lookout();
}

void zc_flight_take_request(void)
{
    zc_flight_run();
    const struct zc_request *request = flight.file ? NULL : zc_request_take();
    if (!request)
        return;
    if (!flight.capture->log->history)
        zc_request_answer(-ENODATA);
    else if (request->kind != ZC_REQUEST_SAVE)
        zc_request_answer(set_limit(request));
    else
        begin_save(ASKED, *request->text ? request->text : flight.settings->save_path,
                   span_before(request->time, request->nanoseconds));
    zc_flight_run();
}

void zc_flight_note_crash(bool is_kept)
{
    const struct zc_file_settings *settings = flight.settings;
    const struct zc_log *log = flight.capture->log;
    if (!log->history || !settings->save_max || (is_kept && !settings->save_path_given))
        return;
    flight.next = CRASH;
    flight.next_since = span_before(log->now, automatic_span(CRASH));
}

bool zc_flight_has_limits(void)
{
    return flight.lookout != NULL;
}

bool zc_flight_is_saving(void)
{
    return flight.file || flight.next != NONE;
}

void zc_flight_tick(void)
{
    if (flight.file)
        zc_file_tick(flight.file);
    if (!(zc_gate_bits() & ZC_GATE_STOPPED))
        look_for_hangs();
}

void zc_flight_close(void)
{
    zc_file_close(&flight.file);
    zc_lookout_free(flight.lookout);
    flight = (struct flight){0};
}

void zc_flight_after_fork(void)
{
    zc_file_after_fork(&flight.file);
    flight = (struct flight){0};
    zc_requests_after_fork();
}
