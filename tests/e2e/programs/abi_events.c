/*
 * A user of Tracy's C ABI, which is linked with Tracy's client and with ours. It prints whether it
 * is connected, records everything when it gets a line, prints that again, and ends with its input.
 */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tracy/client/TracyAbi.h>

static const struct ___tracy_source_location_data named = {"named", "function", "file.c", 10,
                                                           0x123456};
static const struct ___tracy_source_location_data unnamed = {NULL, "just_a_function", "other.c", 20,
                                                             0};

static void annotate(TracyCZoneCtx zone)
{
    ___tracy_emit_zone_text(zone, "first and no more", 5);
    ___tracy_emit_zone_value(zone, UINT64_MAX);
    ___tracy_emit_zone_text(zone, "zwölf", 6);
    ___tracy_emit_zone_color(zone, 0xa0b0c0);
    ___tracy_emit_zone_name(zone, "renamed and no more", 7);
}

static void static_zones(void)
{
    TracyCZoneCtx outer = ___tracy_emit_zone_begin(&named, 1);
    /* Programs take an id of 0 to mean "not open". */
    if (!outer.id || !outer.active)
        abort();

    TracyCZoneCtx inactive = ___tracy_emit_zone_begin_callstack(&named, 0, 0);
    annotate(inactive);
    TracyCZoneCtx inner = ___tracy_emit_zone_begin_callstack(&unnamed, 0, 1);
    annotate(inner);
    ___tracy_emit_zone_end(inner);
    ___tracy_emit_zone_end(inactive);
    ___tracy_emit_zone_end(outer);
}

static void allocated_zones(void)
{
    char name[] = "script ?, no more";
    for (int digit = '1'; digit <= '3'; digit++) {
        name[7] = (char)digit;
        uint64_t first = ___tracy_alloc_srcloc_name(30, "a.lua?", 5, "run?", 3, name, 8, 0x00ff00);
        uint64_t second = ___tracy_alloc_srcloc(40, "b.lua", 5, "helper", 6, 0);
        name[7] = '?';
        TracyCZoneCtx outer = ___tracy_emit_zone_begin_alloc(first, 1);
        TracyCZoneCtx inner = ___tracy_emit_zone_begin_alloc_callstack(second, 0, digit != '2');
        annotate(inner);
        ___tracy_emit_zone_end(inner);
        ___tracy_emit_zone_end(outer);
    }
}

static void messages(void)
{
    static char long_text[60000];
    memset(long_text, 'x', sizeof long_text);
    ___tracy_emit_message_appinfo("version 1 and no more", 9);
    ___tracy_emit_message("copied and no more", 6, 0);
    ___tracy_emit_message(long_text, sizeof long_text, 0);
    ___tracy_emit_messageL("literal", 0);
    ___tracy_emit_messageC("colored", 7, 0x102030, 0);
    ___tracy_emit_messageLC("colored literal", 0x405060, 0);
}

static void plots_and_frames(void)
{
    static const char bytes[] = "bytes", marks[] = "marks", spans[] = "spans";
    ___tracy_emit_plot_config(bytes, 1, 1, 0, 0x708090);
    ___tracy_emit_plot_int(bytes, -(INT64_C(1) << 40));
    ___tracy_emit_plot("double", 0.1);
    ___tracy_emit_plot_float("float", 0.1f);
    for (int i = 0; i < 3; i++) {
        ___tracy_emit_frame_mark(NULL);
        ___tracy_emit_frame_mark(marks);
        ___tracy_emit_frame_mark_start(spans);
        ___tracy_emit_frame_mark_end(spans);
    }
}

static void *helper(void *unused)
{
    ___tracy_set_thread_name("a helper with a long name");
    static_zones();
    ___tracy_emit_messageL("from the helper", 0);
    return unused;
}

/* Not on the main thread, for which Tracy's client has a fixed name. */
static void *worker(void *unused)
{
    ___tracy_set_thread_name("worker");
    static_zones();
    allocated_zones();
    messages();
    plots_and_frames();
    return unused;
}

static void print_connected(void)
{
    printf("%d\n", ___tracy_connected());
    fflush(stdout);
}

int main(void)
{
    print_connected();
    getchar();

    pthread_t first, second;
    if (pthread_create(&first, NULL, helper, NULL) || pthread_create(&second, NULL, worker, NULL))
        abort();
    pthread_join(first, NULL);
    pthread_join(second, NULL);

    print_connected();
    while (getchar() != EOF)
        continue;
    return 0;
}
