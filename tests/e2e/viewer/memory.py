"""Memory pools."""

from dataclasses import dataclass

from .names import Name, Query
from .rules import require


@dataclass
class Allocation:
    address: int
    size: int
    time: int
    thread: object
    stack: object = None
    freed_at: int = None
    freed_by: object = None
    free_stack: object = None


class Pool:
    def __init__(self, name):
        self.name = name
        self.allocations = []
        self.live = {}  # By address.
        self.discards = 0
        self._last = 0

    def move_to(self, time):
        require(time >= self._last, "a memory pool goes back in time")
        self._last = time
        return time

    def free(self, address, time, thread, stack):
        allocation = self.live.pop(address)
        require(time > allocation.time, "a free is not later than its allocation")
        allocation.freed_at, allocation.freed_by, allocation.free_stack = time, thread, stack


class Memory:
    """Look a pool up by its name; the default one is ""."""

    def __init__(self, capture):
        self._capture = capture
        self._payload = capture.new_slot("pool")
        self._by_handle = {0: Pool(Name(""))}
        self.ignored_frees = 0  # Of unknown addresses, which the welcome asked to forgive.

    def by_name(self):
        result = {pool.name.text: pool for pool in self._by_handle.values()}
        require(len(result) == len(self._by_handle), "two memory pools have one name")
        return result

    def __getitem__(self, name):
        return self.by_name()[name]

    def _parts(self, record):
        """The record's pool, time, thread and stack. Its name says which slots it empties."""
        capture, form = self._capture, type(record).__name__
        handle = self._payload.take() if "Named" in form else getattr(record, "pool", 0)
        if handle not in self._by_handle:
            self._by_handle[handle] = Pool(capture.names.get(Query.STRING, handle))
        pool = self._by_handle[handle]
        time = pool.move_to(capture.advance("serial", record.time))
        stack = capture.serial_stack.take() if "Callstack" in form else None
        return pool, time, capture.tracks.thread(record.thread), stack

    def on_MemNamePayload(self, record):
        require(record.pool, "a memory pool's handle is 0")
        self._payload.fill(record.pool)

    def on_MemAlloc(self, record):
        pool, *when = self._parts(record)
        require(record.address not in pool.live, "an address is allocated twice")
        require(record.size < 2**47, "an allocation is too large")
        pool.live[record.address] = Allocation(record.address, record.size, *when)
        pool.allocations.append(pool.live[record.address])

    def on_MemFree(self, record):
        pool, *when = self._parts(record)
        if record.address in pool.live:
            pool.free(record.address, *when)
        elif record.address:
            welcome = self._capture.welcome
            require(welcome.on_demand or welcome.tolerant, "a free of an address that is not live")
            self.ignored_frees += 1

    def on_MemDiscard(self, record):
        # The real viewer would skip the record without advancing its clock.
        require(record.pool in self._by_handle, "a discard of an unknown pool")
        pool, *when = self._parts(record)
        pool.discards += 1
        for address in [*pool.live]:
            pool.free(address, *when)

    on_MemAllocNamed = on_MemAllocCallstack = on_MemAllocCallstackNamed = on_MemAlloc
    on_MemFreeNamed = on_MemFreeCallstack = on_MemFreeCallstackNamed = on_MemFree
    on_MemDiscardCallstack = on_MemDiscard

    def check_end(self):
        self.by_name()
