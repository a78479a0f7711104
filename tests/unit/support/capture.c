#include "tests/unit/support/capture.h"

#include "tests/unit/support/require.h"
#include "tests/unit/support/trace.h"

struct owner {
    struct zc_capture capture;
    struct zc_names *own_names;
};

struct fake_spill fake_spill;

static const uint8_t *store(const uint8_t *bytes, size_t size, uint64_t used)
{
    REQUIRE(used <= fake_spill.size);
    if (fake_spill.full)
        return NULL;
    uint8_t *copy = malloc(size);
    REQUIRE(copy);
    fake_spill.size += size;
    fake_spill.copies++;
    return memcpy(copy, bytes, size);
}

static void release(const uint8_t *copy, size_t size)
{
    fake_spill.size -= size;
    fake_spill.copies--;
    free((uint8_t *)copy);
}

struct zc_names *sample_names(void)
{
    static const char *const strings[] = {"alpha", "beta", "Frame", "main.c"};
    static const uint64_t stack[] = {0x401000, 0x402000};
    struct zc_names *names = zc_names_new();
    REQUIRE(names);
    for (uint32_t i = NAME_ALPHA; i < NAME_STACK; i++)
        REQUIRE(zc_names_define_string(names, i, zc_text_of(strings[i - NAME_ALPHA])));
    REQUIRE(zc_names_define_string(names, NAME_STACK,
                                   (struct zc_text){(const char *)stack, sizeof stack}));
    for (uint32_t i = OUTER; i < LOCATION_FREE; i++) {
        struct zc_location location = {.name = i == OUTER ? NAME_ALPHA : 0,
                                       .function = NAME_BETA,
                                       .file = NAME_FILE,
                                       .line = 10 * (i - OUTER + 1),
                                       .color = 0x102030};
        REQUIRE(zc_names_define_location(names, i, &location));
    }
    return names;
}

struct zc_capture *capture_new(struct zc_names *names, uint64_t history, uint64_t spill_limit)
{
    struct owner *owner = malloc(sizeof *owner);
    REQUIRE(owner);
    fake_spill = (struct fake_spill){0};
    owner->own_names = names ? NULL : sample_names();
    owner->capture = (struct zc_capture){
        .process = {.start = START,
                    .start_unix = 1700000000123456789,
                    .pid = 4321,
                    .cpu = ZC_CPU_ARM64,
                    .name = "sample",
                    .host = "OS: any\n"},
        .names = names ? names : owner->own_names,
        .log = zc_log_new(history, (struct zc_spill){store, release, spill_limit}, START),
    };
    REQUIRE(owner->capture.log);
    return &owner->capture;
}

void capture_free(struct zc_capture *capture)
{
    struct owner *owner = (struct owner *)capture;
    zc_log_free(capture->log);
    zc_names_free(owner->own_names);
    free(owner);
    REQUIRE(fake_spill.copies == 0 && fake_spill.size == 0);
}

void capture_add(struct zc_capture *capture, const struct zc_event *events, size_t count)
{
    for (size_t i = 0; i < count; i++)
        zc_log_add(capture->log, events[i]);
    zc_log_seal(capture->log);
}

size_t capture_flood(struct zc_capture *capture, size_t size)
{
    static const char text[60000];
    size_t count = size / sizeof text + 1;
    zc_log_add(capture->log, THREAD(1));
    for (size_t i = 0; i < count; i++)
        zc_log_add(capture->log,
                   EVENT(MESSAGE, .time = capture->log->now, .text = text, .size = sizeof text));
    zc_log_seal(capture->log);
    return count;
}
