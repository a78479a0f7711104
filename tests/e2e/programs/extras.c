/* Commands for frame images, sections and parameters. */
#include "puppet.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>

/* WIDTH HEIGHT FRAMES_AGO BOTTOM_UP. Its right half is red, and its later rows are green. */
static void image(char **args)
{
    size_t width = number(args[0]);
    size_t height = number(args[1]);
    int saved = errno;
    uint8_t(*pixels)[4] = calloc(width * height + 1, sizeof *pixels);
    if (!pixels)
        die("calloc", "no memory");
    errno = saved;
    for (size_t i = 0; i < width * height; i++) {
        pixels[i][0] = i % width >= width / 2 ? 255 : 0;
        pixels[i][1] = i / width >= height / 2 ? 255 : 0;
        pixels[i][2] = 64;
    }
    zc_frame_image(pixels, (uint16_t)width, (uint16_t)height, (uint8_t)number(args[2]),
                   number(args[3]));
    free(pixels);
}

/* CATEGORY NAME. Answers with the section. */
static void section_begin(char **args)
{
    reply(zc_section_begin((uint16_t)number(args[0]), args[1]).handle);
}

/* SECTION */
static void section_end(char **args)
{
    zc_section_end((zc_section){(uint32_t)number(args[0])});
}

/* CATEGORY NAME */
static void section_category(char **args)
{
    zc_section_category((uint16_t)number(args[0]), args[1]);
}

static _Atomic int32_t variables[4];

static void store(void *variable, int32_t value)
{
    *(_Atomic int32_t *)variable = value;
}

/* NAME KIND VALUE VARIABLE. An edit goes to the variable of that number. Answers with success. */
static void parameter(char **args)
{
    reply(zc_parameter(args[0], (enum zc_parameter_kind)number(args[1]), (int32_t)number(args[2]),
                       store, (void *)&variables[number(args[3])]));
}

/* VARIABLE */
static void variable(char **args)
{
    reply(variables[number(args[0])]);
}

const struct command extra_commands[] = {
    {"image", image},
    {"section_begin", section_begin},
    {"section_end", section_end},
    {"section_category", section_category},
    {"parameter", parameter},
    {"variable", variable},
    {0},
};
