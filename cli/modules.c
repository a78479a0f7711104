#include "cli/modules.h"

#include "cli/command.h"
#include "symbols/image.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* A recording may name any path, and opening a device can have effects. */
static int open_file(const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return -1;
    return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
}

static const char *path_of(const struct modules *modules, const struct zc_module *module)
{
    return zc_names_string(modules->names, module->path).data;
}

/* Without a build id, nothing says that a file is the one that ran. */
static struct zc_image *image_of(struct modules *modules, const struct zc_module *module)
{
    if (!module || !module->build_id_size)
        return NULL;
    struct zc_image **image = zc_map_find(&modules->images, module->start);
    if (!image) {
        int fd = open_file(path_of(modules, module));
        image = allocated(zc_map_add(&modules->images, module->start, sizeof(struct zc_image *)));
        *image = zc_image_open(module, path_of(modules, module), fd, false);
        if (fd >= 0)
            close(fd);
    }
    return *image;
}

struct zc_text modules_frames(void *context, uint64_t address)
{
    static uint8_t packed[ZC_TEXT_MAX];
    struct modules *modules = context;
    struct zc_text *frames = zc_map_find(&modules->frames, address);
    if (frames)
        return *frames;

    struct zc_image *image = image_of(modules, zc_names_module_at(modules->names, address));
    if (!image)
        return zc_text_of(NULL);
    size_t size = zc_image_frames(image, address, packed);
    frames = allocated(zc_map_add(&modules->frames, address, sizeof *frames));
    return *frames = (struct zc_text){memcpy(allocated(malloc(size + 1)), packed, size), size};
}

bool modules_code(struct modules *modules, uint64_t address, uint8_t *code, size_t size)
{
    const struct zc_module *module = zc_names_module_at(modules->names, address);
    const struct zc_image *image = image_of(modules, module);
    int fd = image ? open_file(path_of(modules, module)) : -1;
    if (fd < 0)
        return false;
    bool is_read = zc_image_code(image, fd, address, code, size);
    close(fd);
    return is_read;
}

void modules_free(struct modules *modules)
{
    ZC_MAP_FOR_EACH (slot, &modules->images)
        zc_image_close(*(struct zc_image **)slot->object);
    ZC_MAP_FOR_EACH (slot, &modules->frames)
        free((void *)((const struct zc_text *)slot->object)->data);
    zc_map_free(&modules->images);
    zc_map_free(&modules->frames);
}
