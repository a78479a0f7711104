"""One connection's worth of decoded events. Bytes in, queries out; no socket."""

from dataclasses import dataclass

from . import records
from .crash import Crash
from .frames import Frames
from .gpus import Gpus
from .images import Images
from .locations import Locations
from .locks import Locks
from .machine import Machine
from .memory import Memory
from .messages import Messages
from .names import Names, Queries, Query
from .parameters import Parameters
from .plots import Plots
from .rules import Slot, Violation, require
from .scheduling import Scheduling
from .sections import Sections
from .stacks import Stacks
from .tracks import Tracks
from .zones import Zones


@dataclass
class Welcome:
    nanoseconds_per_tick: float = 1.0
    origin: int = 0
    init_end: int = 1
    pid: int = 0
    on_demand: bool = False
    connected_at: int = 0  # Only on demand.
    program: str = ""
    host: str = ""
    tolerant: bool = False  # Of frees of unknown addresses.
    frames_before: int = 0  # Only on demand.
    executable_time: int = 0
    code_transfer: bool = False
    sampling_period: int = 0


class Capture:
    """Times are nanoseconds after the origin. A name is None until its answer has come."""

    def __init__(self, protocol, welcome):
        require(welcome.nanoseconds_per_tick > 0, "the welcome's tick has no length")
        require(welcome.init_end > welcome.origin, "start-up ends before the origin")
        if welcome.on_demand:
            require(welcome.connected_at >= welcome.init_end, "a connection before start-up's end")
        self.protocol = protocol
        self.welcome = welcome
        self.clocks = dict.fromkeys(("thread", "serial", "context", "gpu"), 0)
        self.queries = Queries()
        self.terminating = False
        self.app_info = []
        self._slots = []
        self.string1 = self.new_slot("string1")
        self.serial_stack = self.new_slot("serial-stack")

        self._subjects = [self]
        self.names = self._subject(Names)
        self.tracks = self._subject(Tracks)
        self.locations = self._subject(Locations)
        self.stacks = self._subject(Stacks)
        self.zones = self._subject(Zones)
        self.messages = self._subject(Messages)
        self.plots = self._subject(Plots)
        self.frames = self._subject(Frames)
        self.images = self._subject(Images)
        self.memory = self._subject(Memory)
        self.locks = self._subject(Locks)
        self.gpus = self._subject(Gpus)
        self.sections = self._subject(Sections)
        self.parameters = self._subject(Parameters)
        self.machine = self._subject(Machine)
        self.scheduling = self._subject(Scheduling)
        self.crash = self._subject(Crash)
        self._handlers = {
            method.removeprefix("on_"): getattr(subject, method)
            for subject in self._subjects
            for method in dir(subject)
            if method.startswith("on_")
        }

    def _subject(self, kind):
        self._subjects.append(kind(self))
        return self._subjects[-1]

    def new_slot(self, name):
        self._slots.append(Slot(name))
        return self._slots[-1]

    def nanoseconds(self, tick):
        time = int((tick - self.welcome.origin) * self.welcome.nanoseconds_per_tick)
        require(0 <= time < 2**47, "a time is before the origin, or too long after it")
        return time

    def advance(self, clock, difference):
        self.clocks[clock] += difference
        return self.nanoseconds(self.clocks[clock])

    def feed(self, block):
        """Takes one decompressed block."""
        for layout, record in records.split(self.protocol, block):
            try:
                require(layout.name in self._handlers, "the model has no rules for this record")
                self._handlers[layout.name](record)
            except Violation as violation:
                raise Violation(f"{violation}, at {record!r:.200}") from None
        self.stacks.check_block()

    def unfinished(self):
        """Why a real viewer would not hang up yet, if it would not."""
        if not self.terminating:
            return "there was no Terminate record"
        # The real viewer forgets about frame names here, and so loses those sets.
        if kinds := self.queries.outstanding() - {Query.FRAME_NAME}:
            return f"queries are unanswered: {sorted(kind.name for kind in kinds)}"
        if slots := [slot.name for slot in self._slots if slot.value is not None]:
            return f"slots are full: {slots}"
        if tracks := [track.name for track in self.tracks.all() if track.open_zones]:
            return f"zones are open on {tracks}"
        return None

    def check(self):
        """The rules that can be judged only when every name has come."""
        for subject in self._subjects:
            if hasattr(subject, "check_end"):
                subject.check_end()

    def on_SingleStringData(self, record):
        require(len(record.data) <= 65535, "a text is too long")
        self.string1.fill(records.text_of(record.data))

    def on_Terminate(self, _):
        self.terminating = True

    def _ignore(self, _):
        pass

    on_KeepAlive = _ignore
    # What Tracy's own client says about the machine.
    on_SysPowerReport = on_ThreadGroupHint = _ignore
