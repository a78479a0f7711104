/* Probes, categories and the events that have arguments. A probe or an async span is a string. */
#include "stubs.h"

#include <caml/bigarray.h>

enum {
    ARGS_ON_STACK = 16, /* Only a page of it is certain. */

    /* caml_hash_variant() of each tag of Args.value. */
    TAG_INT = 3654863,
    TAG_INT32 = -783416530,
    TAG_UINT32 = 980827865,
    TAG_INT64 = -783415859,
    TAG_UINT64 = 980828536,
    TAG_FLOAT = 365180284,
    TAG_STRING = -976970511,
    TAG_POINTER = 510847133,
    TAG_KOID = 837260959,
    TAG_BOOL = 737456202
};

static struct zc_arg arg_of(value pair)
{
    const char *name = String_val(Field(pair, 0));
    value variant = Field(pair, 1);
    if (Is_long(variant))
        return zc_arg_null(name);
    value it = Field(variant, 1);
    switch (Long_val(Field(variant, 0))) {
    case TAG_INT:
        return zc_arg_int64(name, Long_val(it));
    case TAG_INT32:
        return zc_arg_int32(name, Int32_val(it));
    case TAG_UINT32:
        return zc_arg_uint32(name, (uint32_t)Int32_val(it));
    case TAG_INT64:
        return zc_arg_int64(name, Int64_val(it));
    case TAG_UINT64:
        return zc_arg_uint64(name, (uint64_t)Int64_val(it));
    case TAG_FLOAT:
        return zc_arg_double(name, Double_val(it));
    case TAG_STRING:
        return zc_arg_text(name, String_val(it), size_of(it));
    case TAG_POINTER:
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): it is only reported. */
        return zc_arg_pointer(name, (const void *)Nativeint_val(it));
    case TAG_KOID:
        return zc_arg_koid(name, (uint64_t)Long_val(it));
    case TAG_BOOL:
        return zc_arg_bool(name, Bool_val(it));
    default:
        return zc_arg_blob(name, String_val(it), size_of(it));
    }
}

/* It points into the OCaml heap, so nothing may be allocated there while it is in use. */
struct args {
    struct zc_arg *list;
    size_t count;
    struct zc_arg few[ARGS_ON_STACK];
};

static void convert(struct args *args, value list)
{
    size_t count = 0;
    for (value rest = list; rest != Val_emptylist; rest = Field(rest, 1))
        count++;
    struct zc_arg *many = count > ARGS_ON_STACK ? malloc(count * sizeof *many) : NULL;
    args->list = many ? many : args->few;
    args->count = many || count < ARGS_ON_STACK ? count : ARGS_ON_STACK;
    for (size_t i = 0; i < args->count; i++, list = Field(list, 1))
        args->list[i] = arg_of(Field(list, 0));
}

static void release(struct args *args)
{
    if (args->list != args->few)
        free(args->list);
}

#define ARGS(args, list)                                \
    struct args args __attribute__((cleanup(release))); \
    convert(&(args), list)

#define PROBE(string) UNPACKED(zc_probe, string)
#define ASYNC(string) UNPACKED(zc_async, string)

CAMLprim value zcml_category_enable(value name, value on)
{
    zc_category_enable(String_val(name), Bool_val(on));
    return Val_unit;
}

CAMLprim value zcml_category_switch(value name)
{
    static uint8_t always_off = 1;
    const uint8_t *off = zc_probe_at(String_val(name), &(struct zc_source){0}).off_;
    return caml_ba_alloc_dims(CAML_BA_UINT8 | CAML_BA_C_LAYOUT, 1, off ? (void *)off : &always_off,
                              (intnat)1);
}

CAMLprim value zcml_probe(value category, value source, value color)
{
    struct zc_source place = source_of(source);
    place.color = color_of(color);
    const zc_probe probe = zc_probe_at(String_val(category), &place);
    return PACKED(probe);
}

CAMLprim value zcml_probe_enter(value probe, value list)
{
    ARGS(args, list);
    return Val_long(zc_probe_zone(PROBE(probe), args.list, args.count).location);
}

CAMLprim value zcml_span_args(value span, value list)
{
    ARGS(args, list);
    zc_zone_args(zone_of(Long_val(span)), args.list, args.count);
    return Val_unit;
}

CAMLprim value zcml_instant(value probe, value scope, value list)
{
    ARGS(args, list);
    zc_probe_instant((enum zc_scope)Long_val(scope), PROBE(probe), args.list, args.count);
    return Val_unit;
}

CAMLprim value zcml_now(value unit)
{
    (void)unit;
    return Val_long(zc_now());
}

CAMLprim value zcml_complete(value probe, value begin, value end, value list)
{
    ARGS(args, list);
    zc_probe_complete((uint64_t)Long_val(begin), (uint64_t)Long_val(end), PROBE(probe), args.list,
                      args.count);
    return Val_unit;
}

CAMLprim value zcml_blob(value name, value data)
{
    zc_blob(String_val(name), String_val(data), size_of(data));
    return Val_unit;
}

CAMLprim value zcml_async_begin(value probe, value id, value list)
{
    ARGS(args, list);
    const zc_async span =
        zc_probe_async((uint64_t)Long_val(id), PROBE(probe), args.list, args.count);
    return PACKED(span);
}

CAMLprim value zcml_async_instant(value span, value probe, value list)
{
    ARGS(args, list);
    zc_probe_async_instant(ASYNC(span), PROBE(probe), args.list, args.count);
    return Val_unit;
}

CAMLprim value zcml_async_end(value span, value list)
{
    ARGS(args, list);
    zc_async_end(ASYNC(span), args.list, args.count);
    return Val_unit;
}

CAMLprim value zcml_new_id(value unit)
{
    (void)unit;
    return Val_long(zc_new_id());
}

CAMLprim value zcml_flow(value probe, value phase, value id, value list)
{
    ARGS(args, list);
    zc_probe_flow((enum zc_flow_phase)Long_val(phase), (uint64_t)Long_val(id), PROBE(probe),
                  args.list, args.count);
    return Val_unit;
}
