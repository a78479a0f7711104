/* Parameters and sections, as Tracy's C++ macros have them. */
#include "client/api.h"
#include "client/parameters.h"
#include "client/tracy/abi.h"

/* Under the parameters' lock, so that the loop never sees one without the other. */
static void (*on_change)(void *context, uint32_t index, int32_t value);
static void *on_change_context;

void zc_tracy_parameter_callback(void (*changed)(void *context, uint32_t index, int32_t value),
                                 void *context)
{
    pthread_mutex_lock(&zc_parameters_lock);
    on_change = changed;
    on_change_context = context;
    pthread_mutex_unlock(&zc_parameters_lock);
}

static void pass_on(void *index, int32_t value)
{
    pthread_mutex_lock(&zc_parameters_lock);
    void (*changed)(void *, uint32_t, int32_t) = on_change;
    void *context = on_change_context;
    pthread_mutex_unlock(&zc_parameters_lock);
    if (changed)
        changed(context, (uint32_t)(uintptr_t)index, value);
}

void zc_tracy_parameter(uint32_t index, const char *name, uint8_t kind, int32_t value)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    zc_add_parameter(name, index, kind, value, pass_on, (void *)(uintptr_t)index);
}

static uint32_t intern_formatted(const char *format, va_list arguments)
{
    struct zc_formatted room;
    uint32_t name = zc_intern_text(zc_format(&room, format, arguments));
    zc_formatted_free(&room);
    return name;
}

uint32_t zc_tracy_section_begin(uint16_t category, const char *format, ...)
{
    struct zc_queue *queue = zc_enter(ZC_EV_SECTION_BEGIN);
    if (!queue)
        return 0;
    va_list arguments;
    va_start(arguments, format);
    uint32_t name = intern_formatted(format, arguments);
    va_end(arguments);
    return zc_section_begin_and_leave(queue, category, name).handle;
}

void zc_tracy_section_category(uint16_t category, const char *format, ...)
{
    struct zc_queue *queue = zc_enter(ZC_EV_SECTION_CATEGORY);
    if (!queue)
        return;
    va_list arguments;
    va_start(arguments, format);
    zc_put_value(queue, ZC_EV_SECTION_CATEGORY, category, intern_formatted(format, arguments), 0);
    va_end(arguments);
    zc_leave(queue);
}
