/* Locks. One ends its life in the viewer when it is collected. */
#include "stubs.h"

static struct zc_lock *lock_of(value lock)
{
    return &PINNED(lock)->lock;
}

static void free_lock(value lock)
{
    if (PINNED(lock))
        zc_lock_destroy(lock_of(lock));
    free(PINNED(lock));
}

CAMLprim value zcml_lock(value source, value shareable)
{
    static struct custom_operations operations = {.identifier = "zonecast.lock",
                                                  .finalize = free_lock};
    uint32_t line = (uint32_t)Long_val(Field(source, SOURCE_LINE));
    value lock = zcml_pin(&operations, source);
    struct pinned *pinned = PINNED(lock);
    pinned->lock = (struct zc_lock){
        .name = pinned->name, .file = pinned->file, .line = line, .shareable = Bool_val(shareable)};
    return lock;
}

CAMLprim value zcml_lock_wait(value lock, value shared)
{
    (Bool_val(shared) ? zc_lock_wait_shared : zc_lock_wait)(lock_of(lock));
    return Val_unit;
}

CAMLprim value zcml_lock_obtain(value lock, value shared)
{
    (Bool_val(shared) ? zc_lock_obtain_shared : zc_lock_obtain)(lock_of(lock));
    return Val_unit;
}

CAMLprim value zcml_lock_release(value lock, value shared)
{
    (Bool_val(shared) ? zc_lock_release_shared : zc_lock_release)(lock_of(lock));
    return Val_unit;
}

CAMLprim value zcml_lock_name(value lock, value name)
{
    zc_lock_name(lock_of(lock), String_val(name));
    return Val_unit;
}

CAMLprim value zcml_lock_mark(value lock, value function, value file, value line)
{
    zc_lock_mark(lock_of(lock), String_val(function), String_val(file), (uint32_t)Long_val(line));
    return Val_unit;
}
