/* Counters. One is a string that holds its zc_counter. */
#include "stubs.h"

/* The fields of Stubs.counter_spec. */
enum {
    SPEC_NAME,
    SPEC_ID,
    SPEC_PARENT,
    SPEC_THREAD,
    SPEC_TRACK,
    SPEC_UNIT,
    SPEC_UNIT_NAME,
    SPEC_MULTIPLIER,
    SPEC_CATEGORY,
    SPEC_TYPE,
    SPEC_INCREMENTAL,
    SPEC_STATIC_NAME,
    SPEC_FIELDS
};

#define COUNTER(string) UNPACKED(zc_counter, string)

/* Its padding is zeroed, so that equal counters are equal strings. */
static value pack(zc_counter counter)
{
    zc_counter packed;
    memset(&packed, 0, sizeof packed);
    packed.off_ = counter.off_;
    packed.handle = counter.handle;
    return PACKED(packed);
}

CAMLprim value zcml_counter(value record, value is_group)
{
    value track = Field(record, SPEC_TRACK);
    const struct zc_counter_spec spec = {
        .name = String_val(Field(record, SPEC_NAME)),
        .id = (uint64_t)Long_val(Field(record, SPEC_ID)),
        .parent = (enum zc_parent)Long_val(Field(record, SPEC_PARENT)),
        .thread = (uint32_t)Long_val(Field(record, SPEC_THREAD)),
        .track = Is_some(track) ? COUNTER(Some_val(track)) : (zc_counter){0},
        .unit = (enum zc_unit)Long_val(Field(record, SPEC_UNIT)),
        .unit_name = String_val(Field(record, SPEC_UNIT_NAME)),
        .multiplier = Long_val(Field(record, SPEC_MULTIPLIER)),
        .category = String_val(Field(record, SPEC_CATEGORY)),
        .type = (enum zc_counter_type)Long_val(Field(record, SPEC_TYPE)),
        .incremental = Bool_val(Field(record, SPEC_INCREMENTAL)),
        .static_name = Bool_val(Field(record, SPEC_STATIC_NAME)),
    };
    return pack(Bool_val(is_group) ? zc_counter_group(&spec) : zc_counter_new(&spec));
}

CAMLprim value zcml_counter_spec(value counter)
{
    CAMLparam1(counter);
    CAMLlocal2(record, track);
    const struct zc_counter_spec spec = zc_counter_get(COUNTER(counter));
    record = caml_alloc_tuple(SPEC_FIELDS);
    track = pack(spec.track);
    Store_field(record, SPEC_NAME, caml_copy_string(spec.name));
    Store_field(record, SPEC_ID, Val_long(spec.id));
    Store_field(record, SPEC_PARENT, Val_long(spec.parent));
    Store_field(record, SPEC_THREAD, Val_long(spec.thread));
    Store_field(record, SPEC_TRACK, spec.track.handle ? caml_alloc_some(track) : Val_none);
    Store_field(record, SPEC_UNIT, Val_long(spec.unit));
    Store_field(record, SPEC_UNIT_NAME, caml_copy_string(spec.unit_name));
    Store_field(record, SPEC_MULTIPLIER, Val_long(spec.multiplier));
    Store_field(record, SPEC_CATEGORY, caml_copy_string(spec.category));
    Store_field(record, SPEC_TYPE, Val_long(spec.type));
    Store_field(record, SPEC_INCREMENTAL, Val_bool(spec.incremental));
    Store_field(record, SPEC_STATIC_NAME, Val_bool(spec.static_name));
    CAMLreturn(record);
}

CAMLprim value zcml_counter_uuid(value counter, value process)
{
    return caml_copy_int64(
        (int64_t)zc_counter_uuid(COUNTER(counter), (uint64_t)Int64_val(process)));
}

CAMLprim value zcml_counter_serialize(value counter, value process)
{
    const zc_counter track = COUNTER(counter);
    const uint64_t uuid = (uint64_t)Int64_val(process);
    size_t size = zc_counter_serialize(track, uuid, NULL, 0);
    value message = caml_alloc_string(size);
    zc_counter_serialize(track, uuid, Bytes_val(message), size);
    return message;
}

CAMLprim value zcml_counter_int(value counter, value adds, value number)
{
    if (Bool_val(adds))
        zc_counter_add(COUNTER(counter), Long_val(number));
    else
        zc_counter_set(COUNTER(counter), Long_val(number));
    return Val_unit;
}

CAMLprim value zcml_counter_float(value counter, value adds, double number)
{
    if (Bool_val(adds))
        zc_counter_add_double(COUNTER(counter), number);
    else
        zc_counter_set_double(COUNTER(counter), number);
    return Val_unit;
}

CAMLprim value zcml_counter_float_byte(value counter, value adds, value number)
{
    return zcml_counter_float(counter, adds, Double_val(number));
}
