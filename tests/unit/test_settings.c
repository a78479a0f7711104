#include "client/settings.h"
#include "protocol/bytes.h"

#include <criterion/criterion.h>
#include <errno.h>
#include <stdio.h>

static struct zc_settings settings;
static char said[512];

static void clear_environment(void)
{
    static const char *const variables[] = {"ZONECAST_LISTEN", "ZONECAST_HISTORY", "ZONECAST_SPILL",
                                            "TRACY_PORT", "TRACY_NO_EXIT"};
    for (size_t i = 0; i < ZC_COUNT(variables); i++)
        unsetenv(variables[i]);
}

TestSuite(settings, .init = clear_environment);

static void hear(void *context, const char *line)
{
    (void)context;
    snprintf(said, sizeof said, "%s", line);
}

static int load(struct zc_options options)
{
    options.size = sizeof options;
    options.diagnostic = hear;
    *said = '\0';
    return zc_settings_load(&settings, &options);
}

Test(settings, addresses_as_people_type_them)
{
    static const struct {
        const char *text;
        const char *host;
        int port;
    } cases[] = {
        {"", "127.0.0.1", ZC_PORT_UNSET},
        {"8090", "127.0.0.1", 8090},
        {":8090", "127.0.0.1", 8090},
        {"localhost", "localhost", ZC_PORT_UNSET},
        {"0.0.0.0", "0.0.0.0", ZC_PORT_UNSET},
        {"box-2.example:0", "box-2.example", 0},
        {"192.0.2.1:65535", "192.0.2.1", 65535},
        {"::", "::", ZC_PORT_UNSET},
        {"::1", "::1", ZC_PORT_UNSET},
        {"[::1]", "::1", ZC_PORT_UNSET},
        {"[fe80::1%eth0]:08086", "fe80::1%eth0", 8086},
    };
    for (size_t i = 0; i < ZC_COUNT(cases); i++) {
        struct zc_address address;
        cr_assert_null(zc_address_parse(&address, cases[i].text), "%s", cases[i].text);
        cr_assert_str_eq(address.host, cases[i].host);
        cr_assert_eq(address.port, cases[i].port, "%s", cases[i].text);
    }
}

Test(settings, addresses_as_people_mistype_them)
{
    static const char *const texts[] = {
        "localhost:", ":",    "65536",  "host:-1",   "host:http",   "host: 80",
        "host:80x",   "[::1", "[::1]:", "[::1]8086", ":4294975382", ":99999999999999999999999",
    };
    struct zc_address address;
    for (size_t i = 0; i < ZC_COUNT(texts); i++)
        cr_assert_not_null(zc_address_parse(&address, texts[i]), "%s", texts[i]);

    char host[sizeof address.host + 1] = "";
    memset(host, 'h', sizeof address.host);
    cr_assert_not_null(zc_address_parse(&address, host));
    cr_assert_null(zc_address_parse(&address, host + 1));
}

Test(settings, sizes_as_people_type_them)
{
    static const struct {
        const char *text;
        uint64_t size;
    } cases[] = {
        {"0", 0},
        {"1000", 1000},
        {"100B", 100},
        {"512k", 512 << 10},
        {"64M", 64 << 20},
        {"64mb", 64 << 20},
        {"64 MiB", 64 << 20},
        {"64Mi", 64 << 20},
        {".5M", 1 << 19},
        {"1.5 GiB", 3U << 29},
        {"0.25G", 1 << 28},
        {"4G", 4ULL << 30},
        {"010K", 10240},
        {"2T", 2ULL << 40},
        {"1048576T", 1ULL << 60},
    };
    for (size_t i = 0; i < ZC_COUNT(cases); i++) {
        uint64_t size = 1;
        cr_assert(zc_parse_size(cases[i].text, &size), "%s", cases[i].text);
        cr_assert_eq(size, cases[i].size, "%s", cases[i].text);
    }
}

Test(settings, sizes_as_people_mistype_them)
{
    static const char *const texts[] = {
        "",     "M",    ".",      ".M",   "-1",  "+1",  "1.5", "1,5G",     "1e6",
        "0x10", "64MM", "1.2.3G", "64iB", "nan", "off", "50%", "1048577T", "99999999999999999999",
    };
    for (size_t i = 0; i < ZC_COUNT(texts); i++) {
        uint64_t size = 7;
        cr_assert(!zc_parse_size(texts[i], &size) && size == 7, "%s", texts[i]);
    }
}

Test(settings, times_as_people_type_them)
{
    static const struct {
        const char *text;
        uint64_t nanoseconds;
    } cases[] = {{"16.7ms", 16700000},
                 {"2 s", 2000000000},
                 {".5S", 500000000},
                 {"250us", 250000},
                 {"250µs", 250000},
                 {"1min", 60000000000},
                 {"0", 0}};
    uint64_t time;
    for (size_t i = 0; i < ZC_COUNT(cases); i++) {
        cr_assert(zc_parse_duration(zc_text_of(cases[i].text), 0, &time), "%s", cases[i].text);
        cr_assert_eq(time, cases[i].nanoseconds, "%s", cases[i].text);
    }
    static const char *const bad[] = {"", "33", "ms", "-1s", "1e3ms", "1,5s", "0.1ns", "5 fps"};
    for (size_t i = 0; i < ZC_COUNT(bad); i++)
        cr_assert(!zc_parse_duration(zc_text_of(bad[i]), 0, &time), "%s", bad[i]);
}

Test(settings, a_list_of_limits_is_taken_whole_or_not_at_all)
{
    const struct zc_limits *limits = &settings.files.limits;
    setenv("ZONECAST_SLOW_FRAME", "33ms, a=b = 1s, 40ms,", 1);
    setenv("ZONECAST_SLOW_ZONE", "load=5ms,draw=33", 1);
    cr_assert(load((struct zc_options){0}) == 0 && limits->count == 2);
    cr_assert(strstr(said, "ZONECAST_SLOW_ZONE") && strstr(said, "with units"), "%s", said);
    cr_assert_eq(zc_limits_find(limits, true, zc_text_of(""))->nanoseconds, 40000000);
    cr_assert_eq(zc_limits_find(limits, true, zc_text_of("a=b"))->nanoseconds, 1000000000);
    cr_assert_eq(load((struct zc_options){.slow_zone = "soon"}), -EINVAL);
}

Test(settings, a_files_name_is_never_cut_short)
{
    char name[PATH_MAX + 1] = "/";
    memset(name + 1, 'n', 1000);
    cr_assert(load((struct zc_options){.file = name}) == 0 && !settings.files.follows_forks);
    cr_assert_str_eq(settings.files.path, name);
    memset(name + 1, 'n', PATH_MAX - 1);
    cr_assert(load((struct zc_options){.file = name}) == -EINVAL && strstr(said, "too long"));
    cr_assert(load((struct zc_options){.file = "a%%p"}) == 0 && !settings.files.follows_forks);
    cr_assert(load((struct zc_options){.file = "a%p"}) == 0 && settings.files.follows_forks);
    cr_assert(load((struct zc_options){.file = "off"}) == 0 && !*settings.files.path);
}

Test(settings, the_defaults)
{
    cr_assert_eq(load((struct zc_options){0}), 0);
    cr_assert(settings.listens && settings.address.port == ZC_PORT_UNSET);
    cr_assert_str_eq(settings.address.host, "127.0.0.1");
    cr_assert(settings.history == 64 << 20 && settings.spill == 4ULL << 30);
    cr_assert(!settings.waits_for_viewer && !*said);
}

Test(settings, options_come_before_the_environment)
{
    setenv("ZONECAST_HISTORY", "1M", 1);
    setenv("ZONECAST_SPILL", " 2M\r\n", 1);
    setenv("ZONECAST_LISTEN", "OFF", 1);
    cr_assert_eq(load((struct zc_options){.history = "3M"}), 0);
    cr_assert(settings.history == 3 << 20 && settings.spill == 2 << 20 && !settings.listens);
}

Test(settings, tracys_port_serves_where_ours_gives_none)
{
    setenv("TRACY_PORT", "9000", 1);
    cr_assert(load((struct zc_options){.listen = "::1"}) == 0 && settings.address.port == 9000);
    cr_assert(load((struct zc_options){.listen = ":9001"}) == 0 && settings.address.port == 9001);
    setenv("TRACY_PORT", "localhost:9000", 1);
    cr_assert(load((struct zc_options){0}) == -EINVAL && strstr(said, "TRACY_PORT"));
}

Test(settings, a_bad_size_is_named_and_refused_only_from_the_program)
{
    setenv("ZONECAST_HISTORY", "lots", 1);
    cr_assert(load((struct zc_options){0}) == 0 && settings.history == 64 << 20);
    cr_assert(strstr(said, "ZONECAST_HISTORY is \"lots\""), "%s", said);
    cr_assert_eq(load((struct zc_options){.history = "0", .spill = "lots"}), -EINVAL);
    cr_assert(strstr(said, "the option spill is \"lots\""), "%s", said);
}

Test(settings, our_sampling_rate_comes_before_tracys_variables)
{
    cr_assert(load((struct zc_options){0}) == 0 && settings.sample_hz == ZC_SAMPLE_HZ_UNSET);
    setenv("TRACY_SAMPLING_HZ", "4000", 1);
    cr_assert(load((struct zc_options){0}) == 0 && settings.sample_hz == 4000);
    cr_assert(load((struct zc_options){.sample_hz = "off"}) == 0 && settings.sample_hz == 0);
    setenv("TRACY_NO_SAMPLING", "1", 1);
    cr_assert(load((struct zc_options){0}) == 0 && !settings.sample_hz && settings.traces_switches);
    setenv("TRACY_NO_SYS_TRACE", "1", 1);
    setenv("ZONECAST_SAMPLE_HZ", "99", 1);
    cr_assert(load((struct zc_options){0}) == 0 && settings.sample_hz == 99);
    cr_assert(!settings.traces_switches);
    cr_assert(load((struct zc_options){.sample_hz = "-5"}) == -EINVAL && strstr(said, "sample_hz"));
}

Test(settings, a_bad_address_closes_the_door)
{
    setenv("ZONECAST_LISTEN", "localhost:eighty", 1);
    cr_assert_eq(load((struct zc_options){0}), -EINVAL);
    cr_assert(strstr(said, "ZONECAST_LISTEN") && strstr(said, "not listening"), "%s", said);
}

Test(settings, options_of_a_newer_zonecast_pass_only_if_they_set_nothing_new)
{
    struct {
        struct zc_options known;
        uint64_t later;
    } options = {{.size = sizeof options, .diagnostic = hear}, 0};
    cr_assert_eq(zc_settings_load(&settings, &options.known), 0);
    options.later = 1;
    cr_assert_eq(zc_settings_load(&settings, &options.known), -EINVAL);
}
