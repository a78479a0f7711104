/*
 * Recordings. The input is three bytes (a mode, the size of a read, which allocation fails) and
 * then the content. A mutation seldom keeps a checksum right, so two of the modes add the frames.
 */
#include "protocol/decoder.h"
#include "fuzz/target.h"
#include "protocol/describe.h"
#include "tests/unit/support/choices.h"
#include "tests/unit/support/memory.h"
#include "tests/unit/support/require.h"
#include "tests/unit/support/rules.h"

#include <errno.h>

enum mode {
    MODE_FILE,   /* The content is the file. */
    MODE_BLOCKS, /* It is native blocks, for one frame. */
    MODE_PIECES, /* It is pieces, each with five bytes from which a block's header is made. */
    MODES
};

struct reading {
    struct zc_decoder *decoder;
    struct rules rules;
    uint64_t digest;
};

static void add_piece(struct zc_buffer *file, struct choices *choices)
{
    uint8_t type = choose_byte(choices);
    struct zc_block_header header = {.type = type % 8, .time = 1ULL << type / 4};
    header.number = choose_byte(choices) % 8;
    header.events = choose_byte(choices);
    header.op_count = choose_byte(choices) % 64;
    header.args_size = choose_byte(choices);

    uint8_t block[sizeof header + 2 * 64 + 256];
    size_t size = sizeof header + 2 * (size_t)header.op_count + header.args_size;
    memcpy(block, &header, sizeof header);
    for (size_t i = sizeof header; i < size; i++)
        block[i] = choose_byte(choices);
    zc_frame_write(file, block, size);
}

static struct zc_buffer make_file(enum mode mode, struct choices *choices)
{
    struct zc_buffer file = {0};
    if (mode == MODE_FILE) {
        zc_buffer_append(&file, choices->data, choices->left);
        return file;
    }
    zc_frame_write_header(&file);
    if (mode == MODE_BLOCKS && choices->left)
        zc_frame_write(&file, choices->data, zc_min(choices->left, ZC_FRAME_RAW_MAX));
    while (mode == MODE_PIECES && choices->left)
        add_piece(&file, choices);
    return file;
}

static void digest(struct reading *reading, uint64_t value)
{
    reading->digest = (reading->digest ^ value) * 0x100000001b3U;
}

static void digest_text(struct reading *reading, struct zc_text text)
{
    for (size_t i = 0; i < text.size; i++)
        digest(reading, (uint8_t)text.data[i]);
}

static void digest_stack(struct reading *reading, uint32_t stack)
{
    struct zc_stack_frame frames[8];
    size_t count = zc_decoder_frames(reading->decoder, stack, frames, ZC_COUNT(frames));
    REQUIRE(count <= ZC_COUNT(frames));
    for (size_t i = 0; i < count; i++) {
        digest(reading, frames[i].address ^ frames[i].offset);
        digest(reading, frames[i].line + frames[i].inlined);
        digest(reading, strlen(frames[i].function) + strlen(frames[i].file));
        digest(reading, strlen(frames[i].module));
    }
}

/* Symbols may follow their use, so a reader looks again at the end. */
static void digest_definitions(struct reading *reading)
{
    const struct zc_names *names = reading->decoder->names;
    for (uint32_t handle = 0; handle < 2 * ZC_STRING_FIRST; handle++)
        digest_stack(reading, handle);
    for (uint32_t i = 0; i < zc_names_module_count(names); i++) {
        const struct zc_module *module = &names->modules[i];
        REQUIRE(module->build_id_size <= sizeof module->build_id);
        digest_text(reading, zc_names_string(names, module->path));
    }
}

/* Looks at all that a reader might. */
static void take(void *context, const struct zc_event *event)
{
    struct reading *reading = context;
    const struct zc_names *names = reading->decoder->names;
    REQUIRE_KEPT(rules_take(&reading->rules, event));
    digest(reading, event->kind);
    digest(reading, event->time);
    digest(reading, event->value);
    digest_text(reading, (struct zc_text){event->text, event->size});
    digest_text(reading, zc_names_label(names, event->id));
    digest_text(reading, zc_names_string(names, event->id));
    digest_stack(reading, event->kind == ZC_EV_MESSAGE ? (uint32_t)event->value : event->aux);
    digest_stack(reading, zc_alloc_stack(event));
    if (event->kind == ZC_EV_REPAIR || event->kind == ZC_EV_DROPS || event->kind == ZC_EV_GAP) {
        char line[ZC_DESCRIPTION_MAX];
        REQUIRE(zc_describe(line, event, names).size < sizeof line);
    }
}

/* Returns a digest of what came out. */
static uint64_t read_file(const struct zc_buffer *file, size_t read_size, size_t first_refusal)
{
    struct reading reading = {0};
    memory_plan((struct shortage){first_refusal - 1, first_refusal != 0});
    reading.decoder = zc_decoder_new((struct zc_sink){take, &reading});
    if (!reading.decoder)
        return 0;

    size_t taken = 0;
    ptrdiff_t result = 0;
    for (size_t offered = 0; offered < file->size && result >= 0;) {
        offered += zc_min(read_size, file->size - offered);
        result = zc_decoder_feed(reading.decoder, file->data + taken, offered - taken);
        taken += result > 0 ? (size_t)result : 0;
        REQUIRE(result < 0 || (taken <= offered && offered - taken < ZC_FRAME_MAX));
    }
    REQUIRE(result >= 0 || result == -EILSEQ || result == -EPROTONOSUPPORT);
    zc_decoder_finish(reading.decoder, file->data + taken, file->size - taken);
    REQUIRE(reading.rules.open == 0 || first_refusal);
    REQUIRE(memchr(reading.decoder->process.name, 0, sizeof reading.decoder->process.name));
    REQUIRE(memchr(reading.decoder->process.host, 0, sizeof reading.decoder->process.host));

    digest_definitions(&reading);
    digest(&reading, reading.decoder->damaged_bytes);
    digest(&reading, reading.decoder->missed);
    zc_decoder_free(reading.decoder);
    rules_free(&reading.rules);
    return reading.digest;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 3)
        return 0;
    struct choices choices = {.data = data + 3, .left = size - 3};
    struct zc_buffer file = make_file(data[0] % MODES, &choices);
    size_t read_size = data[1];
    size_t first_refusal = data[2];

    /* How the bytes arrive makes no difference. */
    uint64_t at_once = read_file(&file, SIZE_MAX, first_refusal);
    REQUIRE(!read_size || read_file(&file, read_size, first_refusal) == at_once);

    memory_restore();
    zc_buffer_free(&file);
    REQUIRE(memory_in_use() == 0);
    return 0;
}
