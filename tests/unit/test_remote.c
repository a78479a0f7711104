#include "client/settings.h"
#include "protocol/discovery.h"

#include <criterion/criterion.h>
#include <errno.h>

#define HALF "000102030405060708090a0b0c0d0e0f"

static void ignore(void *context, const char *line)
{
    (void)context, (void)line;
}

static int load(struct zc_settings *settings, struct zc_options options)
{
    options.size = sizeof options;
    options.diagnostic = ignore;
    return zc_settings_load(settings, &options);
}

Test(remote, an_announcement_has_tracys_layout)
{
    static const char expected[] = "\3\0\x96\x1f\x4c\0\0\0\7\0\0\0\0\0\0\0\xff\xff\xff\xffok";
    uint8_t bytes[ZC_ANNOUNCEMENT_MAX];
    struct zc_announcement announcement = {8086, 76, 7, -1, "ok"};
    cr_assert_eq(zc_announcement_encode(bytes, &announcement), sizeof expected);
    cr_assert_arr_eq(bytes, expected, sizeof expected);
    for (size_t size = 0; size <= sizeof expected; size++)
        cr_assert_eq(zc_announcement_decode(&announcement, bytes, size), size == sizeof expected);
}

Test(remote, a_name_that_fills_its_field_is_cut)
{
    uint8_t bytes[ZC_ANNOUNCEMENT_MAX + 1] = {0};
    struct zc_announcement announcement = {0};
    memset(announcement.name, 'x', sizeof announcement.name);
    cr_assert_eq(zc_announcement_encode(bytes, &announcement), ZC_ANNOUNCEMENT_MAX);
    cr_assert_not(zc_announcement_decode(&announcement, bytes, sizeof bytes));
    cr_assert(zc_announcement_decode(&announcement, bytes, ZC_ANNOUNCEMENT_MAX));
    cr_assert_eq(strlen(announcement.name), 63);
}

Test(remote, tokens)
{
    static const char *const good[] = {HALF HALF, HALF HALF "\n",
                                       "\xef\xbb\xbf\t" HALF HALF "\r\n"};
    static const char *const bad[] = {"", HALF, HALF "\n" HALF, HALF HALF "0", "x" HALF HALF};
    uint8_t token[ZC_TOKEN_SIZE];
    for (size_t i = 0; i < ZC_COUNT(good); i++) {
        cr_assert_null(zc_token_parse(token, good[i], strlen(good[i])));
        for (size_t at = 0; at < sizeof token; at++)
            cr_assert_eq(token[at], at % 16);
    }
    for (size_t i = 0; i < ZC_COUNT(bad); i++)
        cr_assert_not_null(zc_token_parse(token, bad[i], strlen(bad[i])), "%s", bad[i]);
}

Test(remote, bad_access_settings_are_refused)
{
    static const struct zc_options cases[] = {
        {.connect = "desk:0"},
        {.connect = "desk:port"},
        {.announce = "75"},
        {.announce = "4294967372"},
        {.token_file = ""},
        {.token_file = HALF HALF},
        {.token_file = "token", .tls_ca = "ca"},
        {.tls_cert = "cert", .tls_key = "key"},
    };
    struct zc_settings settings;
    for (size_t i = 0; i < ZC_COUNT(cases); i++)
        cr_assert_eq(load(&settings, cases[i]), -EINVAL, "case %zu", i);
}

Test(remote, options_come_before_the_environment)
{
    struct zc_settings settings;
    setenv("ZONECAST_CONNECT", "desk", 1);
    setenv("ZONECAST_TOKEN_FILE", "token", 1);
    cr_assert_eq(load(&settings, (struct zc_options){0}), 0);
    cr_assert(settings.dials && !settings.listens && settings.address.port == ZC_PORT_FIRST);
    cr_assert_str_eq(settings.credentials.token_file, "token");

    struct zc_options own = {.listen = "9000", .tls_cert = "c", .tls_key = "k", .tls_ca = "a"};
    cr_assert_eq(load(&settings, own), 0);
    cr_assert(settings.listens && !settings.dials && !settings.credentials.token_file);
}
