#include "tests/unit/support/resolver.h"

#include "protocol/memory.h"
#include "protocol/stack.h"
#include "tests/unit/support/require.h"

enum {
    SYMBOLS = 4,
    SYMBOL_SPACING = 0x1000,
    BYTES_MAX = 1 << 20 /* After this much nothing is available, which keeps a run short. */
};

static struct fake {
    struct zc_errand *held;
    bool refuses;
    size_t bytes;
    uint32_t symbol_sizes[SYMBOLS]; /* The most that it has said of each. */
} fake;

static void define(struct zc_names *names, uint32_t handle, const void *data, size_t size)
{
    REQUIRE(zc_names_define_string(names, handle, (struct zc_text){data, size}));
}

struct zc_names *names_with_code(void)
{
    const uint64_t mixed[] = {zc_address_in(ZC_GENERATION_TEXT, NAME_TEXT_FRAME), 0x403000,
                              MODULE_END, zc_address_in(ZC_GENERATION_TEXT, NAME_ALPHA)};
    const uint64_t tagged = 1ULL << 63 | MODULE_START;
    const struct zc_code_frame frame = {zc_text_of("script"), zc_text_of("main.c"), .line = 3};
    const struct zc_module module = {.start = MODULE_START, .end = MODULE_END, .path = NAME_MODULE};
    uint8_t packed[ZC_PACKED_FRAME_MAX];

    struct zc_names *names = sample_names();
    define(names, NAME_TEXT_FRAME, packed, (size_t)(zc_frame_pack(packed, &frame) - packed));
    define(names, NAME_MIXED_STACK, mixed, sizeof mixed);
    define(names, NAME_TAGGED_STACK, &tagged, sizeof tagged);
    define(names, NAME_MODULE, "program", 7);
    REQUIRE(zc_names_add_module(names, &module) && zc_names_add_stack(names, NAME_STACK) &&
            zc_names_add_stack(names, NAME_MIXED_STACK));
    return names;
}

static bool submit(struct zc_errand *errand)
{
    REQUIRE(!fake.held && errand->count);
    for (size_t i = 0; i < errand->count; i++) {
        struct zc_lookup lookup = errand->lookups[i];
        uint64_t offset = lookup.key - MODULE_START;
        if (lookup.kind == ZC_LOOKUP_SOURCE)
            REQUIRE(strcmp(errand->path, RESOLVED_FILE) == 0 ||
                    strcmp(errand->path, "main.c") == 0);
        else if (lookup.kind == ZC_LOOKUP_CODE)
            REQUIRE(offset % SYMBOL_SPACING == 0 && offset / SYMBOL_SPACING < SYMBOLS &&
                    lookup.size <= fake.symbol_sizes[offset / SYMBOL_SPACING]);
        else
            REQUIRE(offset <= MODULE_END - MODULE_START);
    }
    fake.held = fake.refuses ? NULL : errand;
    return !fake.refuses;
}

static void abandon(struct zc_errand *errand)
{
    zc_free(errand, sizeof *errand);
    fake.held = NULL;
}

const struct zc_resolver *resolver_start(void)
{
    static const struct zc_resolver resolver = {submit, abandon};
    REQUIRE(!fake.held);
    fake = (struct fake){0};
    return &resolver;
}

void resolver_refuse(bool refuses)
{
    fake.refuses = refuses;
}

static size_t write_frames(uint8_t *answer, struct choices *choices)
{
    static const size_t counts[] = {1, 1, 1, 2, 3, 0, 15, ZC_FRAMES_MAX};
    static const size_t name_sizes[] = {8, 8, 0, 255, 256, ZC_FRAME_NAME_MAX};
    static const uint32_t symbol_sizes[] = {64, 64, 5, 0, 70000, 128 << 10, UINT32_MAX};
    static const char *const files[] = {RESOLVED_FILE, "main.c", ""};
    char name[ZC_FRAME_NAME_MAX];
    size_t count = CHOOSE_FROM(choices, counts);
    size_t symbol = choose_byte(choices) % SYMBOLS;
    struct zc_code_frame frame = {.symbol = symbol ? MODULE_START + symbol * SYMBOL_SPACING : 0};
    frame.function = (struct zc_text){name, CHOOSE_FROM(choices, name_sizes)};
    frame.file = frame.symbol_file = zc_text_of(CHOOSE_FROM(choices, files));
    frame.symbol_size = CHOOSE_FROM(choices, symbol_sizes);
    memset(name, 'f', frame.function.size);
    fake.symbol_sizes[symbol] = (uint32_t)zc_max(fake.symbol_sizes[symbol], frame.symbol_size);

    uint8_t *at = answer;
    for (; count; count--) {
        uint8_t *end = zc_frame_pack(at, &frame);
        if (end - answer > ZC_TEXT_MAX)
            break;
        at = end;
    }
    return (size_t)(at - answer);
}

/* Only its two ends are chosen. That is where a branch can be cut short, or leave the function. */
static size_t write_content(uint8_t *answer, size_t size, struct choices *choices)
{
    memset(answer, 0x90, size);
    for (size_t i = 0; i < zc_min(size, 8); i++)
        answer[i] = choose_byte(choices);
    for (size_t i = size - zc_min(size, 6); i < size; i++)
        answer[i] = choose_byte(choices);
    return size;
}

static size_t write_answer(uint8_t *answer, struct zc_lookup lookup, struct choices *choices)
{
    static const size_t file_sizes[] = {100, 0, ZC_TEXT_MAX, ZC_TEXT_MAX + 1, ZC_ANSWER_MAX};
    if (fake.bytes > BYTES_MAX)
        return 0;
    if (lookup.kind == ZC_LOOKUP_FRAMES)
        return write_frames(answer, choices);
    if (lookup.kind == ZC_LOOKUP_CODE)
        return write_content(answer, choose_byte(choices) < 240 ? lookup.size : 0, choices);
    return write_content(answer, CHOOSE_FROM(choices, file_sizes), choices);
}

bool resolver_answer(struct choices *choices)
{
    struct zc_errand *errand = fake.held;
    if (!errand)
        return false;
    size_t count = errand->count - choose_byte(choices) % errand->count;
    for (size_t used = 0; errand->answered < count && used <= ZC_ANSWER_MAX; errand->answered++) {
        size_t size =
            write_answer(errand->answers + used, errand->lookups[errand->answered], choices);
        errand->sizes[errand->answered] = (uint32_t)size;
        used += size;
        fake.bytes += size;
    }
    errand->done = true;
    fake.held = NULL;
    return true;
}
