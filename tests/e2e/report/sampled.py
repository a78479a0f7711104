"""Recordings with stacks and samples, and ways to read a report's trees."""

import csv
import io
import struct
from collections import Counter

import recording as r

SAMPLING, COUNTER_INT, COUNTER_DOUBLE = 68, 70, 71
ASYNC_BEGIN, ASYNC_END, COMPLETE = 72, 74, 78
SAMPLE, SAMPLES_LOST, SWITCH, WAKEUP = range(81, 85)
MILLISECOND = 10**6


def packed(function, file="src/demo.c", line=0, first_line=5):
    names = b"".join(text.encode() + b"\0" for text in (function, file, file))
    return struct.pack("<QIII", 0, 0, first_line, line) + names


class Recording(r.Recording):
    def stack(self, path):
        """The handle of "outer/inner"."""
        frames = [0xFFF << 48 | self.string(packed(name, line=7)) for name in path.split("/")]
        return self.string(struct.pack(f"<{len(frames)}Q", *reversed(frames)))

    def samples(self, path, time, count=1, thread=1):
        """One every millisecond. `path` may be a handle."""
        self.event(SAMPLING, value=MILLISECOND)
        stack = self.stack(path) if isinstance(path, str) else path
        for i in range(count):
            self.event(SAMPLE, time + i * MILLISECOND, id=thread, aux=stack)

    def alloc(self, time, address, size, path=None):
        extra = struct.pack("<II", self.stack(path), 0) if path else b""
        self.event(r.ALLOC, time, aux=size, value=address, text=extra)

    def thread(self, id, name=None):
        self.event(r.THREAD, id=id)
        if name:
            self.event(r.THREAD_NAME, name=name)


def paths(nodes):
    """{"outer/inner": self ticks} for the nodes of a tree where that is not 0."""
    names = {}
    for node in nodes:
        above = names.get(node["parent"])
        names[node["id"]] = f"{above}/{node['name']}" if above else node["name"] * node["depth"]
    found = Counter()
    for node in nodes:
        found[names[node["id"]]] += node["self"]
    return dict(+found)


class Test(r.Test):
    def json(self, data, *words, **expected):
        return r.parse(self.run_on(data, "report", "--json", *words, **expected))

    def csv(self, data, *words, **expected):
        text = self.run_on(data, "report", "--csv", *words, **expected)
        return list(csv.DictReader(io.StringIO(text), strict=True))
