/* Frame images, sections and parameters. The OCaml side has checked every range. */
#include "stubs.h"

#include <caml/bigarray.h>
#include <stdatomic.h>

CAMLprim value zcml_frame_image(value pixels, value width, value height, value frames_ago,
                                value bottom_up)
{
    zc_frame_image(Caml_ba_data_val(pixels), (uint16_t)Long_val(width), (uint16_t)Long_val(height),
                   (uint8_t)Long_val(frames_ago), Bool_val(bottom_up));
    return Val_unit;
}

CAMLprim value zcml_section_begin(value category, value name)
{
    return Val_long(zc_section_begin((uint16_t)Long_val(category), String_val(name)).handle);
}

CAMLprim value zcml_section_end(value section)
{
    zc_section_end((zc_section){(uint32_t)Long_val(section)});
    return Val_unit;
}

CAMLprim value zcml_section_category(value category, value name)
{
    zc_section_category((uint16_t)Long_val(category), String_val(name));
    return Val_unit;
}

/* These two run on zonecast's thread, which cannot call OCaml. */
static void store(void *cell, int32_t setting)
{
    atomic_store((_Atomic intnat *)cell, setting);
}

static void count(void *cell, int32_t setting)
{
    (void)setting;
    atomic_fetch_add((_Atomic intnat *)cell, 1);
}

/* The cell is never freed: a control cannot be taken away. */
CAMLprim value zcml_parameter(value name, value kind, value initial)
{
    CAMLparam1(name);
    CAMLlocal1(block);
    block = caml_alloc(1, Abstract_tag);
    _Atomic intnat *cell = malloc(sizeof *cell);
    if (!cell)
        caml_raise_out_of_memory();
    atomic_init(cell, Long_val(initial));
    *(_Atomic intnat **)Data_abstract_val(block) = cell;

    /* One that finds no room keeps its initial value. */
    enum zc_parameter_kind control = (enum zc_parameter_kind)Int_val(kind);
    zc_parameter(String_val(name), control, (int32_t)Long_val(initial),
                 control == ZC_PARAMETER_BUTTON ? count : store, (void *)cell);
    CAMLreturn(block);
}

CAMLprim value zcml_parameter_get(value parameter)
{
    return Val_long(atomic_load(*(_Atomic intnat **)Data_abstract_val(parameter)));
}
