/*
 * A sample is unwound some milliseconds after it was taken, from a copy of the top of its stack.
 * Nothing in it is trusted: it is read within its bounds, and modules only while none can go.
 */
#include "client/callstack.h"
#include "client/linux/loaded.h"
#include "client/modules.h"
#include "client/sampler/source.h"
#include "protocol/stack.h"
#include "symbols/load.h"

enum {
    PLACES_LOG2 = 15,
    MODULES_LOG2 = 10
};

/* Apart from the rules of walk.c, which has no room for each instruction that a sample may hit. */
static struct place {
    uint64_t address;
    struct zc_rule rule;
    uint32_t into_function;
    uint32_t unloads; /* As of which it holds, in a module that another could pass for. */
} places[1 << PLACES_LOG2];

/* What was last found in each 16 KiB, or in others with the same hash. */
static struct known_module {
    struct zc_extent extent;
    uint64_t unloads;
    uint64_t first_round;
    bool is_contested; /* Another has been in its place. */
} modules[1 << MODULES_LOG2];

static struct round {
    uint64_t number;
    uint64_t unloads;         /* At its start. */
    uint64_t earlier_unloads; /* Before any of its samples was taken. */
} this_round;

struct unwinding {
    struct zc_sampled_stack *stack;
    struct zc_copied_frame frame;
};

enum step {
    STEPPED,
    OUTERMOST,
    STUCK
};

static void begin_round(void *unused, unsigned long long unloads)
{
    (void)unused;
    this_round = (struct round){this_round.number + 1, unloads, this_round.unloads};
}

void zc_unwind_begin_round(void)
{
    zc_load_hold(begin_round, NULL);
}

static size_t hash(uint64_t key, unsigned bits)
{
    return (size_t)(key * 0x9e3779b97f4a7c15U >> (64 - bits));
}

static struct zc_extent module_around(uintptr_t address, uint64_t unloads)
{
    const struct zc_extent none = {.alias = zc_address_in(ZC_GENERATION_NONE, 0)};
    struct known_module *known = &modules[hash(address >> 14, MODULES_LOG2)];
    bool was_here = address - known->extent.start < known->extent.size;
    if (!was_here || known->unloads != unloads) {
        struct zc_extent now = zc_module_around(address);
        if (!now.size)
            return none;
        if (!was_here || now.alias != known->extent.alias)
            *known = (struct known_module){now, 0, this_round.number, was_here || now.alias};
        known->unloads = unloads;
    }

    /* If one has gone since the sample was taken, no name is better than that of its successor. */
    bool is_doubtful = unloads != this_round.earlier_unloads &&
                       (known->is_contested || known->first_round == this_round.number);
    return is_doubtful ? none : known->extent;
}

static struct place place_of(uintptr_t address, uint64_t unloads)
{
    struct zc_extent module = module_around(address, unloads);
    struct place found = {.address = module.alias | zc_address_in(0, address),
                          .rule.kind = ZC_RULE_NO_TABLE,
                          .unloads = module.ambiguous ? (uint32_t)unloads : 0};
    if (!module.size)
        return found;
    struct place *place = &places[hash(found.address, PLACES_LOG2)];
    if (place->address != found.address || place->unloads != found.unloads) {
        found.rule = zc_unwind_rule_at(address);
        found.into_function = (uint32_t)(address - zc_loaded_function_at(address).start);
        *place = found;
    }
    return *place;
}

static enum step follow(struct zc_copied_frame *frame, struct zc_rule rule)
{
    uint64_t *registers = frame->registers;
    size_t base = rule.kind == ZC_RULE_FROM_SP ? ZC_REGISTER_SP : ZC_REGISTER_FP;
    uint64_t sp = registers[base] + (uint64_t)(int64_t)rule.offset;
    if (!(frame->known >> base & 1) || sp <= registers[ZC_REGISTER_SP] ||
        !zc_copied_word(frame, sp - sizeof sp, &registers[ZC_REGISTER_IP]))
        return STUCK;

    /* In an epilogue the table still points to where it was saved, which is not in the copy. */
    if (rule.saved_fp &&
        zc_copied_word(frame, sp + (uint64_t)(int64_t)rule.saved_fp, &registers[ZC_REGISTER_FP]))
        frame->known |= 1 << ZC_REGISTER_FP;
    frame->known &= 1 << ZC_REGISTER_FP | 1 << ZC_REGISTER_SP | 1 << ZC_REGISTER_IP;
    frame->interrupted = false;
    registers[ZC_REGISTER_SP] = sp;
    return STEPPED;
}

/* For code without a table, such as a JIT compiler's; and for all code on AArch64. */
static enum step follow_frame_pointer(struct zc_copied_frame *frame, struct place place)
{
    uint64_t *registers = frame->registers;
#ifdef __aarch64__
    /* A function that has saved no frame record has its caller only in the link register. */
    uint64_t saved = 0;
    uint64_t link = zc_address_in(0, registers[ZC_REGISTER_LINK]);
    zc_copied_word(frame, registers[ZC_REGISTER_FP] + sizeof saved, &saved);
    if (frame->interrupted && link != zc_address_in(0, saved) &&
        zc_loaded_function_at(link - 1).start !=
            zc_address_in(0, place.address) - place.into_function) {
        registers[ZC_REGISTER_IP] = link;
        frame->interrupted = false;
        return STEPPED;
    }
#endif
    if (!registers[ZC_REGISTER_FP] && place.rule.kind == ZC_RULE_UNKNOWN)
        return OUTERMOST;
    if (registers[ZC_REGISTER_FP] % sizeof *registers)
        return STUCK;
    return follow(frame, (struct zc_rule){ZC_RULE_FROM_FP, -16, 16});
}

static enum step step(struct zc_copied_frame *frame, struct place place)
{
    switch (place.rule.kind) {
    case ZC_RULE_FROM_SP:
    case ZC_RULE_FROM_FP:
        return follow(frame, place.rule);
    case ZC_RULE_OUTERMOST:
        return OUTERMOST;
    case ZC_RULE_INTRICATE:
        return zc_unwind_step(frame) ? STEPPED : STUCK;
    default:
        return follow_frame_pointer(frame, place);
    }
}

static void unwind(void *context, unsigned long long unloads)
{
    struct unwinding *unwinding = context;
    struct zc_sampled_stack *stack = unwinding->stack;
    struct zc_copied_frame *frame = &unwinding->frame;
    enum step result = STEPPED;
    size_t sure = 1;
    for (stack->depth = 0; result == STEPPED && stack->depth < ZC_CALLSTACK_MAX - 1;) {
        /* AArch64 may have signed a return address, in its upper bits. */
        uint64_t address = zc_address_in(0, frame->registers[ZC_REGISTER_IP]);
        if (!address && stack->depth) {
            result = OUTERMOST;
            break;
        }
        struct place place = place_of(zc_address_in(0, address - !frame->interrupted), unloads);
        if (!stack->depth)
            stack->function = place.address - place.into_function;
        stack->addresses[stack->depth++] = place.address;
        if (place.address >> ZC_GENERATION_SHIFT != ZC_GENERATION_NONE)
            sure = stack->depth;
        result = step(frame, place);
    }

    /* What never led back to a module may have been no chain of frames at all. */
    if (result == OUTERMOST && sure == stack->depth)
        return;
    static uint64_t truncated;
    truncated = truncated ? truncated : zc_label_address("(truncated)");
    stack->addresses[sure] = truncated;
    stack->depth = sure + !!truncated;
}

void zc_unwind_copy(struct zc_sampled_stack *stack, const struct zc_copied_frame *frame)
{
    zc_load_hold(unwind, &(struct unwinding){stack, *frame});
}
