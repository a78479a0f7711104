/* What ZC_ZONE() expands to, over as many places as the declared locations have. */
#include <caml/mlvalues.h>
#include <zonecast/zonecast.h>

enum {
    PLACES = 256
};

value bench_c_zones(value order, value mask, value count)
{
    static struct zc_site sites[PLACES];
    for (uint32_t i = 0; i < PLACES && !sites[i].name; i++)
        sites[i] = (struct zc_site){"zone", __func__, __FILE__, i + 1, 0, 0};

    for (intnat i = Long_val(count); i > 0; i--)
        zc_zone_end(zc_site_begin(&sites[Long_val(Field(order, i & Long_val(mask)))]));
    return Val_unit;
}
