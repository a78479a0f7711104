#include "client/parse.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <strings.h>
#include <unistd.h>

struct zc_text zc_trim(struct zc_text text)
{
    while (text.size && strchr(" \t\r\n", text.data[text.size - 1]))
        text.size--;
    for (; text.size && strchr(" \t\r\n", *text.data); text.size--)
        text.data++;
    return text;
}

/*
 * Returns what follows the number and any spaces, or null if there is no number. Not strtod(),
 * which would take the host's locale, signs, exponents and "nan".
 */
static const char *read_number(const char *text, double *number)
{
    double scale = 1;
    const char *at = text;
    for (*number = 0; isdigit((unsigned char)*at); at++)
        *number = 10 * *number + (*at - '0');
    bool has_digits = at != text;
    for (at += *at == '.'; isdigit((unsigned char)*at); at++) {
        scale /= 10;
        *number += scale * (*at - '0');
        has_digits = true;
    }
    return has_digits ? at + strspn(at, " ") : NULL;
}

bool zc_parse_size(const char *text, uint64_t *size)
{
    static const char units[] = "kKmMgGtT";
    double number;
    const char *at = read_number(text, &number);
    if (!at)
        return false;
    const char *unit = *at ? strchr(units, *at) : NULL;
    if (unit) {
        number *= (double)(1ULL << (10 * ((unit - units) / 2 + 1)));
        at += at[1] == 'i' || at[1] == 'I' ? 2 : 1;
    }
    at += *at == 'b' || *at == 'B';
    if (*at || (strchr(text, '.') && !unit) || number > 0x1p60)
        return false;
    *size = (uint64_t)number;
    return true;
}

bool zc_parse_duration(struct zc_text text, uint64_t bare, uint64_t *nanoseconds)
{
    const struct {
        const char *name;
        double nanoseconds;
    } units[] = {{"", (double)bare}, {"ns", 1},  {"us", 1e3},  {"µs", 1e3},  {"μs", 1e3},
                 {"ms", 1e6},        {"s", 1e9}, {"sec", 1e9}, {"min", 6e10}};
    char copy[64];
    if (text.size >= sizeof copy)
        return false;
    copy[zc_text_copy(copy, text, sizeof copy - 1)] = '\0';
    double number;
    const char *unit = read_number(copy, &number);
    for (size_t i = 0; unit && i < ZC_COUNT(units); i++) {
        double total = number * units[i].nanoseconds + 0.5;
        if (strcasecmp(unit, units[i].name) == 0 && (total >= 1 || !number) && total < 0x1p60) {
            *nanoseconds = (uint64_t)total;
            return true;
        }
    }
    return false;
}

/* ---- Limits --------------------------------------------------------------------------------- */

const struct zc_limit *zc_limits_find(const struct zc_limits *limits, bool of_frames,
                                      struct zc_text name)
{
    for (const struct zc_limit *limit = limits->all; limit < limits->all + limits->count; limit++) {
        if (limit->of_frames == of_frames && strlen(limit->name) == name.size &&
            memcmp(limit->name, name.data, name.size) == 0)
            return limit;
    }
    return NULL;
}

int zc_limits_set(struct zc_limits *limits, bool of_frames, struct zc_text name,
                  uint64_t nanoseconds)
{
    if (name.size >= sizeof limits->all->name)
        return -ENAMETOOLONG;
    const struct zc_limit *old = zc_limits_find(limits, of_frames, name);
    if (old)
        limits->all[old - limits->all] = limits->all[--limits->count];
    if (!nanoseconds)
        return 0;
    if (limits->count == ZC_LIMITS_MAX)
        return -ENOSPC;
    struct zc_limit *limit = &limits->all[limits->count++];
    *limit = (struct zc_limit){.of_frames = of_frames, .nanoseconds = nanoseconds};
    memcpy(limit->name, name.data, name.size);
    return 0;
}

static const char *parse_limit(struct zc_limits *limits, bool of_frames, struct zc_text item)
{
    const char *sign = memrchr(item.data, '=', item.size);
    struct zc_text name = {item.data, sign ? (size_t)(sign - item.data) : 0};
    size_t skipped = sign ? name.size + 1 : 0;
    uint64_t nanoseconds;
    if (!zc_parse_duration(zc_trim((struct zc_text){item.data + skipped, item.size - skipped}), 0,
                           &nanoseconds))
        return "not a list of times with units, such as 33ms or 0.5s,physics=4ms";
    int error = zc_limits_set(limits, of_frames, zc_trim(name), nanoseconds);
    if (error == -ENAMETOOLONG)
        return "a list with a name of over 127 bytes";
    return error ? "past the 32 limits that there can be" : NULL;
}

const char *zc_parse_limits(struct zc_limits *limits, bool of_frames, const char *text)
{
    const char *problem = NULL;
    while (*text && !problem) {
        struct zc_text item = {text, strcspn(text, ",")};
        if (zc_trim(item).size)
            problem = parse_limit(limits, of_frames, item);
        text += item.size + (text[item.size] == ',');
    }
    return problem;
}

/* ---- Paths ---------------------------------------------------------------------------------- */

/* Doubles each percent sign in place. Returns the new size, or PATH_MAX or more if it cannot. */
static size_t escape(char text[PATH_MAX])
{
    size_t size = strlen(text);
    for (char *at = strchr(text, '%'); at && ++size < PATH_MAX; at = strchr(at + 2, '%'))
        memmove(at + 1, at, strlen(at) + 1);
    return size;
}

int zc_anchor_path(char pattern[PATH_MAX], struct zc_text path)
{
    if (path.size == 1 && *path.data == '-')
        path = zc_text_of("/dev/stdout");
    bool is_relative = !path.size || *path.data != '/';
    if (is_relative && !getcwd(pattern, PATH_MAX))
        return errno == ERANGE ? -ENAMETOOLONG : -errno;
    size_t size = is_relative ? escape(pattern) : 0;
    if (size + path.size + 2 > PATH_MAX)
        return -ENAMETOOLONG;
    if (size > 1)
        pattern[size++] = '/';
    memcpy(pattern + size, path.data, path.size);
    pattern[size + path.size] = '\0';
    return 0;
}

bool zc_path_has_pid(const char *pattern)
{
    const char *at = strchr(pattern, '%');
    while (at && at[1] != 'p')
        at = strchr(at + 1 + (at[1] == '%'), '%');
    return at != NULL;
}

bool zc_expand_path(char path[PATH_MAX], const char *pattern, uint32_t pid)
{
    const size_t digits_max = 10;
    size_t size = 0;
    for (const char *at = pattern; *at; at++) {
        if (size + digits_max >= PATH_MAX)
            return false;
        if (at[0] == '%' && at[1] == 'p') {
            size += (size_t)snprintf(path + size, digits_max + 1, "%u", pid);
            at++;
        } else {
            at += at[0] == '%' && at[1] == '%';
            path[size++] = *at;
        }
    }
    path[size] = '\0';
    return true;
}
