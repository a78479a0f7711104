#include "client/errands.h"

#include "client/clock.h"
#include "client/linux/loaded.h"
#include "client/modules.h"
#include "symbols/image.h"
#include "symbols/load.h"

#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    IMAGES_MAX = 256, /* A host may reload plug-ins without end. */
    ERRAND_NANOSECONDS = 20 * 1000 * 1000
};

static _Atomic bool withholds_code; /* Sequentially consistent: it is on no hot path. */

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* For the images. */
static struct opened {
    const struct zc_module *module;
    struct zc_image *image; /* Null if it could not be opened. */
} images[IMAGES_MAX];
static size_t images_opened;

/* The parent's worker may have been in the middle of any. Leak checkers need to see them kept. */
void zc_errands_after_fork(void)
{
    static volatile struct opened parents[IMAGES_MAX] __attribute__((used));
    for (size_t i = 0; i < zc_min(images_opened, IMAGES_MAX); i++) {
        parents[i].image = images[i].image;
        images[i] = (struct opened){0};
    }
    images_opened = 0;
    pthread_mutex_init(&lock, NULL);
}

void zc_errands_withhold_code(bool withhold)
{
    withholds_code = withhold;
}

static struct zc_image *image_of(const struct zc_names *names, const struct zc_module *module)
{
    for (size_t i = 0; i < zc_min(images_opened, IMAGES_MAX); i++) {
        if (images[i].module == module)
            return images[i].image;
    }

    struct opened *oldest = &images[images_opened++ % IMAGES_MAX];
    zc_image_close(oldest->image);
    bool immutable;
    int fd = zc_module_open(module, &immutable);
    *oldest = (struct opened){
        module, zc_image_open(module, zc_names_string(names, module->path).data, fd, immutable)};
    if (fd >= 0)
        close(fd);
    return oldest->image;
}

/* From the file and never from memory, where the module may be unloaded at any moment. */
static size_t read_code(const struct zc_module *module, const struct zc_image *image,
                        struct zc_lookup lookup, uint8_t *code)
{
    int fd = zc_module_open(module, &(bool){0});
    if (fd < 0)
        return 0;
    bool whole = zc_image_code(image, fd, lookup.key, code, lookup.size);
    close(fd);
    return whole ? lookup.size : 0;
}

/* A file that is newer than both the start and all our code is not what the lines refer to. */
static size_t read_source(const char *path, uint64_t start, uint8_t *text)
{
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode) || file.st_size > ZC_ANSWER_MAX ||
        file.st_mtime > (time_t)zc_max(start, zc_modules_newest()))
        return 0;
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (fd < 0)
        return 0;
    bool whole = read(fd, text, (size_t)file.st_size) == file.st_size;
    close(fd);
    return whole ? (size_t)file.st_size : 0;
}

struct nameless {
    const struct zc_module *module;
    uint64_t address;
    struct zc_loaded_function function;
};

static void find_nameless(void *context, unsigned long long unloads)
{
    (void)unloads;
    struct nameless *code = context;
    uintptr_t in_memory = zc_address_in(0, code->address);
    struct zc_extent loaded = zc_module_around(in_memory);
    if (loaded.size && loaded.alias + loaded.start == code->module->start)
        code->function = zc_loaded_function_at(in_memory);
}

/* Stripped code still has an unwind table, which lets the samples of one function count together.
 */
static size_t name_by_offset(const struct zc_names *names, struct nameless code, uint8_t *answer)
{
    zc_load_hold(find_nameless, &code);
    if (!code.function.size)
        return 0;
    char name[NAME_MAX + 32];
    uint64_t start = code.address - zc_address_in(0, code.address) + code.function.start;
    snprintf(name, sizeof name, "%.*s+0x%" PRIx64, NAME_MAX,
             basename(zc_names_string(names, code.module->path).data), start - code.module->bias);
    struct zc_code_frame frame = {.function = zc_text_of(name),
                                  .file = zc_text_of(NULL),
                                  .symbol = start,
                                  .symbol_size = code.function.size,
                                  .symbol_file = zc_text_of(NULL)};
    return (size_t)(zc_frame_pack(answer, &frame) - answer);
}

static size_t read_module(const struct zc_names *names, struct zc_lookup lookup, uint8_t *answer)
{
    const struct zc_module *module = zc_names_module_at(names, lookup.key);
    struct zc_image *image = module ? image_of(names, module) : NULL;
    if (!image)
        return 0;
    if (lookup.kind != ZC_LOOKUP_FRAMES)
        return read_code(module, image, lookup, answer);
    size_t size = zc_image_frames(image, lookup.key, answer);
    return size ? size : name_by_offset(names, (struct nameless){module, lookup.key, {0}}, answer);
}

void zc_errand_run(struct zc_errand *errand, const struct zc_names *names, uint64_t start)
{
    uint64_t deadline = zc_nanoseconds(CLOCK_MONOTONIC) + ERRAND_NANOSECONDS;
    size_t used = 0;

    /* Not under the lock, for which a holder of the loader's may be waiting: see naming.c. */
    if (errand->lookups[errand->answered].kind != ZC_LOOKUP_SOURCE)
        zc_images_prepare();
    pthread_mutex_lock(&lock);
    do {
        struct zc_lookup lookup = errand->lookups[errand->answered];
        uint8_t *answer = errand->answers + used;
        size_t size = 0;
        if (lookup.kind == ZC_LOOKUP_FRAMES || !withholds_code)
            size = lookup.kind == ZC_LOOKUP_SOURCE ? read_source(errand->path, start, answer)
                                                   : read_module(names, lookup, answer);
        errand->sizes[errand->answered++] = (uint32_t)size;
        used += size;
    } while (errand->answered < errand->count && used + ZC_ANSWER_MAX <= sizeof errand->answers &&
             zc_nanoseconds(CLOCK_MONOTONIC) < deadline);
    pthread_mutex_unlock(&lock);
}
