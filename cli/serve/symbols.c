#include "cli/serve/symbols.h"

#include "protocol/memory.h"

static struct source *recording;

/* Source files come from the recording alone, or it could name any file of ours to be sent out. */
static size_t look_up(struct zc_lookup lookup, const char *path, uint8_t *answer)
{
    const struct zc_resolved *resolved = &recording->decoder->resolved;
    const struct zc_names *names = recording->decoder->names;
    struct zc_text known;
    if (lookup.kind == ZC_LOOKUP_SOURCE)
        known = zc_resolved_source(resolved, names, path);
    else if (lookup.kind == ZC_LOOKUP_CODE)
        known = zc_resolved_code(resolved, lookup.key, lookup.size);
    else
        known = zc_resolved_packed(resolved, names, lookup.key);
    if (lookup.kind == ZC_LOOKUP_CODE && !known.size)
        return modules_code(&recording->modules, lookup.key, answer, lookup.size) ? lookup.size : 0;
    memcpy(answer, known.data, known.size);
    return known.size;
}

static bool submit(struct zc_errand *errand)
{
    for (size_t used = 0;
         errand->answered < errand->count && used + ZC_ANSWER_MAX <= sizeof errand->answers;) {
        size_t size =
            look_up(errand->lookups[errand->answered], errand->path, errand->answers + used);
        errand->sizes[errand->answered++] = (uint32_t)size;
        used += size;
    }
    errand->done = true;
    return true;
}

static void abandon(struct zc_errand *errand)
{
    zc_free(errand, sizeof *errand);
}

const struct zc_resolver *symbols_resolver(struct source *source)
{
    static const struct zc_resolver resolver = {submit, abandon};
    recording = source;
    return &resolver;
}
