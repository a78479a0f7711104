/* Messages, plots, frames and fibers. zonecast copies every text, so the collector may move it. */
#include "stubs.h"

static _Thread_local intnat current_fiber;

CAMLprim value zcml_log(value severity, value color, value text, value stack)
{
    enum zc_severity level = (enum zc_severity)Int_val(severity);
    if (callstack_of(stack).handle)
        zc_log_with(level, color_of(color), String_val(text), size_of(text), callstack_of(stack));
    else
        zc_log(level, color_of(color), String_val(text), size_of(text));
    return Val_unit;
}

CAMLprim value zcml_app_info(value text)
{
    zc_app_info(String_val(text));
    return Val_unit;
}

CAMLprim value zcml_thread_name(value name)
{
    zc_thread_name(String_val(name));
    return Val_unit;
}

CAMLprim value zcml_plot(value name, double point)
{
    zc_plot(String_val(name), point);
    return Val_unit;
}

CAMLprim value zcml_plot_byte(value name, value point)
{
    return zcml_plot(name, Double_val(point));
}

CAMLprim value zcml_plot_int(value name, value point)
{
    zc_plot_int(String_val(name), Long_val(point));
    return Val_unit;
}

CAMLprim value zcml_plot_config(value name, value format, value step, value fill, value color)
{
    zc_plot_config(String_val(name), (enum zc_plot_format)Int_val(format), Bool_val(step),
                   Bool_val(fill), color_of(color));
    return Val_unit;
}

CAMLprim value zcml_frame_mark(value name)
{
    if (Is_some(name))
        zc_frame_mark_named(string_or_null(name));
    else
        zc_frame_mark();
    return Val_unit;
}

CAMLprim value zcml_frame_start(value name)
{
    zc_frame_start(String_val(name));
    return Val_unit;
}

CAMLprim value zcml_frame_end(value name)
{
    zc_frame_end(String_val(name));
    return Val_unit;
}

CAMLprim value zcml_fiber_enter(value name, value number)
{
    current_fiber = Long_val(number);
    zc_fiber_enter(String_val(name));
    return Val_unit;
}

CAMLprim value zcml_fiber_leave(value unit)
{
    if (current_fiber)
        zc_fiber_leave();
    current_fiber = 0;
    return unit;
}

CAMLprim value zcml_fiber_current(value unit)
{
    (void)unit;
    return Val_long(current_fiber);
}
