/* Runs the stage profiler by commands on standard input, and answers each with a line. */
#include "driver.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <zonecast/profiler.h>

static struct zc_gl *profiler;

static void answer(long long number)
{
    printf("%lld\n", number);
    fflush(stdout);
}

static void print_latest(void)
{
    struct zc_gl_frame frame = zc_gl_latest(profiler);
    printf("{\"number\": %" PRIu64 ", \"skipped\": %" PRIu64 ", \"stages\": [", frame.number,
           frame.skipped);
    for (size_t i = 0; i < frame.count; i++) {
        const struct zc_gl_stage *stage = &frame.stages[i];
        printf("%s[\"%s\", %u, %d, %d, %" PRIu64 ", %" PRIu64 "]", i ? ", " : "", stage->name,
               stage->color, stage->depth, stage->parent, stage->offset_ns, stage->duration_ns);
    }
    puts("]}");
    fflush(stdout);
}

/* Until `end`, or the end of the input. */
static void *obey(void *unused)
{
    char line[256];
    while (fgets(line, sizeof line, stdin)) {
        char *rest = line;
        const char *command = strsep(&rest, "\t\n"), *name = strsep(&rest, "\t\n");
        long long number = strtoll(rest && *rest ? rest : name, NULL, 10);
        if (strcmp(command, "stage") == 0) {
            TRACE_GPU_STAGE(profiler, name, (uint32_t)number);
            answer(0);
            obey(NULL);
        } else if (strcmp(command, "scope") == 0) {
            TRACE_GPU_SCOPE(name, (uint32_t)number);
            answer(0);
            obey(NULL);
        } else if (strcmp(command, "thread") == 0) {
            pthread_t thread;
            answer(pthread_create(&thread, NULL, obey, NULL));
            pthread_join(thread, NULL);
        } else if (strcmp(command, "many") == 0) {
            for (long long i = 0; i < number; i++) {
                TRACE_GPU_STAGE(profiler, "many", 0);
                driver_command("work", 1);
            }
        } else if (strcmp(command, "end") == 0) {
            break;
        } else if (strcmp(command, "frame") == 0) {
            PROFILE_FRAME_MARK;
            zc_gl_end_frame(profiler);
        } else if (strcmp(command, "free") == 0) {
            zc_gl_free(profiler);
            profiler = NULL;
        } else if (strcmp(command, "pause") == 0) {
            ZC_IF_PROFILING_(number ? zc_pause() : zc_resume());
        } else if (strcmp(command, "latest") == 0) {
            print_latest();
            continue;
        } else {
            answer(driver_command(command, number));
            continue;
        }
        answer(0);
    }
    return unused;
}

int main(int argc, char **argv)
{
    const char *state = "no context";
    zc_gl_loader load = driver_open(argc, argv);
    if (load && (profiler = zc_gl_new(load, &state)))
        state = "ready";
    puts(state);
    fflush(stdout);
    obey(NULL);
    zc_gl_free(profiler);
}
