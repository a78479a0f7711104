"""The model viewer itself: the other tests are worth little unless it objects to bad streams."""

import struct
import unittest

import harness
from viewer import PROTOCOLS, Capture, Query, Violation, Welcome
from viewer.records import layouts


def encode(protocol, name, *fields):
    """A record in its widest form."""
    number, layout = next((i, x) for i, x in enumerate(layouts(protocol)) if x.name == name)
    if not layout.has_data:
        return bytes([number]) + layout.fixed.pack(*fields)
    *fixed, data = fields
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
LOCK, RWLOCK = ("LockAnnounce", 1, 5, 1, 0), ("LockAnnounce", 1, 5, 1, 1)
GPU, GPU_BEGIN = ("GpuNewContext", 5, 0, 0, 1.0, 3, 0, 1), ("GpuZoneBegin", 10, 7, 1, 3, 1)
IMAGE = [("FrameImageData", 0, bytes(8)), ("FrameImage", 0, 4, 4, 0)]


def alloc(time=10):
    return "MemAlloc", time, 7, 0x1000, bytes(6)


def hold(thread, shared=""):
    return [(f"Lock{shared}Wait", thread, 1, 10), (f"Lock{shared}Obtain", thread, 1, 10)]


BAD_STREAMS = [
    ("allocated twice", [alloc(), alloc()]),
    ("not live", [("MemFree", 10, 7, 0x1000)]),
    ("not live", [alloc(), ("MemNamePayload", 1), ("MemFreeNamed", 10, 7, 0x1000)]),
    ("not later than", [alloc(), ("MemFree", 0, 7, 0x1000)]),
    ("pool goes back", [alloc(), alloc(-1)]),
    ("unknown pool", [("MemDiscard", 10, 7, 1)]),
    ("before it is announced", hold(7)[:1]),
    ("announced twice", [LOCK, LOCK]),
    ("without a wait", [LOCK, hold(7)[1]]),
    ("mark without", [LOCK, *hold(7), ("LockMark", 8, 1, 1)]),
    ("without a hold", [LOCK, ("LockRelease", 1, 10)]),
    ("without a hold", [RWLOCK, *hold(7, "Shared"), ("LockSharedRelease", 1, 10, 8)]),
    ("another thread holds", [LOCK, *hold(7), *hold(8)]),
    ("another thread shares", [RWLOCK, *hold(7, "Shared"), *hold(8)]),
    ("exclusive lock is shared", [LOCK, hold(7, "Shared")[0]]),
    ("shares a lock twice", [RWLOCK, *hold(7, "Shared") * 2]),
    ("too many nested", [LOCK, *hold(7) * 256]),
    ("too many threads touch", [LOCK, *(hold(i + 1)[0] for i in range(65))]),
    ("lock goes back", [LOCK, *hold(7), ("LockRelease", 1, -1)]),
    ("before it is made", [GPU_BEGIN]),
    ("made twice", [GPU, GPU]),
    ("unknown GPU API", [(*GPU[:-1], 10)]),
    ("while outstanding", [GPU, GPU_BEGIN, GPU_BEGIN]),
    ("end without a begin", [GPU, GPU_BEGIN, ("GpuZoneEnd", 10, 8, 2, 3)]),
    ("no outstanding query", [GPU, ("GpuTime", 10, 1, 3)]),
    ("not promised", [GPU, ("GpuCalibration", 1, 10, 1, 3)]),
    ("two images", IMAGE * 2),
    ("data is cut", [IMAGE[0], ("FrameImage", 0, 8, 4, 0)]),
    ("shown twice", [("ParamSetup", 0, 1, 0, 0)] * 2),
    ("bad kind of control", [("ParamSetup", 0, 1, 2, 0)]),
    ("unasked or repeated", [("AckServerQueryNoop",)]),
    ("described twice", [("CpuTopology", 0, 0, 0, 1)] * 2),
    ("load goes back", [("SysTimeReport", 10, 1.0), ("SysTimeReport", 9, 1.0)]),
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
