/* What stands between a stack and its symbols: packed frames, marks, named files and the queue. */
#include "protocol/marks.h"
#include "protocol/memory.h"
#include "protocol/resolved.h"
#include "protocol/tracy/branches.h"
#include "protocol/tracy/sources.h"
#include "tests/unit/support/capture.h"
#include "tests/unit/support/peer.h"

#include <criterion/criterion.h>

static struct zc_text pack(uint8_t *packed, const char *function)
{
    struct zc_code_frame frame = {zc_text_of(function), zc_text_of("file.c"), .line = 7};
    return (struct zc_text){(const char *)packed, (size_t)(zc_frame_pack(packed, &frame) - packed)};
}

Test(symbols, only_a_whole_frame_unpacks)
{
    uint8_t packed[ZC_PACKED_FRAME_MAX];
    struct zc_text whole = pack(packed, "function");
    struct zc_code_frame frame;
    for (size_t size = 0; size < whole.size; size++)
        cr_assert_not(zc_frame_unpack(&(struct zc_text){whole.data, size}, &frame));
    cr_assert(zc_frame_unpack(&whole, &frame));
    cr_assert_str_eq(frame.function.data, "function");
    cr_assert(frame.line == 7 && whole.size == 0);
}

Test(symbols, marks_only_rise)
{
    struct zc_marks marks = {0};
    cr_assert(zc_marks_raise(&marks, 255, 1, 3) && zc_marks_raise(&marks, 250, 300, 2));
    for (uint64_t address = 0; address < 1000; address++)
        cr_assert_eq(zc_mark_of(&marks, address),
                     address == 255 ? 3 : 2 * (address >= 250 && address < 550));
    zc_marks_free(&marks);
}

static uint32_t spell(struct zc_sources *sources, const char *path)
{
    char padded[36] = {0};
    memcpy(padded, path, strlen(path));
    zc_sources_spell(sources, (struct zc_query){.kind = ZC_QUERY_TRANSFER, .key = UINT64_MAX});
    for (const char *part = padded; part != padded + sizeof padded; part += 12)
        zc_sources_spell(sources, (struct zc_query){ZC_QUERY_TRANSFER_PART, zc_load64(part),
                                                    zc_load32(part + 8)});
    return zc_sources_spelled(sources);
}

Test(symbols, only_a_named_file_can_be_spelled)
{
    static struct zc_sources sources;
    uint32_t number = zc_sources_name(&sources, zc_text_of("/project/source/main.c"));
    cr_assert(number && spell(&sources, "/project/source/main.c") == number);
    cr_assert_not(spell(&sources, "/project/source/main.") || spell(&sources, ""));
    zc_sources_free(&sources);
}

Test(symbols, branches_of_both_architectures)
{
    int64_t target;
    cr_assert(
        zc_branch_at(ZC_CPU_X86_64, (struct zc_text){"\x90\xe8\xf0\xff\xff\xff", 6}, 1, &target));
    cr_assert_eq(target, -10);
    cr_assert_not(zc_branch_at(ZC_CPU_X86_64, (struct zc_text){"\xe8\xf0\xff\xff", 4}, 0, &target));
    cr_assert(zc_branch_at(ZC_CPU_ARM64, (struct zc_text){"\xfe\xff\xff\x97", 4}, 0, &target));
    cr_assert_eq(target, -8);
}

Test(symbols, conditional_branches_are_found_only_if_whole_and_aligned)
{
    static const struct {
        enum zc_cpu cpu;
        struct zc_text code;
        int64_t target;
    } branches[] = {
        {ZC_CPU_X86_64, {"\x0f\x84\x10\x00\x00\x00", 6}, 22}, /* je */
        {ZC_CPU_X86_64, {"\x75\xfc", 2}, -2},                 /* jne, short */
        {ZC_CPU_ARM64, {"\xe1\xff\xff\x54", 4}, -4},          /* b.ne */
    };
    int64_t target;
    for (size_t i = 0; i < ZC_COUNT(branches); i++) {
        struct zc_text code = branches[i].code;
        cr_assert(zc_branch_at(branches[i].cpu, code, 0, &target) && target == branches[i].target);
        code.size--;
        cr_assert_not(zc_branch_at(branches[i].cpu, code, 0, &target));
    }
    cr_assert_not(
        zc_branch_at(ZC_CPU_ARM64, (struct zc_text){"\0\xe1\xff\xff\x54", 5}, 1, &target));
}

/* ---- With a resolver that answers when the test says so ------------------------------------- */

static struct zc_errand *held;

static bool hold(struct zc_errand *errand)
{
    held = errand;
    return true;
}

static void discard(struct zc_errand *errand)
{
    zc_free(errand, sizeof *errand);
    held = NULL;
}

static void answer_one(void)
{
    held->sizes[held->answered++] = (uint32_t)pack(held->answers, "resolved").size;
    held->done = true;
}

static struct zc_capture *capture_with_stack(bool (*submit)(struct zc_errand *))
{
    static struct zc_resolver resolver;
    resolver = (struct zc_resolver){submit, discard};
    struct zc_capture *capture = capture_new(NULL, MIB, 0);
    capture->resolver = &resolver;
    zc_names_add_stack(capture->names, NAME_STACK);
    return capture;
}

Test(symbols, a_recording_ends_after_its_symbols)
{
    struct zc_capture *capture = capture_with_stack(hold);
    struct peer *peer = peer_new(capture, ZC_PROTOCOL_NATIVE);
    peer_catch_up(peer);
    zc_session_finish(&peer->session);
    for (int i = 0; i < 2; i++) {
        peer_catch_up(peer);
        cr_assert(zc_session_awaits_resolver(&peer->session) && !peer->decoder->complete);
        answer_one();
    }
    peer_catch_up(peer);
    cr_assert(peer->decoder->complete);

    struct zc_stack_frame frames[4];
    cr_assert_eq(zc_decoder_frames(peer->decoder, NAME_STACK, frames, 4), 2);
    cr_assert_str_eq(frames[1].function, "resolved");
    cr_assert_eq(zc_decoder_frames(peer->decoder, NAME_STACK, frames, 1), 1);
    cr_assert_eq(zc_decoder_frames(peer->decoder, UINT32_MAX, frames, 4), 0);
    peer_free(peer);
    capture_free(capture);
}

Test(symbols, a_peer_that_leaves_gives_its_errand_up)
{
    struct zc_capture *capture = capture_with_stack(hold);
    struct peer *peer = peer_new(capture, ZC_PROTOCOL_NATIVE);
    peer_catch_up(peer);
    cr_assert_not_null(held);
    peer_free(peer);
    cr_assert_null(held);
    capture_free(capture);
}

static bool refuse(struct zc_errand *errand)
{
    (void)errand;
    return false;
}

Test(symbols, a_resolver_that_cannot_work_does_not_hold_up_the_end)
{
    struct zc_capture *capture = capture_with_stack(refuse);
    struct peer *peer = peer_new(capture, ZC_PROTOCOL_NATIVE);
    peer_catch_up(peer);
    peer_finish(peer);
    peer_free(peer);
    capture_free(capture);
}
