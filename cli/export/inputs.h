/* Reads the inputs of an export side by side, roughly in order of time, and on one clock. */
#ifndef ZC_CLI_EXPORT_INPUTS_H
#define ZC_CLI_EXPORT_INPUTS_H

#include "cli/export/target.h"
#include "protocol/decoder.h"

struct input {
    struct zc_decoder *decoder;
    size_t index;
    uint64_t shift;      /* What is added to its times. The sink's events have it. */
    struct zc_sink sink; /* For `start` to set. */
};

struct consumer {
    /* Comes once every input has turned out to be readable, and has said what process it is of. */
    void (*start)(void *context, struct input *const *inputs, size_t count);

    /* Comes after an input's last event, with its sink's context. Its decoder is still there. */
    void (*finish)(void *context);
    void *context;
    bool wants_symbols;
};

/* Returns the exit status, or exits if an input cannot be read. */
int inputs_read(const struct export_job *job, const struct consumer *consumer);

static inline uint64_t input_now(const struct input *input)
{
    return zc_max(input->decoder->time, input->decoder->process.start) + input->shift;
}

#endif
