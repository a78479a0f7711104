/* A stream of decisions: a fuzzer's input, or as many bytes that follow from a seed. */
#ifndef TESTS_SUPPORT_CHOICES_H
#define TESTS_SUPPORT_CHOICES_H

#include <stddef.h>
#include <stdint.h>

struct choices {
    const uint8_t *data; /* Null for those from a seed. */
    size_t left;
    uint64_t seed;
};

static inline struct choices choices_from_seed(uint64_t seed, size_t count)
{
    return (struct choices){NULL, count, seed};
}

/* 0 once there are none left. */
static inline uint8_t choose_byte(struct choices *choices)
{
    if (!choices->left)
        return 0;
    choices->left--;
    if (choices->data)
        return *choices->data++;
    choices->seed = choices->seed * 6364136223846793005U + 1442695040888963407U;
    return (uint8_t)(choices->seed >> 56);
}

/* A number of `size` bytes. */
static inline uint64_t choose_number(struct choices *choices, unsigned size)
{
    uint64_t number = 0;
    for (unsigned i = 0; i < size; i++)
        number |= (uint64_t)choose_byte(choices) << 8 * i;
    return number;
}

#define CHOOSE_FROM(choices, array) \
    ((array)[choose_byte(choices) % (sizeof(array) / sizeof((array)[0]))])

#endif
