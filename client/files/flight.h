/*
 * The flight recorder: it saves the history when the program asks, when a frame or a zone is slow,
 * and after a crash. One file is written at a time. Only the owner of the log uses it.
 */
#ifndef ZC_CLIENT_FILES_FLIGHT_H
#define ZC_CLIENT_FILES_FLIGHT_H

#include "client/settings.h"
#include "protocol/speaker.h"

/* Both must last until it is closed. */
void zc_flight_start(const struct zc_capture *capture, const struct zc_file_settings *settings);

/* Looks through what is new in the log, and goes on with any file. The bell rings for more. */
void zc_flight_run(void);

/* Whether a request can be taken up. The log should have all earlier events before it is. */
bool zc_flight_has_request(void);
void zc_flight_take_request(void);

/* The log ends with a crash, which `is_kept` if a viewer or the recording will have it. */
void zc_flight_note_crash(bool is_kept);

/* Whether a frame or a zone can make it save. */
bool zc_flight_has_limits(void);

/* Whether it is writing a file, or is about to. */
bool zc_flight_is_saving(void);

/* For once a second. */
void zc_flight_tick(void);

void zc_flight_close(void);

/* Closes the parent's descriptor and forgets the rest. */
void zc_flight_after_fork(void);

#endif
