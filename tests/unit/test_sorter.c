#include "formats/sorter.h"
#include "protocol/bytes.h"
#include "tests/unit/support/choices.h"

#include <criterion/criterion.h>
#include <errno.h>
#include <stdlib.h>

enum {
    COUNT = 3000
};

static char texts[COUNT + ZC_TEXT_MAX];

static uint32_t size_for(uint64_t number)
{
    return number % 500 == 7 ? ZC_TEXT_MAX : number % 23;
}

static void fill(struct zc_sorter *sorter)
{
    struct choices choices = choices_from_seed(1, SIZE_MAX);
    for (size_t i = 0; i < sizeof texts; i++)
        texts[i] = (char)choose_byte(&choices);
    for (uint64_t i = 0; i < COUNT; i++) {
        struct zc_sorted entry = {.number = i, .length = choose_byte(&choices) % 3};
        entry.event.time = choose_byte(&choices);
        entry.event.text = texts + i;
        entry.event.size = size_for(i);
        zc_sorter_add(sorter, &entry);
    }
}

Test(sorter, gives_everything_back_in_order_from_memory_and_from_runs)
{
    static const size_t run_sizes[] = {0, 200000, 5000, 1};
    for (size_t i = 0; i < ZC_COUNT(run_sizes); i++) {
        struct zc_sorter sorter = {.run_max = run_sizes[i]};
        fill(&sorter);
        cr_assert_eq(sorter.file != NULL, run_sizes[i] != 0);
        uint64_t previous = 0;
        size_t count = 0;
        for (const struct zc_sorted *entry; (entry = zc_sorter_next(&sorter)); count++) {
            uint64_t rank = entry->event.time << 32 | (3 - entry->length) << 16 | entry->number;
            cr_assert_gt(rank, previous);
            cr_assert_eq(entry->event.size, size_for(entry->number));
            cr_assert_eq(memcmp(entry->event.text, texts + entry->number, entry->event.size), 0);
            previous = rank;
        }
        cr_assert_eq(count, COUNT);
        cr_assert_eq(sorter.error, 0);
        zc_sorter_free(&sorter);
    }
}

Test(sorter, says_why_it_has_no_temporary_file)
{
    setenv("TMPDIR", "/no/such/folder", 1);
    struct zc_sorter sorter = {.run_max = 5000};
    fill(&sorter);
    cr_assert_null(zc_sorter_next(&sorter));
    cr_assert_eq(sorter.error, ENOENT);
    zc_sorter_free(&sorter);
}
