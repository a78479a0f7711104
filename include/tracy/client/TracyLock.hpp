/* Locks whose waits and holds the viewer shows. It is empty when switched off. */
#ifndef ZONECAST_TRACY_LOCK_HPP
#define ZONECAST_TRACY_LOCK_HPP

#include "TracyProfiler.hpp"

#ifdef ZC_TRACY_ON_

/* NOLINTBEGIN(misc-non-private-member-variables-in-classes): `m_lockable` is public in Tracy. */

namespace tracy
{

/* clang-format off */

/* The reports alone, for a lock of the program's own. A global one does not start the profiler. */
class LockableCtx {
public:
    LockableCtx(const SourceLocationData *location) : LockableCtx(location, false) {}
    LockableCtx(const LockableCtx &) = delete;
    LockableCtx &operator=(const LockableCtx &) = delete;
    ~LockableCtx() { zc_lock_destroy(&lock_); }

    /* Returns whether to go on and call AfterLock(). */
    bool BeforeLock() { return zc_lock_wait(&lock_), true; }
    void AfterLock() { zc_lock_obtain(&lock_); }
    void AfterUnlock() { zc_lock_release(&lock_); }
    void AfterTryLock(bool obtained) { obtained ? AfterLock() : void(); }

    void Mark(const SourceLocationData *at)
    {
        zc_lock_mark(&lock_, at->function, at->file, at->line);
    }

    void CustomName(const char *name, size_t size) { zc_tracy_lock_name(&lock_, name, size); }

protected:
    LockableCtx(const SourceLocationData *at, bool shareable)
        : lock_{at->function, at->file, at->line, shareable, 0} {}

    zc_lock lock_;
};

class SharedLockableCtx : public LockableCtx {
public:
    SharedLockableCtx(const SourceLocationData *location) : LockableCtx(location, true) {}

    bool BeforeLockShared() { return zc_lock_wait_shared(&lock_), true; }
    void AfterLockShared() { zc_lock_obtain_shared(&lock_); }
    void AfterUnlockShared() { zc_lock_release_shared(&lock_); }
    void AfterTryLockShared(bool obtained) { obtained ? AfterLockShared() : void(); }
};

/* clang-format on */

namespace detail
{

/* A release is reported first: once unlocked, the object may be destroyed by another thread. */
template <class Mutex, class Context> class Reported
{
  public:
    Reported(const SourceLocationData *location) : context_(location)
    {
    }

    void lock()
    {
        context_.BeforeLock();
        m_lockable.lock();
        context_.AfterLock();
    }

    bool try_lock()
    {
        const bool obtained = m_lockable.try_lock();
        context_.AfterTryLock(obtained);
        return obtained;
    }

    void unlock()
    {
        context_.AfterUnlock();
        m_lockable.unlock();
    }

    void Mark(const SourceLocationData *location)
    {
        context_.Mark(location);
    }

    void CustomName(const char *name, size_t size)
    {
        context_.CustomName(name, size);
    }

    Mutex m_lockable;

  protected:
    Context context_;
};

} // namespace detail

template <class Mutex> class Lockable : public detail::Reported<Mutex, LockableCtx>
{
  public:
    using detail::Reported<Mutex, LockableCtx>::Reported;
};

template <class Mutex> class SharedLockable : public detail::Reported<Mutex, SharedLockableCtx>
{
  public:
    using detail::Reported<Mutex, SharedLockableCtx>::Reported;

    void lock_shared()
    {
        this->context_.BeforeLockShared();
        this->m_lockable.lock_shared();
        this->context_.AfterLockShared();
    }

    bool try_lock_shared()
    {
        const bool obtained = this->m_lockable.try_lock_shared();
        this->context_.AfterTryLockShared(obtained);
        return obtained;
    }

    void unlock_shared()
    {
        this->context_.AfterUnlockShared();
        this->m_lockable.unlock_shared();
    }
};

} // namespace tracy

/* NOLINTEND(misc-non-private-member-variables-in-classes) */

#endif

#endif
