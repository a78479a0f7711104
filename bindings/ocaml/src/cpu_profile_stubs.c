/* CPU profiles. cpu_profile.ml has the OCaml types. The calls that wait let other threads run. */
#include "stubs.h"

#include <errno.h>
#include <zonecast/sampling.h>

#define PROFILE(block) (*(zc_cpu_profile **)Data_custom_val(block))

enum {
    TYPICAL_SIZE = 256 << 10 /* It tells the collector how much is to be had by a finalizer. */
};

static void finalize(value block)
{
    zc_cpu_profile_free(PROFILE(block));
}

static struct custom_operations operations = {.identifier = "zonecast.cpu_profile",
                                              .finalize = finalize};

static char *copy_of(value string)
{
    char *copy = strdup(String_val(string));
    if (!copy)
        caml_raise_out_of_memory();
    return copy;
}

CAMLprim value zcml_set_sampling(value on)
{
    bool is_sampling = false;
    caml_enter_blocking_section();
    if (Bool_val(on))
        is_sampling = zc_sampling_begin();
    else
        zc_sampling_end();
    caml_leave_blocking_section();
    return Val_bool(is_sampling);
}

CAMLprim value zcml_cpu_profile_start(value title, value flags)
{
    CAMLparam1(title);
    CAMLlocal1(block);
    block = caml_alloc_custom_mem(&operations, sizeof(zc_cpu_profile *), TYPICAL_SIZE);
    PROFILE(block) = NULL;
    char *copy = copy_of(title);
    caml_enter_blocking_section();
    zc_cpu_profile *profile = zc_cpu_profile_start(copy, (unsigned)Long_val(flags));
    free(copy);
    caml_leave_blocking_section();
    PROFILE(block) = profile;
    CAMLreturn(profile ? caml_alloc_some(block) : Val_none);
}

CAMLprim value zcml_cpu_profile_add_path(value block, value path)
{
    size_t count = Wosize_val(path);
    struct zc_source *frames = calloc(count + 1, sizeof *frames);
    if (!frames)
        caml_raise_out_of_memory();
    for (size_t i = 0; i < count; i++) {
        value frame = Field(path, i);
        frames[i] = make_source(Field(frame, 0), Field(frame, 0), Field(frame, 1),
                                Long_val(Field(frame, 2)));
    }
    zc_cpu_profile_add_path(PROFILE(block), frames, count);
    free(frames);
    return Val_unit;
}

/* A record whose first fields are these. */
static value record_of(size_t size, const uint64_t *numbers, size_t count)
{
    value record = caml_alloc_tuple(size);
    for (size_t i = 0; i < count; i++)
        Store_field(record, i, Val_long(numbers[i]));
    return record;
}

CAMLprim value zcml_cpu_profile_stop(value block)
{
    CAMLparam1(block);
    CAMLlocal1(summary);
    zc_cpu_profile *profile = PROFILE(block);
    caml_enter_blocking_section();
    int error = zc_cpu_profile_stop(profile);
    caml_leave_blocking_section();
    if (error == -ENOMEM)
        caml_raise_out_of_memory();

    struct zc_cpu_profile_summary all = zc_cpu_profile_summarize(profile);
    const uint64_t numbers[] = {all.start_time, all.end_time,     all.total_ticks, all.lost_ticks,
                                all.period,     all.sample_count, all.node_count};
    summary = record_of(9, numbers, 7);
    Store_field(summary, 7, caml_copy_double(all.ticks_per_ms));
    Store_field(summary, 8, caml_copy_double(all.ms_per_tick));
    CAMLreturn(summary);
}

CAMLprim value zcml_cpu_profile_frame(value block, value id)
{
    CAMLparam1(block);
    CAMLlocal1(frame);
    struct zc_cpu_node node = zc_cpu_profile_node(PROFILE(block), (uint32_t)Long_val(id));
    frame = caml_alloc_tuple(3);
    Store_field(frame, 0, caml_copy_string(node.function));
    Store_field(frame, 1, caml_copy_string(node.file));
    Store_field(frame, 2, Val_long(node.line));
    CAMLreturn(frame);
}

CAMLprim value zcml_cpu_profile_links(value block, value id)
{
    struct zc_cpu_node node = zc_cpu_profile_node(PROFILE(block), (uint32_t)Long_val(id));
    const uint64_t numbers[] = {node.parent, node.first_child, node.next_sibling, node.self_ticks,
                                node.total_ticks};
    return record_of(5, numbers, 5);
}

CAMLprim value zcml_cpu_profile_sample(value block, value index)
{
    struct zc_cpu_sample sample = zc_cpu_profile_sample(PROFILE(block), (size_t)Long_val(index));
    return record_of(2, (const uint64_t[]){sample.time, sample.node}, 2);
}

CAMLprim value zcml_cpu_profile_outline(value block)
{
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    int error = stream ? zc_cpu_profile_print(PROFILE(block), stream) : -ENOMEM;
    if ((stream && fclose(stream) != 0) || error) {
        free(text);
        caml_raise_out_of_memory();
    }
    value outline = caml_alloc_initialized_string(size, text);
    free(text);
    return outline;
}

/* Gives the reason for a failure. */
CAMLprim value zcml_cpu_profile_save(value block, value path)
{
    CAMLparam1(block);
    const zc_cpu_profile *profile = PROFILE(block);
    int error = -ENOENT;
    if (caml_string_is_c_safe(path)) {
        char *copy = copy_of(path);
        caml_enter_blocking_section();
        error = zc_cpu_profile_save(profile, copy);
        free(copy);
        caml_leave_blocking_section();
    }
    CAMLreturn(error ? caml_alloc_some(caml_copy_string(strerror(-error))) : Val_none);
}
