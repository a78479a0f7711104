/* 256 lifelike names, as tokens, so that each can have a call site of its own. */
#ifndef BENCH_NAMES_H
#define BENCH_NAMES_H

enum {
    NAME_COUNT = 256
};

/* clang-format off */
#define EACH_VERB(X, with, noun)                                                                   \
    X(with, noun, run) X(with, noun, load) X(with, noun, sort) X(with, noun, flush)                \
    X(with, noun, parse) X(with, noun, update) X(with, noun, submit) X(with, noun, resolve)        \
    X(with, noun, prepare) X(with, noun, validate) X(with, noun, serialize)                        \
    X(with, noun, find_free_slot) X(with, noun, rebuild_index) X(with, noun, wait_for_jobs)        \
    X(with, noun, collect_garbage) X(with, noun, apply_pending_changes)

/* Expands X(with, noun, verb) for every name. */
#define EACH_NAME(X, with)                                                                         \
    EACH_VERB(X, with, ui) EACH_VERB(X, with, net) EACH_VERB(X, with, mesh)                        \
    EACH_VERB(X, with, audio) EACH_VERB(X, with, cache) EACH_VERB(X, with, query)                  \
    EACH_VERB(X, with, script) EACH_VERB(X, with, shader) EACH_VERB(X, with, physics)              \
    EACH_VERB(X, with, terrain) EACH_VERB(X, with, renderer) EACH_VERB(X, with, animation)         \
    EACH_VERB(X, with, scheduler) EACH_VERB(X, with, navigation)                                   \
    EACH_VERB(X, with, asset_stream) EACH_VERB(X, with, particle_system)
/* clang-format on */

#endif
