/*
 * Every macro and function of the header, in the common subset of C99 and C++11. It waits for the
 * end of its input, and prints how many of the arguments were evaluated.
 */
#include <zonecast/zonecast.h>

#include <stdio.h>
#include <string.h>

static int evaluated;

static const char *text(const char *value)
{
    evaluated++;
    return value;
}

static uint32_t number(uint32_t value)
{
    evaluated++;
    return value;
}

static void zones(void)
{
    ZC_FUNCTION();
    ZC_ZONE("plain");
    ZC_ZONE_COLOR("colored", 0x123456);
    ZC_ZONE_DYNAMIC(dynamic, text("dynamic"), number(7));
    ZC_ZONE_AS(zone, "as");
    zc_zone_text(zone, text("text"), number(4));
    zc_zone_textf(zone, "%s", text("textf"));
    zc_zone_value(zone, number(1));
    zc_zone_color(zone, number(2));
    zc_zone_name(zone, text("renamed"), number(7));

    struct zc_source source = {"at", 2, "f", 1, "f.c", 3, 1, 0};
    zc_zone at = zc_zone_begin_at(&source + number(0));
    zc_zone begun = ZC_ZONE_BEGIN("begun");
    zc_zone colored = ZC_ZONE_BEGIN_COLOR("begun colored", 0x654321);
    zc_zone_end(colored);
    zc_zone_end(begun);
    zc_zone_end(at);
}

static void other_events(void)
{
    zc_thread_name(text("main"));
    zc_app_info(text("info"));
    zc_message(text("message"));
    zc_messagef("%s", text("messagef"));
    zc_log(ZC_SEVERITY_ERROR, number(0), text("log"), number(3));
    zc_logf(ZC_SEVERITY_DEBUG, number(0), "%s", text("logf"));
    zc_plot_config(text("plot"), ZC_PLOT_BYTES, true, false, number(0));
    zc_plot(text("plot"), number(1));
    zc_plot_float(text("plot"), (float)number(2));
    zc_plot_int(text("plot"), number(3));
    zc_frame_mark();
    zc_frame_mark_named(text("marks"));
    zc_frame_start(text("spans"));
    zc_frame_end(text("spans"));
    zc_fiber_enter(text("fiber"));
    zc_fiber_leave();
}

int main(void)
{
    struct zc_options options;
    memset(&options, 0, sizeof options);
    options.size = sizeof options;
    int started = zc_start(&options + number(0));
    bool connected = zc_is_connected();
    zc_pause();
    zc_resume();
    other_events();
    zones();
    zc_flush();

    struct zc_stats stats;
    memset(&stats, 0xff, sizeof stats);
    stats.size = sizeof stats;
    zc_get_stats(&stats);
    printf("started=%d connected=%d port=%d recorded=%d evaluated=%d\n", started, connected,
           zc_port(), stats.events > 0, evaluated);
    fflush(stdout);

    while (getchar() != EOF)
        continue;
    zc_stop();
    return 0;
}
