"""The report of a fatal signal."""

from .names import Query
from .rules import require


class Crash:
    """`track` is None unless the program has crashed."""

    def __init__(self, capture):
        self._capture = capture
        self.track = self.time = self.stack = self._text = None
        self.announced = False

    @property
    def text(self):
        return self._text.text

    def on_CrashReport(self, record):
        require(self.track is None, "a second crash")
        self.track = self._capture.tracks.current()
        self.time = self._capture.nanoseconds(record.time)
        self._text = self._capture.names.get(Query.STRING, record.text)
        slot = self._capture.stacks.thread_slot()
        self.stack = slot.value and slot.take()

    def on_Crash(self, _):
        require(self.track is not None, "a crash without a report")
        self.announced = True

    def check_end(self):
        require(self.announced == (self.track is not None), "a report without a crash")
