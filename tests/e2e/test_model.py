"""The model viewer itself: the other tests are worth little unless it objects to bad streams."""

import struct
import unittest

import harness
from viewer import PROTOCOLS, Capture, Query, Violation, Welcome
from viewer.records import layouts


def encode(protocol, name, *fields):
    """A record in its widest form. Bytes in the last field are its data."""
    number, layout = next((i, x) for i, x in enumerate(layouts(protocol)) if x.name == name)
    *fixed, data = fields if fields and isinstance(fields[-1], bytes) else (*fields, None)
    if data is None:
        return bytes([number]) + layout.fixed.pack(*fixed)
    return bytes([number]) + layout.fixed.pack(*fixed, len(data)) + data


def feed(capture, record):
    """As a block of its own."""
    capture.feed(record if isinstance(record, bytes) else encode(capture.protocol, *record))
    capture.queries.take_output()


def play(*records, protocol=76):
    capture = Capture(protocol, Welcome())
    for record in (("ThreadContext", 7), *records):
        feed(capture, record)
    return capture


def payload(line):
    return "SourceLocationPayload", 0, struct.pack("<II", 0, line) + b"f\0f.c\0"


BEGIN, END = ("ZoneBegin", 10, 1), ("ZoneEnd", 10)
TEXT = "SingleStringData", b"text"
START = "FrameMarkMsgStart", 10, 1

BAD_STREAMS = [
    ("without an open zone", [END]),
    ("without an open zone", [BEGIN, ("ThreadContext", 8), END]),
    ("without an open zone", [BEGIN, ("FiberEnter", 0, 1, 7, 0), END]),
    ("without an open zone", [TEXT, ("ZoneText",)]),
    ("another zone's token", [("ZoneValidation", 5), BEGIN, END]),
    ("back in time", [BEGIN, ("ZoneEnd", -1)]),
    ("back in time", [BEGIN, END, ("ZoneBegin", -1, 1)]),
    ("before the origin", [("ZoneBegin", -1, 1)]),
    ("too long after", [("ZoneBegin", 2**47, 1)]),
    ("handle is reserved", [("ZoneBegin", 10, 0)]),
    ("too many static", [("ZoneBegin", 1, i + 1) for i in range(32766)]),
    (
        "too many allocated",
        [x for i in range(32767) for x in (payload(i), ("ZoneBeginAllocSrcLoc", 1))]
        + [payload(32767)],
    ),
    ("filled twice", [TEXT, TEXT]),
    ("was empty", [("Message", 10)]),
    ("outside any fiber", [("FiberLeave", 10, 7)]),
    ("under another thread", [("FiberEnter", 10, 1, 8, 0)]),
    ("plot goes back", [("PlotDataInt", 1, 10, 0), ("PlotDataInt", 1, -1, 0)]),
    ("without a start", [("FrameMarkMsgEnd", 10, 1)]),
    ("starts twice", [START, START]),
    ("both ways", [START, ("FrameMarkMsg", 20, 1)]),
    ("frame set goes back", [("FrameMarkMsg", 0, 0)]),
    ("unasked or repeated", [("StringData", 1, b"text")]),
    ("unasked or repeated", [BEGIN, ("ThreadName", 7, b"a"), ("ThreadName", 7, b"a")]),
    (
        "two texts",
        [START, ("PlotDataInt", 1, 10, 0), ("FrameName", 1, b"a"), ("PlotName", 1, b"b")],
    ),
    ("spans blocks", [encode(76, *BEGIN)[:-1]]),
    ("has no record", [b"\xff"]),
]


class Model(unittest.TestCase):
    def test_objects_to_bad_streams(self):
        for complaint, records in BAD_STREAMS:
            with self.subTest(complaint):
                capture = play(*records[:-1])
                self.assertRaisesRegex(Violation, complaint, feed, capture, records[-1])

    def test_ends_only_when_nothing_is_outstanding(self):
        named = "ThreadName", 7, b"main"
        self.assertIn("no Terminate", play().unfinished())
        self.assertIn("SOURCE_LOCATION", play(BEGIN, END, named, ("Terminate",)).unfinished())
        self.assertIn("string1", play(TEXT, ("Terminate",)).unfinished())
        opened = payload(1), ("ZoneBeginAllocSrcLoc", 10), named, ("Terminate",)
        self.assertIn("zones are open", play(*opened).unfinished())
        self.assertIsNone(play(*opened, END).unfinished())

    def test_loses_a_frame_set_whose_name_comes_after_terminate(self):
        capture = play(START, ("Terminate",))
        self.assertIsNone(capture.unfinished())
        self.assertRaisesRegex(Violation, "frame set was lost", capture.check)

    def test_each_protocol_has_its_own_ids(self):
        for protocol, terminate in zip(PROTOCOLS, (57, 59, 60, 73), strict=True):
            self.assertTrue(play(bytes([terminate]), protocol=protocol).terminating)

    def test_packed_differences(self):
        begin16, begin32 = struct.pack("<BHQ", 21, 5, 1), struct.pack("<BIQ", 20, 5, 1)
        capture = play(begin16, begin32, ("ZoneBegin", 5, 1), protocol=82)
        self.assertEqual([zone.begin for zone in capture.zones], [5, 65546, 4295098383])

    def test_keeps_within_its_credit(self):
        capture = play()
        capture.feed(b"".join(encode(76, "ZoneBegin", 1, i + 1) for i in range(10000)))
        self.assertEqual(len(capture.queries.take_output()), 8188 * len(Query.STRING.encode()))
        self.assertEqual(capture.queries.take_output(), b"")


if __name__ == "__main__":
    harness.main()
