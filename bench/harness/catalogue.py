"""Who is measured, and at what."""

from dataclasses import dataclass, replace
from enum import Enum, auto

from .records import Record


class Destination(Enum):
    VIEWER = auto()
    HISTORY = auto()
    FILE = auto()
    TUNNEL = auto()
    TLS = auto()
    LTTNG = auto()


@dataclass(frozen=True)
class Contender:
    """A client behind one interface, and where its events go."""

    name: str
    title: str
    ours: bool
    interface: str = ""
    """What ends the names of its programs, if that is not its own name."""
    destination: Destination = Destination.VIEWER
    protocol: int = 76


NATIVE = Contender("native", "zonecast, own API", ours=True)
SCOPED = Contender("scoped", "zonecast, Tracy's C++ macros", ours=True)
FACADE = Contender("facade", "zonecast, PROFILE_ macros", ours=True)
ABI = Contender("abi", "zonecast, Tracy's C ABI", ours=True)
STOCK = Contender("stock", "Tracy 0.13.1, C ABI", ours=False)
MACRO = Contender("macro", "Tracy 0.13.1, C++ macros", ours=False)
MACRO_14 = Contender("macro14", "Tracy 0.14, C++ macros", ours=False, protocol=82)
LTTNG = Contender("lttng", "LTTng-UST, to memory", ours=False, destination=Destination.LTTNG)


def _native_to(name: str, title: str, destination: Destination) -> Contender:
    return Contender(name, f"zonecast, own API, {title}", True, "native", destination)


NATIVE_14 = replace(_native_to("native14", "to a 0.14 viewer", Destination.VIEWER), protocol=82)
HISTORY = _native_to("history", "no viewer", Destination.HISTORY)
FILE = _native_to("file", "to a file", Destination.FILE)
TLS = _native_to("tls", "over TLS", Destination.TLS)
TUNNEL = _native_to("tunnel", "to a tunnel", Destination.TUNNEL)

C_CONTENDERS = (NATIVE, ABI, STOCK)
INTERFACES = (NATIVE, SCOPED, ABI, STOCK)
USUAL = (*INTERFACES, NATIVE_14, MACRO_14, HISTORY, FILE, TLS)
CONTENDERS = (NATIVE, SCOPED, FACADE, ABI, STOCK, MACRO, *USUAL[len(INTERFACES) :], LTTNG)


@dataclass(frozen=True)
class Case:
    """An operation from cases/, under the name that it has there."""

    name: str
    title: str
    record: Record
    """One of these reaches the peer for each operation."""
    target: float
    """How many times less overhead than the stock client we must have through the C ABI."""
    contenders: tuple[Contender, ...] = USUAL
    needs_fibers: bool = False
    share: float = 1
    """The part of the usual number of operations that a round of it has."""
    alone: bool = False
    """It is played on one thread only."""


def _extreme(name: str, title: str, record: Record, target: float, share: float = 1) -> Case:
    return Case(name, title, record, target, (*INTERFACES, MACRO_14), share=share, alone=True)


ZONE = Case("zone", "Zone", Record.ZONE_END, 6, CONTENDERS)
MESSAGE = Case("message", "Message of 38 bytes", Record.MESSAGE, 2, (*USUAL, FACADE, LTTNG))
FIBER_CONTENDERS = (*(each for each in USUAL if each is not MACRO_14), FACADE)
CASES = (
    ZONE,
    Case("location", "Zone with a run-time location", Record.ZONE_END, 4),
    Case("text", "Zone with 22 bytes of text", Record.ZONE_TEXT, 4, (*USUAL, FACADE, LTTNG)),
    MESSAGE,
    Case("plot", "Plot point", Record.PLOT_DOUBLE, 2, (*USUAL, LTTNG)),
    Case("frame", "Frame mark", Record.FRAME_MARK, 3),
    Case("fiber", "Fiber enter and leave", Record.FIBER_LEAVE, 3, FIBER_CONTENDERS, True),
    Case("stack", "Zone with a stack of 16", Record.CALLSTACK, 8, share=0.05),
    Case("memory", "Allocation and free", Record.MEMORY_FREE, 3),
    Case("lock", "Lock and unlock", Record.LOCK_RELEASE, 3),
    _extreme("deep", "Zone, nested up to 1,000 deep", Record.ZONE_END, 6),
    _extreme("wide", "Zone, of 20,000 locations", Record.ZONE_END, 6),
    _extreme("essay", "Message of 2,000 bytes", Record.MESSAGE, 2, share=0.02),
    _extreme("burst", "Zone, in bursts of 2,000 after 150 ms", Record.ZONE_END, 6, share=0.002),
)

SHAPES = ("empty", "varied")
