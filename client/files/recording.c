#include "client/files/recording.h"

#include "client/diagnose.h"
#include "client/files/file.h"

#include <errno.h>

enum {
    /* Of the log. With this much unwritten, the queues fill up and then the threads wait. */
    BACKLOG_MAX = 16 << 20
};

static struct zc_file *file;

static int open_file(const struct zc_capture *capture, struct zc_scribe *scribe,
                     const char *pattern)
{
    int error = zc_target_name(&scribe->target, pattern, &capture->process, "");
    if (!error)
        error = zc_target_open(&scribe->target);
    if (!error)
        error = zc_scribe_start(scribe);
    if (error)
        return error;
    file = zc_file_open(capture, scribe, 0);
    if (!file)
        return -ENOMEM;
    file->session.cursor.pins = true;
    if (scribe->target.number)
        zc_diagnose("recording to %s, since the name that was given is taken", scribe->target.path);
    return 0;
}

int zc_recording_start(const struct zc_capture *capture, const struct zc_file_settings *settings)
{
    if (!*settings->path)
        return 0;
    struct zc_scribe *scribe = zc_scribe_new();
    int error = scribe ? open_file(capture, scribe, settings->path) : -ENOMEM;
    if (!error)
        return 0;
    zc_diagnose("cannot record to %.300s: %s%s", scribe ? scribe->target.path : settings->path,
                zc_target_explain(error), settings->path_from_program ? "; not profiling" : "");
    if (scribe)
        zc_scribe_dismiss(scribe);
    return settings->path_from_program ? error : 0;
}

bool zc_recording_is_open(void)
{
    return file != NULL;
}

void zc_recording_close(void)
{
    zc_file_close(&file);
}

static void run(bool awaited)
{
    if (!file)
        return;
    zc_file_run(file, awaited);
    if (file->error)
        zc_diagnose("the recording %.300s ends early: %s", file->scribe->target.path,
                    zc_target_explain(file->error));
    if (file->is_over)
        zc_recording_close();
}

void zc_recording_run(void)
{
    run(false);
}

bool zc_recording_is_behind(void)
{
    return file && zc_log_backlog(&file->session.cursor) > BACKLOG_MAX;
}

bool zc_recording_is_stalled(void)
{
    return file && zc_file_is_stalled(file);
}

bool zc_recording_delivered(uint64_t number)
{
    if (file && file->delivered < number)
        run(true);
    return !file || file->delivered >= number || zc_file_is_stalled(file);
}

void zc_recording_tick(void)
{
    if (file)
        zc_file_tick(file);
}

void zc_recording_finish(void)
{
    if (file)
        zc_session_finish(&file->session);
}

void zc_recording_after_fork(void)
{
    zc_file_after_fork(&file);
}
