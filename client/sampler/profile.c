#include "client/sampler/profile.h"

#include "client/clock.h"
#include "client/linux/system.h"
#include "client/sampler/naming.h"
#include "client/sampler/sampler.h"
#include "client/unnoticed.h"
#include "formats/profile/cpuprofile.h"
#include "formats/profile/outline.h"

#include <stdlib.h>
#include <zonecast/sampling.h>

struct zc_cpu_profile {
    struct zc_cpu_profile *older; /* Of those that are running. */
    bool is_sampled;
    uint32_t thread; /* The only one that is, or 0. */
    uint64_t start;
    uint64_t end; /* Set once it is being stopped. */
    uint64_t period;
    uint64_t losses;
    uint64_t path_time; /* Of the last that was added by hand. */
    struct zc_tree raw;

    bool is_stopped;
    struct zc_tree tree;
    char title[];
};

/* For the list, and the profiles that are on it. Nothing is taken under it. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct zc_cpu_profile *newest;

static void take_lock(void)
{
    pthread_mutex_lock(&lock);
}

static void release_lock(void)
{
    pthread_mutex_unlock(&lock);
}

/* A child can stop a profile that its parent started, so it must find that whole. */
static void prepare_for_forks(void)
{
    pthread_atfork(take_lock, release_lock, release_lock);
}

/* ---- Running -------------------------------------------------------------------------------- */

static bool covers(const struct zc_cpu_profile *profile, uint64_t time)
{
    return profile->is_sampled && time >= profile->start && (!profile->end || time <= profile->end);
}

void zc_profiles_take_sample(uint64_t time, uint32_t thread, const struct zc_sampled_stack *stack)
{
    take_lock();
    for (struct zc_cpu_profile *profile = newest; profile; profile = profile->older) {
        if (!covers(profile, time) || (profile->thread && profile->thread != thread))
            continue;
        uint32_t path[ZC_CALLSTACK_MAX];
        for (size_t i = 0; i < stack->depth; i++)
            path[i] = zc_naming_intern(&profile->raw, stack->addresses[i]);
        zc_tree_add_path(&profile->raw, path, stack->depth, time);
    }
    release_lock();
}

void zc_profiles_take_losses(uint64_t time, uint64_t count)
{
    /* A loss is told after the fact, so one that is told while it stops may still be its own. */
    take_lock();
    for (struct zc_cpu_profile *profile = newest; profile; profile = profile->older)
        profile->losses += profile->is_sampled && time >= profile->start ? count : 0;
    release_lock();
}

/* Under the lock. */
static struct zc_cpu_profile *find(const char *title)
{
    struct zc_cpu_profile *profile = newest;
    while (profile && (profile->end || (title && *title && strcmp(profile->title, title) != 0)))
        profile = profile->older;
    return profile;
}

static void destroy(struct zc_cpu_profile *profile)
{
    if (!profile->is_stopped)
        zc_tree_free(&profile->raw);
    zc_tree_free(&profile->tree);
    free(profile);
}

static struct zc_cpu_profile *create(struct zc_text title, unsigned flags)
{
    struct zc_cpu_profile *profile = calloc(1, sizeof *profile + title.size + 1);
    bool keeps_samples = flags & ZC_CPU_PROFILE_SAMPLES;
    if (!profile || !zc_tree_init(&profile->tree, keeps_samples)) {
        free(profile);
        return NULL;
    }
    if (!zc_tree_init(&profile->raw, keeps_samples)) {
        zc_tree_free(&profile->tree);
        free(profile);
        return NULL;
    }
    memcpy(profile->title, title.data, title.size);
    profile->is_sampled = !(flags & ZC_CPU_PROFILE_BY_HAND);
    profile->thread = flags & ZC_CPU_PROFILE_THIS_THREAD ? zc_thread_id() : 0;
    return profile;
}

zc_cpu_profile *zc_cpu_profile_start(const char *title, unsigned flags)
{
    ZC_UNNOTICED;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare_for_forks);
    struct zc_cpu_profile *profile = create(zc_text_of(title), flags);
    if (!profile)
        return NULL;
    if (profile->is_sampled) {
        zc_sampler_add_profile();
        profile->period = zc_sampler_period();
    }

    take_lock();
    bool is_taken = *profile->title && find(title);
    if (!is_taken) {
        profile->start = zc_nanoseconds(CLOCK_MONOTONIC);
        profile->older = newest;
        newest = profile;
    }
    release_lock();
    if (!is_taken)
        return profile;
    if (profile->is_sampled)
        zc_sampler_remove_profile();
    destroy(profile);
    return NULL;
}

zc_cpu_profile *zc_cpu_profile_find(const char *title)
{
    take_lock();
    struct zc_cpu_profile *profile = find(title);
    release_lock();
    return profile;
}

static uint32_t intern_source(struct zc_tree *tree, const struct zc_source *source)
{
    struct zc_tree_function function = {{source->function, source->function_size},
                                        {source->file, source->file_size},
                                        (uint32_t)zc_min(source->line, INT32_MAX)};
    if (!function.name.size)
        function.name = (struct zc_text){source->name, source->name_size};
    if (!function.file.size)
        function.file = zc_text_of(NULL);
    return function.name.size ? zc_tree_intern(tree, &function) : 0;
}

void zc_cpu_profile_add_path(zc_cpu_profile *profile, const struct zc_source *frames, size_t count)
{
    if (!profile)
        return;
    ZC_UNNOTICED;
    take_lock();
    if (!profile->end) {
        uint32_t node = ZC_TREE_ROOT;
        for (size_t i = frames ? count : 0; i-- > 0;)
            node = zc_tree_child(&profile->raw, node, intern_source(&profile->raw, &frames[i]));

        /* Times rise strictly, so that sorting by them keeps the order. */
        profile->path_time = zc_max(zc_nanoseconds(CLOCK_MONOTONIC), profile->path_time + 1);
        zc_tree_tick(&profile->raw, node, profile->path_time);
    }
    release_lock();
}

/* Takes it off the list, once it has its last samples. Returns false if it was not running. */
static bool finish(struct zc_cpu_profile *profile)
{
    take_lock();
    bool was_running = !profile->end;
    if (was_running)
        profile->end =
            zc_max(zc_nanoseconds(CLOCK_MONOTONIC), zc_max(profile->start, profile->path_time) + 1);
    release_lock();
    if (!was_running)
        return false;
    if (profile->is_sampled)
        zc_sampler_remove_profile();

    take_lock();
    struct zc_cpu_profile **link = &newest;
    while (*link != profile)
        link = &(*link)->older;
    *link = profile->older;
    release_lock();
    return true;
}

int zc_cpu_profile_stop(zc_cpu_profile *profile)
{
    ZC_UNNOTICED;
    if (!profile || !finish(profile))
        return profile ? -EALREADY : 0;
    bool is_whole = zc_naming_translate(&profile->tree, &profile->raw);
    zc_tree_free(&profile->raw);
    zc_tree_sum(&profile->tree);
    profile->is_stopped = true;
    return is_whole ? 0 : -ENOMEM;
}

void zc_cpu_profile_free(zc_cpu_profile *profile)
{
    ZC_UNNOTICED;
    if (profile) {
        finish(profile);
        destroy(profile);
    }
}

/* ---- Reading -------------------------------------------------------------------------------- */

struct zc_cpu_profile_summary zc_cpu_profile_summarize(const zc_cpu_profile *profile)
{
    struct zc_cpu_profile_summary summary = {.title = "", .ms_per_tick = 1};
    if (!profile)
        return summary;
    summary.title = profile->title;
    summary.start_time = profile->start;
    summary.period = profile->period;
    summary.node_count = zc_tree_node_count(&profile->tree);
    if (!profile->is_stopped)
        return summary;

    summary.end_time = profile->end;
    summary.total_ticks = zc_tree_node(&profile->tree, ZC_TREE_ROOT)->total;
    summary.lost_ticks = profile->losses;
    summary.sample_count = zc_tree_sample_count(&profile->tree);
    summary.ticks_per_ms =
        (double)summary.total_ticks * 1e6 / (double)(profile->end - profile->start);
    if (summary.total_ticks)
        summary.ms_per_tick = 1 / summary.ticks_per_ms;
    return summary;
}

struct zc_cpu_node zc_cpu_profile_node(const zc_cpu_profile *profile, uint32_t node)
{
    if (!profile || node >= zc_tree_node_count(&profile->tree))
        return (struct zc_cpu_node){.function = "", .file = ""};
    const struct zc_tree_node *at = zc_tree_node(&profile->tree, node);
    struct zc_tree_function function = zc_tree_function(&profile->tree, at->function);
    return (struct zc_cpu_node){
        .function = function.name.data,
        .file = function.file.data,
        .line = function.line,
        .parent = at->parent,
        .first_child = at->first_child,
        .next_sibling = at->next_sibling,
        .self_ticks = at->self,
        .total_ticks = at->total,
    };
}

struct zc_cpu_sample zc_cpu_profile_sample(const zc_cpu_profile *profile, size_t index)
{
    if (!profile || index >= zc_tree_sample_count(&profile->tree))
        return (struct zc_cpu_sample){0};
    struct zc_tree_sample sample = zc_tree_sample(&profile->tree, index);
    return (struct zc_cpu_sample){sample.time, sample.node};
}

struct output {
    FILE *stream;
    int error; /* The first. */
};

static void put(void *context, const void *bytes, size_t size)
{
    struct output *output = context;
    if (!output->error && fwrite(bytes, 1, size, output->stream) != size)
        output->error = -errno;
}

int zc_cpu_profile_print(const zc_cpu_profile *profile, FILE *stream)
{
    ZC_UNNOTICED;
    if (!profile || !profile->is_stopped)
        return profile ? -EBUSY : 0;
    static const char heading[] = "[Top down]:\n";
    struct output output = {stream, 0};
    put(&output, heading, sizeof heading - 1);
    if (!zc_outline_print((struct zc_outlet){put, &output}, &profile->tree,
                          &(struct zc_outline){.omits_folders = true}))
        return -ENOMEM;
    return fflush(stream) == 0 ? output.error : -errno;
}

int zc_cpu_profile_save(const zc_cpu_profile *profile, const char *path)
{
    ZC_UNNOTICED;
    if (!profile || !profile->is_stopped)
        return profile ? -EBUSY : 0;
    struct output output = {path ? fopen(path, "we") : NULL, 0};
    if (!output.stream)
        return path ? -errno : -EINVAL;
    struct zc_cpuprofile_times times = {profile->start, profile->end, profile->period};
    if (!zc_cpuprofile_write((struct zc_outlet){put, &output}, &profile->tree, times))
        output.error = -ENOMEM;
    return fclose(output.stream) == 0 ? output.error : -errno;
}
