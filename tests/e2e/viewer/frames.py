"""Frame sets."""

from .names import Name, Query
from .rules import require


class FrameSet:
    def __init__(self, name, earliest=0):
        self.name = name
        self.marks = []  # The times of a continuous set.
        self.spans = []  # [start, end] of a discontinuous one; end is None while it is open.
        self._last = earliest

    def move_to(self, time):
        require(time >= self._last, "a frame set goes back in time")
        self._last = time
        return time

    @property
    def is_open(self):
        return bool(self.spans) and self.spans[-1][1] is None


class Frames:
    """Look a set up by its name; the default one is "Frame"."""

    def __init__(self, capture):
        self._capture = capture
        earliest = max(capture.welcome.init_end, capture.welcome.connected_at)
        self._by_handle = {0: FrameSet(Name("Frame"), capture.nanoseconds(earliest))}

    def by_name(self):
        result = {frames.name.text: frames for frames in self._by_handle.values()}
        # A real viewer merges them, whatever their kinds and times.
        require(len(result) == len(self._by_handle), "two frame sets have one name")
        return result

    def __getitem__(self, name):
        return self.by_name()[name]

    def _set(self, handle):
        if handle not in self._by_handle:
            require(handle < 2**63, "a frame set's handle looks like a display's")
            self._by_handle[handle] = FrameSet(self._capture.names.get(Query.FRAME_NAME, handle))
        return self._by_handle[handle]

    def on_FrameMarkMsg(self, record):
        frames = self._set(record.name)
        require(not frames.spans, "a frame set is used both ways")
        frames.marks.append(frames.move_to(self._capture.nanoseconds(record.time)))

    def on_FrameMarkMsgStart(self, record):
        require(record.name, "a frame start in the default set")
        frames = self._set(record.name)
        require(not frames.marks, "a frame set is used both ways")
        require(not frames.is_open, "a frame starts twice")
        frames.spans.append([frames.move_to(self._capture.nanoseconds(record.time)), None])

    def on_FrameMarkMsgEnd(self, record):
        if record.name not in self._by_handle and self._capture.welcome.on_demand:
            return
        frames = self._set(record.name)
        require(frames.is_open, "a frame end without a start")
        frames.spans[-1][1] = frames.move_to(self._capture.nanoseconds(record.time))

    def check_end(self):
        require(None not in self.by_name(), "a frame set was lost for want of its name")
