/* Makes one recording of several. The first one's process is the recording's own. */
#ifndef ZC_CLI_EXPORT_MERGE_H
#define ZC_CLI_EXPORT_MERGE_H

#include "cli/export/inputs.h"
#include "protocol/composer.h"

/* What an input numbers or names, and no two inputs may share. */
enum space {
    SPACE_PLOTS, /* These four are known by name. */
    SPACE_FIBERS,
    SPACE_FRAME_SETS,
    SPACE_POOLS,
    SPACE_COUNTERS,
    SPACE_GPUS,
    SPACE_CPUS,
    SPACE_CATEGORIES,
    SPACE_PARAMETERS,
    SPACE_GENERATIONS,
    SPACES
};

struct merge {
    const struct export_job *job;
    struct zc_outlet out;
    struct zc_composer *composer;
    const struct part *current; /* The input whose thread is the composer's current one. */
    size_t parts_left;
    uint64_t end;
    uint64_t totals[2]; /* Of repairs, and of drops. */
    struct zc_map ids;  /* Sets of what is taken. */
    struct zc_map taken[SPACES];
};

/* One input, and what its handles and numbers have become. */
struct part {
    struct merge *merge;
    struct input *input;
    const struct zc_names *names;
    uint32_t pid; /* 0 for the first. */
    uint32_t thread;
    uint32_t modules;
    uint64_t totals[2];
    struct zc_map ids;
    struct zc_map own[SPACES];
    struct zc_map stacks;
    bool has_had_gap;
    struct zc_map marked; /* A set: the frame sets that have had a mark since the last gap. */
    uint32_t locations[ZC_LOCATIONS_MAX];
    uint32_t strings[ZC_STRINGS_MAX];
};

uint32_t translate_string(struct part *part, uint32_t handle);
uint32_t translate_location(struct part *part, uint32_t handle);
uint32_t translate_stack(struct part *part, uint32_t handle);
uint32_t translate_counter(struct part *part, uint32_t handle);

/* 0 stays 0: no thread; or for a process, the recording's own. */
uint32_t translate_thread(struct part *part, uint32_t id);
uint32_t translate_process(struct part *part, uint32_t pid);

/* A name that another input has taken gets its process added. A number takes the next free one. */
uint32_t translate_name(struct part *part, enum space space, uint32_t handle);
uint32_t translate_number(struct part *part, enum space space, uint32_t number);

/* The address of an instruction. */
uint64_t translate_address(struct part *part, uint64_t address);

/* Adds the input's modules, symbols, machine code and source files. */
void translate_symbols(struct part *part);

#endif
