/* Reads the words and numbers of an argument, or of a line from the harness. */
#ifndef BENCH_WORDS_H
#define BENCH_WORDS_H

#include <ctype.h>
#include <err.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* These move `*rest` past what they take, and end the program if it is not there. */
static inline const char *take_word(char **rest)
{
    const char *word = strsep(rest, " \n");
    if (!word || !*word)
        errx(EXIT_FAILURE, "a word is missing");
    return word;
}

static inline uint64_t take_number(char **rest, uint64_t min, uint64_t max)
{
    const char *word = take_word(rest);
    char *end;
    uint64_t number = strtoull(word, &end, 10);
    if (!isdigit((unsigned char)*word) || *end || number < min || number > max)
        errx(EXIT_FAILURE, "%s is no number, or is out of range", word);
    return number;
}

#endif
