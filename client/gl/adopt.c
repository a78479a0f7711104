/* Which stage profiler a thread's TRACE_GPU_SCOPE goes to. */
#include <zonecast/gl.h>

#include <stdatomic.h>

/*
 * A GL context can move to another thread and be freed there, so each GPU knows its thread, and a
 * thread checks that it is still the one. Relaxed: the program's own hand-over of the context
 * orders these, and a thread that has given its context away has no use for the answer.
 */
static _Atomic(const uint32_t *) owners[UINT8_MAX + 2];

static _Thread_local __attribute__((tls_model("initial-exec"))) struct {
    struct zc_gl *profiler;
    uint32_t handle;
} adopted;

void zc_gl_adopt(zc_gpu gpu, struct zc_gl *profiler)
{
    adopted.profiler = gpu.handle ? profiler : NULL;
    adopted.handle = gpu.handle;
    atomic_store_explicit(&owners[gpu.handle], &adopted.handle, memory_order_relaxed);
}

struct zc_gl *zc_gl_adopted(void)
{
    const uint32_t *owner = atomic_load_explicit(&owners[adopted.handle], memory_order_relaxed);
    return owner == &adopted.handle ? adopted.profiler : NULL;
}
