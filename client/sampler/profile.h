/* How samples reach the CPU profiles that are running. The sampler's thread calls these. */
#ifndef ZC_CLIENT_SAMPLER_PROFILE_H
#define ZC_CLIENT_SAMPLER_PROFILE_H

#include "client/sampler/source.h"

void zc_profiles_take_sample(uint64_t time, uint32_t thread, const struct zc_sampled_stack *stack);
void zc_profiles_take_losses(uint64_t time, uint64_t count);

#endif
