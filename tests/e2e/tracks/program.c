/* Plays the scene that each line of its input names, with a number, and answers with a line. */
#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zonecast/tracks.h>

#define COUNTER(...) zc_counter_new(&(struct zc_counter_spec){__VA_ARGS__})
#define GROUP(...) zc_counter_group(&(struct zc_counter_spec){__VA_ARGS__})

enum {
    THREADS = 4,
    SPANS_MAX = 1 << 20
};

static long amount;
static zc_async spans[SPANS_MAX];

static void on_threads(void *(*body)(void *), int count)
{
    static int indexes[THREADS] = {0, 1, 2, 3};
    pthread_t threads[THREADS];
    for (int i = 0; i < count; i++)
        pthread_create(&threads[i], NULL, body, &indexes[i]);
    for (int i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
}

/* ---- Arguments, categories and the rarer events --------------------------------------------- */

static void arguments(void)
{
    char text[] = "größe";
    ZC_ZONE_IN_AS(zone, "net", "typed", zc_arg_null("null"), zc_arg_int32("int32", INT32_MIN),
                  zc_arg_uint32("uint32", UINT32_MAX), zc_arg_int64("int64", INT64_MIN),
                  zc_arg_uint64("uint64", UINT64_MAX), zc_arg_double("double", -0.125),
                  zc_arg_string("string", text), zc_arg_pointer("pointer", (void *)0xbeef),
                  zc_arg_koid("koid", 7), zc_arg_bool("bool", true),
                  zc_arg_blob("blob", "\0\xff", 2));
    text[0] = 'G';
    ZC_ZONE_ARGS(zone, zc_arg_string(text, NULL));
}

static void long_arguments(void)
{
    static char text[100001];
    for (size_t i = 0; i < sizeof text - 1; i += 2)
        memcpy(text + i, (char[]){'\xc3', '\xa9'}, 2);
    ZC_ZONE_IN("", "long", zc_arg_string("text", text), zc_arg_blob("blob", text, sizeof text),
               zc_arg_int32("after", 5));
}

static void *step_flow(void *unused)
{
    ZC_ZONE("consume");
    ZC_FLOW_STEP(9, "jobs", "job");
    ZC_FLOW_END(9, "jobs", "job", zc_arg_bool("ok", true));
    return unused;
}

static void events(void)
{
    zc_thread_name("main");
    ZC_ZONE("produce");
    ZC_INSTANT(ZC_SCOPE_THREAD, "", "here");
    ZC_INSTANT(ZC_SCOPE_PROCESS, "ui", "click", zc_arg_int32("x", 3), zc_arg_int32("y", 4));
    ZC_INSTANT(ZC_SCOPE_GLOBAL, "", "vsync");
    ZC_FLOW_BEGIN(9, "jobs", "job");
    on_threads(step_flow, 1);
    uint64_t now = zc_now();
    ZC_COMPLETE(now - 300, now - 200, "io", "child");
    ZC_COMPLETE(now - 400, now - 100, "io", "parent", zc_arg_int32("depth", 1));
    ZC_COMPLETE(now - 50, now, "io", "later");
    zc_blob("state", "abc", 3);
}

static void *send_blobs(void *index)
{
    char *data = malloc((size_t)amount);
    memset(data, 'a' + *(int *)index, (size_t)amount);
    for (int i = 0; i < 3; i++)
        zc_blob("big", data, (size_t)amount);
    free(data);
    return NULL;
}

static void blobs(void)
{
    on_threads(send_blobs, THREADS);
}

static int evaluated(int *count)
{
    return ++*count;
}

static void categorized(void)
{
    int count = 0;
    ZC_ZONE_IN("net", "send", zc_arg_int32("n", evaluated(&count)));
    ZC_ZONE_IN("disk", "write", zc_arg_int32("n", evaluated(&count)));
    ZC_ZONE_IN("", "always");
    zc_counter_add(COUNTER(.name = "sent", .category = "net"), 1);
    printf("%d", count);
}

static void switch_net(void)
{
    zc_category_enable("net", amount);
    printf("%d", zc_category_is_enabled("net"));
}

static void switch_all(void)
{
    zc_category_enable("*", amount);
}

static void next(void)
{
    zc_zone zone = {0};
    for (long i = 0; i < amount; i++) {
        zone = ZC_ZONE_NEXT(zone, "static");
        zone = zc_zone_next_at(zone, &(struct zc_source){.name = "dynamic", .name_size = 7});
    }
    zc_zone_end(zone);
}

static void many_names(void)
{
    for (long i = 0; i < amount; i++) {
        char name[32];
        size_t size = (size_t)snprintf(name, sizeof name, "name %ld", i);
        zc_probe probe = zc_probe_at("", &(struct zc_source){.name = name, .name_size = size});
        if (i == amount - 1) {
            zc_zone_end(zc_probe_zone(probe, NULL, 0));
            zc_async_end(zc_probe_async(0, probe, NULL, 0), NULL, 0);
        }
    }
}

/* ---- Async spans ---------------------------------------------------------------------------- */

static void begin(void)
{
    for (long i = 0; i < amount; i++)
        spans[i] = ZC_ASYNC_BEGIN((uint64_t)i + 1, "net", "request");
}

static void *end_spans(void *unused)
{
    for (long i = 0; i < amount; i++)
        ZC_ASYNC_END(spans[i]);
    return unused;
}

static void end(void)
{
    on_threads(end_spans, 1);
}

static void overlap(void)
{
    zc_async first = ZC_ASYNC_BEGIN(1, "net", "first", zc_arg_string("path", "/"));
    zc_async second = ZC_ASYNC_BEGIN(1, "net", "second");
    ZC_ASYNC_INSTANT(first, "parsed", zc_arg_int32("headers", 2));
    ZC_ASYNC_END(first, zc_arg_int32("status", 200));
    ZC_ASYNC_END(ZC_ASYNC_BEGIN(0, "", "third"));
    ZC_ASYNC_END(second);
}

/* Each thread begins a span, and ends the one that was begun last, on whichever thread. */
static void *pass_spans(void *unused)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    for (long i = 0; i < amount / THREADS; i++) {
        pthread_mutex_lock(&lock);
        zc_async earlier = spans[0];
        spans[0] = ZC_ASYNC_BEGIN(0, "", "handed");
        ZC_ASYNC_END(earlier);
        pthread_mutex_unlock(&lock);
    }
    return unused;
}

static void relay(void)
{
    on_threads(pass_spans, THREADS);
    ZC_ASYNC_END(spans[0]);
}

/* ---- Counters ------------------------------------------------------------------------------- */

static void counters(void)
{
    zc_thread_name("main");
    zc_counter heap = GROUP(.name = "heap");
    zc_counter pages = COUNTER(.name = "pages", .id = 2, .parent = ZC_PARENT_TRACK, .track = heap,
                               .unit = ZC_UNIT_BYTES, .multiplier = 4096, .category = "memory",
                               .incremental = true);
    zc_counter_set(pages, 2);
    zc_counter_add(pages, 3);
    zc_counter_add(COUNTER(.name = "pages", .id = 2, .parent = ZC_PARENT_TRACK, .track = heap), -1);
    zc_counter_set(heap, 1);
    zc_counter rate = COUNTER(.name = "Framerate", .parent = ZC_PARENT_GLOBAL, .unit_name = "fps");
    zc_counter_set(rate, 59);
    zc_counter_add_double(rate, 0.5);
    zc_counter_add(rate, 1);
    zc_counter_set(rate, INT64_MAX);
    zc_counter_set_double(COUNTER(.name = "load", .unit_name = "%"), 12.5);
    zc_counter_set(COUNTER(.parent = ZC_PARENT_THREAD, .type = ZC_COUNTER_THREAD_TIME), 1000);
    printf("%d", gettid());
}

static void print_track(zc_counter counter)
{
    uint8_t message[256] = {0};
    size_t size = zc_counter_serialize(counter, 0x100, message, 1);
    if (message[0] || size != zc_counter_serialize(counter, 0x100, message, size))
        abort();
    struct zc_counter_spec spec = zc_counter_get(counter);
    printf("%s,%" PRIu64 ",%d,%" PRIu32 ",%s,%d,%s,%" PRId64 ",%s,%d,%d,%d,%" PRIx64 ",", spec.name,
           spec.id, spec.parent, spec.thread, zc_counter_get(spec.track).name, spec.unit,
           spec.unit_name, spec.multiplier, spec.category, spec.type, spec.incremental,
           spec.static_name, zc_counter_uuid(counter, 0x100));
    for (size_t i = 0; i < size; i++)
        printf("%02x", message[i]);
    printf(";");
}

static void describe(void)
{
    char name[] = "pages";
    zc_counter heap = GROUP(.name = "heap");
    zc_counter pages = COUNTER(.name = name, .id = 2, .parent = ZC_PARENT_TRACK, .track = heap,
                               .unit = ZC_UNIT_BYTES, .unit_name = "u", .multiplier = 4096,
                               .category = "memory", .incremental = true);
    name[0] = 'c';
    print_track(COUNTER(.name = "Framerate", .parent = ZC_PARENT_GLOBAL, .static_name = true));
    print_track(heap);
    print_track(pages);
    print_track(COUNTER(.parent = ZC_PARENT_THREAD, .thread = 7, .unit_name = "u",
                        .type = ZC_COUNTER_THREAD_INSTRUCTIONS));
}

static void *add_ones(void *unused)
{
    zc_counter total = COUNTER(.name = "total");
    for (long i = 0; i < amount; i++)
        zc_counter_add(total, 1);
    return unused;
}

static void add(void)
{
    on_threads(add_ones, THREADS);
}

static zc_counter interrupted_total;
static volatile sig_atomic_t signals;

static void add_in_handler(int signal)
{
    (void)signal;
    zc_counter_add(interrupted_total, 1); /* NOLINT(bugprone-signal-handler,cert-sig30-c) */
    signals++;
}

/* Adds until so many signals have added too, and prints the sum. */
static void add_under_signals(void)
{
    long sum = 0;
    interrupted_total = COUNTER(.name = "total");
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = add_in_handler}, NULL);
    for (ualarm(50, 50); signals < amount; sum++)
        zc_counter_add(interrupted_total, 1);
    signal(SIGALRM, SIG_IGN);
    ualarm(0, 0);
    printf("%ld", sum + signals);
}

/* ---- The capture ---------------------------------------------------------------------------- */

/* So many KiB that do not compress, to push earlier events out of the history. */
static void noise(void)
{
    unsigned short seed[3] = {1, 2, 3};
    for (long i = 0; i < amount; i++) {
        char text[1024];
        for (size_t at = 0; at < sizeof text; at++)
            text[at] = (char)('!' + nrand48(seed) % 90);
        ZC_ZONE_AS(zone, "noise");
        zc_zone_text(zone, text, sizeof text);
    }
}

static void start(void)
{
    printf("%d", zc_start(NULL));
}

static void is_connected(void)
{
    printf("%d", zc_is_connected());
}

int main(void)
{
#define SCENE(name) \
    {               \
#name, name \
    }
    static const struct {
        const char *name;
        void (*play)(void);
    } scenes[] = {
        SCENE(arguments),
        SCENE(long_arguments),
        SCENE(events),
        SCENE(blobs),
        SCENE(categorized),
        SCENE(switch_net),
        SCENE(switch_all),
        SCENE(next),
        SCENE(many_names),
        SCENE(begin),
        SCENE(end),
        SCENE(overlap),
        SCENE(relay),
        SCENE(counters),
        SCENE(describe),
        SCENE(add),
        SCENE(add_under_signals),
        SCENE(noise),
        SCENE(start),
        SCENE(is_connected),
        SCENE(zc_flush),
        SCENE(zc_stop),
        SCENE(zc_pause),
        SCENE(zc_resume),
    };
    for (char line[64], *rest; (rest = fgets(line, sizeof line, stdin));) {
        const char *name = strsep(&rest, "\t\n");
        amount = strtol(rest, NULL, 10);
        size_t i = 0;
        while (strcmp(scenes[i].name, name) != 0) {
            if (++i == sizeof scenes / sizeof *scenes)
                abort();
        }
        scenes[i].play();
        putchar('\n');
        fflush(stdout);
    }
    return 0;
}
