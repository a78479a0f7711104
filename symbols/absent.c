/* What stands for this folder in a build without libdw. */
#include "symbols/image.h"

void zc_images_prepare(void)
{
}

struct zc_image *zc_image_open(const struct zc_module *module, const char *path, int fd,
                               bool immutable)
{
    (void)module, (void)path, (void)fd, (void)immutable;
    return NULL;
}

void zc_image_close(struct zc_image *image)
{
    (void)image;
}

size_t zc_image_frames(struct zc_image *image, uint64_t address, uint8_t *packed)
{
    (void)image, (void)address, (void)packed;
    return 0;
}

bool zc_image_code(const struct zc_image *image, int fd, uint64_t address, uint8_t *code,
                   size_t size)
{
    (void)image, (void)fd, (void)address, (void)code, (void)size;
    return false;
}
