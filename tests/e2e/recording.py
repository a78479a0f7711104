"""Recordings with exact times, made by compose.c, and the command that reads them."""

import json
import struct
import subprocess

import harness

START = 10**12  # The clock's reading when the program starts. Times below count from there.
HEADER = b"\x89ZCAST\r\n\1\0\0\0"

# The numbers of protocol/event.h, which are part of the format.
ZONE_END, ZONE_BEGIN, ZONE_TEXT, ZONE_NAME, ZONE_COLOR, ZONE_VALUE, MESSAGE = range(7)
THREAD, THREAD_NAME, THREAD_EXIT, FIBER_ENTER, FIBER_LEAVE = range(8, 13)
PLOT_INT, PLOT_FLOAT, PLOT_DOUBLE, PLOT_CONFIG = range(16, 20)
FRAME_MARK, FRAME_START, FRAME_END, APP_INFO = range(20, 24)
ALLOC, FREE, DISCARD = range(24, 27)
WAIT, OBTAIN, RELEASE, WAIT_SHARED, OBTAIN_SHARED, RELEASE_SHARED = range(32, 38)
LOCK_MARK, LOCK_NAME, LOCK_DESTROY = range(38, 41)
GPU_BEGIN, GPU_END, GPU_TIME, GPU_NEW, GPU_NAME, GPU_CALIBRATE, GPU_SYNC = range(48, 55)
IMAGE_DATA, IMAGE, SECTION_BEGIN, SECTION_END, CPU_LOAD = range(56, 61)
SECTION_CATEGORY, PARAMETER, CPU = range(64, 67)
DROPS = 98
PROCESS, HOST, STRING, LOCATION, END, MODULE, FRAMES = range(112, 119)


def zonecast():
    return harness.built("cli/zonecast")


def parse(text):
    """JSON and nothing more: Python's own reader would take NaN."""

    def refuse(word):
        raise AssertionError(f"{word} is not JSON")

    return json.loads(text, parse_constant=refuse)


def by_name(rows):
    return {row["name"]: row for row in rows}


def float_bits(value):
    return int.from_bytes(struct.pack("<f", value), "little")


def frames(data):
    """Splits a recording after its header. It must hold only whole frames."""
    assert data.startswith(HEADER)
    found, at = [], len(HEADER)
    while at < len(data):
        marker, size = struct.unpack_from("<4sI", data, at)
        assert marker == b"ZFRM" and at + 16 + size <= len(data), f"no whole frame at {at}"
        found.append(data[at : at + 16 + size])
        at += 16 + size
    return found


class Recording:
    """Starts on thread 1. A name is a str or bytes."""

    def __init__(self, program="demo"):
        self._lines = []
        self._strings = {}
        self._locations = {}
        self.event(PROCESS, 0, id=77, value=86400 * 10**9, text=program)
        self.show(0)
        self.event(THREAD, id=1)

    def event(self, kind, time=None, id=0, aux=0, value=0, text=b"", name=None):
        id = id if name is None else self.string(name)
        time = 0 if time is None else START + time
        text = text.encode() if isinstance(text, str) else text
        self._lines.append(f"event {kind} {id} {aux} {time} {value % 2**64} {text.hex()}")

    def location(self, name, line=10):
        if (name, line) not in self._locations:
            self._locations[name, line] = 8 + len(self._locations)
            names = [self.string(text) for text in (name, "work", "src/demo.c")]
            source = struct.pack("<5I", *names, line, 0)
            self.event(LOCATION, id=self._locations[name, line], text=source)
        return self._locations[name, line]

    def begin(self, name, time, line=10):
        self.event(ZONE_BEGIN, time, id=self.location(name, line))

    def end(self, time):
        self.event(ZONE_END, time)

    def zone(self, name, begin, end, line=10):
        self.begin(name, begin, line)
        self.end(end)

    def plot(self, name, time, value):
        if isinstance(value, int):
            self.event(PLOT_INT, time, name=name, value=value)
        else:
            bits = int.from_bytes(struct.pack("<d", value), "little")
            self.event(PLOT_DOUBLE, time, name=name, value=bits)

    def flush(self):
        self._lines.append("flush")

    def hide(self):
        self._lines.append("hide")

    def show(self, time):
        self._lines.append(f"show {START + time}")

    def finish(self, time):
        """Ends it in order, and returns its bytes."""
        self.event(END, time)
        compose = harness.built("tests/e2e/compose")
        script = "".join(line + "\n" for line in self._lines).encode()
        return subprocess.run(compose, input=script, stdout=subprocess.PIPE, check=True).stdout

    def string(self, text):
        if text not in self._strings:
            self._strings[text] = 16 + len(self._strings)
            self.event(STRING, id=self._strings[text], text=text)
        return self._strings[text]


class Test(harness.Test):
    def run_on(self, data, *words, **expected):
        """The output of the command on a file of these bytes. See Process.finish()."""
        (self.directory / "in.zcast").write_bytes(data)
        return self.output_of(zonecast(), *words, "in.zcast", **expected)

    def report(self, data, **expected):
        return parse(self.run_on(data, "report", "--json", **expected))

    def dump(self, data, **expected):
        return [parse(line) for line in self.run_on(data, "dump", **expected).splitlines()]

    def assert_has(self, found, **fields):
        self.assertEqual({key: found.get(key) for key in fields}, fields)
