#include "client/unwind_rules.h"

#ifdef ZC_HAVE_LIBUNWIND

#include "client/bell.h"
#include "client/linux/loaded.h"
#include "client/unnoticed.h"
#include "protocol/bytes.h"
#include "symbols/load.h"

#include <dlfcn.h>
#include <libunwind.h>
#include <stdatomic.h>
#include <unistd.h>

/*
 * libunwind takes one step through an imaginary process, whose registers hold these marks and whose
 * stack holds at each address that address, marked as loaded. What comes out spells the rule.
 */
static const uint64_t SP = 1ULL << 56;
static const uint64_t FP = 2ULL << 56;
static const uint64_t OTHER = 4ULL << 56;
static const uint64_t LOADED = 16ULL << 56;

enum state {
    UNWANTED,
    WANTED,
    LOADING,
    UNAVAILABLE,
    READY
};

#define FUNCTIONS(F)         \
    F(unw_create_addr_space) \
    F(unw_get_accessors)     \
    F(unw_get_reg)           \
    F(unw_init_remote)       \
    F(unw_is_signal_frame)   \
    F(unw_step)

/* libunwind's names are macros, which add its prefix. */
#define QUOTED(name) #name
#define NAME_OF(name) QUOTED(name)

static struct {
#define MEMBER(name) __typeof__(name) *(name);
    FUNCTIONS(MEMBER)

    /* It is exported for tools such as perf, but is in no header. */
    int (*search_table)(unw_addr_space_t, unw_word_t, unw_dyn_info_t *, unw_proc_info_t *, int,
                        void *);
    unw_addr_space_t space;
} library;

/* Sequentially consistent, which is on no hot path. READY publishes `library`. */
static _Atomic enum state state;
static _Atomic unsigned probing; /* Threads inside libunwind, which has locks of its own. */

struct probe {
    uintptr_t address;
    bool has_table;
    const struct zc_copied_frame *frame; /* If there is one, the step is through a real stack. */
};

static int find_table(unw_addr_space_t space, unw_word_t address, unw_proc_info_t *info,
                      int need_rules, void *context)
{
    /* libunwind's own search takes the loader's lock, whose holder may be waiting for malloc's. */
    struct zc_unwind_index index;
    if (!zc_loaded_unwind_index(address, &index))
        return -UNW_ENOINFO;
    unw_dyn_info_t table = {
        .start_ip = address,
        .end_ip = address + 1,
        .format = UNW_INFO_FORMAT_REMOTE_TABLE,
        .u.rti = {.segbase = index.base,
                  .table_data = index.entries,
                  .table_len = index.size / sizeof(unw_word_t)},
    };
    int result = library.search_table(space, address, &table, info, need_rules, context);
    ((struct probe *)context)->has_table |= result >= 0;
    return result;
}

static void keep_table(unw_addr_space_t space, unw_proc_info_t *info, void *context)
{
    (void)space, (void)info, (void)context;
}

static int no_dynamic_tables(unw_addr_space_t space, unw_word_t *list, void *context)
{
    (void)space, (void)context;
    *list = 0;
    return -UNW_ENOINFO;
}

static int read_memory(unw_addr_space_t space, unw_word_t address, unw_word_t *value, int write,
                       void *context)
{
    (void)space;
    const struct zc_copied_frame *frame = ((const struct probe *)context)->frame;
    if (write || address < 4096)
        return -UNW_EINVAL;
    if (frame && zc_copied_word(frame, address, value))
        return 0;
    if (frame && !zc_loaded_is_readable(address, sizeof *value))
        return -UNW_EINVAL;
    if (address >= SP / 2)
        *value = address + LOADED;
    else
        *value = zc_load64((const void *)address); /* NOLINT(performance-no-int-to-ptr) */
    return 0;
}

static int read_register(unw_addr_space_t space, unw_regnum_t number, unw_word_t *value, int write,
                         void *context)
{
    (void)space;
    if (write)
        return -UNW_EREADONLYREG;
    const struct probe *probe = context;
    if (probe->frame &&
        (number < 0 || number >= ZC_REGISTERS || !(probe->frame->known >> number & 1)))
        return -UNW_EBADREG;
    if (number == UNW_REG_IP)
        *value = probe->address;
    else if (probe->frame)
        *value = probe->frame->registers[number];
    else if (number == UNW_REG_SP)
        *value = SP;
    else
        *value = number == UNW_X86_64_RBP ? FP : OTHER;
    return 0;
}

static bool load(void)
{
    void *handle = zc_load_library("libunwind-x86_64.so.8");
    void *search_table = handle ? dlsym(handle, NAME_OF(UNW_OBJ(dwarf_search_unwind_table))) : NULL;
    if (!search_table)
        return false;
    library.search_table = (__typeof__(library.search_table))search_table;
#define FIND(name)                                                                \
    if (!(library.name = (__typeof__(library.name))dlsym(handle, NAME_OF(name)))) \
        return false;
    FUNCTIONS(FIND)

    unw_accessors_t accessors = {
        .find_proc_info = find_table,
        .put_unwind_info = keep_table,
        .get_dyn_info_list_addr = no_dynamic_tables,
        .access_mem = read_memory,
        .access_reg = read_register,
    };
    library.space = library.unw_create_addr_space(&accessors, 0);

    /* That has libunwind set itself up here, and not on one of the host's threads. */
    return library.space && library.unw_get_accessors(library.space);
}

bool zc_unwind_rules_wanted(void)
{
    return state == WANTED;
}

void zc_unwind_rules_load(void)
{
    atomic_compare_exchange_strong(&state, &(enum state){UNWANTED}, WANTED);
    if (atomic_compare_exchange_strong(&state, &(enum state){WANTED}, LOADING))
        state = load() ? READY : UNAVAILABLE;
}

void zc_unwind_rules_require(void)
{
    zc_unwind_rules_load();
    while (state == LOADING)
        usleep(1000);
}

static struct zc_rule rule_from(unw_word_t sp, unw_word_t fp, unw_word_t return_address)
{
    bool from_fp = sp - (FP - INT32_MAX) < UINT32_MAX;
    int64_t offset = (int64_t)(sp - (from_fp ? FP : SP));
    int64_t saved_fp = fp == FP ? 0 : (int64_t)(fp - LOADED - sp);
    if (return_address != sp - sizeof sp + LOADED || offset != (int32_t)offset ||
        saved_fp != (int16_t)saved_fp)
        return (struct zc_rule){.kind = ZC_RULE_INTRICATE};
    return (struct zc_rule){from_fp ? ZC_RULE_FROM_FP : ZC_RULE_FROM_SP, (int16_t)saved_fp,
                            (int32_t)offset};
}

static struct zc_rule probe_at(uintptr_t address)
{
    ZC_UNNOTICED;
    struct probe probe = {.address = address};
    unw_cursor_t cursor;
    int result = library.unw_init_remote(&cursor, library.space, &probe);
    result = result < 0 ? result : library.unw_step(&cursor);

    /* Without a table libunwind guesses, and a wrong guess would have us read anywhere. */
    if (!probe.has_table || result == 0)
        return (struct zc_rule){.kind = probe.has_table ? ZC_RULE_OUTERMOST : ZC_RULE_NO_TABLE};
    unw_word_t sp;
    unw_word_t fp;
    unw_word_t return_address;
    if (result < 0 || library.unw_get_reg(&cursor, UNW_REG_SP, &sp) < 0 ||
        library.unw_get_reg(&cursor, UNW_X86_64_RBP, &fp) < 0 ||
        library.unw_get_reg(&cursor, UNW_REG_IP, &return_address) < 0)
        return (struct zc_rule){.kind = ZC_RULE_INTRICATE};
    return rule_from(sp, fp, return_address);
}

struct zc_rule zc_unwind_rule_at(uintptr_t address)
{
    enum state seen = state;
    if (seen == READY) {
        probing++;
        struct zc_rule rule = probe_at(address);
        probing--;
        return rule;
    }
    if (seen == UNWANTED && atomic_compare_exchange_strong(&state, &seen, WANTED))
        zc_bell_ring();
    return (struct zc_rule){.kind = ZC_RULE_UNKNOWN};
}

static bool step(struct zc_copied_frame *frame)
{
    struct probe probe = {.address = frame->registers[ZC_REGISTER_IP] - !frame->interrupted,
                          .frame = frame};
    unw_cursor_t cursor;
    if (library.unw_init_remote(&cursor, library.space, &probe) < 0 ||
        library.unw_step(&cursor) <= 0)
        return false;
    struct zc_copied_frame caller = *frame;
    caller.known = 0;
    for (int i = 0; i < ZC_REGISTERS; i++)
        caller.known |= (uint32_t)(library.unw_get_reg(&cursor, i, &caller.registers[i]) >= 0) << i;

    /* This tells of the frame that the last step left. */
    caller.interrupted = library.unw_is_signal_frame(&cursor) > 0;
    *frame = caller;
    return caller.known >> ZC_REGISTER_IP & caller.known >> ZC_REGISTER_SP & 1;
}

bool zc_unwind_step(struct zc_copied_frame *frame)
{
    probing++;
    bool stepped = state == READY && step(frame);
    probing--;
    return stepped;
}

void zc_unwind_rules_after_fork(void)
{
    if (probing || state == LOADING)
        state = UNAVAILABLE;
}

#else

bool zc_unwind_step(struct zc_copied_frame *frame)
{
    (void)frame;
    return false;
}

void zc_unwind_rules_require(void)
{
}

void zc_unwind_rules_after_fork(void)
{
}

struct zc_rule zc_unwind_rule_at(uintptr_t address)
{
    (void)address;
    return (struct zc_rule){.kind = ZC_RULE_UNKNOWN};
}

bool zc_unwind_rules_wanted(void)
{
    return false;
}

void zc_unwind_rules_load(void)
{
}

#endif
