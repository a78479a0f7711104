"""Starting the C programs, talking to them, and looking at them in /proc."""

import itertools
import os
import select
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeVar

from .catalogue import Contender, Destination
from .records import Record, layouts

STOCK_SONAME = "libTracyClient.so.0.13.1"

Self = TypeVar("Self", bound="Program")


class BenchError(Exception):
    """A measurement could not be made, or would not have been true."""


class Program:
    """A child that answers with lines of integers. It is killed when its `with` block ends."""

    def __init__(self, command: Sequence[str | Path], settings: Mapping[str, str]) -> None:
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("ZONECAST_", "TRACY_"))
        }
        self.name = Path(command[0]).name
        # Unbuffered, so that select() sees every line that has not been read.
        self.process = subprocess.Popen(
            command,
            env={**inherited, **settings},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
        )
        assert self.process.stdin and self.process.stdout
        self.input, self.output = self.process.stdin, self.process.stdout

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
        self.input.close()
        self.output.close()

    def tell(self, *words: object) -> None:
        self.input.write(" ".join(map(str, words)).encode() + b"\n")

    def answers_within(self, seconds: float) -> bool:
        return bool(select.select([self.output], [], [], seconds)[0])

    def answer(self, seconds: float = 120) -> list[int]:
        if not self.answers_within(seconds):
            raise BenchError(f"{self.name} gave no answer in {seconds} seconds")
        line = self.output.readline()
        if not line:
            raise BenchError(f"{self.name} ended with status {self.process.wait()}")
        return [int(word) for word in line.split()]

    def memory_mib(self, field: str) -> float:
        return _status_field(Path(f"/proc/{self.process.pid}"), field) / 1024

    def wakeups(self) -> int:
        """How often its threads have gone to sleep so far, which is once for each wake-up."""
        threads = Path(f"/proc/{self.process.pid}/task").iterdir()
        return sum(_status_field(thread, "voluntary_ctxt_switches") for thread in threads)


def _status_field(task: Path, field: str) -> int:
    fields = dict(line.split(":", 1) for line in (task / "status").read_text().splitlines())
    return int(fields[field].split()[0])


class Run(NamedTuple):
    caller_ns: int
    wall_ns: int
    process_clock_at_start: int


class Latency(NamedTuple):
    median_ns: int
    p999_ns: int


class Workload(Program):
    """See driver/main.c."""

    def run(self, side: str, case: str, shape: str, count: int) -> Run:
        self.tell("run", side, case, shape, count)
        return Run(*self.answer())

    def time_each(self, side: str, case: str, shape: str, count: int) -> Latency:
        self.tell("time", side, case, shape, count)
        return Latency(*self.answer())


class Received(NamedTuple):
    process_clock: int
    wire_bytes: int
    short_stacks: int
    counts: list[int]


class Peer(Program):
    """See peer/main.c."""

    def await_connection(self) -> None:
        self.answer(10)

    def expect(self, record: Record, count: int) -> None:
        self.tell(record.value, count)

    def received(self) -> Received:
        process_clock, wire_bytes, short_stacks, *counts = self.answer()
        return Received(process_clock, wire_bytes, short_stacks, counts)


# Below the ephemeral range, where a peer that redials could connect to itself.
_ports = itertools.cycle(range(10000, 30000))


def fresh_port() -> int:
    return next(_ports)


def _client_settings(port: int) -> dict[str, str]:
    """Neither client samples: that costs by the second, not by the operation."""
    return {"TRACY_PORT": str(port), "TRACY_NO_SYS_TRACE": "1"}


@dataclass(frozen=True)
class Build:
    """The programs that meson.build made."""

    directory: Path
    fibers: Path | None
    """A directory in which STOCK_SONAME is a stock client with fibers."""

    @property
    def command(self) -> Path:
        return self.directory.parent / "cli/zonecast"

    def _workload_path(self, contender: Contender) -> Path:
        return self.directory / f"workload-{contender.interface or contender.name}"

    def has(self, contender: Contender) -> bool:
        if contender.destination is Destination.LTTNG and not shutil.which("lttng-sessiond"):
            return False
        return self._workload_path(contender).exists()

    def workload(self, contender: Contender, threads: int, port: int, **settings: str) -> Workload:
        program = self._workload_path(contender)
        return Workload([program, str(threads)], _client_settings(port) | settings)

    def one_zone(self, contender: Contender, port: int) -> Program:
        command = [self.directory / f"one-zone-{contender.name}"]
        return Program(command, _client_settings(port))

    def peer(self, port: int, protocol: int = 76) -> Peer:
        """Returns once the peer is dialling."""
        peer = Peer([self.directory / "peer", str(port), str(protocol), *layouts(protocol)], {})
        peer.answer()
        return peer
