#ifndef ZC_CLIENT_PARAMETERS_H
#define ZC_CLIENT_PARAMETERS_H

#include <stdint.h>

/* For the loop: tells the program that a viewer has edited a parameter. */
void zc_parameters_edit(uint32_t index, int32_t value);

void zc_parameters_after_fork(void);

#endif
