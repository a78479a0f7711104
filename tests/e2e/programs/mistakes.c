/* Wrong uses of zones. Each command answers with the line of the zone that it mistreats. */
#include "puppet.h"

#define BEGIN_CULPRIT() (reply(__LINE__), ZC_ZONE_BEGIN("culprit"))

static void end_twice(char **args)
{
    (void)args;
    ZC_ZONE("outer");
    zc_zone zone = BEGIN_CULPRIT();
    zc_zone_end(zone);
    zc_zone_end(zone);
    ZC_ZONE("next");
}

static void never_end(char **args)
{
    (void)args;
    ZC_ZONE("outer");
    (void)BEGIN_CULPRIT();
}

static void end_zone(int index, void *zone)
{
    (void)index;
    ZC_ZONE("bystander");
    zc_zone_end(*(zc_zone *)zone);
    ZC_ZONE("next");
}

static void end_on_another_thread(char **args)
{
    (void)args;
    ZC_ZONE("outer");
    zc_zone zone = BEGIN_CULPRIT();
    run_threads(1, end_zone, &zone);
}

static void annotate_outer_zone(char **args)
{
    (void)args;
    zc_zone zone = BEGIN_CULPRIT();
    {
        ZC_ZONE("inner");
        zc_zone_text(zone, "text", 4);
        zc_zone_value(zone, 1);
        zc_zone_color(zone, 0xff0000);
        zc_zone_name(zone, "renamed", 7);
    }
    zc_zone_end(zone);
}

static void annotate_ended_zone(char **args)
{
    (void)args;
    zc_zone zone = BEGIN_CULPRIT();
    zc_zone_end(zone);
    zc_zone_text(zone, "text", 4);
}

const struct command mistake_commands[] = {
    {"end_twice", end_twice},
    {"never_end", never_end},
    {"end_on_another_thread", end_on_another_thread},
    {"annotate_outer_zone", annotate_outer_zone},
    {"annotate_ended_zone", annotate_ended_zone},
    {0},
};
