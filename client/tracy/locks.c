/* What Tracy's API passes as an opaque pointer is our token, which goes in the same register. */
#include "client/locks.h"
#include "client/tracy/abi.h"

/* NOLINTBEGIN(bugprone-reserved-identifier): the names are Tracy's. */

ZC_API uint64_t ___tracy_announce_lockable_ctx(const struct zc_place *place)
{
    return zc_new_lock(place, false);
}

ZC_API void ___tracy_terminate_lockable_ctx(uint64_t lock)
{
    zc_emit_lock(ZC_EV_LOCK_DESTROY, lock);
}

/* Returns whether the caller should go on to report the obtain. */
ZC_API int32_t ___tracy_before_lock_lockable_ctx(uint64_t lock)
{
    zc_emit_lock(ZC_EV_LOCK_WAIT, lock);
    return 1;
}

ZC_API void ___tracy_after_lock_lockable_ctx(uint64_t lock)
{
    zc_emit_lock(ZC_EV_LOCK_OBTAIN, lock);
}

ZC_API void ___tracy_after_try_lock_lockable_ctx(uint64_t lock, int32_t obtained)
{
    if (obtained)
        ___tracy_after_lock_lockable_ctx(lock);
}

ZC_API void ___tracy_after_unlock_lockable_ctx(uint64_t lock)
{
    zc_emit_lock(ZC_EV_LOCK_RELEASE, lock);
}

ZC_API void ___tracy_mark_lockable_ctx(uint64_t lock, const struct zc_place *place)
{
    zc_emit_lock_mark(lock, place);
}

ZC_API void ___tracy_custom_name_lockable_ctx(uint64_t lock, const char *name, size_t size)
{
    zc_emit_lock_name(lock, (struct zc_text){name, size});
}

/* NOLINTEND(bugprone-reserved-identifier) */
