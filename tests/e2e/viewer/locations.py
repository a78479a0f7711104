"""Source locations: static ones, which are asked for, and allocated ones, which come inline."""

import struct

from .names import Name, Query
from .records import text_of
from .rules import require

_MAX_STATIC = 32765
_MAX_ALLOCATED = 32767


class Location:
    def __init__(self):
        self.define(Name(), Name(), Name(), None, None)

    def define(self, name, function, file, line, color):
        self._name, self._function, self._file = name, function, file
        self.line, self.color = line, color

    name = property(lambda self: self._name.text)
    function = property(lambda self: self._function.text)
    file = property(lambda self: self._file.text)


class Locations:
    def __init__(self, capture):
        self._capture = capture
        self._payload = capture.new_slot("srcloc-payload")
        self.static = {}
        self.allocated = {}

    def by_handle(self, handle):
        location = self.static.get(handle)
        if not location:
            require(0 < handle < 2**64 - 1, "a source location's handle is reserved")
            require(len(self.static) < _MAX_STATIC, "too many static source locations")
            location = self.static[handle] = Location()
            self._capture.queries.ask(
                Query.SOURCE_LOCATION, handle, lambda record: self._define(location, record)
            )
        return location

    def take_payload(self):
        return self._payload.take()

    def _define(self, location, record):
        def string(handle):
            return self._capture.names.get(Query.STRING, handle)

        name = string(record.name) if record.name else Name("")
        function, file = string(record.function), string(record.file)
        location.define(name, function, file, record.line, record.color)

    def on_SourceLocation(self, record):
        self._capture.queries.answer(Query.SOURCE_LOCATION, None, record)

    def on_SourceLocationPayload(self, record):
        location = self.allocated.get(record.data)
        if not location:
            texts = record.data[8:].split(b"\0", 2)
            require(len(texts) == 3, "a source location's payload is malformed")
            require(len(self.allocated) < _MAX_ALLOCATED, "too many allocated source locations")
            color, line = struct.unpack_from("<II", record.data)
            function, file, name = (Name(text_of(text)) for text in texts)
            location = self.allocated[record.data] = Location()
            location.define(name, function, file, line, color)
        self._payload.fill(location)
