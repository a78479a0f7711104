"""Locks."""

from dataclasses import dataclass

from .rules import require

_MAX_THREADS = 64
_MAX_NESTING = 255


@dataclass
class LockEvent:
    what: str  # "wait", "obtain" or "release", perhaps with " shared".
    thread: object
    time: int
    mark: object = None


class Lock:
    def __init__(self, location, shareable, announced_at):
        self.location = location
        self.shareable = shareable
        self.announced_at = announced_at
        self.terminated_at = None
        self.label = None
        self.events = []
        self.threads = set()
        self.owner = None
        self.nesting = 0
        self.readers = set()
        self.waiting = set()  # Each is a thread, and whether it waits to share.

    @property
    def name(self):
        """What the timeline shows."""
        return self.label or self.location.name or self.location.function

    def count(self, what):
        return sum(event.what == what for event in self.events)

    def add(self, what, thread, time):
        require(self.terminated_at is None, "a lock is used after its end")
        require(self.shareable or "shared" not in what, "an exclusive lock is shared")
        require(not self.events or time >= self.events[-1].time, "a lock goes back in time")
        self.threads.add(thread)
        require(len(self.threads) <= _MAX_THREADS, "too many threads touch a lock")
        self.events.append(LockEvent(what, thread, time))

    def end_wait(self, thread, shared):
        require((thread, shared) in self.waiting, "an obtain without a wait")
        require(self.owner in (None, thread), "a lock is obtained while another thread holds it")
        self.waiting.remove((thread, shared))


class Locks:
    def __init__(self, capture):
        self._capture = capture
        self._by_id = {}

    def all(self):
        return [*self._by_id.values()]

    def named(self, name):
        return [lock for lock in self.all() if lock.name == name]

    def _lock(self, record):
        require(record.lock in self._by_id, "a lock is used before it is announced")
        return self._by_id[record.lock]

    def _add(self, what, record):
        lock, thread = self._lock(record), self._capture.tracks.thread(record.thread)
        lock.add(what, thread, self._capture.advance("serial", record.time))
        return lock, thread

    def on_LockAnnounce(self, record):
        require(record.lock not in self._by_id, "a lock is announced twice")
        require(record.kind <= 1, "a bad kind of lock")
        location = self._capture.locations.by_handle(record.srcloc)
        time = self._capture.nanoseconds(record.time)
        self._by_id[record.lock] = Lock(location, bool(record.kind), time)

    def on_LockTerminate(self, record):
        self._lock(record).terminated_at = self._capture.nanoseconds(record.time)

    def on_LockName(self, record):
        self._lock(record).label = self._capture.string1.take()

    def on_LockMark(self, record):
        for event in reversed(self._lock(record).events):
            if event.thread.key == record.thread and not event.what.startswith("release"):
                event.mark = self._capture.locations.by_handle(record.srcloc)
                return
        require(False, "a lock's mark without a wait or an obtain")

    def on_LockWait(self, record):
        lock, thread = self._add("wait", record)
        lock.waiting.add((thread, False))

    def on_LockObtain(self, record):
        lock, thread = self._add("obtain", record)
        lock.end_wait(thread, False)
        require(lock.readers <= {thread}, "a lock is obtained while another thread shares it")
        require(lock.nesting < _MAX_NESTING, "too many nested holds")
        lock.owner = thread
        lock.nesting += 1

    def on_LockRelease(self, record):
        lock = self._lock(record)
        require(lock.nesting, "a release without a hold")
        lock.add("release", lock.owner, self._capture.advance("serial", record.time))
        lock.nesting -= 1
        if not lock.nesting:
            lock.owner = None

    def on_LockSharedWait(self, record):
        lock, thread = self._add("wait shared", record)
        lock.waiting.add((thread, True))

    def on_LockSharedObtain(self, record):
        lock, thread = self._add("obtain shared", record)
        lock.end_wait(thread, True)
        require(thread not in lock.readers, "a thread shares a lock twice")
        lock.readers.add(thread)

    def on_LockSharedRelease(self, record):
        lock, thread = self._add("release shared", record)
        require(thread in lock.readers, "a release without a hold")
        lock.readers.remove(thread)
