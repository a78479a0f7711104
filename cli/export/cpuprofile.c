/*
 * `zonecast export --to cpuprofile`: a file for each thread, of its samples or else of its zones.
 *
 * A first reading finds the symbols, and what each thread has. The second builds the trees. Zones
 * are sampled at a fixed interval, since that is the one kind of profile whose hits and timeline
 * agree, and its size does not grow with the number of zones.
 */
#include "formats/profile/cpuprofile.h"
#include "cli/export/target.h"
#include "cli/report/again.h"
#include "cli/report/calls.h"
#include "cli/report/paths.h"
#include "cli/report/zones.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

enum {
    MICROSECOND = 1000,
    ZONE_SAMPLES = 1 << 20, /* The most for one recording, idle ones included. */
    NAME_BYTES_MAX = 40
};

/* One thread, and so one file. */
struct lane {
    uint32_t name;
    bool has_samples;
    uint64_t first, last; /* The edges of its zones, or 0. */

    struct zc_tree tree;
    struct paths paths;
    char *path;

    /* For zones. */
    uint64_t next_tick;
    uint32_t fiber;
    struct zc_buffer nodes; /* Of uint32_t: those of its outermost open zones, as far as known. */
};

struct input {
    struct source *first, *second;
    struct zc_map lanes; /* By thread. */
    struct lane *current;
    uint64_t sample_interval, zone_interval;
};

static struct lane *lane_of(struct input *input, uint32_t thread)
{
    return allocated(zc_map_get(&input->lanes, thread, sizeof(struct lane)));
}

/* ---- The first reading ---------------------------------------------------------------------- */

static void survey(void *context, const struct zc_event *event)
{
    struct input *input = context;
    if (event->kind <= ZC_EV_ZONE_BEGIN) {
        struct lane *lane = input->current;
        lane->first = lane->first ? zc_min(lane->first, event->time) : event->time;
        lane->last = zc_max(lane->last, event->time);
    } else if (event->kind == ZC_EV_THREAD) {
        input->current = lane_of(input, event->id);
    } else if (event->kind == ZC_EV_THREAD_NAME && event->id) {
        input->current->name = event->id;
    } else if (event->kind == ZC_EV_SAMPLE) {
        lane_of(input, event->id)->has_samples = true;
    } else if (event->kind == ZC_EV_SAMPLING && event->value) {
        input->sample_interval = event->value;
    }
}

static bool has_zones_only(const struct lane *lane)
{
    return lane->first && !lane->has_samples;
}

static void plan(struct input *input)
{
    double span = 0;
    ZC_MAP_FOR_EACH (slot, &input->lanes) {
        struct lane *lane = slot->object;
        if (!lane->first && !lane->has_samples)
            continue;
        require_memory(zc_tree_init(&lane->tree, true));
        lane->paths = (struct paths){.tree = &lane->tree, .decoder = input->first->decoder};
        lane->next_tick = lane->first;
        span += has_zones_only(lane) ? (double)(lane->last - lane->first) : 0;
    }
    input->zone_interval = MICROSECOND * (1 + (uint64_t)(span / ZONE_SAMPLES / MICROSECOND));
}

/* ---- The second ----------------------------------------------------------------------------- */

static uint32_t child_for(struct input *input, struct lane *lane, uint32_t parent,
                          uint32_t location)
{
    uint32_t function = zone_function(&lane->tree, input->first->decoder->names, location);
    return zc_tree_child(&lane->tree, parent, function);
}

/* The node of the outermost `depth` zones of a track. Those of a fiber are below its name. */
static uint32_t node_of(struct input *input, struct lane *lane, const struct zc_track *track,
                        size_t depth)
{
    uint32_t node = ZC_TREE_ROOT;
    size_t known = zc_min(lane->nodes.size / sizeof node, depth);
    lane->nodes.size = known * sizeof node;
    if (known) {
        node = zc_load32(lane->nodes.data + lane->nodes.size - sizeof node);
    } else if (lane->fiber) {
        struct zc_tree_function fiber = {
            .name = zc_names_string(input->first->decoder->names, lane->fiber)};
        node = zc_tree_child(&lane->tree, node, zc_tree_intern(&lane->tree, &fiber));
    }
    while (known < depth) {
        node = child_for(input, lane, node, track->stack.base[++known]);
        require_memory(zc_buffer_append(&lane->nodes, &node, sizeof node));
    }
    return node;
}

/* Takes the samples that were due before an event. The decoder's state already includes it. */
static void sample_zones(struct input *input, struct lane *lane, const struct zc_event *event)
{
    const struct zc_state *state = &input->second->decoder->state;
    const struct zc_fiber *fiber = lane->fiber ? zc_map_find(&state->fibers, lane->fiber) : NULL;
    const struct zc_track *track = fiber ? &fiber->track : &state->thread->track;
    size_t depth = zc_stack_depth(&track->stack) - (event->kind == ZC_EV_ZONE_BEGIN);
    uint64_t ticks = (event->time - lane->next_tick - 1) / input->zone_interval + 1;
    if (!depth && event->kind != ZC_EV_ZONE_END) {
        lane->next_tick += ticks * input->zone_interval;
        return;
    }
    uint32_t node = node_of(input, lane, track, depth);
    if (event->kind == ZC_EV_ZONE_END)
        node = child_for(input, lane, node, event->id);
    for (; ticks-- && lane->next_tick < lane->last; lane->next_tick += input->zone_interval)
        zc_tree_tick(&lane->tree, node, lane->next_tick);
}

static void take_track_event(struct input *input, struct lane *lane, const struct zc_event *event)
{
    if (event->time > lane->next_tick)
        sample_zones(input, lane, event);
    if (event->kind == ZC_EV_ZONE_END) {
        size_t depth = zc_stack_depth(&input->second->decoder->state.track->stack);
        lane->nodes.size = zc_min(lane->nodes.size, depth * sizeof(uint32_t));
    } else if (event->kind != ZC_EV_ZONE_BEGIN) {
        lane->fiber = event->kind == ZC_EV_FIBER_ENTER ? event->id : 0;
        lane->nodes.size = 0;
    }
}

static void build(void *context, const struct zc_event *event)
{
    struct input *input = context;
    if (event->kind <= ZC_EV_ZONE_BEGIN || event->kind == ZC_EV_FIBER_ENTER ||
        event->kind == ZC_EV_FIBER_LEAVE) {
        if (has_zones_only(input->current))
            take_track_event(input, input->current, event);
    } else if (event->kind == ZC_EV_THREAD) {
        input->current = lane_of(input, event->id);
    } else if (event->kind == ZC_EV_SAMPLE && lane_of(input, event->id)->has_samples) {
        struct lane *lane = lane_of(input, event->id);
        zc_tree_tick(&lane->tree, paths_node(&lane->paths, event->aux), event->time);
    }
}

static bool is_written(const struct lane *lane)
{
    return zc_tree_sample_count(&lane->tree) > 0;
}

/* Returns how many files it is to give. */
static size_t read_input(struct input *input, const char *path)
{
    input->first = source_new((struct zc_sink){survey, input});
    input->first->keeps = true;
    source_load(input->first, path, NULL);
    plan(input);

    input->second = source_new((struct zc_sink){build, input});
    read_again(input->second, input->first);
    source_free(input->second);

    size_t files = 0, of_zones = 0;
    ZC_MAP_FOR_EACH (slot, &input->lanes) {
        const struct lane *lane = slot->object;
        require_memory(!lane->tree.failed);
        files += is_written(lane);
        of_zones += is_written(lane) && has_zones_only(lane);
    }
    if (of_zones)
        say("%s no samples, so zones were sampled every %s",
            show("%s %s", show_counted(of_zones, "thread").text, of_zones == 1 ? "has" : "have")
                .text,
            show_duration((double)input->zone_interval).text);
    return files;
}

/* ---- Files ---------------------------------------------------------------------------------- */

/* out.cpuprofile gives out.1234-main.cpuprofile; or out.2.1234-main.cpuprofile for a second input.
 */
static char *path_of(const struct export_job *job, size_t number, uint64_t thread, const char *name)
{
    const char *base = basename(job->out), *dot = strrchr(base, '.');
    const char *extension = dot && dot != base ? dot : base + strlen(base);
    char safe[NAME_BYTES_MAX + 1] = {0}, *path;
    for (size_t i = 0; i < NAME_BYTES_MAX && name[i]; i++)
        safe[i] = (unsigned char)name[i] < 128 && isalnum((unsigned char)name[i]) ? name[i] : '_';
    require_memory(asprintf(&path, "%.*s%s.%" PRIu64 "%s%s%s", (int)(extension - job->out),
                            job->out, job->input_count > 1 ? show(".%zu", number + 1).text : "",
                            thread, *safe ? "-" : "", safe,
                            *extension ? extension : ".cpuprofile") >= 0);
    return path;
}

/* Exits before any is written if one may not be. */
static void name_files(const struct export_job *job, struct input *inputs, size_t files)
{
    struct stat status;
    if (files > 1 &&
        (strcmp(job->out, "-") == 0 || (stat(job->out, &status) == 0 && !S_ISREG(status.st_mode))))
        die("each of the %zu threads needs a .cpuprofile of its own, so -o must name a file",
            files);
    for (size_t i = 0; i < job->input_count; i++) {
        ZC_MAP_FOR_EACH (slot, &inputs[i].lanes) {
            struct lane *lane = slot->object;
            if (!is_written(lane))
                continue;
            const char *name = zc_names_string(inputs[i].first->decoder->names, lane->name).data;
            lane->path = files > 1 ? path_of(job, i, slot->key, name) : allocated(strdup(job->out));
            if (files > 1 && !job->force && lstat(lane->path, &status) == 0)
                die("%s exists; --force replaces it", lane->path);
        }
    }
}

static void write_lane(const struct export_job *job, const struct input *input,
                       const struct lane *lane)
{
    struct zc_cpuprofile_times times = {.start = UINT64_MAX,
                                        .interval = lane->has_samples ? input->sample_interval
                                                                      : input->zone_interval};
    for (size_t i = 0; i < zc_tree_sample_count(&lane->tree); i++) {
        times.start = zc_min(times.start, zc_tree_sample(&lane->tree, i).time);
        times.end = zc_max(times.end, zc_tree_sample(&lane->tree, i).time);
    }

    /* The last sample has its interval, and so do the two idle ones that close the profile. */
    times.end += 3 * times.interval;
    struct zc_outlet out = destination_open(lane->path, job->force, OUTPUT_TEXT);
    require_memory(zc_cpuprofile_write(out, &lane->tree, times));
    destination_close();
    if (strcmp(lane->path, job->out) != 0)
        say("wrote %s", lane->path);
}

int export_cpuprofile(const struct export_job *job)
{
    struct input *inputs = allocated(calloc(job->input_count, sizeof *inputs));
    size_t files = 0;
    int status = EXIT_SUCCESS;
    for (size_t i = 0; i < job->input_count; i++) {
        files += read_input(&inputs[i], job->inputs[i]);
        status |= source_verdict(inputs[i].first, job->inputs[i]);
    }
    if (!files)
        die("there are no samples or zones to export");
    name_files(job, inputs, files);

    for (struct input *input = inputs; input < inputs + job->input_count; input++) {
        ZC_MAP_FOR_EACH (slot, &input->lanes) {
            struct lane *lane = slot->object;
            if (is_written(lane))
                write_lane(job, input, lane);
            free(lane->path);
            paths_free(&lane->paths);
            zc_buffer_free(&lane->nodes);
            zc_tree_free(&lane->tree);
        }
        zc_map_free(&input->lanes);
        source_free(input->first);
    }
    free(inputs);
    return status;
}
