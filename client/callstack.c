#include "client/callstack.h"

#include "client/emit.h"
#include "client/walk.h"
#include "protocol/stack.h"

/* The texts are cut short of what a frame can hold, since the caller's stack may be a small one. */
static uint32_t intern_frame(const struct zc_source *source)
{
    char function[512];
    char file[1024];
    uint8_t packed[sizeof function + sizeof file + 32];
    struct zc_text label = source->function_size
                               ? (struct zc_text){source->function, source->function_size}
                               : (struct zc_text){source->name, source->name_size};
    struct zc_text path = {source->file, source->file_size};
    struct zc_code_frame frame = {
        .function = {function, zc_text_copy(function, label, sizeof function)},
        .file = {file, zc_text_copy(file, path, sizeof file)},
        .line = source->line,
    };
    size_t size = (size_t)(zc_frame_pack(packed, &frame) - packed);
    return zc_intern_frame((struct zc_text){(const char *)packed, size});
}

uint64_t zc_label_address(const char *label)
{
    uint32_t frame =
        intern_frame(&(struct zc_source){.function = label, .function_size = strlen(label)});
    return frame ? zc_address_in(ZC_GENERATION_TEXT, frame) : 0;
}

static uint32_t intern_frames(const struct zc_source *frames, size_t count)
{
    uint64_t addresses[ZC_CALLSTACK_MAX];
    for (size_t i = 0; i < count; i++) {
        uint32_t frame = intern_frame(&frames[i]);
        if (!frame)
            return 0;
        addresses[i] = zc_address_in(ZC_GENERATION_TEXT, frame);
    }
    return zc_intern_stack(addresses, count);
}

/* Shown in place of a stack that finds no room. It is made first, while there is some. */
static uint32_t stand_in(void)
{
    static const char text[] = "(too many call stacks)";
    static _Atomic uint32_t made;

    /* Acquire and release: the stack is defined before its handle is shared. */
    uint32_t stack = atomic_load_explicit(&made, memory_order_acquire);
    if (zc_unlikely(!stack)) {
        stack = intern_frames(
            &(struct zc_source){.function = text, .function_size = sizeof text - 1}, 1);
        atomic_store_explicit(&made, stack, memory_order_release);
    }
    return stack;
}

uint32_t zc_capture_stack(int depth, const void *return_address)
{
    if (depth <= 0)
        return 0;
    uint64_t addresses[ZC_CALLSTACK_MAX];
    size_t count = zc_walk_stack(addresses, zc_min((size_t)depth, ZC_CALLSTACK_MAX),
                                 (uintptr_t)return_address);
    uint32_t fallback = stand_in();
    uint32_t stack = zc_intern_stack(addresses, count);
    return stack ? stack : fallback;
}

__attribute__((noinline)) zc_callstack zc_callstack_capture(int depth)
{
    struct zc_queue *queue = zc_enter(ZC_EV_ZONE_BEGIN);
    if (!queue)
        return (zc_callstack){0};
    zc_callstack stack = {zc_capture_stack(depth, __builtin_return_address(0))};
    zc_leave(queue);
    return stack;
}

zc_callstack zc_callstack_of(const struct zc_source *frames, size_t count)
{
    struct zc_queue *queue = frames && count ? zc_enter(ZC_EV_ZONE_BEGIN) : NULL;
    if (!queue)
        return (zc_callstack){0};
    uint32_t fallback = stand_in();
    uint32_t stack = intern_frames(frames, zc_min(count, ZC_CALLSTACK_MAX));
    zc_leave(queue);
    return (zc_callstack){stack ? stack : fallback};
}
