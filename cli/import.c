#include "cli/import.h"

#include "cli/command.h"

#include <stdio.h>

static const struct zc_import_format *const formats[] = {&zc_fxt_format, &zc_cpuprofile_format};

bool import_open(struct import *import, const uint8_t *start, struct zc_outlet out)
{
    for (size_t i = 0; i < ZC_COUNT(formats); i++) {
        if (formats[i]->recognises(start)) {
            *import = (struct import){
                formats[i], allocated(formats[i]->open(allocated(zc_composer_new()))), out};
            return true;
        }
    }
    return false;
}

static void hand_on(struct import *import)
{
    struct zc_buffer *composed = &import->importer->composer->out;
    if (composed->failed)
        die("out of memory");
    if (composed->size)
        import->out.write(import->out.context, composed->data, composed->size);
    composed->size = 0;
}

bool import_feed(struct import *import, const uint8_t *bytes, size_t size)
{
    bool takes_more = import->format->feed(import->importer, bytes, size);
    hand_on(import);
    return takes_more;
}

void import_close(struct import *import, char *problem, size_t capacity)
{
    struct zc_composer *composer = import->importer->composer;
    while (import->format->drain(import->importer))
        hand_on(import);
    hand_on(import);
    snprintf(problem, capacity, "%s", import->importer->problem);
    import->format->free(import->importer);
    zc_composer_free(composer);
}
