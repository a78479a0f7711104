/* One set of probes, through the public API. */
#include <pthread.h>
#include <zonecast/tracks.h>

static zc_async request;

static void *reply(void *unused)
{
    ZC_ZONE_IN("net", "reply", zc_arg_bool("cached", true));
    ZC_FLOW_END(7, "net", "handover");
    ZC_ASYNC_END(request, zc_arg_int32("status", 200));
    return unused;
}

int main(void)
{
    zc_counter heap = zc_counter_new(&(struct zc_counter_spec){
        .name = "heap", .unit = ZC_UNIT_BYTES, .multiplier = 1024, .incremental = true});
    {
        ZC_ZONE_IN("net", "send", zc_arg_uint64("bytes", 512), zc_arg_string("peer", "a"));
        request = ZC_ASYNC_BEGIN(1, "net", "request");
        ZC_FLOW_BEGIN(7, "net", "handover");
        zc_counter_add(heap, 3);
        zc_counter_add(heap, -1);
    }
    pthread_t thread;
    return pthread_create(&thread, NULL, reply, NULL) || pthread_join(thread, NULL);
}
