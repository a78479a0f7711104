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

/* Takes a Stubs.options. */
CAMLprim value zcml_start(value settings)
{
    const struct zc_options options = {
        .size = sizeof options,
        .listen = string_or_null(Field(settings, 0)),
        .history = string_or_null(Field(settings, 1)),
        .spill = string_or_null(Field(settings, 2)),
        .crash = string_or_null(Field(settings, 3)),
    };
    int result = zc_start(&options);
    return result ? caml_alloc_some(start_error(-result)) : Val_none;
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
