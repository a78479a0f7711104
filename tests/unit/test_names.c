#include "protocol/describe.h"
#include "tests/unit/support/capture.h"
#include "tests/unit/support/memory.h"
#include "tests/unit/support/trace.h"

#include <criterion/criterion.h>

static struct zc_names *names;
static char long_text[ZC_TEXT_MAX + 100];

static void set_up(void)
{
    names = sample_names();
    memset(long_text, 'x', sizeof long_text - 1);
}

static void tear_down(void)
{
    zc_names_free(names);
}

TestSuite(names, .init = set_up, .fini = tear_down);

Test(names, give_back_what_was_defined)
{
    cr_assert(zc_names_define_string(names, 100, (struct zc_text){"a\0b-", 3}));
    cr_assert_eq(zc_names_string(names, 100).size, 3);
    cr_assert_arr_eq(zc_names_string(names, 100).data, "a\0b", 4);
    cr_assert_eq(zc_names_string_count(names), 101);
    cr_assert_eq(zc_names_location(names, MIDDLE)->line, 20);
    cr_assert_eq(zc_names_location_count(names), LOCATION_FREE);
}

Test(names, a_label_is_the_name_or_else_the_function)
{
    cr_assert_str_eq(zc_names_label(names, OUTER).data, "alpha");
    cr_assert_str_eq(zc_names_label(names, INNER).data, "beta");
    cr_assert_str_eq(zc_names_label(names, ZC_LOCATION_OVERFLOW).data, "(too many names)");
}

Test(names, any_number_may_be_looked_up)
{
    const uint64_t undefined[] = {
        15, 50, ZC_STRINGS_MAX, (1ULL << 32) + NAME_ALPHA, (1ULL << 32) + OUTER, UINT64_MAX};
    cr_assert(zc_names_define_string(names, 100, zc_text_of("after a hole")));
    for (size_t i = 0; i < ZC_COUNT(undefined); i++) {
        cr_assert_str_eq(zc_names_string(names, undefined[i]).data, "(unknown)");
        cr_assert_str_eq(zc_names_label(names, undefined[i]).data, "(unnamed)");
    }
}

Test(names, handles_must_rise_and_stay_within_the_tables)
{
    const struct zc_location location = {.line = 1};
    cr_assert_not(zc_names_define_string(names, NAME_ALPHA, zc_text_of("other")));
    cr_assert_not(zc_names_define_string(names, ZC_STRING_FIRST - 1, zc_text_of("other")));
    cr_assert_not(zc_names_define_string(names, ZC_STRINGS_MAX, zc_text_of("other")));
    cr_assert(zc_names_define_string(names, ZC_STRINGS_MAX - 1, zc_text_of("last")));
    cr_assert_not(zc_names_define_location(names, OUTER, &location));
    cr_assert_not(zc_names_define_location(names, ZC_LOCATIONS_MAX, &location));
    cr_assert(zc_names_define_location(names, ZC_LOCATIONS_MAX - 1, &location));
    cr_assert_str_eq(zc_names_label(names, OUTER).data, "alpha");
}

Test(names, long_strings_are_cut_and_fill_the_table_without_moving_others)
{
    const char *alpha = zc_names_string(names, NAME_ALPHA).data;
    uint32_t count = 0;
    while (zc_names_define_string(names, NAME_FREE + count, zc_text_of(long_text)))
        count++;
    cr_assert_eq(count, ZC_STRING_BYTES_MAX / ZC_TEXT_MAX - 1);
    cr_assert_str_eq(zc_names_string(names, NAME_FREE).data + ZC_TEXT_MAX - 4, "x…");
    cr_assert_eq(zc_names_string(names, NAME_ALPHA).data, alpha);
}

Test(names, a_lack_of_memory_leaks_nothing)
{
    size_t in_use = memory_in_use();
    struct zc_names *other = NULL;
    for (size_t grants = 0; !other; grants++) {
        cr_assert_eq(memory_in_use(), in_use);
        memory_plan((struct shortage){grants, 1});
        other = zc_names_new();
    }
    zc_names_free(other);
    cr_assert_eq(memory_in_use(), in_use);
}

Test(names, a_description_says_which_zone_and_where)
{
    char line[ZC_DESCRIPTION_MAX];
    zc_describe(line, &EVENT(REPAIR, .aux = ZC_FAULT_NEVER_ENDED, .id = OUTER), names);
    cr_assert(strstr(line, "zonecast: zone \"alpha\" at main.c:10 was never ended"), "%s", line);
    zc_describe(line, &EVENT(REPAIR, .aux = ZC_FAULT_FRAME_RESTARTED, .id = NAME_BETA), names);
    cr_assert(strstr(line, "zonecast: frame set \"beta\" was started twice"), "%s", line);
    zc_describe(line, &EVENT(GAP, .value = 12), names);
    cr_assert(strstr(line, "zonecast: 12 events are missing"), "%s", line);
}

Test(names, every_description_is_whole_with_the_longest_names)
{
    const uint32_t both = 100;
    cr_assert(zc_names_define_string(names, both, zc_text_of(long_text)));
    cr_assert(zc_names_define_location(names, both,
                                       &(struct zc_location){both, both, both, UINT32_MAX, 0, 0}));
    for (uint32_t fault = 0; fault < ZC_FAULTS; fault++) {
        char line[ZC_DESCRIPTION_MAX];
        struct zc_text text = zc_describe(line, &EVENT(REPAIR, .aux = fault, .id = both), names);
        cr_assert_eq(text.size, strlen(line));
        cr_assert_eq(line[text.size - 1], '.');
    }
}
