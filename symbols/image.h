/*
 * A module's file and its debug information: addresses to functions, lines and machine code.
 *
 * All of this uses malloc and may take long. One thread at a time may call it.
 */
#ifndef ZC_SYMBOLS_IMAGE_H
#define ZC_SYMBOLS_IMAGE_H

#include "protocol/stack.h"

struct zc_image;

/* Loads libdw ahead of its first use. This one is for any thread. */
void zc_images_prepare(void);

/*
 * Reads what it needs from `fd`, which the caller then closes. That may be -1, or a file with
 * another build id, in which case only a separate debug file can help. A file that is not
 * `immutable` is never mapped, since truncating it would then kill us.
 *
 * Returns null if out of memory or without libdw. `module` and `path` must outlive the image.
 */
struct zc_image *zc_image_open(const struct zc_module *module, const char *path, int fd,
                               bool immutable);
void zc_image_close(struct zc_image *image);

/* Writes at most ZC_TEXT_MAX bytes of packed frames. Returns how many: 0 if nothing is known. */
size_t zc_image_frames(struct zc_image *image, uint64_t address, uint8_t *packed);

/* Reads machine code, if `fd` is still the file that the image was made from. */
bool zc_image_code(const struct zc_image *image, int fd, uint64_t address, uint8_t *code,
                   size_t size);

#endif
