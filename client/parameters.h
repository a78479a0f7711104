#ifndef ZC_CLIENT_PARAMETERS_H
#define ZC_CLIENT_PARAMETERS_H

#include <pthread.h>
#include <zonecast/zonecast.h>

/* Guards the callbacks. Nothing else is taken under it, and none is called. */
extern pthread_mutex_t zc_parameters_lock;

/* The same as zc_parameter(). For `identity`, see zc_intern_name(). */
bool zc_add_parameter(const char *name, uintptr_t identity, enum zc_parameter_kind kind,
                      int32_t value, void (*changed)(void *context, int32_t value), void *context);

/* For the loop: tells the program that a viewer has edited a parameter. */
void zc_parameters_edit(uint32_t index, int32_t value);

void zc_parameters_after_fork(void);

#endif
