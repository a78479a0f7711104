#include "client/sampler/naming.h"

#include "client/errands.h"
#include "client/linux/system.h"
#include "client/modules.h"
#include "client/tail.h"
#include "symbols/load.h"
#include "symbols/tree_frames.h"

#include <stdlib.h>

/* No function that is added by hand has this line. */
static const uint32_t ADDRESS_LINE = UINT32_MAX;

enum turn {
    TRANSLATOR,
    CALLER
};

struct translation {
    struct zc_load_proxy proxy; /* First, so that it leads to the rest. */
    _Atomic uint32_t turn;      /* Sequentially consistent: each change hands `load` over. */
    void (*load)(void);         /* What the caller is to run. Null at the end. */

    struct zc_tree *named;
    const struct zc_tree *raw;
    const struct zc_names *names;
    struct zc_errand *errand;

    /* Each raw function's named ones, innermost first, end at its entry in `ends`. */
    uint32_t *functions;
    size_t count;
    size_t capacity;
    size_t *ends;
    bool is_done;
};

uint32_t zc_naming_intern(struct zc_tree *raw, uint64_t address)
{
    const struct zc_text bytes = {(const char *)&address, sizeof address};
    return zc_tree_intern(raw, &(struct zc_tree_function){bytes, zc_text_of(NULL), ADDRESS_LINE});
}

static struct zc_text frames_at(const struct translation *job, uint64_t address)
{
    struct zc_errand *errand = job->errand;
    if (zc_is_text_address(address))
        return zc_text_frame(job->names, address);
    errand->count = 1;
    errand->answered = 0;
    errand->lookups[0] = (struct zc_lookup){ZC_LOOKUP_FRAMES, 0, address};
    zc_errand_run(errand, job->names, 0);
    return (struct zc_text){(const char *)errand->answers, errand->sizes[0]};
}

static void append_address(struct translation *job, uint64_t address)
{
    job->names = zc_modules_names();
    struct zc_text packed = frames_at(job, address);
    struct zc_code_frame frame = {0};
    zc_frame_unpack(&packed, &frame);
    size_t count = 0;
    do {
        job->functions[job->count++] =
            zc_tree_intern_frame(job->named, job->names, address, &frame);
    } while (++count < ZC_FRAMES_MAX && zc_frame_unpack(&packed, &frame));
}

static bool name_functions(struct translation *job)
{
    for (uint32_t i = 1; i < zc_tree_function_count(job->raw); i++) {
        if (job->count + ZC_FRAMES_MAX > job->capacity) {
            job->capacity = 2 * job->capacity + ZC_FRAMES_MAX;
            uint32_t *grown = reallocarray(job->functions, job->capacity, sizeof *grown);
            if (!grown)
                return false;
            job->functions = grown;
        }
        struct zc_tree_function function = zc_tree_function(job->raw, i);
        if (function.line == ADDRESS_LINE)
            append_address(job, zc_load64(function.name.data));
        else
            job->functions[job->count++] = zc_tree_intern(job->named, &function);
        job->ends[i] = job->count;
    }
    return true;
}

static int by_time(const void *a, const void *b)
{
    const struct zc_tree_sample *first = a;
    const struct zc_tree_sample *second = b;
    return (first->time > second->time) - (first->time < second->time);
}

static bool copy_nodes(const struct translation *job)
{
    uint32_t count = zc_tree_node_count(job->raw);
    uint32_t *nodes = calloc(count, sizeof *nodes);
    if (!nodes)
        return false;
    for (uint32_t i = 1; i < count; i++) {
        const struct zc_tree_node *raw = zc_tree_node(job->raw, i);
        nodes[i] = nodes[raw->parent];
        for (size_t at = job->ends[raw->function]; at > job->ends[raw->function - 1]; at--)
            nodes[i] = zc_tree_child(job->named, nodes[i], job->functions[at - 1]);
    }

    size_t samples = zc_tree_sample_count(job->raw);
    for (size_t i = 0; i < samples; i++) {
        struct zc_tree_sample sample = zc_tree_sample(job->raw, i);
        zc_tree_tick(job->named, nodes[sample.node], sample.time);
    }
    if (zc_tree_sample_count(job->named))
        qsort(job->named->samples.data, zc_tree_sample_count(job->named),
              sizeof(struct zc_tree_sample), by_time);
    for (uint32_t i = 0; i < count && !job->raw->keeps_samples; i++)
        zc_tree_node(job->named, nodes[i])->self += zc_tree_node(job->raw, i)->self;
    free(nodes);
    return true;
}

static void give_turn(struct translation *job, enum turn turn)
{
    job->turn = turn;
    zc_wake_waiters(&job->turn);
}

static void await_turn(struct translation *job, enum turn turn)
{
    for (uint32_t now; (now = job->turn) != turn;)
        zc_wait_on(&job->turn, now, INT32_MAX);
}

static void load_on_caller(struct zc_load_proxy *proxy, void (*load)(void))
{
    struct translation *job = (struct translation *)proxy;
    job->load = load;
    give_turn(job, CALLER);
    await_turn(job, TRANSLATOR);
    job->load = NULL;
}

static void *translate(void *argument)
{
    struct translation *job = argument;
    zc_thread_tail = &zc_muted_tail;
    zc_load_set_proxy(&job->proxy);
    job->errand = malloc(sizeof *job->errand);
    job->ends = calloc(zc_tree_function_count(job->raw), sizeof *job->ends);
    job->is_done = job->errand && job->ends && name_functions(job) && copy_nodes(job);
    free(job->errand);
    free(job->ends);
    free(job->functions);
    give_turn(job, CALLER);
    return NULL;
}

/* On a thread of ours: the caller's stack may be too small for libdw, and other profiles sample it.
 */
bool zc_naming_translate(struct zc_tree *named, const struct zc_tree *raw)
{
    struct translation job = {.proxy = {load_on_caller}, .named = named, .raw = raw};
    pthread_t thread;

    if (zc_thread_start(&thread, translate, &job) != 0)
        return false;
    for (await_turn(&job, CALLER); job.load; await_turn(&job, CALLER)) {
        job.load();
        give_turn(&job, TRANSLATOR);
    }
    pthread_join(thread, NULL);
    return job.is_done && !named->failed && !raw->failed;
}
