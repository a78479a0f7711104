/*
 * How to get from a frame to its caller's, as libunwind reads it from a module's unwind tables.
 *
 * We keep the rules ourselves because unw_backtrace() keeps them for each thread, never forgets
 * those of an unloaded module, and has the loader call malloc for its thread-local variables.
 */
#ifndef ZC_CLIENT_UNWIND_RULES_H
#define ZC_CLIENT_UNWIND_RULES_H

#include <stdbool.h>
#include <stdint.h>

enum zc_rule_kind {
    ZC_RULE_UNKNOWN, /* libunwind is not there, or not yet. */
    ZC_RULE_FROM_SP,
    ZC_RULE_FROM_FP,
    ZC_RULE_OUTERMOST,
    ZC_RULE_INTRICATE /* A signal's frame, say. It takes a complete unwinder. */
};

/* The return address lies just below the caller's stack pointer. */
struct zc_rule {
    uint16_t kind;
    int16_t saved_fp; /* From the caller's stack pointer; 0 if the frame pointer is untouched. */
    int32_t offset;   /* Of the caller's stack pointer, from the register that `kind` names. */
};

/*
 * The rule for an address on the calling thread's stack. It takes some microseconds. Its first
 * call asks for zc_unwind_rules_load().
 */
struct zc_rule zc_unwind_rule_at(uintptr_t address);

/* Whether a load is due. It calls malloc, so it cannot be done where a stack is captured. */
bool zc_unwind_rules_wanted(void);
void zc_unwind_rules_load(void);

void zc_unwind_rules_after_fork(void);

#endif
