/* The parts of the API that single commands cannot reach: macros, and texts with no terminator. */
#include "puppet.h"

#include <stdlib.h>
#include <string.h>

static void leave_early(bool early)
{
    ZC_FUNCTION();
    if (early)
        return;
    ZC_ZONE("rest");
}

/* Answers with the line of the zone "plain". */
static void macros(char **args)
{
    (void)args;
    reply(__LINE__ + 1);
    ZC_ZONE("plain");
    {
        ZC_ZONE_COLOR("colored", 0x123456);
        ZC_ZONE("same block");
    }
    leave_early(true);
    leave_early(false);
    {
        ZC_ZONE_AS(zone, "as");
        zc_zone_value(zone, 7);
    }
    char name[] = "dynamic ? and no more";
    for (int digit = '1'; digit <= '2'; digit++) {
        name[8] = (char)digit;
        ZC_ZONE_DYNAMIC(zone, name, 9);
        name[8] = '?';
        zc_zone_value(zone, 8);
    }
    zc_zone outer = ZC_ZONE_BEGIN("begun");
    zc_zone_end(ZC_ZONE_BEGIN_COLOR("begun colored", 0xabcdef));
    zc_zone_end(outer);
}

/* Each text ends where its allocation does, so AddressSanitizer sees any read past it. */
static void counted_texts(char **args)
{
    size_t size = strlen(args[0]);
    char *text = memcpy(malloc(size), args[0], size);
    zc_zone zone = zc_zone_begin_at(&(struct zc_source){text, size, text, size, text, size, 1, 0});
    zc_zone_text(zone, text, size);
    zc_zone_name(zone, text, size - 1);
    zc_log(ZC_SEVERITY_INFO, 0, text, size);
    free(text);
    zc_zone_end(zone);
}

const struct command api_commands[] = {
    {"macros", macros},
    {"counted_texts", counted_texts},
    {0},
};
