/* The varied shape's input: pseudo-random, made before anything is timed, the same in every run. */
#ifndef BENCH_SCRIPT_H
#define BENCH_SCRIPT_H

#include <stddef.h>
#include <stdint.h>

#include "names.h"

/* Both periods are far longer than LZ4's window, so that replaying them does not compress. */
enum {
    STEP_COUNT = 1 << 15,
    TEXT_COUNT = 1 << 13,
    PROSE_SIZE = 1 << 20
};

enum {
    STACK_DEPTH = 16 /* The frames that a zone with a stack asks for. */
};

/* One operation. Its children are the trees that follow it, and run inside it if it can nest. */
struct step {
    double value;
    uint16_t text; /* Below TEXT_COUNT. */
    uint16_t work_before;
    uint16_t work_inside;
    uint8_t name; /* Below NAME_COUNT. */
    uint8_t children;
};

/* Terminated, and the size leaves the terminator out. */
struct text {
    uint8_t size;
    char bytes[63];
};

/* clang-format off */
#define TEXT(literal) {sizeof(literal) - 1, literal}
/* clang-format on */

struct place {
    struct text name;
    struct text function;
    struct text file;
    uint32_t line;
};

struct script {
    struct step steps[STEP_COUNT];
    struct place places[NAME_COUNT];
    struct text notes[TEXT_COUNT];    /* About 22 bytes on average. */
    struct text messages[TEXT_COUNT]; /* About 38 bytes on average. */
    char prose[PROSE_SIZE];           /* More such messages, one after another. */
};

extern struct script script;

void script_generate(void);

void text_format(struct text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
