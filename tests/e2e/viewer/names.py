"""The viewer's questions about handles, and the client's answers."""

import struct
from collections import deque
from enum import IntEnum

from .records import text_of
from .rules import Violation, require

_CREDIT = 8188


class Query(IntEnum):
    TERMINATE = 0
    STRING = 1
    THREAD_NAME = 2
    SOURCE_LOCATION = 3
    PLOT_NAME = 4
    FRAME_NAME = 5
    PARAMETER = 6
    FIBER_NAME = 7
    EXTERNAL_NAME = 8
    DISCONNECT = 9
    CALLSTACK_FRAME = 10
    SYMBOL = 11
    SYMBOL_CODE = 12
    SOURCE_CODE = 13
    DATA_TRANSFER = 14
    DATA_TRANSFER_PART = 15

    def encode(self, argument=0, extra=0):
        return struct.pack("<BQI", self, argument, extra)


# The viewer keeps these in one table.
_SHARED_TABLE = (Query.STRING, Query.PLOT_NAME, Query.FRAME_NAME)


class Name:
    """A text that may still be on its way: until then, `text` is None."""

    def __init__(self, text=None):
        self.text = text


class Queries:
    """Sends no more than the credit allows, and holds the client to one answer for each."""

    def __init__(self):
        self._waiting = deque()
        self._in_flight = {kind: {} for kind in Query}

    def ask(self, kind, argument, on_answer, extra=0):
        self._waiting.append((kind, argument, kind.encode(argument, extra), on_answer))

    def ask_acknowledged(self, kind, argument, extra=0):
        """A query that has no answer of its own, and so may be in flight more than once."""
        self._waiting.append((kind, object(), kind.encode(argument, extra), lambda _: None))

    def take_output(self):
        """The bytes to send now. Like the real viewer, call it only after a block."""
        credit = _CREDIT - sum(map(len, self._in_flight.values()))
        output = bytearray()
        for _ in range(min(credit, len(self._waiting))):
            kind, argument, encoded, on_answer = self._waiting.popleft()
            self._in_flight[kind][argument] = on_answer
            output += encoded
        return output

    def answer(self, kind, argument, value):
        """An answer that does not echo its argument passes None, and goes to the oldest query."""
        in_flight = self._in_flight[kind]
        if argument is None:
            argument = next(iter(in_flight), None)
        if argument not in in_flight:
            raise Violation(f"an unasked or repeated answer: {kind.name} {argument}")
        in_flight.pop(argument)(value)

    def acknowledge(self):
        """Answers one of the queries that have no answer of their own."""
        kinds = Query.PARAMETER, Query.DATA_TRANSFER, Query.DATA_TRANSFER_PART
        self.answer(next((kind for kind in kinds if self._in_flight[kind]), kinds[0]), None, None)

    def outstanding(self):
        """The kinds of the queries that have no answer yet."""
        kinds = {kind for kind, in_flight in self._in_flight.items() if in_flight}
        return kinds | {kind for kind, *_ in self._waiting}


class Names:
    """Asks once about each handle, and remembers."""

    def __init__(self, capture):
        self._queries = capture.queries
        self._known = {}
        self._shared = {}

    def get(self, kind, handle):
        name = self._known.get((kind, handle))
        if not name:
            require(handle or kind == Query.FIBER_NAME, f"a {kind.name} handle is 0")
            name = self._known[kind, handle] = Name()
            self._queries.ask(kind, handle, lambda text: setattr(name, "text", text))
        return name

    def _answer(self, kind, handle, data):
        text = text_of(data)
        self._queries.answer(kind, handle, text)
        if kind in _SHARED_TABLE:
            require(self._shared.setdefault(handle, text) == text, "one handle has two texts")

    def on_AckServerQueryNoop(self, _):
        self._queries.acknowledge()

    def on_StringData(self, record):
        self._answer(Query.STRING, record.handle, record.data)

    def on_ThreadName(self, record):
        self._answer(Query.THREAD_NAME, record.thread, record.data)

    def on_PlotName(self, record):
        self._answer(Query.PLOT_NAME, record.handle, record.data)

    def on_FrameName(self, record):
        self._answer(Query.FRAME_NAME, record.handle, record.data)

    def on_FiberName(self, record):
        self._answer(Query.FIBER_NAME, record.fiber, record.data)
