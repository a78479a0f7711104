/* GPU timelines. The OCaml side has checked every range. */
#include "stubs.h"

static zc_gpu gpu_of(value gpu)
{
    return (zc_gpu){(uint32_t)Long_val(gpu)};
}

CAMLprim value zcml_gpu_new(value name, value api, value now, value period, value calibrated)
{
    zc_gpu gpu = zc_gpu_new(String_val(name), (enum zc_gpu_api)(ZC_GPU_OPENGL + Int_val(api)),
                            Int64_val(now), (float)Double_val(period), Bool_val(calibrated));
    return Val_long(gpu.handle);
}

CAMLprim value zcml_gpu_begin(value gpu, value query, value source, value stack)
{
    const struct zc_source place = source_of(source);
    zc_gpu_zone zone =
        zc_gpu_zone_begin_with(gpu_of(gpu), (uint16_t)Long_val(query), &place, callstack_of(stack));
    return Val_long(zone.handle);
}

CAMLprim value zcml_gpu_end(value zone, value query)
{
    zc_gpu_zone_end((zc_gpu_zone){(uint32_t)Long_val(zone)}, (uint16_t)Long_val(query));
    return Val_unit;
}

CAMLprim value zcml_gpu_time(value gpu, value query, value ticks)
{
    zc_gpu_time(gpu_of(gpu), (uint16_t)Long_val(query), Int64_val(ticks));
    return Val_unit;
}

CAMLprim value zcml_gpu_calibrate(value gpu, value now, value elapsed)
{
    zc_gpu_calibrate(gpu_of(gpu), Int64_val(now), Int64_val(elapsed));
    return Val_unit;
}

CAMLprim value zcml_gpu_sync(value gpu, value now)
{
    zc_gpu_sync(gpu_of(gpu), Int64_val(now));
    return Val_unit;
}
