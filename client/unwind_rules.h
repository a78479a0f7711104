/*
 * How to get from a frame to its caller's, as libunwind reads it from a module's unwind tables.
 *
 * We keep the rules ourselves because unw_backtrace() keeps them for each thread, never forgets
 * those of an unloaded module, and has the loader call malloc for its thread-local variables.
 */
#ifndef ZC_CLIENT_UNWIND_RULES_H
#define ZC_CLIENT_UNWIND_RULES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum zc_rule_kind {
    ZC_RULE_UNKNOWN, /* libunwind is not there, or not yet. */
    ZC_RULE_FROM_SP,
    ZC_RULE_FROM_FP,
    ZC_RULE_OUTERMOST,
    ZC_RULE_NO_TABLE,
    ZC_RULE_INTRICATE /* A signal's frame, say. It takes a complete unwinder. */
};

/* The return address lies just below the caller's stack pointer. */
struct zc_rule {
    uint16_t kind;
    int16_t saved_fp; /* From the caller's stack pointer; 0 if the frame pointer is untouched. */
    int32_t offset;   /* Of the caller's stack pointer, from the register that `kind` names. */
};

/*
 * The rule for an address whose module cannot be unloaded meanwhile. It takes some microseconds.
 * Its first call asks for zc_unwind_rules_load().
 */
struct zc_rule zc_unwind_rule_at(uintptr_t address);

/* Numbered as DWARF has them on x86-64. Of AArch64's, only the named ones are kept. */
enum {
    ZC_REGISTER_LINK = 0,
    ZC_REGISTER_FP = 6,
    ZC_REGISTER_SP = 7,
    ZC_REGISTER_IP = 16,
    ZC_REGISTERS
};

/* A frame of a stack that has been copied. */
struct zc_copied_frame {
    uint64_t registers[ZC_REGISTERS];
    uint32_t known;   /* A bit for each of them. */
    bool interrupted; /* Its IP is the next instruction, and no return address. */
    uint64_t start;   /* The address that the copy was taken from. */
    size_t size;
    const uint8_t *copy;
};

/* Returns false if the word is not in the copy. */
static inline bool zc_copied_word(const struct zc_copied_frame *frame, uint64_t address,
                                  uint64_t *word)
{
    if (frame->size < sizeof *word || address - frame->start > frame->size - sizeof *word)
        return false;
    __builtin_memcpy(word, frame->copy + (address - frame->start), sizeof *word);
    return true;
}

/* Moves to the caller of a frame whose rule is intricate. Returns false if it cannot. */
bool zc_unwind_step(struct zc_copied_frame *frame);

/* Whether a load is due. It calls malloc, so it cannot be done where a stack is captured. */
bool zc_unwind_rules_wanted(void);

/* Each loads them, unless that is done or under way. The second, for our threads, then waits. */
void zc_unwind_rules_load(void);
void zc_unwind_rules_require(void);

void zc_unwind_rules_after_fork(void);

#endif
