#include "script.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_DEPTH = 12
};

struct script script;

#define WORDS(noun, verb, unused) {#noun, #verb},
static const struct {
    const char *noun;
    const char *verb;
} words[NAME_COUNT] = {EACH_NAME(WORDS, )};

/* POSIX fixes this generator's sequence, so every machine plays the same script. */
static unsigned below(unsigned bound)
{
    static unsigned short seed[3] = {0x7a6f, 0x6e65, 0x6361};
    return (unsigned)(erand48(seed) * bound);
}

void text_format(struct text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text->bytes, sizeof text->bytes, format, arguments);
    va_end(arguments);
    text->size = (uint8_t)strlen(text->bytes);
}

static void generate_place(struct place *place, const char *noun, const char *verb)
{
    text_format(&place->name, "%s %s", noun, verb);
    text_format(&place->function, "%s_%s", noun, verb);
    text_format(&place->file, "src/engine/%s/%s.c", noun, verb);
    place->line = 1 + below(2000);
}

static void generate_note(struct text *note)
{
    const char *noun = words[below(NAME_COUNT)].noun;
    unsigned id = below(100000);
    unsigned size = below(5000);
    if (below(2))
        text_format(note, "%s/%u-%u.bin", noun, id, size);
    else
        text_format(note, "%s id=%u n=%u", noun, id, size);
}

static void generate_message(struct text *message)
{
    unsigned name = below(NAME_COUNT);
    unsigned id = below(1000000);
    unsigned amount = below(5000);
    switch (below(3)) {
    case 0:
        text_format(message, "%s: %s took %u us (#%u)", words[name].noun, words[name].verb, amount,
                    id);
        break;
    case 1:
        text_format(message, "request %06x served from %s, %u B", id, words[name].noun, amount);
        break;
    default:
        text_format(message, "job %u: %s of %u items", id, words[name].verb, amount);
    }
}

/* Mostly nanoseconds, so that the work's own noise does not bury the overhead, with a long tail. */
static uint16_t work_amount(void)
{
    return (uint16_t)below(below(256) ? 2u << below(6) : 2048);
}

static struct step generate_step(void)
{
    struct step step = {0};
    /* As in real programs, some names are much hotter than others. */
    step.name = (uint8_t)below(below(2) ? NAME_COUNT : 1 + below(NAME_COUNT));
    /* Half of the plots count things, and the others measure them. */
    step.value = step.name % 2 ? below(4096) : below(1u << 30) / 1e6;
    step.work_before = work_amount();
    step.work_inside = work_amount();
    return step;
}

/* Returns the index after the tree. */
static size_t generate_tree(size_t at, unsigned depth)
{
    struct step *root = &script.steps[at];
    *root = generate_step();
    root->text = (uint16_t)(at++ % TEXT_COUNT);

    unsigned wanted = depth < MAX_DEPTH && below(5) < 2 ? 1 + below(4) : 0;
    for (; root->children < wanted && at < STEP_COUNT; root->children++)
        at = generate_tree(at, depth + 1);
    return at;
}

void script_generate(void)
{
    for (size_t i = 0; i < NAME_COUNT; i++)
        generate_place(&script.places[i], words[i].noun, words[i].verb);
    for (size_t i = 0; i < TEXT_COUNT; i++) {
        generate_note(&script.notes[i]);
        generate_message(&script.messages[i]);
    }
    for (size_t at = 0; at < STEP_COUNT;)
        at = generate_tree(at, 1);
    for (size_t at = 0; at < PROSE_SIZE;) {
        struct text line;
        generate_message(&line);
        for (size_t i = 0; i <= line.size && at < PROSE_SIZE; i++)
            script.prose[at++] = (char)(i < line.size ? line.bytes[i] : '\n');
    }
}
