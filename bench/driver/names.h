/* 256 lifelike names, as tokens, so that each can have a call site of its own. */
#ifndef BENCH_NAMES_H
#define BENCH_NAMES_H

enum {
    NAME_COUNT = 256
};

/* clang-format off */
#define EACH_VERB(X, noun, ...)                                                                    \
    X(noun, run, __VA_ARGS__) X(noun, load, __VA_ARGS__)                                           \
    X(noun, sort, __VA_ARGS__) X(noun, flush, __VA_ARGS__)                                         \
    X(noun, parse, __VA_ARGS__) X(noun, update, __VA_ARGS__)                                       \
    X(noun, submit, __VA_ARGS__) X(noun, resolve, __VA_ARGS__)                                     \
    X(noun, prepare, __VA_ARGS__) X(noun, validate, __VA_ARGS__)                                   \
    X(noun, serialize, __VA_ARGS__) X(noun, find_free_slot, __VA_ARGS__)                           \
    X(noun, rebuild_index, __VA_ARGS__) X(noun, wait_for_jobs, __VA_ARGS__)                        \
    X(noun, collect_garbage, __VA_ARGS__) X(noun, apply_pending_changes, __VA_ARGS__)

/* Expands X(noun, verb, ...) for every name. */
#define EACH_NAME(X, ...)                                                                          \
    EACH_VERB(X, ui, __VA_ARGS__) EACH_VERB(X, net, __VA_ARGS__)                                   \
    EACH_VERB(X, mesh, __VA_ARGS__) EACH_VERB(X, audio, __VA_ARGS__)                               \
    EACH_VERB(X, cache, __VA_ARGS__) EACH_VERB(X, query, __VA_ARGS__)                              \
    EACH_VERB(X, script, __VA_ARGS__) EACH_VERB(X, shader, __VA_ARGS__)                            \
    EACH_VERB(X, physics, __VA_ARGS__) EACH_VERB(X, terrain, __VA_ARGS__)                          \
    EACH_VERB(X, renderer, __VA_ARGS__) EACH_VERB(X, animation, __VA_ARGS__)                       \
    EACH_VERB(X, scheduler, __VA_ARGS__) EACH_VERB(X, navigation, __VA_ARGS__)                     \
    EACH_VERB(X, asset_stream, __VA_ARGS__) EACH_VERB(X, particle_system, __VA_ARGS__)
/* clang-format on */

#endif
