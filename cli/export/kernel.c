/* Samples, and which thread had each CPU. */
#include "cli/export/ids.h"
#include "cli/export/walk.h"

/* Inputs do not share CPUs: each knows only its own threads, and they may be of other hosts. */
struct cpu {
    struct zc_row *running;
    uint64_t time;
    uint32_t number;
};

static struct zc_row *row_of(struct walk *walk, uint32_t thread)
{
    return thread ? walk_thread(walk, thread)->row : NULL;
}

static struct cpu *cpu_of(struct walk *walk, uint32_t number)
{
    struct cpu *cpu = zc_map_find(&walk->cpus, number);
    if (!cpu) {
        cpu = allocated(zc_map_add(&walk->cpus, number, sizeof *cpu));
        cpu->number = (uint32_t)claim(&walk->board->cpus, number, 1);
    }
    return cpu;
}

static void write_switch(struct walk *walk, struct cpu *cpu, enum zc_thread_state state,
                         struct zc_row *to)
{
    struct zc_timeline_writer *writer = walk->board->writer;
    if (cpu->running || to)
        writer->handover(writer, &(struct zc_handover){cpu->time, cpu->number, .state = state,
                                                       .from = cpu->running, .to = to});
    cpu->running = to;
}

static void take_switch(struct walk *walk, const struct zc_event *event)
{
    struct cpu *cpu = cpu_of(walk, event->id);
    struct zc_row *from = row_of(walk, (uint32_t)event->value);

    /* Readers count an error if the thread that goes is not the one that came. */
    bool is_first = !cpu->time;
    cpu->time = zc_max(cpu->time, event->time);
    if (cpu->running != from && !is_first)
        write_switch(walk, cpu, ZC_THREAD_PREEMPTED, from);
    cpu->running = from;
    write_switch(walk, cpu, (enum zc_thread_state)zc_min(event->aux, ZC_THREAD_DEAD),
                 row_of(walk, (uint32_t)(event->value >> 32)));
}

void kernel_take(struct walk *walk, const struct zc_event *event)
{
    struct zc_timeline_writer *writer = walk->board->writer;
    if (event->kind == ZC_EV_SAMPLE && writer->sample) {
        writer->sample(writer, &(struct zc_sample){walk_thread(walk, event->id)->row, event->time,
                                                   walk->decoder, event->aux,
                                                   &walk_stack(walk, event->aux)->told});
    } else if (event->kind == ZC_EV_SAMPLE) {
        walk->samples_left_out++;
    } else if (event->kind == ZC_EV_SWITCH && writer->handover) {
        take_switch(walk, event);
    } else if (event->kind == ZC_EV_WAKEUP && writer->handover && (uint32_t)event->value) {
        struct zc_handover wakeup = {event->time, cpu_of(walk, event->id)->number,
                                     .is_wakeup = true};
        wakeup.to = row_of(walk, (uint32_t)event->value);
        wakeup.from = row_of(walk, (uint32_t)(event->value >> 32));
        writer->handover(writer, &wakeup);
    }
}

void kernel_finish(struct walk *walk)
{
    struct zc_timeline_writer *writer = walk->board->writer;
    const struct zc_names *names = walk->decoder->names;
    for (uint32_t i = 0; writer->module && i < zc_names_module_count(names); i++)
        writer->module(writer, walk->process, input_now(walk->input), &names->modules[i],
                       walk_term(walk, names->modules[i].path)->term.text);
    if (walk->samples_left_out && walk->samples_left_out == capture_events(&walk->capture))
        say("an input has only samples, which this format leaves out; try perfetto or cpuprofile");
    zc_map_free(&walk->cpus);
}
