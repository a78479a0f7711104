/* What the stubs share. stubs.in has their OCaml types. */
#ifndef ZCML_STUBS_H
#define ZCML_STUBS_H

/* First, since OCaml makes a type of the word `value`. */
#include <zonecast/tracks.h>

#define CAML_NAME_SPACE
#include <caml/alloc.h>
#include <caml/custom.h>
#include <caml/fail.h>
#include <caml/memory.h>
#include <caml/mlvalues.h>
#include <caml/signals.h>

#include <stdlib.h>
#include <string.h>

/* The fields of Stubs.source. */
enum {
    SOURCE_NAME,
    SOURCE_FUNCTION,
    SOURCE_FILE,
    SOURCE_LINE
};

/* caml_string_length(), without the call. */
static inline size_t size_of(value string)
{
    size_t last = Bosize_val(string) - 1;
    return last - Byte_u(string, last);
}

static inline struct zc_source make_source(value name, value function, value file, intnat line)
{
    return (struct zc_source){
        .name = String_val(name),
        .name_size = size_of(name),
        .function = String_val(function),
        .function_size = size_of(function),
        .file = String_val(file),
        .file_size = size_of(file),
        .line = (uint32_t)line,
    };
}

static inline struct zc_source source_of(value source)
{
    return make_source(Field(source, SOURCE_NAME), Field(source, SOURCE_FUNCTION),
                       Field(source, SOURCE_FILE), Long_val(Field(source, SOURCE_LINE)));
}

static inline const char *string_or_null(value option)
{
    return Is_some(option) ? String_val(Some_val(option)) : NULL;
}

static inline uint32_t color_of(value color)
{
    return (uint32_t)Long_val(color) & 0xffffff;
}

static inline zc_callstack callstack_of(value stack)
{
    return (zc_callstack){(uint32_t)Long_val(stack)};
}

/* The type is public, so this may be any integer. */
static inline zc_zone zone_of(intnat span)
{
    return (zc_zone){(uintnat)span <= UINT32_MAX ? (uint32_t)span : 0};
}

/* A small struct as an OCaml string, and back. */
#define PACKED(object) caml_alloc_initialized_string(sizeof(object), (const char *)&(object))
#define UNPACKED(type, string) (*(type *)memcpy(&(type){0}, String_val(string), sizeof(type)))

/* A copy of a Stubs.source that the collector does not move, with room for what refers to it. */
struct pinned {
    union {
        struct zc_site site;
        struct zc_lock lock;
    };
    const char *name;
    const char *function;
    const char *file;
    char text[];
};

#define PINNED(block) (*(struct pinned **)Data_custom_val(block))

/* Returns a custom block with a zeroed union. Its finalizer must free PINNED(), which may be null.
 */
value zcml_pin(struct custom_operations *operations, value source);

#endif
