/* What Tracy's API passes as an opaque pointer is our token. */
#include "client/locks.h"
#include "client/tracy/abi.h"

/* NOLINTBEGIN(bugprone-reserved-identifier, performance-no-int-to-ptr): the API is Tracy's. */

#define DEFINE_HOLD(kind, type, wait, obtain, release)                     \
    int32_t ___tracy_before_lock_##kind##_ctx(type lock)                   \
    {                                                                      \
        zc_emit_lock(wait, (uintptr_t)lock);                               \
        return 1;                                                          \
    }                                                                      \
    void ___tracy_after_lock_##kind##_ctx(type lock)                       \
    {                                                                      \
        zc_emit_lock(obtain, (uintptr_t)lock);                             \
    }                                                                      \
    void ___tracy_after_try_lock_##kind##_ctx(type lock, int32_t obtained) \
    {                                                                      \
        if (obtained)                                                      \
            ___tracy_after_lock_##kind##_ctx(lock);                        \
    }                                                                      \
    void ___tracy_after_unlock_##kind##_ctx(type lock)                     \
    {                                                                      \
        zc_emit_lock(release, (uintptr_t)lock);                            \
    }

#define DEFINE_LOCK(kind, type, shareable)                                           \
    type ___tracy_announce_##kind##_ctx(const zc_tracy_location *location)           \
    {                                                                                \
        return (type)(uintptr_t)zc_new_lock(zc_place_of(location), shareable);       \
    }                                                                                \
    void ___tracy_terminate_##kind##_ctx(type lock)                                  \
    {                                                                                \
        zc_emit_lock(ZC_EV_LOCK_DESTROY, (uintptr_t)lock);                           \
    }                                                                                \
    void ___tracy_mark_##kind##_ctx(type lock, const zc_tracy_location *location)    \
    {                                                                                \
        zc_emit_lock_mark((uintptr_t)lock, zc_place_of(location));                   \
    }                                                                                \
    void ___tracy_custom_name_##kind##_ctx(type lock, const char *name, size_t size) \
    {                                                                                \
        zc_emit_lock_name((uintptr_t)lock, (struct zc_text){name, size});            \
    }                                                                                \
    DEFINE_HOLD(kind, type, ZC_EV_LOCK_WAIT, ZC_EV_LOCK_OBTAIN, ZC_EV_LOCK_RELEASE)

DEFINE_LOCK(lockable, TracyCLockCtx, false)
DEFINE_LOCK(shared_lockable, TracyCSharedLockCtx, true)
DEFINE_HOLD(shared_shared_lockable, TracyCSharedLockCtx, ZC_EV_LOCK_WAIT_SHARED,
            ZC_EV_LOCK_OBTAIN_SHARED, ZC_EV_LOCK_RELEASE_SHARED)

/* NOLINTEND(bugprone-reserved-identifier, performance-no-int-to-ptr) */

void zc_tracy_lock_name(struct zc_lock *lock, const char *name, size_t size)
{
    zc_lock_name_text(lock, (struct zc_text){name, size});
}
