"""Messages on the timeline, and lines about the program."""

from .names import Name, Query
from .rules import require


class Message:
    def __init__(self, track, time, text, color, meta):
        self.track = track
        self.time = time
        self.color = color  # None if the record has no colour.
        # Both are None before protocol 82. Source 0 is the program, and 1 the profiler.
        self.severity, self.source = (None, None) if meta is None else divmod(meta, 16)
        self.stack = None
        self._text = text

    @property
    def text(self):
        return self._text.text


class Messages(list):
    """In the order of their arrival."""

    def __init__(self, capture):
        self._capture = capture

    def texts(self):
        return [message.text for message in self]

    def _add(self, record, text, meta):
        track, time = self._capture.tracks.current(), self._capture.nanoseconds(record.time)
        message = Message(track, time, text, getattr(record, "color", None), meta)
        message.stack = self._capture.stacks.take_thread_stack(record)
        if meta is not None:
            require(message.severity <= 5 and message.source <= 1, "a bad severity or source")
        self.append(message)

    def on_Message(self, record):
        self._add(record, Name(self._capture.string1.take()), getattr(record, "meta", None))

    def on_MessageLiteral(self, record):
        has_meta = hasattr(record, "text_meta")
        handle, meta = divmod(record.text_meta, 256) if has_meta else (record.text, None)
        self._add(record, self._capture.names.get(Query.STRING, handle), meta)

    on_MessageColor = on_MessageCallstack = on_MessageColorCallstack = on_Message
    on_MessageLiteralCallstack = on_MessageLiteralColorCallstack = on_MessageLiteral
    on_MessageLiteralColor = on_MessageLiteral

    def on_MessageAppInfo(self, _):
        self._capture.app_info.append(self._capture.string1.take())
