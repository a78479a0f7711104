"""The records that the peer counts, and the layout of all of them, from the tests' table."""

from enum import IntEnum
from pathlib import Path

TABLE = Path(__file__).resolve().parents[2] / "tests/e2e/viewer/records.txt"

SIZES = dict.fromkeys(("u8", "i8", "len8"), 1) | {"rgb": 3, "u48": 6}
SIZES |= dict.fromkeys(("u16", "packed16", "len16", "len16+256"), 2)
SIZES |= dict.fromkeys(("u32", "i32", "f32", "packed32", "len32"), 4)
SIZES |= dict.fromkeys(("u64", "i64", "f64", "packed64"), 8)


class Record(IntEnum):
    """The first three have these numbers in peer/tally.h too."""

    OTHER = 0
    TERMINATE = 1
    CALLSTACK_PAYLOAD = 2
    CALLSTACK = 3
    FIBER_LEAVE = 4
    FRAME_MARK = 5
    LOCK_RELEASE = 6
    MEMORY_FREE = 7
    MESSAGE = 8
    PLOT_DOUBLE = 9
    ZONE_END = 10
    ZONE_TEXT = 11


COUNTED = {
    "Terminate": Record.TERMINATE,
    "CallstackPayload": Record.CALLSTACK_PAYLOAD,
    "Callstack": Record.CALLSTACK,
    "FiberLeave": Record.FIBER_LEAVE,
    "FrameMarkMsg": Record.FRAME_MARK,
    "LockRelease": Record.LOCK_RELEASE,
    "MemFree": Record.MEMORY_FREE,
    "Message": Record.MESSAGE,
    "PlotDataDouble": Record.PLOT_DOUBLE,
    "ZoneEnd": Record.ZONE_END,
    "ZoneText": Record.ZONE_TEXT,
}


def layouts(protocol: int) -> list[str]:
    """For each id in turn, the members of the peer's struct layout."""
    found = []
    for line in TABLE.read_text().splitlines():
        if not line or line.startswith("#"):
            continue
        name, protocols, *fields = line.split()
        first, last = protocols.replace("all", "-").split("-")
        if int(first or protocol) <= protocol <= int(last or protocol):
            types = [field.split(":")[1] for field in fields]
            length = next((each for each in types if each.startswith("len")), "")
            size = 1 + sum(SIZES[each] for each in types)
            counter = COUNTED.get(name, Record.OTHER).value
            found.append(f"{counter} {size} {SIZES.get(length, 0)} {256 * ('+' in length)}")
    return found
