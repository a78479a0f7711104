"""Who is measured, and at what."""

from dataclasses import dataclass
from enum import IntEnum


class Record(IntEnum):
    """The ids, in protocol 76, by which the peer counts the operations that arrive."""

    ZONE_TEXT = 0
    MESSAGE = 2
    CALLSTACK = 10
    ZONE_END = 17
    LOCK_RELEASE = 20
    MEMORY_FREE = 27
    PLOT_DOUBLE = 47
    FIBER_LEAVE = 59
    FRAME_MARK = 70


@dataclass(frozen=True)
class Contender:
    """A client behind one interface. The name ends the names of its programs."""

    name: str
    title: str
    ours: bool
    folder: str = "."
    """Where its workload is built."""


NATIVE = Contender("native", "zonecast, own API", ours=True)
ABI = Contender("abi", "zonecast, Tracy's C ABI", ours=True)
STOCK = Contender("stock", "Tracy, C ABI", ours=False)
MACRO = Contender("macro", "Tracy, C++ macro", ours=False)
SCOPED = Contender("scoped", "zonecast, Tracy's C++ macro", ours=True, folder="dropin")
FACADE = Contender("facade", "zonecast, PROFILE_ZONE", ours=True, folder="dropin")
CONTENDERS = (NATIVE, SCOPED, FACADE, ABI, STOCK, MACRO)
C_CONTENDERS = (NATIVE, ABI, STOCK)


@dataclass(frozen=True)
class Case:
    """An operation from cases/, under the name that it has there."""

    name: str
    title: str
    record: Record
    """One of these reaches the peer for each operation."""
    target: float
    """How many times less overhead than the stock client we must have through the C ABI."""
    contenders: tuple[Contender, ...] = C_CONTENDERS
    needs_fibers: bool = False
    share: float = 1
    """The part of the usual number of operations that a round of it has."""


ZONE = Case("zone", "Zone", Record.ZONE_END, 4, contenders=CONTENDERS)
MESSAGE = Case("message", "Message of 38 bytes", Record.MESSAGE, 1.5)
CASES = (
    ZONE,
    Case("location", "Zone with a run-time location", Record.ZONE_END, 3),
    Case("text", "Zone with 22 bytes of text", Record.ZONE_TEXT, 3, (*C_CONTENDERS, FACADE)),
    MESSAGE,
    Case("plot", "Plot point", Record.PLOT_DOUBLE, 1.5),
    Case("frame", "Frame mark", Record.FRAME_MARK, 2),
    Case("fiber", "Fiber enter and leave", Record.FIBER_LEAVE, 2, needs_fibers=True),
    Case("stack", "Zone with a stack of 16", Record.CALLSTACK, 6, share=0.4),
    Case("memory", "Allocation and free", Record.MEMORY_FREE, 2),
    Case("lock", "Lock and unlock", Record.LOCK_RELEASE, 2),
)

SHAPES = ("empty", "varied")
