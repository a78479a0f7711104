/* Numbers and a recording's text, as people read them on a terminal. */
#ifndef ZC_CLI_SHOW_H
#define ZC_CLI_SHOW_H

#include "cli/command.h"
#include "protocol/text.h"

#include <stdbool.h>

/* A value, so that `show_count(n).text` can be an argument. What does not fit ends in "…". */
struct shown {
    char text[2048];
};

struct shown show(const char *format, ...) PRINTF_LIKE(1);

/* Control characters and bytes that are not UTF-8 become escapes, such as \n and \x1b. */
struct shown show_text(struct zc_text text);

struct shown show_count(uint64_t count);                     /* 1,234,567 */
struct shown show_counted(uint64_t count, const char *noun); /* 1 gap; 2 gaps */
struct shown show_duration(double nanoseconds);              /* 450ns; 12.3ms */
struct shown show_bytes(double bytes);                       /* 12.3 MiB */

/* These take text that is fit to show. */
size_t columns_of(const char *text);
size_t bytes_within(const char *text, size_t columns);
struct shown show_within(const char *text, size_t columns);

#endif
