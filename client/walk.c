#include "client/walk.h"

#include "client/modules.h"
#include "client/unnoticed.h"
#include "client/unwind_rules.h"
#include "protocol/stack.h"

#include <unwind.h>

enum {
    OWN_FRAMES_MAX = 16,
    SLOTS = 1 << 18,
    PROBES_MAX = 32
};

struct walk {
    uint64_t *addresses;
    size_t depth;
    size_t count;
    uintptr_t first; /* The frames before the one with this address are our own. */
    size_t own_frames;
    struct zc_extent module;
    bool in_unwinder; /* The compiler's unwinder is among the callers, and may hold its lock. */
};

ZC_HOT bool contains(const struct zc_extent *module, uintptr_t address)
{
    return address - module->start < module->size;
}

/* Takes a frame. Returns whether to go on. */
ZC_HOT bool visit(struct walk *walk, uintptr_t address)
{
    if (zc_unlikely(!contains(&walk->module, address))) {
        walk->module = zc_module_around(address);
        walk->in_unwinder |= contains(&walk->module, (uintptr_t)_Unwind_Backtrace) &&
                             !contains(&walk->module, (uintptr_t)zc_walk_stack);
    }
    if (!walk->count && address != walk->first)
        return ++walk->own_frames < OWN_FRAMES_MAX;
    walk->addresses[walk->count++] = walk->module.alias | zc_address_in(0, address);
    return walk->count < walk->depth;
}

/* ---- With the compiler's unwinder, which manages any frame ---------------------------------- */

static _Unwind_Reason_Code visit_context(struct _Unwind_Context *context, void *walk)
{
    int interrupted;
    uintptr_t address = _Unwind_GetIPInfo(context, &interrupted);
    return address && visit(walk, address - !interrupted) ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static __attribute__((noinline)) size_t walk_slowly(struct walk walk)
{
    ZC_UNNOTICED;
    _Unwind_Backtrace(visit_context, &walk);
    return walk.count;
}

/* ---- With rules that all threads share ------------------------------------------------------ */

/*
 * A slot is claimed once, and its rule follows. Relaxed: each word stands alone, and a rule that
 * has not come yet reads as unknown.
 */
static struct slot {
    _Atomic uint64_t address;
    _Atomic uint64_t rule;
} slots[SLOTS];

union rule_bits {
    struct zc_rule rule;
    uint64_t bits;
};

/* Neighbours stay neighbours, so a small program touches few pages. */
ZC_HOT struct slot *slot_of(uintptr_t address, uint64_t alias, size_t probe)
{
    /* The alias is given apart, since it is known long before the address has been loaded. */
    return &slots[((address >> 2) + ((alias >> ZC_GENERATION_SHIFT) * 1021 + probe)) % SLOTS];
}

static __attribute__((noinline)) struct zc_rule find_rule(uint64_t address)
{
    for (size_t probe = 0; probe < PROBES_MAX; probe++) {
        struct slot *slot = slot_of(address, address, probe * probe);
        uint64_t owner = atomic_load_explicit(&slot->address, memory_order_relaxed);
        if (owner == address)
            return (union rule_bits){.bits =
                                         atomic_load_explicit(&slot->rule, memory_order_relaxed)}
                .rule;
        if (owner)
            continue;
        union rule_bits found = {zc_unwind_rule_at(zc_address_in(0, address))};
        if (found.bits &&
            atomic_compare_exchange_strong_explicit(&slot->address, &owner, address,
                                                    memory_order_relaxed, memory_order_relaxed))
            atomic_store_explicit(&slot->rule, found.bits, memory_order_relaxed);
        return found.rule;
    }
    return (struct zc_rule){.kind = ZC_RULE_UNKNOWN};
}

ZC_HOT struct zc_rule rule_at(uintptr_t in_memory, uint64_t alias)
{
    struct slot *slot = slot_of(in_memory, alias, 0);
    uint64_t address = in_memory | alias;
    if (zc_unlikely(atomic_load_explicit(&slot->address, memory_order_relaxed) != address))
        return find_rule(address);
    return (union rule_bits){.bits = atomic_load_explicit(&slot->rule, memory_order_relaxed)}.rule;
}

/* `frame` holds a frame pointer and a return address. Returns false if a rule is missing. */
ZC_HOT bool walk_by_rules(struct walk *walk, const char *const *frame)
{
    const char *fp = frame[0];
    const char *sp = (const char *)(frame + 2);
    for (;;) {
        uintptr_t return_address = zc_load64(sp - sizeof return_address);
        if (!return_address || !visit(walk, return_address - 1) || !walk->module.size)
            return true;
        struct zc_rule rule = zc_unlikely(walk->module.ambiguous)
                                  ? zc_unwind_rule_at(return_address - 1)
                                  : rule_at(return_address - 1, walk->module.alias);
        if (zc_likely(rule.kind == ZC_RULE_FROM_SP))
            sp += rule.offset;
        else if (rule.kind == ZC_RULE_FROM_FP && fp)
            sp = fp + rule.offset;
        else
            return rule.kind == ZC_RULE_OUTERMOST || rule.kind == ZC_RULE_NO_TABLE ||
                   walk->in_unwinder;
        if (rule.saved_fp)
            memcpy(&fp, sp + rule.saved_fp, sizeof fp);
    }
}

__attribute__((noinline)) size_t zc_walk_stack(uint64_t *addresses, size_t depth,
                                               uintptr_t return_address)
{
    const struct walk start = {.addresses = addresses, .depth = depth, .first = return_address - 1};
    struct walk walk = start;
    size_t count = walk_by_rules(&walk, __builtin_frame_address(0)) ? walk.count : 0;
    if (zc_unlikely(!count))
        count = walk_slowly(start);
    if (zc_unlikely(!count)) {
        walk = start;
        visit(&walk, start.first);
        count = 1;
    }
    return count;
}
