/* The recording that ZONECAST_FILE asks for. There is one, and only the owner of the log uses it.
 */
#ifndef ZC_CLIENT_FILES_RECORDING_H
#define ZC_CLIENT_FILES_RECORDING_H

#include "client/settings.h"
#include "protocol/speaker.h"

/*
 * Opens the file, if there is to be one. A failure gives a diagnostic, and a negative errno value
 * if it was the program that named the file.
 */
int zc_recording_start(const struct zc_capture *capture, const struct zc_file_settings *settings);

bool zc_recording_is_open(void);

/* Writes some of what is new. The bell rings when it can write more. */
void zc_recording_run(void);

/* Whether the drain should wait for the disk, and so in time the program's threads. */
bool zc_recording_is_behind(void);

/* Whether the disk has taken nothing for so long that no flush should wait for it. */
bool zc_recording_is_stalled(void);

/* Whether it has written the event blocks before `number`. If not, the bell will ring. */
bool zc_recording_delivered(uint64_t number);

/* For once a second. */
void zc_recording_tick(void);

/* Has it close once it has written what is in the log. */
void zc_recording_finish(void);

/* Closes it at once. */
void zc_recording_close(void);

/* Closes the parent's descriptor and forgets the rest. */
void zc_recording_after_fork(void);

#endif
