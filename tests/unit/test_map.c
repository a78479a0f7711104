#include "protocol/map.h"
#include "tests/unit/support/choices.h"
#include "tests/unit/support/memory.h"

#include <criterion/criterion.h>

enum {
    KEYS = 256
};

/* The model is where each key's object is, so this also shows that objects never move. */
static void compare(const struct zc_map *map, uint64_t *const model[KEYS], uint64_t stride)
{
    size_t count = 0;
    for (size_t i = 0; i < KEYS; i++) {
        cr_assert_eq(zc_map_find(map, i * stride), model[i]);
        count += model[i] != NULL;
    }
    cr_assert_eq(map->count, count);
    ZC_MAP_FOR_EACH (slot, map) {
        cr_assert_eq(*(uint64_t *)slot->object, ~slot->key);
        count--;
    }
    cr_assert_eq(count, 0);
}

static void churn(uint64_t stride, size_t keys)
{
    struct choices choices = choices_from_seed(stride, SIZE_MAX);
    struct zc_map map = {0};
    uint64_t *model[KEYS] = {0};
    for (int step = 0; step < 2000; step++) {
        size_t i = choose_byte(&choices) % keys;
        if (model[i]) {
            cr_assert_eq(zc_map_get(&map, i * stride, sizeof(uint64_t)), model[i]);
            zc_map_remove(&map, i * stride);
            model[i] = NULL;
        } else {
            model[i] = zc_map_get(&map, i * stride, sizeof(uint64_t));
            cr_assert_eq(*model[i], 0);
            *model[i] = ~(i * stride);
        }
        if (step % 20 == 0)
            compare(&map, model, stride);
    }
    zc_map_free(&map);
    cr_assert_eq(memory_in_use(), 0);
    cr_assert_null(zc_map_find(&map, 0));
}

Test(map, agrees_with_a_model)
{
    static const uint64_t strides[] = {1, 4096, 1ULL << 32, 1ULL << 56, 0x2545f4914f6cdd1d};
    for (size_t i = 0; i < ZC_COUNT(strides); i++) {
        churn(strides[i], 12);
        churn(strides[i], KEYS);
    }
}

Test(map, is_unchanged_by_an_addition_that_finds_no_memory)
{
    struct zc_map map = {0};
    uint64_t *model[KEYS] = {0};
    for (uint64_t key = 0; key < 40; key++) {
        for (size_t grants = 0;; grants++) {
            memory_plan((struct shortage){grants, 1});
            model[key] = zc_map_add(&map, key, sizeof(uint64_t));
            if (model[key])
                break;
            compare(&map, model, 1);
        }
        *model[key] = ~key;
    }
    compare(&map, model, 1);
    zc_map_free(&map);
    cr_assert_eq(memory_in_use(), 0);
}
