"""Threads and fibers, and which of them the stream is speaking of."""

from dataclasses import dataclass

from .names import Query
from .rules import require

_MAX_TRACKS = 65535


class Track:
    """The timeline of one thread or fiber."""

    def __init__(self, key, name, is_fiber):
        self.key = key  # The thread's id, or the fiber's handle.
        self.is_fiber = is_fiber
        self.open_zones = []
        self.last_edge = 0  # When a zone last began or ended here.
        self.token = 0  # What the next zone record presents.
        self.run = None  # For a thread, its present stay in a fiber.
        self._name = name

    @property
    def name(self):
        return self._name.text


@dataclass
class Run:
    """A thread's stay in a fiber."""

    fiber: Track
    thread: Track
    begin: int
    end: int = None


class Tracks:
    def __init__(self, capture):
        self._capture = capture
        self._current_thread = 0
        self.threads = {}
        self.fibers = {}
        self.runs = []

    def all(self):
        return [*self.threads.values(), *self.fibers.values()]

    def thread(self, key):
        return self.threads.get(key) or self._add(self.threads, Query.THREAD_NAME, key)

    def current(self):
        """Where zones and messages go."""
        thread = self.thread(self._current_thread)
        return thread.run.fiber if thread.run else thread

    def _add(self, table, query, key):
        require(len(self.threads) + len(self.fibers) < _MAX_TRACKS, "too many threads and fibers")
        table[key] = Track(key, self._capture.names.get(query, key), table is self.fibers)
        return table[key]

    def _switch(self, record):
        """Ends the thread's stay in a fiber, if any. Returns the thread and the time."""
        require(record.thread == self._current_thread, "a fiber switch under another thread")
        thread, time = self.thread(record.thread), self._capture.advance("thread", record.time)
        if thread.run:
            require(time >= thread.run.begin, "a fiber is left before it was entered")
            thread.run.end, thread.run = time, None
        return thread, time

    def on_ThreadContext(self, record):
        self._current_thread = record.thread
        self._capture.clocks["thread"] = 0

    def on_FiberEnter(self, record):
        thread, time = self._switch(record)
        fiber = self.fibers.get(record.fiber)
        fiber = fiber or self._add(self.fibers, Query.FIBER_NAME, record.fiber)
        thread.run = Run(fiber, thread, time)
        self.runs.append(thread.run)

    def on_FiberLeave(self, record):
        require(self.thread(record.thread).run, "a fiber leave outside any fiber")
        self._switch(record)
