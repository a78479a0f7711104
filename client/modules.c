#include "client/modules.h"

#include "client/intern.h"
#include "client/linux/loaded.h"
#include "client/unnoticed.h"
#include "net/descriptor.h"
#include "protocol/stack.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    HINTS = 1 << 10,
    KEPT_FILES_MAX = 64
};

/* What we know of each of names->modules. It is written before that is published. */
struct note {
    struct zc_extent extent;
    uint32_t name;             /* The loader's, as a string handle. */
    struct zc_descriptor file; /* A plug-in's is often replaced or deleted while we run. */
    struct timespec written;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* For adding. Interning comes after. */
static struct zc_names *names;
static struct note notes[ZC_MODULES_MAX];
static size_t kept_files;
static char path[PATH_MAX]; /* Under the lock, since the caller's stack may be a small one. */

/* Release and acquire: a note is written before either of these points to it. */
static const struct note *_Atomic lasting[2]; /* The program and this library cannot go away. */
static const struct note *_Atomic hints[HINTS];

void zc_modules_init(struct zc_names *all_names)
{
    if (!names)
        names = all_names;
}

const struct zc_names *zc_modules_names(void)
{
    return names;
}

void zc_modules_after_fork(void)
{
    pthread_mutex_init(&lock, NULL);
    for (uint32_t i = 0; names && i < zc_names_module_count(names); i++) {
        zc_descriptor_close(notes[i].file);
        notes[i].file = (struct zc_descriptor){0};
    }
}

/* The loader gives a second plug-in the first one's address, and even its link map. */
static bool describes(const struct note *note, const struct zc_loaded *loaded)
{
    if (note->extent.start != loaded->start || note->extent.size != loaded->end - loaded->start)
        return false;
    const struct zc_module *module = &names->modules[note - notes];
    struct zc_text id = zc_loaded_build_id(loaded);
    return zc_min(id.size, ZC_BUILD_ID_MAX) == module->build_id_size &&
           memcmp(id.data, module->build_id, module->build_id_size) == 0 &&
           strcmp(names->strings[note->name]->text, loaded->name) == 0;
}

static uint64_t next_generation(const struct zc_loaded *loaded)
{
    uint64_t generation = 0;
    for (uint32_t i = 0; i < zc_names_module_count(names); i++) {
        struct zc_extent other = notes[i].extent;
        if (other.start < loaded->end && loaded->start < other.start + other.size)
            generation = zc_max(generation, (other.alias >> ZC_GENERATION_SHIFT) + 1);
    }
    return generation;
}

_Static_assert((int)ZC_MODULES_MAX <= (int)ZC_GENERATION_NONE, "each may need its own generation");

static bool is_plug_in(const struct zc_loaded *loaded)
{
    return loaded->name[0] && path[0] == '/' && strncmp(path, "/usr/", 5) != 0 &&
           strncmp(path, "/lib", 4) != 0;
}

static const struct note *add(const struct zc_loaded *loaded)
{
    uint32_t index = zc_names_module_count(names);
    uint32_t name = zc_intern_text(zc_text_of(loaded->name));
    if (index == ZC_MODULES_MAX || name == ZC_STRING_OVERFLOW || loaded->end >> ZC_GENERATION_SHIFT)
        return NULL;

    zc_loaded_path(loaded, path);
    struct stat file = {0};
    stat(path, &file);
    uint64_t alias = zc_address_in(next_generation(loaded), 0);
    bool keep = is_plug_in(loaded) && kept_files < KEPT_FILES_MAX;
    kept_files += keep;
    struct zc_text id = zc_loaded_build_id(loaded);
    notes[index] = (struct note){
        .extent = {loaded->start, loaded->end - loaded->start, alias, loaded->name[0] && !id.size},
        .name = name,
        .file = zc_descriptor_adopt(keep ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1),
        .written = file.st_mtim,
    };

    struct zc_module module = {
        .start = alias + loaded->start,
        .end = alias + loaded->end,
        .bias = alias + loaded->bias,
        .path = zc_intern_text(zc_text_of(path)),
        .build_id_size = (uint32_t)zc_min(id.size, ZC_BUILD_ID_MAX),
    };
    memcpy(module.build_id, id.data, module.build_id_size);
    zc_names_add_module(names, &module);
    return &notes[index];
}

static const struct note *find(const struct zc_loaded *loaded)
{
    for (uint32_t i = zc_names_module_count(names); i-- > 0;) {
        if (describes(&notes[i], loaded))
            return &notes[i];
    }
    return NULL;
}

static __attribute__((noinline)) const struct note *find_or_add(const struct zc_loaded *loaded)
{
    const struct note *note = find(loaded);
    if (note)
        return note;
    ZC_UNNOTICED;
    pthread_mutex_lock(&lock);
    note = find(loaded);
    note = note ? note : add(loaded);
    pthread_mutex_unlock(&lock);
    return note;
}

static const struct note *_Atomic *hint_for(const struct zc_loaded *loaded)
{
    if (!loaded->name[0])
        return &lasting[0];
    if ((uintptr_t)notes - loaded->start < loaded->end - loaded->start)
        return &lasting[1];
    return &hints[loaded->start / 4096 % HINTS];
}

static __attribute__((noinline)) struct zc_extent ask_loader(uintptr_t address)
{
    const struct zc_extent none = {.alias = zc_address_in(ZC_GENERATION_NONE, 0)};
    struct zc_loaded loaded;
    if (!zc_loaded_find(address, &loaded))
        return none;
    const struct note *_Atomic *hint = hint_for(&loaded);
    const struct note *note = atomic_load_explicit(hint, memory_order_acquire);
    if (note && describes(note, &loaded))
        return note->extent;
    note = find_or_add(&loaded);
    atomic_store_explicit(hint, note, memory_order_release);
    return note ? note->extent : none;
}

struct zc_extent zc_module_around(uintptr_t address)
{
    for (size_t i = 0; i < ZC_COUNT(lasting); i++) {
        const struct note *note = atomic_load_explicit(&lasting[i], memory_order_acquire);
        if (note && address - note->extent.start < note->extent.size)
            return note->extent;
    }
    return ask_loader(address);
}

/* ---- Their files ---------------------------------------------------------------------------- */

static bool is_unchanged(const struct note *note, int fd)
{
    struct stat file;
    return fstat(fd, &file) == 0 && file.st_mtim.tv_sec == note->written.tv_sec &&
           file.st_mtim.tv_nsec == note->written.tv_nsec;
}

int zc_module_open(const struct zc_module *module, bool *immutable)
{
    /* The kernel lets nobody write to a program while it runs. */
    const struct note *note = &notes[module - names->modules];
    *immutable = !zc_names_string(names, note->name).size;
    if (*immutable)
        return zc_open_program();

    if (zc_descriptor_is_ours(note->file) && is_unchanged(note, note->file.fd))
        return fcntl(note->file.fd, F_DUPFD_CLOEXEC, 0);
    int fd = open(zc_names_string(names, module->path).data, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0 || module->build_id_size || is_unchanged(note, fd))
        return fd;
    close(fd);
    return -1;
}

uint64_t zc_modules_newest(void)
{
    uint64_t newest = 0;
    for (uint32_t i = 0; i < zc_names_module_count(names); i++)
        newest = zc_max(newest, (uint64_t)notes[i].written.tv_sec);
    return newest;
}
