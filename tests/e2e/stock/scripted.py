"""A stand-in for Tracy's own client, in any protocol, whose every record a test chooses."""

import re
import socket
import struct
from pathlib import Path

import harness
import viewer

ORIGIN = 10**15  # A tick is half a nanosecond. Tests give times in nanoseconds after this one.
PID = 500
ON_DEMAND, CODE_TRANSFER, COMBINE_SAMPLES = 1, 4, 8
TERMINATE, STRING, THREAD, LOCATION, PLOT, FRAME_SET, _, FIBER, EXTERNAL = range(9)
FRAMES, SYMBOL, CODE, SOURCE, TRANSFER, TRANSFER_PART = range(10, 16)

_CODES = dict(u8="B", u16="H", u32="I", u64="Q", i8="b", i32="i", i64="q", f32="f", f64="d")
_FORMS = {  # The size of a field, the least value that it takes, and how many.
    "rgb": (3, 0, 2**24),
    "u48": (6, 0, 2**48),
    "packed16": (2, 0, 2**16),
    "packed32": (4, 2**16, 2**32),
    "packed64": (8, 2**16 + 2**32, 2**63),
    "len8": (1, 0, 2**8),
    "len16": (2, 0, 2**16),
    "len16+256": (2, 256, 2**16),
    "len32": (4, 0, 2**32),
}
_CLOCKS = {
    "serial": r"Lock(Shared)?(Wait|Obtain|Release)|Mem(Alloc|Free|Discard).*|GpuZone.*Serial",
    "thread": r"Zone(Begin|End).*|PlotData.*|Fiber(Enter|Leave)|GpuZone.*|Section.*",
    "context": r"CallstackSample.*|ContextSwitch|ThreadWakeup",
}


def _pack(kind, value):
    """Returns None if this form of the record cannot hold the value."""
    if kind in _CODES:
        return struct.pack("<" + _CODES[kind], value or 0)
    if kind == "packed64" and value < 0:
        return struct.pack("<q", value)
    data = value.encode() if isinstance(value, str) else value if kind.startswith("len") else b""
    size, least, count = _FORMS[kind]
    number = (len(data) if kind.startswith("len") else value or 0) - least
    return number.to_bytes(size, "little") + data if 0 <= number < count else None


def literal_block(data):
    """LZ4 that has one run of literals."""
    more = b"" if len(data) < 15 else b"\xff" * ((len(data) - 15) // 255)
    more += b"" if len(data) < 15 else bytes([(len(data) - 15) % 255])
    block = bytes([min(len(data), 15) << 4]) + more + data
    return struct.pack("<I", len(block)) + block


def accept(protocol, port=harness.PORT):
    """Refuses viewers, as Tracy's client does, until one names `protocol`."""
    with socket.create_server(("127.0.0.1", port)) as server:
        server.settimeout(harness.DEADLINE)
        while True:
            peer = server.accept()[0]
            peer.settimeout(harness.DEADLINE)
            if peer.recv(12, socket.MSG_WAITALL) == viewer.greeting(protocol):
                return peer
            peer.sendall(b"\2")
            peer.close()


class Script:
    """Call a record by its name, with its fields. Texts stand for themselves as handles."""

    def __init__(self, protocol):
        self.protocol = protocol
        self.pending = b""
        self.things = [None]
        self._clocks = dict.fromkeys([*_CLOCKS, "gpu"], 0)
        self._forms = {}
        number = 0
        for line in (Path(viewer.__file__).parent / "records.txt").read_text().splitlines():
            if line and not line.startswith("#"):
                name, protocols, *fields = line.split()
                first, last = protocols.replace("all", "-").split("-")
                if int(first or protocol) <= protocol <= int(last or protocol):
                    fields = [field.split(":") for field in fields]
                    self._forms.setdefault(name, []).append((number, fields))
                    number += 1

    def handle(self, thing):
        if thing not in self.things:
            self.things.append(thing)
        return self.things.index(thing)

    def __getattr__(self, name):
        return lambda time=None, **fields: self._add(name, time, fields)

    def _difference(self, clock, value):
        previous, self._clocks[clock] = self._clocks[clock], value
        return value - previous

    def _add(self, name, time, fields):
        if name == "ThreadContext":
            self._clocks["thread"] = 0
        if name == "GpuTime":
            fields["gpu_time"] = self._difference("gpu", fields["gpu_time"])
        if time is not None:
            clock = next((c for c, names in _CLOCKS.items() if re.fullmatch(names, name)), None)
            tick = ORIGIN + 2 * time
            fields["time"] = self._difference(clock, tick) if clock else tick
        for key in "name", "function", "file", "text", "srcloc", "fiber", "pool":
            if isinstance(fields.get(key), (str, tuple)):
                fields[key] = self.handle(fields[key])
        fields.setdefault("meta", 0x20)
        fields["text_meta"] = fields.get("text", 0) << 8 | fields["meta"]
        for number, layout in self._forms[name]:
            parts = [_pack(kind, fields.get(key)) for key, kind in layout]
            if None not in parts:
                self.pending += bytes([number]) + b"".join(parts)
                return
        raise AssertionError(f"no form of {name} fits")

    def stack(self, *addresses):
        self.CallstackPayload(data=struct.pack(f"<{len(addresses)}Q", *addresses))

    def welcome(self, flags=CODE_TRANSFER, frames=0, joined=0):
        data = struct.pack("<dqq", 0.5, ORIGIN, ORIGIN + 2) + bytes(8 * (self.protocol < 76))
        data += struct.pack("<4QqBB16x64s1024s", 1, 86400, 1, PID, 125000, flags, 0, b"demo", b"pc")
        return data + (struct.pack("<QQ", frames, ORIGIN + 2 * joined) if flags & ON_DEMAND else b"")

    def answer(self, kind, key, extra):
        """A text is a str, or a tuple that starts with one. A location is (name, line)."""
        if kind == LOCATION:
            name, line = self.things[key]
            self.SourceLocation(name=name, function="work", file="demo.c", line=line, color=line)
        elif kind == THREAD:
            self.ThreadName(thread=key, data=f"thread {key}")
        elif kind in (STRING, PLOT, FRAME_SET, FIBER):
            thing = self.things[key]
            name = {STRING: "StringData", PLOT: "PlotName", FRAME_SET: "FrameName"}.get(kind)
            text = thing if isinstance(thing, str) else thing[0]
            self._add(name or "FiberName", None, {"handle": key, "fiber": key, "data": text})
        elif kind == EXTERNAL:
            self.TidToPid(thread=key, pid=PID if key < 100 else key - 1)
            self.ExternalThreadName(thread=key, data=f"outsider {key}")
            self.ExternalName(thread=key, data="daemon")
        elif kind == FRAMES:
            self.SingleStringData(data="[kernel]" if key >> 63 else "/bin/demo")
            self.CallstackFrameSize(address=key, count=2)
            for name, offset, size in ("inner", 1, 0), ("outer", 0, 0x80):
                self.SingleStringData(data=f"{name} {key & 0xFFFF:x}")
                self.SecondStringData(data="demo.c")
                self.CallstackFrame(line=7, symbol=key & ~0xFF | offset, symbol_size=size)
        elif kind == SYMBOL:
            self.SingleStringData(data="demo.h")
            self.SymbolInformation(line=3, symbol=key)
        elif kind == CODE:
            self.SymbolCode(symbol=key, data=b"\x90" * extra)
        elif kind == SOURCE:
            self.SourceCode(request=key, data=b"// " + self.spelled.rstrip(b"\0") * 12000)
        else:
            self.spelled = b"" if kind == TRANSFER else self.spelled + struct.pack("<QI", key, extra)
            self.AckServerQueryNoop()


class Client(Script):
    def __init__(self, protocol, **welcome):
        super().__init__(protocol)
        self.peer = accept(protocol)
        self.peer.sendall(b"\1" + self.welcome(**welcome))
        self.asked = []

    def flush(self):
        self.peer.sendall(literal_block(self.pending))
        self.pending = b""

    def serve(self, ignoring=(), until=lambda: False):
        """Answers until the viewer leaves. Returns whether it did so in order."""
        self.flush()
        while not until():
            query = self.peer.recv(13, socket.MSG_WAITALL)
            if len(query) < 13 or query[0] == TERMINATE:
                return bool(query)
            self.asked.append(struct.unpack("<BQI", query))
            if query[0] not in ignoring:
                self.answer(*self.asked[-1])
                self.flush()
        return False

    def finish(self):
        self.Terminate()
        assert self.serve(), "the viewer did not say that it had all"
        self.peer.close()
