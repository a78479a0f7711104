/* CPU profiles. It is also built with ZONECAST_DISABLE, to show that all of it compiles away. */
#include "sampled.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

static zc_cpu_profile *open_profiles[8];
static size_t open_count;

static void open_profile(int flags)
{
    char title[16];
    snprintf(title, sizeof title, "profile %zu", open_count);
    open_profiles[open_count++] = zc_cpu_profile_start(title, (unsigned)flags);
}

/* Prints the newest as one line of JSON, and saves it. */
static void close_profile(int unused)
{
    (void)unused;
    zc_cpu_profile *profile = open_profiles[--open_count];
    CHECK(zc_cpu_profile_find("") == profile && zc_cpu_profile_stop(profile) == 0);
    struct zc_cpu_profile_summary all = zc_cpu_profile_summarize(profile);
    printf("{\"title\":\"%s\",\"start\":%" PRIu64 ",\"end\":%" PRIu64 ",\"ticks\":%" PRIu64
           ",\"lost\":%" PRIu64 ",\"period\":%" PRIu64 ",\"rate\":%.9g,\"scale\":%.9g,\"nodes\":[",
           all.title, all.start_time, all.end_time, all.total_ticks, all.lost_ticks, all.period,
           all.ticks_per_ms, all.ms_per_tick);
    for (uint32_t i = 0; i < all.node_count; i++) {
        struct zc_cpu_node node = zc_cpu_profile_node(profile, i);
        printf("%s[\"%s\",\"%s\",%u,%u,%u,%u,%" PRIu64 ",%" PRIu64 "]", i ? "," : "", node.function,
               node.file, node.line, node.parent, node.first_child, node.next_sibling,
               node.self_ticks, node.total_ticks);
    }
    printf("],\"samples\":[");
    for (size_t i = 0; i < all.sample_count; i++) {
        struct zc_cpu_sample sample = zc_cpu_profile_sample(profile, i);
        printf("%s[%" PRIu64 ",%u]", i ? "," : "", sample.time, sample.node);
    }
    puts("]}");

    FILE *text = fopen("profile.txt", "w");
    CHECK(text && zc_cpu_profile_print(profile, text) == 0 && fclose(text) == 0);
    CHECK(zc_cpu_profile_save(profile, "profile.cpuprofile") == 0);
    zc_cpu_profile_free(profile);
}

static struct zc_source frame(const char *function, uint32_t line)
{
    return (struct zc_source){.function = function,
                              .function_size = strlen(function),
                              .file = "script.lua",
                              .file_size = 10,
                              .line = line};
}

/* NOLINTBEGIN(clang-analyzer-deadcode.DeadStores): nothing reads them when disabled. */
static void add_paths(int unused)
{
    (void)unused;
    zc_cpu_profile *profile = zc_cpu_profile_find(NULL);
    const struct zc_source path[] = {frame("leaf", 3), {0}, frame("step", 2), frame("top", 1)};
    zc_cpu_profile_add_path(profile, path, 4);
    zc_cpu_profile_add_path(profile, path + 2, 2);
    zc_cpu_profile_add_path(profile, path, 4);
    zc_cpu_profile_add_path(profile, (struct zc_source[]){frame("step", 9), frame("top", 1)}, 2);
    zc_cpu_profile_add_path(profile, NULL, 0);
}

/* NOLINTEND(clang-analyzer-deadcode.DeadStores) */

static void add_deep_path(int depth)
{
    struct zc_source *path = calloc((size_t)depth, sizeof *path);
    CHECK(path);
    for (int i = 0; i < depth; i++)
        path[i] = frame("again", 1);
    zc_cpu_profile_add_path(zc_cpu_profile_find(NULL), path, (size_t)depth);
    free(path);
}

static void misuse_profiles(int unused)
{
    (void)unused;
    errno = EDOM;
    zc_cpu_profile *first = zc_cpu_profile_start("same", 0);
    zc_cpu_profile *second = zc_cpu_profile_start(NULL, 0);
    CHECK(first && second && !zc_cpu_profile_start("same", 0) && !zc_cpu_profile_find("other"));
    CHECK(zc_cpu_profile_find("same") == first && zc_cpu_profile_find("") == second);
    CHECK(zc_cpu_profile_save(first, "early") == -EBUSY &&
          zc_cpu_profile_print(first, stdout) == -EBUSY);
    zc_cpu_profile_free(second);

    CHECK(zc_cpu_profile_stop(first) == 0 && !zc_cpu_profile_find(""));
    CHECK(zc_cpu_profile_stop(first) == -EALREADY);
    uint64_t ticks = zc_cpu_profile_summarize(first).total_ticks;
    zc_cpu_profile_add_path(first, NULL, 0);
    CHECK(zc_cpu_profile_summarize(first).total_ticks == ticks);
    CHECK(!*zc_cpu_profile_node(first, UINT32_MAX).function &&
          !zc_cpu_profile_sample(first, 0).time);
    CHECK(zc_cpu_profile_save(first, "no/such/folder") == -ENOENT);
    struct rlimit limit;
    CHECK(getrlimit(RLIMIT_FSIZE, &limit) == 0 && signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    CHECK(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1, limit.rlim_max}) == 0);
    int error = zc_cpu_profile_save(first, "too large");
    CHECK(setrlimit(RLIMIT_FSIZE, &limit) == 0 && error == -EFBIG);
    zc_cpu_profile_free(first);

    zc_cpu_profile_add_path(NULL, NULL, 0);
    CHECK(zc_cpu_profile_stop(NULL) == 0 && !zc_cpu_profile_summarize(NULL).node_count);
    zc_cpu_profile_free(NULL);
    CHECK(errno == EDOM);
}

const struct step profile_steps[] = {
    {"profile", open_profile},
    {"close_profile", close_profile},
    {"add_paths", add_paths},
    {"add_deep_path", add_deep_path},
    {"misuse_profiles", misuse_profiles},
    {0},
};
