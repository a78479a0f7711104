"""The cost of each operation."""

import signal
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from . import destinations
from .catalogue import Case, Contender
from .destinations import Taker
from .programs import BenchError, Build, Received, Workload

PROFILE_SECONDS = 5
FULL_HISTORY_MIB = 80
WARM_UP_LEAST = 7
"""Rounds. By then queues have stopped growing, and zonecast has begun to count distinct texts."""


@dataclass(frozen=True)
class Cell:
    """The conditions under which contenders are compared."""

    case: Case
    shape: str
    threads: int

    def __str__(self) -> str:
        return f"{self.case.name}, {self.shape}, {self.threads} thread{'s' * (self.threads > 1)}"


@dataclass(frozen=True)
class Schedule:
    """How much every contender plays in a cell."""

    operations: int
    """In a round."""
    warm_up: int
    repeats: int


@dataclass(frozen=True)
class Round:
    """Figures per operation. Caller and total are above the floor; wall is the whole loop's."""

    floor_ns: float
    caller_ns: float
    total_ns: float
    wall_ns: float
    wire_bytes: float


@dataclass(frozen=True)
class Result:
    rounds: list[Round]
    p999_ns: float
    peak_rss_mib: float

    @property
    def median(self) -> Round:
        columns = zip(*(vars(each).values() for each in self.rounds), strict=True)
        return Round(*(median(column) for column in columns))


Results = dict[Cell, dict[Contender, Result]]


class Session:
    """A contender's program and its peer, which last for all the rounds of a cell."""

    def __init__(self, cell: Cell, workload: Workload, peer: Taker) -> None:
        self.cell, self.workload, self.peer = cell, workload, peer
        self.job = (cell.case.name, cell.shape)
        self.expected = 0
        self.wire_bytes = 0

    def _expect(self, count: int) -> None:
        self.peer.expect(self.cell.case.record, self.expected + count)
        self.expected += count

    def _settle(self) -> Received:
        received = self.peer.received()
        arrived = received.counts[self.cell.case.record]
        if arrived < self.expected:
            lost = self.expected - arrived
            raise BenchError(f"{self.workload.name} ({self.cell}) lost {lost} operations")
        if received.short_stacks:
            raise BenchError(f"{self.workload.name} ({self.cell}) cut its stacks short")
        # A client may add records of its own, which must not make up for a later loss.
        self.expected = arrived
        self.wire_bytes = received.wire_bytes
        return received

    def play(self, count: int) -> None:
        self._expect(count)
        self.workload.run("client", *self.job, count)
        self._settle()

    def round(self, count: int) -> Round:
        # A floor that paid for cold caches and sleeping cores would shrink the overhead.
        self.workload.run("floor", *self.job, count // 8)
        floor = self.workload.run("floor", *self.job, count)

        earlier_bytes = self.wire_bytes
        self._expect(count)
        run = self.workload.run("client", *self.job, count)
        received = self._settle()
        process_ns = received.process_clock - run.process_clock_at_start
        return Round(
            floor_ns=floor.caller_ns / count,
            caller_ns=(run.caller_ns - floor.caller_ns) / count,
            total_ns=(process_ns - floor.caller_ns) / count,
            wall_ns=run.wall_ns / count,
            wire_bytes=(received.wire_bytes - earlier_bytes) / count,
        )

    def p999_ns(self, count: int) -> int:
        floor = self.workload.time_each("floor", *self.job, count // 8)
        self._expect(count)
        client = self.workload.time_each("client", *self.job, count)
        self._settle()
        return client.p999_ns - floor.median_ns


def warm_session(
    stack: ExitStack, build: Build, cell: Cell, contender: Contender, schedule: Schedule
) -> Session:
    settings = {}
    if cell.case.needs_fibers and not contender.ours:
        settings["LD_LIBRARY_PATH"] = str(build.fibers)
    session = Session(cell, *destinations.start(stack, build, contender, cell.threads, **settings))

    # zonecast does not listen before its first event.
    session.workload.run("client", *session.job, 1)
    session.peer.await_connection()
    session.expected = 1
    for done in range(schedule.warm_up):
        is_filling = contender.ours and session.workload.memory_mib("VmRSS") < FULL_HISTORY_MIB
        if done >= WARM_UP_LEAST and not is_filling:
            break
        session.play(schedule.operations)
    return session


def _in_turn(contenders: Sequence[Contender], repeats: int) -> Iterator[Contender]:
    """Rotates the order, so that nobody always goes first."""
    for repeat in range(repeats):
        first = repeat % len(contenders)
        yield from (*contenders[first:], *contenders[:first])


def measure(
    build: Build, cell: Cell, contenders: Sequence[Contender], schedule: Schedule
) -> dict[Contender, Result]:
    count, repeats = schedule.operations, schedule.repeats
    rounds: dict[Contender, list[Round]] = {each: [] for each in contenders}
    tails: dict[Contender, list[int]] = {each: [] for each in contenders}
    with ExitStack() as stack:
        sessions = {each: warm_session(stack, build, cell, each, schedule) for each in contenders}
        for each in _in_turn(contenders, repeats):
            rounds[each].append(sessions[each].round(count))
        # Before the timed pass, whose samples take memory too.
        peaks = {each: sessions[each].workload.memory_mib("VmHWM") for each in contenders}
        for each in _in_turn(contenders, min(repeats, 3)):
            tails[each].append(sessions[each].p999_ns(max(count // 5, min(count, 2000))))
    return {each: Result(rounds[each], median(tails[each]), peaks[each]) for each in contenders}


def profile(
    build: Build, cell: Cell, contender: Contender, schedule: Schedule, output: Path
) -> None:
    """Plays the cell, without its floor, under `perf record`."""
    with ExitStack() as stack:
        session = warm_session(stack, build, cell, contender, schedule)
        pid = str(session.workload.process.pid)
        with subprocess.Popen(["perf", "record", "-F", "10000", "-o", output, "-p", pid]) as perf:
            try:
                end = time.monotonic() + PROFILE_SECONDS
                while time.monotonic() < end:
                    session.play(schedule.operations)
            finally:
                perf.send_signal(signal.SIGINT)
    if perf.returncode > 0:
        raise BenchError(f"perf ended with status {perf.returncode}")
