/* The native dialect: the log's own blocks in frames, each definition ahead of its first use. */
#include "protocol/frame.h"
#include "protocol/marks.h"
#include "protocol/memory.h"
#include "protocol/speaker.h"
#include "protocol/stack.h"

#include <zonecast/zonecast.h>

struct native {
    struct zc_speaker speaker;
    const struct zc_capture *capture;
    struct zc_buffer *out;
    uint32_t next_string;
    uint32_t next_location;
    uint32_t next_module;
    uint32_t next_stack;
    uint32_t stacks_defined;
    struct zc_marks asked; /* The addresses that have been looked up. */
    struct zc_lookups lookups;
    struct zc_writer definitions;
    uint8_t block[ZC_BLOCK_MAX];
};

static void flush_definitions(struct zc_speaker *speaker)
{
    struct native *native = (struct native *)speaker;
    if (!zc_writer_count(&native->definitions))
        return;
    zc_frame_write(native->out, native->block, zc_writer_copy(&native->definitions, native->block));
    zc_writer_reset(&native->definitions, ZC_BLOCK_DEFINITIONS);
}

static void define(struct native *native, struct zc_event event, struct zc_text text)
{
    event.text = text.data;
    event.size = (uint32_t)text.size;
    zc_write_event(&native->definitions.pen, &event);
    if (zc_writer_full(&native->definitions))
        flush_definitions(&native->speaker);
}

void zc_native_define(struct zc_speaker *speaker, const struct zc_event *event)
{
    define((struct native *)speaker, *event, (struct zc_text){event->text, event->size});
}

static void define_new_names(struct native *native)
{
    const struct zc_names *names = native->capture->names;

    /* Each is counted before those that it refers to, so that the later count covers them. */
    native->stacks_defined = zc_names_stack_count(names);
    uint32_t modules = zc_names_module_count(names);
    uint32_t locations = zc_names_location_count(names);
    for (uint32_t count = zc_names_string_count(names); native->next_string < count;) {
        uint32_t id = native->next_string++;
        define(native, (struct zc_event){.kind = ZC_EV_STRING, .id = id},
               zc_names_string(names, id));
    }
    while (native->next_location < locations) {
        uint32_t id = native->next_location++;
        const struct zc_location *location = zc_names_location(names, id);
        define(native, (struct zc_event){.kind = ZC_EV_LOCATION, .id = id},
               (struct zc_text){(const char *)location, sizeof *location});
    }
    while (native->next_module < modules) {
        const struct zc_module *module = &names->modules[native->next_module++];
        define(native, (struct zc_event){.kind = ZC_EV_MODULE},
               (struct zc_text){(const char *)module, sizeof *module});
    }
    flush_definitions(&native->speaker);
}

static void define_frames(void *native, struct zc_lookup lookup, struct zc_text packed)
{
    if (packed.size)
        define(native, (struct zc_event){.kind = ZC_EV_FRAMES, .value = lookup.key}, packed);
}

/* Leaves nothing queued only if there is nothing left to look up. */
static void look_up_new_stacks(struct native *native)
{
    const struct zc_names *names = native->capture->names;
    while (native->lookups.resolver && native->next_stack < native->stacks_defined &&
           native->lookups.count + ZC_CALLSTACK_MAX <= ZC_LOOKUPS_MAX / 2) {
        struct zc_addresses stack = zc_stack_of(names, names->stacks[native->next_stack++]);
        for (size_t i = 0; i < stack.depth; i++) {
            uint64_t address = zc_stack_address(stack, i);
            if (zc_is_text_address(address) || zc_mark_of(&native->asked, address))
                continue;
            native->out->failed |= !zc_marks_raise(&native->asked, address, 1, 1);
            zc_lookups_add(&native->lookups, (struct zc_lookup){ZC_LOOKUP_FRAMES, 0, address});
        }
    }
}

static void flush(struct zc_speaker *speaker)
{
    define_new_names((struct native *)speaker);
    look_up_new_stacks((struct native *)speaker);
    flush_definitions(speaker);
}

static size_t say(struct zc_speaker *speaker, const uint8_t *blocks, size_t size)
{
    struct native *native = (struct native *)speaker;
    define_new_names(native);
    size_t taken = zc_frame_fit(blocks, size);
    zc_frame_write(native->out, blocks, taken);
    return taken;
}

static bool answer(struct zc_speaker *speaker, struct zc_query query)
{
    (void)speaker;
    (void)query;
    return false;
}

static bool end(struct zc_speaker *speaker, uint64_t time)
{
    struct native *native = (struct native *)speaker;
    look_up_new_stacks(native);
    if (native->lookups.count)
        return false;
    define(native, (struct zc_event){.kind = ZC_EV_END, .time = time}, zc_text_of(NULL));
    return true;
}

static void free_native(struct zc_speaker *speaker)
{
    struct native *native = (struct native *)speaker;
    zc_lookups_release(&native->lookups);
    zc_marks_free(&native->asked);
    zc_free(native, sizeof *native);
}

struct zc_speaker *zc_native_open(const struct zc_capture *capture, struct zc_buffer *out)
{
    struct native *native = zc_alloc(sizeof *native);
    if (!native)
        return NULL;
    native->speaker =
        (struct zc_speaker){say, answer, end, flush, free_native, false, &native->lookups};
    native->lookups.resolver = capture->resolver;
    native->lookups.take = define_frames;
    native->lookups.context = native;
    native->capture = capture;
    native->out = out;
    native->next_string = ZC_STRING_FIRST;
    native->next_location = ZC_LOCATION_FIRST;
    zc_writer_reset(&native->definitions, ZC_BLOCK_DEFINITIONS);

    const struct zc_process *process = &capture->process;
    zc_frame_write_header(out);
    define(native,
           (struct zc_event){.kind = ZC_EV_PROCESS,
                             .id = process->pid,
                             .time = process->start,
                             .value = process->start_unix},
           zc_text_of(process->name));
    define(native, (struct zc_event){.kind = ZC_EV_HOST, .aux = process->cpu},
           zc_text_of(process->host));
    return &native->speaker;
}
