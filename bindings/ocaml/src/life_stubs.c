/* Starting and stopping. The calls that wait for a viewer let other threads and domains run. */
#include "stubs.h"

#include <errno.h>

/* Stubs.start_error. */
static value start_error(int error)
{
    if (error == EALREADY || error == EINVAL)
        return Val_int(error == EINVAL);
    CAMLparam0();
    CAMLlocal2(reason, failed);
    reason = caml_copy_string(strerror(error));
    failed = caml_alloc_small(1, 0);
    Field(failed, 0) = reason;
    CAMLreturn(failed);
}

/* Takes an array of string options. */
CAMLprim value zcml_start(value settings)
{
    const struct zc_options options = {
        .size = sizeof options,
        .listen = string_or_null(Field(settings, 0)),
        .history = string_or_null(Field(settings, 1)),
        .spill = string_or_null(Field(settings, 2)),
        .crash = string_or_null(Field(settings, 3)),
        .sample_hz = string_or_null(Field(settings, 4)),
        .file = string_or_null(Field(settings, 5)),
        .save_file = string_or_null(Field(settings, 6)),
        .save_seconds = string_or_null(Field(settings, 7)),
        .save_max = string_or_null(Field(settings, 8)),
    };
    int result = zc_start(&options);
    return result ? caml_alloc_some(start_error(-result)) : Val_none;
}

/* The collector may move the text while we wait, so the call gets a copy. */
static value ask(int (*call)(const char *, double), value text, value seconds)
{
    if (Is_some(text) && !caml_string_is_c_safe(Some_val(text)))
        return Val_int(-EINVAL);
    double number = Double_val(seconds);
    char *copy = Is_some(text) ? caml_stat_strdup(String_val(Some_val(text))) : NULL;
    caml_enter_blocking_section();
    int answer = call(copy, number);
    caml_leave_blocking_section();
    caml_stat_free(copy);
    return Val_int(answer);
}

CAMLprim value zcml_save(value path, value seconds)
{
    return ask(zc_save, path, seconds);
}

CAMLprim value zcml_set_limit(value of_frames, value name, value seconds)
{
    return ask(Bool_val(of_frames) ? zc_save_on_slow_frame : zc_save_on_slow_zone, name, seconds);
}

CAMLprim value zcml_explain(value error)
{
    return caml_copy_string(Int_val(error) == ENODATA ? "There is no history"
                                                      : strerror(Int_val(error)));
}

CAMLprim value zcml_flush(value unit)
{
    caml_enter_blocking_section();
    zc_flush();
    caml_leave_blocking_section();
    return unit;
}

CAMLprim value zcml_stop(value unit)
{
    caml_enter_blocking_section();
    zc_stop();
    caml_leave_blocking_section();
    return unit;
}

CAMLprim value zcml_pause(value unit)
{
    zc_pause();
    return unit;
}

CAMLprim value zcml_resume(value unit)
{
    zc_resume();
    return unit;
}

CAMLprim value zcml_is_connected(value unit)
{
    (void)unit;
    return Val_bool(zc_is_connected());
}

CAMLprim value zcml_port(value unit)
{
    (void)unit;
    return Val_int(zc_port());
}

CAMLprim value zcml_stats(value unit)
{
    (void)unit;
    struct zc_stats stats = {.size = sizeof stats};
    zc_get_stats(&stats);
    const uint64_t fields[] = {stats.events, stats.drops, stats.repairs, stats.bytes,
                               stats.history_bytes};
    const size_t count = sizeof fields / sizeof *fields;
    value record = caml_alloc_small(count, 0);
    for (size_t i = 0; i < count; i++)
        Field(record, i) = Val_long(fields[i]);
    return record;
}
