/* The syntax of settings: sizes, times, lists of limits and paths, as people type them. */
#ifndef ZC_CLIENT_PARSE_H
#define ZC_CLIENT_PARSE_H

#include "protocol/text.h"

#include <limits.h>
#include <stdbool.h>

enum {
    ZC_LIMITS_MAX = 32
};

/* How long a frame or a zone may take before the history is saved. */
struct zc_limit {
    bool of_frames;
    uint64_t nanoseconds;
    char name[128]; /* Empty for the default frame set, or for all other zones. */
};

struct zc_limits {
    size_t count;
    struct zc_limit all[ZC_LIMITS_MAX];
};

/* Parses a size such as "0", "512k", "1.5 GiB" or "64MB". The units are powers of 1024. */
bool zc_parse_size(const char *text, uint64_t *size);

/* Parses a time such as "16.7ms" or "2 s". A bare number counts `bare` ns; if that is 0, fails. */
bool zc_parse_duration(struct zc_text text, uint64_t bare, uint64_t *nanoseconds);

/* Adds a list such as "100ms, physics=4ms". Returns null, or what is wrong with it. */
const char *zc_parse_limits(struct zc_limits *limits, bool of_frames, const char *text);

/* Adds or replaces a limit, or for 0 ns removes it. Returns 0, -ENAMETOOLONG or -ENOSPC. */
int zc_limits_set(struct zc_limits *limits, bool of_frames, struct zc_text name,
                  uint64_t nanoseconds);

/* The limit of exactly that name, or null. */
const struct zc_limit *zc_limits_find(const struct zc_limits *limits, bool of_frames,
                                      struct zc_text name);

/*
 * Makes a pattern that a later chdir() does not change, in which %p stands for the process id and
 * %% for a percent sign. "-" is standard output. Returns 0 or a negative errno value.
 */
int zc_anchor_path(char pattern[PATH_MAX], struct zc_text path);

/* Fills those in. Fails if the path is too long. */
bool zc_expand_path(char path[PATH_MAX], const char *pattern, uint32_t pid);
bool zc_path_has_pid(const char *pattern);

/* Without the white space around it. */
struct zc_text zc_trim(struct zc_text text);

#endif
