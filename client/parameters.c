#include "client/parameters.h"

#include "client/emit.h"

struct parameter {
    uint32_t name;
    void (*changed)(void *context, int32_t value);
    void *context;
};

pthread_mutex_t zc_parameters_lock = PTHREAD_MUTEX_INITIALIZER;
static struct parameter parameters[256];

bool zc_add_parameter(const char *name, uintptr_t identity, enum zc_parameter_kind kind,
                      int32_t value, void (*changed)(void *context, int32_t value), void *context)
{
    struct zc_queue *queue = zc_enter(ZC_EV_PARAMETER);
    if (!queue)
        return false;
    struct parameter parameter = {zc_intern_name(name, identity), changed, context};

    pthread_mutex_lock(&zc_parameters_lock);
    uint32_t index = 0;
    while (index < ZC_COUNT(parameters) && parameters[index].name &&
           parameters[index].name != parameter.name)
        index++;
    bool fits = index < ZC_COUNT(parameters) && parameter.name != ZC_STRING_OVERFLOW;
    if (fits)
        parameters[index] = parameter;
    pthread_mutex_unlock(&zc_parameters_lock);

    if (fits)
        zc_put_value(queue, ZC_EV_PARAMETER, index, parameter.name,
                     (uint64_t)(uint8_t)kind << 32 | (uint32_t)value);
    zc_leave(queue);
    return fits;
}

bool zc_parameter(const char *name, enum zc_parameter_kind kind, int32_t value,
                  void (*changed)(void *context, int32_t value), void *context)
{
    return zc_add_parameter(name, 0, kind, value, changed, context);
}

void zc_parameters_edit(uint32_t index, int32_t value)
{
    pthread_mutex_lock(&zc_parameters_lock);
    struct parameter parameter = parameters[index % ZC_COUNT(parameters)];
    pthread_mutex_unlock(&zc_parameters_lock);
    if (parameter.changed)
        parameter.changed(parameter.context, value);
}

void zc_parameters_after_fork(void)
{
    pthread_mutex_init(&zc_parameters_lock, NULL);
}
