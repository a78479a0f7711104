#include "cli/serve/symbols.h"

#include "cli/command.h"
#include "protocol/memory.h"
#include "symbols/image.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct zc_decoder *recording;
static struct zc_map images; /* Of struct zc_image *, by the start of the module. */

static int open_module(const struct zc_module *module)
{
    const char *path = zc_names_string(recording->names, module->path).data;
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return -1;
    return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
}

static size_t read_module(struct zc_lookup lookup, uint8_t *answer)
{
    const struct zc_module *module = zc_names_module_at(recording->names, lookup.key);
    if (!module || !module->build_id_size || module->build_id_size > ZC_BUILD_ID_MAX)
        return 0;
    struct zc_image **image = zc_map_find(&images, module->start);
    int fd = !image || lookup.kind == ZC_LOOKUP_CODE ? open_module(module) : -1;
    if (!image) {
        image = allocated(zc_map_add(&images, module->start, sizeof(struct zc_image *)));
        *image =
            zc_image_open(module, zc_names_string(recording->names, module->path).data, fd, false);
    }

    size_t size = 0;
    if (*image && lookup.kind == ZC_LOOKUP_FRAMES)
        size = zc_image_frames(*image, lookup.key, answer);
    else if (*image && fd >= 0 && zc_image_code(*image, fd, lookup.key, answer, lookup.size))
        size = lookup.size;
    if (fd >= 0)
        close(fd);
    return size;
}

/* Source files come from the recording alone, or it could name any file of ours to be sent out. */
static size_t look_up(struct zc_lookup lookup, const char *path, uint8_t *answer)
{
    const struct zc_resolved *resolved = &recording->resolved;
    struct zc_text known;
    if (lookup.kind == ZC_LOOKUP_SOURCE) {
        known = zc_resolved_source(resolved, recording->names, path);
    } else {
        known = lookup.kind == ZC_LOOKUP_CODE
                    ? zc_resolved_code(resolved, lookup.key, lookup.size)
                    : zc_resolved_packed(resolved, recording->names, lookup.key);
        if (!known.size)
            return read_module(lookup, answer);
    }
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

const struct zc_resolver *symbols_open(const struct zc_decoder *decoder)
{
    static const struct zc_resolver resolver = {submit, abandon};
    recording = decoder;
    return &resolver;
}

void symbols_close(void)
{
    ZC_MAP_FOR_EACH (slot, &images)
        zc_image_close(*(struct zc_image **)slot->object);
    zc_map_free(&images);
}
