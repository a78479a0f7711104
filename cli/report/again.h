/* The second reading of a recording. */
#ifndef ZC_CLI_REPORT_AGAIN_H
#define ZC_CLI_REPORT_AGAIN_H

#include "cli/show.h"
#include "cli/source.h"

/* Decodes all that `loaded` has kept, to its end, and shows progress on a terminal. */
static inline void read_again(struct source *source, const struct source *loaded)
{
    const uint64_t step = 16 << 20;
    for (uint64_t shown = 0; source_read_again(source, loaded);) {
        if (source->size - shown < step)
            continue;
        shown = source->size;
        show_progress("Reading again: %.0f%% of %s", 100.0 * (double)shown / (double)loaded->size,
                      show_bytes((double)loaded->size).text);
    }
    clear_progress();
    if (source->size != loaded->size)
        die("the recording could not be read a second time");
    source_finish(source);
}

#endif
