/* The input is tried as each setting. Nothing is looked up or opened. */
#include "client/settings.h"
#include "fuzz/target.h"
#include "tests/unit/support/require.h"

#include <errno.h>
#include <string.h>

/* What is accepted can be written out and read again. */
static void try_address(const char *text)
{
    struct zc_address address;
    struct zc_address again;
    char written[sizeof address.host + 16];
    if (zc_address_parse(&address, text))
        return;
    REQUIRE(*address.host && strlen(address.host) < sizeof address.host);
    REQUIRE(address.port == ZC_PORT_UNSET || (address.port >= 0 && address.port <= 65535));
    if (address.port == ZC_PORT_UNSET || strchr(address.host, ']'))
        return;
    snprintf(written, sizeof written, "[%s]:%d", address.host, address.port);
    REQUIRE(!zc_address_parse(&again, written));
    REQUIRE(strcmp(again.host, address.host) == 0 && again.port == address.port);
}

static void try_size(const char *text)
{
    const uint64_t untouched = UINT64_MAX;
    uint64_t size = untouched;
    if (!zc_parse_size(text, &size)) {
        REQUIRE(size == untouched);
        return;
    }
    REQUIRE(size <= 1ULL << 60 && strpbrk(text, "0123456789"));
    if (!text[strspn(text, "0123456789")] && strlen(text) <= 15)
        REQUIRE(size == strtoull(text, NULL, 10));
}

/* Any list leaves limits that can be found, and a pattern's text is never taken for its marks. */
static void try_file_settings(const char *text)
{
    struct zc_limits limits = {0};
    zc_parse_limits(&limits, true, text);
    for (const struct zc_limit *limit = limits.all; limit < limits.all + limits.count; limit++)
        REQUIRE(limit->nanoseconds &&
                zc_limits_find(&limits, true, zc_text_of(limit->name)) == limit);

    char pattern[PATH_MAX];
    char one[PATH_MAX];
    char other[PATH_MAX];
    if (zc_anchor_path(pattern, zc_text_of(text)) == 0 && zc_expand_path(one, pattern, 1) &&
        zc_expand_path(other, pattern, UINT32_MAX))
        REQUIRE(*one == '/' && zc_path_has_pid(pattern) == (strcmp(one, other) != 0));
}

/* What is accepted has the token's digits in it. */
static void try_token(const char *text, const uint8_t *data, size_t size)
{
    uint8_t token[ZC_TOKEN_SIZE];
    char digits[2 * ZC_TOKEN_SIZE + 1];
    if (!size || zc_token_parse(token, (const char *)data, size))
        return;
    for (size_t i = 0; i < sizeof token; i++)
        snprintf(digits + 2 * i, 3, "%02x", token[i]);
    REQUIRE(strcasestr(text, digits));
}

static void count_line(void *count, const char *line)
{
    REQUIRE(strncmp(line, "zonecast: ", 10) == 0 && !strpbrk(line, "\n\r\033"));
    ++*(int *)count;
}

/* Options are refused if and only if there is a diagnostic. */
static void try_options(struct zc_options options)
{
    struct zc_settings settings;
    int lines = 0;
    options.size = sizeof options;
    options.diagnostic = count_line;
    options.context = &lines;
    int result = zc_settings_load(&settings, &options);
    REQUIRE(result == (lines ? -EINVAL : 0));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = size ? strndup((const char *)data, size) : strdup("");
    REQUIRE(text);
    unsetenv("TRACY_PORT");
    try_address(text);
    try_size(text);
    try_file_settings(text);
    try_token(text, data, size);
    try_options((struct zc_options){.connect = text, .announce = text, .listen = "off"});
    try_options((struct zc_options){.listen = "off", .token_file = text});
    try_options(
        (struct zc_options){.listen = "off", .tls_cert = text, .tls_key = "k", .tls_ca = "c"});
    try_options((struct zc_options){.listen = text, .history = "0", .spill = "0"});
    try_options((struct zc_options){.listen = "off", .history = text, .spill = text});
    try_options((struct zc_options){.listen = "off", .file = text, .save_file = text});
    try_options((struct zc_options){.listen = "off", .slow_frame = text, .slow_zone = text});
    try_options((struct zc_options){.listen = "off", .save_seconds = text, .save_max = text});

    /* Not setenv(), which keeps every value for ever. */
    static char variable[512];
    snprintf(variable, sizeof variable, "TRACY_PORT=%s", text);
    putenv(variable);
    try_options((struct zc_options){.listen = "localhost", .history = "0", .spill = "0"});
    free(text);
    return 0;
}
