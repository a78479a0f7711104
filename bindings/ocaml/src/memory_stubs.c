/* Allocations outside the OCaml heap. */
#include "stubs.h"

#include <caml/bigarray.h>

static const void *address_of(value address)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): it is an identity, and never dereferenced. */
    return (const void *)Nativeint_val(address);
}

CAMLprim value zcml_alloc(value pool, value address, value size, value stack)
{
    zc_memory_alloc_in(string_or_null(pool), address_of(address), (size_t)Long_val(size),
                       callstack_of(stack));
    return Val_unit;
}

CAMLprim value zcml_free(value pool, value address, value stack)
{
    zc_memory_free_in(string_or_null(pool), address_of(address), callstack_of(stack));
    return Val_unit;
}

CAMLprim value zcml_discard(value pool)
{
    zc_memory_discard(string_or_null(pool), (zc_callstack){0});
    return Val_unit;
}

CAMLprim value zcml_bigarray_address(value array)
{
    return caml_copy_nativeint((intnat)Caml_ba_data_val(array));
}
