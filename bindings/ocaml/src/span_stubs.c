/* Spans, their locations and their stacks. A span is the `location` of its zone. */
#include "sites.h"

CAMLprim value zcml_is_recording(value unit)
{
    (void)unit;
    /* Until the profiler has started, the gate is ajar whatever the settings are. */
    uint32_t bits = zc_gate_bits();
    if (bits && !(bits & ZC_GATE_CLOSED))
        zc_port();
    return Val_bool(!(zc_gate_bits() & ZC_GATE_CLOSED));
}

static __attribute__((noinline)) intnat enter_by_search(value name, value function, value file,
                                                        intnat line)
{
    struct zc_site *site = zcml_find_site(&(struct place){name, function, file, (uint32_t)line});
    if (site)
        return zc_site_begin(site).location;
    const struct zc_source source = make_source(name, function, file, line);
    return zc_zone_begin_at(&source).location;
}

CAMLprim intnat zcml_enter(value name, value function, value file, intnat line)
{
    if (zc_gate_bits() & ZC_GATE_CLOSED)
        return 0;
    struct zc_site *site = guess_site(&(struct place){name, function, file, (uint32_t)line});
    return site ? zc_site_begin(site).location : enter_by_search(name, function, file, line);
}

CAMLprim value zcml_enter_byte(value name, value function, value file, value line)
{
    return Val_long(zcml_enter(name, function, file, Long_val(line)));
}

CAMLprim intnat zcml_enter_at(value site)
{
    return zc_site_begin(&PINNED(site)->site).location;
}

CAMLprim value zcml_enter_at_byte(value site)
{
    return Val_long(zcml_enter_at(site));
}

CAMLprim value zcml_next(value span, value site)
{
    return Val_long(zc_record_next(zone_of(Long_val(span)), &PINNED(site)->site).location);
}

CAMLprim value zcml_exit(intnat span)
{
    zc_zone_end(zone_of(span));
    return Val_unit;
}

CAMLprim value zcml_exit_byte(value span)
{
    return zcml_exit(Long_val(span));
}

CAMLprim value zcml_enter_with(value source, value stack)
{
    const struct zc_source place = source_of(source);
    return Val_long(zc_zone_begin_with(&place, callstack_of(stack)).location);
}

CAMLprim value zcml_callstack(value sources)
{
    size_t count = 0;
    for (value rest = sources; rest != Val_emptylist; rest = Field(rest, 1))
        count++;

    /* Not on the stack, of which only a page is certain. */
    struct zc_source *frames = count ? calloc(count, sizeof *frames) : NULL;
    if (!frames)
        return Val_long(0);
    for (size_t i = 0; i < count; i++, sources = Field(sources, 1))
        frames[i] = source_of(Field(sources, 0));
    zc_callstack stack = zc_callstack_of(frames, count);
    free(frames);
    return Val_long(stack.handle);
}

static void free_site(value site)
{
    free(PINNED(site));
}

CAMLprim value zcml_site(value source, value color)
{
    static struct custom_operations operations = {.identifier = "zonecast.site",
                                                  .finalize = free_site};
    uint32_t line = (uint32_t)Long_val(Field(source, SOURCE_LINE));
    value site = zcml_pin(&operations, source);
    struct pinned *pinned = PINNED(site);
    pinned->site = (struct zc_site){.name = pinned->name,
                                    .function = pinned->function,
                                    .file = pinned->file,
                                    .line = line,
                                    .color = color_of(color)};
    return site;
}

CAMLprim value zcml_span_text(value span, value text)
{
    zc_zone_text(zone_of(Long_val(span)), String_val(text), size_of(text));
    return Val_unit;
}

CAMLprim value zcml_span_name(value span, value name)
{
    zc_zone_name(zone_of(Long_val(span)), String_val(name), size_of(name));
    return Val_unit;
}

CAMLprim value zcml_span_color(value span, value color)
{
    zc_zone_color(zone_of(Long_val(span)), color_of(color));
    return Val_unit;
}

CAMLprim value zcml_span_value(intnat span, int64_t number)
{
    zc_zone_value(zone_of(span), (uint64_t)number);
    return Val_unit;
}

CAMLprim value zcml_span_value_byte(value span, value number)
{
    return zcml_span_value(Long_val(span), Int64_val(number));
}
