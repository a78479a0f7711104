#include "client/parameters.h"

#include "client/emit.h"

#include <pthread.h>

struct parameter {
    uint32_t name;
    void (*changed)(void *context, int32_t value);
    void *context;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* Nothing else is taken under it. */
static struct parameter parameters[256];

bool zc_parameter(const char *name, enum zc_parameter_kind kind, int32_t value,
                  void (*changed)(void *context, int32_t value), void *context)
{
    struct zc_queue *queue = zc_enter(ZC_EV_PARAMETER);
    if (!queue)
        return false;
    struct parameter parameter = {zc_intern_name(name, 0), changed, context};

    pthread_mutex_lock(&lock);
    uint32_t index = 0;
    while (index < ZC_COUNT(parameters) && parameters[index].name &&
           parameters[index].name != parameter.name)
        index++;
    bool fits = index < ZC_COUNT(parameters) && parameter.name != ZC_STRING_OVERFLOW;
    if (fits)
        parameters[index] = parameter;
    pthread_mutex_unlock(&lock);

    if (fits)
        zc_put_value(queue, ZC_EV_PARAMETER, index, parameter.name,
                     (uint64_t)(uint8_t)kind << 32 | (uint32_t)value);
    zc_leave(queue);
    return fits;
}

void zc_parameters_edit(uint32_t index, int32_t value)
{
    pthread_mutex_lock(&lock);
    struct parameter parameter = parameters[index % ZC_COUNT(parameters)];
    pthread_mutex_unlock(&lock);
    if (parameter.changed)
        parameter.changed(parameter.context, value);
}

void zc_parameters_after_fork(void)
{
    pthread_mutex_init(&lock, NULL);
}
