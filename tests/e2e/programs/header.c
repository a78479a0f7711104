/*
 * Every macro and function of the header, in the common subset of C99 and C++11. It waits for the
 * end of its input, and prints how many of the arguments were evaluated.
 */
#include <zonecast/mutex.h>
#include <zonecast/zonecast.h>

#include <stdio.h>
#include <string.h>

/* When disabled, each call is the operand of a sizeof, where lint sees no use of its arguments. */
/* NOLINTBEGIN(bugprone-sizeof-expression, clang-analyzer-deadcode.DeadStores) */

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

    ZC_ZONE_CALLSTACK("stack", 4);
    zc_zone with = zc_zone_begin_with(&source, zc_callstack_capture((int)number(4)));
    zc_zone begun_with = ZC_ZONE_BEGIN_CALLSTACK("begun stack", 4);
    zc_log_with(ZC_SEVERITY_INFO, 0, text("with"), 4, zc_callstack_capture(4));
    zc_zone_end(begun_with);
    zc_zone_end(with);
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

static void memory(void)
{
    struct zc_source frame = {"", 0, "f", 1, "f.lua", 5, 1, 0};
    zc_callstack native = zc_callstack_capture((int)number(4));
    zc_callstack script = zc_callstack_of(&frame, number(1));
    zc_memory_alloc(text("block"), number(5));
    zc_memory_free(text(NULL));
    zc_memory_alloc_in(text("pool"), &frame, number(6), native);
    zc_memory_free_in(text("pool"), &frame, script);
    zc_memory_discard(text("pool"), native);
}

static void locks(void)
{
    static struct zc_lock plain = ZC_LOCK_INIT("plain");
    static struct zc_lock shareable = ZC_SHARED_LOCK_INIT("shareable");
    zc_lock_name(&plain, text("renamed"));
    zc_lock_wait(&plain + number(0));
    zc_lock_obtain(&plain + number(0));
    ZC_LOCK_MARK(&plain + number(0));
    zc_lock_release(&plain + number(0));
    zc_lock_destroy(&plain + number(0));
    zc_lock_wait_shared(&shareable + number(0));
    zc_lock_obtain_shared(&shareable + number(0));
    zc_lock_release_shared(&shareable + number(0));
}

/* These must lock whether or not they record. */
static void mutexes(void)
{
    static struct zc_mutex mutex = ZC_MUTEX_INIT("mutex");
    if (zc_mutex_lock(&mutex) || zc_mutex_trylock(&mutex) != EBUSY || zc_mutex_unlock(&mutex) ||
        zc_mutex_destroy(&mutex))
        puts("the mutex does not work");
#ifdef PTHREAD_RWLOCK_INITIALIZER
    static struct zc_rwlock rwlock = ZC_RWLOCK_INIT("rwlock");
    if (zc_rwlock_rdlock(&rwlock) || zc_rwlock_trywrlock(&rwlock) != EBUSY ||
        zc_rwlock_unlock(&rwlock) || zc_rwlock_wrlock(&rwlock) ||
        zc_rwlock_tryrdlock(&rwlock) != EBUSY || zc_rwlock_unlock(&rwlock) ||
        zc_rwlock_destroy(&rwlock))
        puts("the rwlock does not work");
#endif
}

static void gpu_zones(void)
{
    struct zc_source source = {"inner", 5, "f", 1, "f.c", 3, 1, 0};
    zc_callstack none = {0};
    zc_gpu gpu = zc_gpu_new(text("gpu"), ZC_GPU_VULKAN, number(1), 1, true);
    zc_gpu_zone outer = ZC_GPU_ZONE_BEGIN(gpu, (uint16_t)number(0), "outer");
    zc_gpu_zone inner = zc_gpu_zone_begin_with(gpu, (uint16_t)number(1), &source, none);
    zc_gpu_zone_end(inner, (uint16_t)number(2));
    zc_gpu_zone_end(outer, (uint16_t)number(3));
    zc_gpu_time(gpu, 0, number(10));
    zc_gpu_calibrate(gpu, number(20), 19);
    zc_gpu_sync(gpu, number(30));
}

static void extras(void)
{
    static const uint32_t pixels[16] = {0};
    zc_frame_image(pixels + number(0), 4, 4, 0, false);
    zc_section_category(1, text("category"));
    zc_section section = zc_section_begin(1, text("section"));
    zc_section_end(section);
    zc_parameter(text("parameter"), ZC_PARAMETER_INTEGER, 1, NULL, NULL);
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
    memory();
    locks();
    mutexes();
    gpu_zones();
    extras();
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

/* NOLINTEND(bugprone-sizeof-expression, clang-analyzer-deadcode.DeadStores) */
