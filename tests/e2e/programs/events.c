/*
 * One command for each call that records something. The arguments lie in the line buffer, which the
 * next command overwrites, so every test also shows that texts are copied and named by content.
 */
#include "puppet.h"

#include <stdlib.h>
#include <string.h>

static zc_zone open_zones[64];
static int depth;

static zc_zone innermost(void)
{
    return open_zones[depth - 1];
}

/* NAME [FUNCTION FILE LINE COLOR] */
static void begin(char **args)
{
    struct zc_source source = {.name = args[0], .name_size = strlen(args[0])};
    if (args[1]) {
        source.function = args[1];
        source.function_size = strlen(args[1]);
        source.file = args[2];
        source.file_size = strlen(args[2]);
        source.line = (uint32_t)number(args[3]);
        source.color = (uint32_t)number(args[4]);
    }
    open_zones[depth++] = zc_zone_begin_at(&source);
}

static void end(char **args)
{
    (void)args;
    zc_zone_end(open_zones[--depth]);
}

static void zone(char **args)
{
    begin(args);
    end(args);
}

static void zone_text(char **args)
{
    zc_zone_text(innermost(), args[0], strlen(args[0]));
}

static void zone_textf(char **args)
{
    zc_zone_textf(innermost(), "<%s|%03d>", args[0], (int)number(args[1]));
}

static void zone_value(char **args)
{
    zc_zone_value(innermost(), number(args[0]));
}

static void zone_color(char **args)
{
    zc_zone_color(innermost(), (uint32_t)number(args[0]));
}

static void zone_name(char **args)
{
    zc_zone_name(innermost(), args[0], strlen(args[0]));
}

static void message(char **args)
{
    zc_message(args[0]);
}

static void messagef(char **args)
{
    zc_messagef("<%s|%03d>", args[0], (int)number(args[1]));
}

static void log_text(char **args)
{
    zc_log((int)number(args[0]), (uint32_t)number(args[1]), args[2], strlen(args[2]));
}

static void log_format(char **args)
{
    zc_logf((int)number(args[0]), (uint32_t)number(args[1]), "<%s|%03d>", args[2],
            (int)number(args[3]));
}

static void app_info(char **args)
{
    zc_app_info(args[0]);
}

static void plot(char **args)
{
    zc_plot(args[0], strtod(args[1], NULL));
}

static void plot_float(char **args)
{
    zc_plot_float(args[0], strtof(args[1], NULL));
}

static void plot_int(char **args)
{
    zc_plot_int(args[0], strtoll(args[1], NULL, 0));
}

static void plot_config(char **args)
{
    zc_plot_config(args[0], (int)number(args[1]), (int)number(args[2]), (int)number(args[3]),
                   (uint32_t)number(args[4]));
}

/* [NAME] */
static void frame_mark(char **args)
{
    if (args[0])
        zc_frame_mark_named(args[0]);
    else
        zc_frame_mark();
}

static void frame_start(char **args)
{
    zc_frame_start(args[0]);
}

static void frame_end(char **args)
{
    zc_frame_end(args[0]);
}

static void thread_name(char **args)
{
    zc_thread_name(args[0]);
}

static void fiber_enter(char **args)
{
    zc_fiber_enter(args[0]);
}

static void fiber_leave(char **args)
{
    (void)args;
    zc_fiber_leave();
}

const struct command event_commands[] = {
    {"begin", begin},
    {"end", end},
    {"zone", zone},
    {"zone_text", zone_text},
    {"zone_textf", zone_textf},
    {"zone_value", zone_value},
    {"zone_color", zone_color},
    {"zone_name", zone_name},
    {"message", message},
    {"messagef", messagef},
    {"log", log_text},
    {"logf", log_format},
    {"app_info", app_info},
    {"plot", plot},
    {"plot_float", plot_float},
    {"plot_int", plot_int},
    {"plot_config", plot_config},
    {"frame_mark", frame_mark},
    {"frame_start", frame_start},
    {"frame_end", frame_end},
    {"thread_name", thread_name},
    {"fiber_enter", fiber_enter},
    {"fiber_leave", fiber_leave},
    {0},
};
