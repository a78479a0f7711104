#include "stubs.h"

static const char *append(char **end, value string)
{
    const char *start = *end;
    *end = stpcpy(*end, String_val(string)) + 1;
    return start;
}

value zcml_pin(struct custom_operations *operations, value source)
{
    CAMLparam1(source);
    CAMLlocal1(block);
    size_t size = sizeof(struct pinned);
    for (int field = SOURCE_NAME; field <= SOURCE_FILE; field++)
        size += size_of(Field(source, field)) + 1;

    block = caml_alloc_custom_mem(operations, sizeof(struct pinned *), size);
    struct pinned *pinned = PINNED(block) = calloc(1, size);
    if (!pinned)
        caml_raise_out_of_memory();
    char *end = pinned->text;
    pinned->name = append(&end, Field(source, SOURCE_NAME));
    pinned->function = append(&end, Field(source, SOURCE_FUNCTION));
    pinned->file = append(&end, Field(source, SOURCE_FILE));
    CAMLreturn(block);
}
