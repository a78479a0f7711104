/* Uses every name of <zonecast/tracks.h>, and prints how many of its arguments were evaluated. */
#include <stdio.h>
#include <string.h>
#include <zonecast/tracks.h>

/* NOLINTBEGIN(clang-analyzer-deadcode.DeadStores): disabled calls read nothing. */

static int evaluated;

static int one(void)
{
    evaluated++;
    return 1;
}

static void macros(void)
{
    ZC_ZONE_IN("c", "bare");
    ZC_ZONE_IN("c", "two", zc_arg_int32("a", one()), zc_arg_string("b", "text"));
    ZC_ZONE_IN_AS(named, "", "named");
    ZC_ZONE_ARGS(named, zc_arg_bool("a", one()));
    zc_zone zone = ZC_ZONE_BEGIN_IN("c", "first", zc_arg_double("a", one()));
    zone = ZC_ZONE_NEXT(zone, "second");
    zc_zone_end(zone);
    ZC_INSTANT(ZC_SCOPE_THREAD, "c", "bare");
    ZC_INSTANT(ZC_SCOPE_GLOBAL, "c", "one", zc_arg_koid("a", one()));
    ZC_COMPLETE(zc_now() - one(), zc_now(), "c", "past");
    zc_async span = ZC_ASYNC_BEGIN(one(), "c", "span");
    ZC_ASYNC_INSTANT(span, "moment", zc_arg_uint32("a", one()));
    ZC_ASYNC_END(span, zc_arg_uint64("a", one()));
    ZC_ASYNC_END(ZC_ASYNC_BEGIN(0, "c", "span", zc_arg_pointer("a", &span)));
    ZC_FLOW_BEGIN(one(), "c", "flow");
    ZC_FLOW_STEP(1, "c", "flow", zc_arg_blob("a", &span, 1));
    ZC_FLOW_END(1, "c", "flow", zc_arg_text("a", "text", 2), zc_arg_null("b"));
    if (ZC_CATEGORY_IS_ON("c"))
        one();
}

static void functions(void)
{
    const struct zc_source source = {"name", 4, NULL, 0, NULL, 0, 1, 0};
    const struct zc_arg arg = zc_arg_int64("a", 1);
    zc_category_enable("other", zc_category_is_enabled("c"));
    const zc_probe probe = zc_probe_at("c", &source);
    const zc_zone zone = zc_probe_zone(probe, &arg, zc_probe_is_on(probe));
    zc_zone_args(zone, &arg, 1);
    zc_zone_end(zc_zone_next_at(zone, &source));
    zc_probe_instant(ZC_SCOPE_PROCESS, probe, NULL, 0);
    zc_probe_complete(1, 2, probe, NULL, 0);
    zc_probe_flow(ZC_FLOW_BEGINS, zc_new_id(), probe, NULL, 0);
    const zc_async span = zc_probe_async(0, probe, NULL, 0);
    zc_probe_async_instant(span, probe, NULL, 0);
    zc_async_end(span, NULL, 0);
    zc_blob("blob", "data", one());
}

static size_t counters(void)
{
    struct zc_counter_spec spec;
    memset(&spec, 0, sizeof spec);
    spec.track = zc_counter_group(&spec);
    const zc_counter counter = zc_counter_new(&spec);
    zc_counter_set(counter, one());
    zc_counter_add(counter, 1);
    zc_counter_set_double(counter, 1);
    zc_counter_add_double(counter, 1);
    return zc_counter_serialize(counter, zc_counter_uuid(counter, 1), NULL, 0) +
           strlen(zc_counter_get(counter).name);
}

/* NOLINTEND(clang-analyzer-deadcode.DeadStores) */

int main(void)
{
    macros();
    functions();
    const size_t size = counters();
    printf("%d %d\n", evaluated, size > 0);
    return 0;
}
