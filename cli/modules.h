/*
 * What a recording lacks about its code, from the files of its modules: those that this machine
 * has with the recorded build id. One thread at a time may call any of this.
 */
#ifndef ZC_CLI_MODULES_H
#define ZC_CLI_MODULES_H

#include "protocol/map.h"
#include "protocol/names.h"

/* All zeros, with `names` set, is ready for use. */
struct modules {
    const struct zc_names *names;
    struct zc_map images; /* Of struct zc_image *, by the start of the module. */
    struct zc_map frames; /* Of struct zc_text, by address. */
};

/* Packed frames, which last until modules_free(); or none. `context` is a struct modules. */
struct zc_text modules_frames(void *context, uint64_t address);

bool modules_code(struct modules *modules, uint64_t address, uint8_t *code, size_t size);
void modules_free(struct modules *modules);

#endif
