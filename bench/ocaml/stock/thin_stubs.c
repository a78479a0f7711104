/* A span is the zone's id. Every zone is active. */
#include <caml/mlvalues.h>

#include "interfaces/abi.h"

value bench_begin_zone(value name, value function, value file, value line)
{
    uint64_t location = ___tracy_alloc_srcloc_name(
        (uint32_t)Long_val(line), String_val(file), caml_string_length(file), String_val(function),
        caml_string_length(function), String_val(name), caml_string_length(name), 0);
    return Val_long(___tracy_emit_zone_begin_alloc(location, 1).id);
}

value bench_end_zone(value span)
{
    ___tracy_emit_zone_end((TracyCZoneCtx){(uint32_t)Long_val(span), 1});
    return Val_unit;
}
