#include "fuzz/importing.h"

#include "protocol/decoder.h"
#include "tests/unit/support/memory.h"
#include "tests/unit/support/require.h"
#include "tests/unit/support/rules.h"

static void take(void *rules, const struct zc_event *event)
{
    REQUIRE_KEPT(rules_take(rules, event));
}

static void check_recording(const struct zc_buffer *recording)
{
    struct rules rules = {0};
    struct zc_decoder *decoder = zc_decoder_new((struct zc_sink){take, &rules});
    REQUIRE(zc_decoder_feed(decoder, recording->data, recording->size) ==
            (ptrdiff_t)recording->size);
    zc_decoder_finish(decoder, recording->data, 0);
    REQUIRE(!decoder->damaged_bytes && !decoder->missed);
    zc_decoder_free(decoder);
    rules_free(&rules);
}

/* Returns the number of events. */
static uint64_t import(const struct zc_import_format *format, struct zc_text file, size_t piece,
                       size_t first_refusal)
{
    memory_plan((struct shortage){first_refusal - 1, first_refusal != 0});
    struct zc_composer *composer = zc_composer_new();
    struct zc_importer *importer = composer ? format->open(composer) : NULL;
    uint64_t events = 0;
    if (importer) {
        for (size_t at = 0; at < file.size; at += zc_min(piece, file.size)) {
            if (!format->feed(importer, (const uint8_t *)file.data + at,
                              zc_min(piece, file.size - at))) {
                REQUIRE(*importer->problem);
                break;
            }
        }
        while (format->drain(importer))
            continue;
        memory_restore();
        if (composer->out.size && !composer->out.failed)
            check_recording(&composer->out);
        events = composer->capture.log->events;
        format->free(importer);
    }
    zc_composer_free(composer);
    memory_restore();
    REQUIRE(memory_in_use() == 0);
    return events;
}

void fuzz_import(const struct zc_import_format *format, const uint8_t *data, size_t size)
{
    if (size < 2)
        return;
    struct zc_text file = {(const char *)data + 2, size - 2};
    uint64_t at_once = import(format, file, SIZE_MAX, 0);
    REQUIRE(!data[0] || import(format, file, data[0], data[1]) == at_once || data[1]);
}
