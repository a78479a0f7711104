"""How long a viewer waits for the frames of 10,000 addresses, and for events meanwhile."""

import importlib
import socket
import struct
import sys
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from .catalogue import ABI, STOCK
from .programs import BenchError, Program, fresh_port
from .scenarios import Plan
from .tables import Outcome, Table, Verdict

ADDRESSES = 10_000
PROTOCOL = 76
WELCOME_SIZE = 1170
FLAGS_OFFSET = 64
CALLSTACK_FRAME_QUERY = 10
TITLE = f"Resolving {ADDRESSES:,} addresses"


def _model(module: str) -> Any:
    """The tests' model of the viewer knows the records."""
    folder = str(Path(__file__).resolve().parents[2] / "tests/e2e")
    if folder not in sys.path:
        sys.path.append(folder)
    return importlib.import_module(f"viewer.{module}")


class Stream:
    """Notes when each block came, and decodes later, so that Python's pace is not measured."""

    def __init__(self, connection: socket.socket) -> None:
        connection.sendall(b"TracyPrf" + struct.pack("<I", PROTOCOL))
        self._input = connection.makefile("rb")
        if self._input.read(1 + WELCOME_SIZE)[1 + FLAGS_OFFSET] & 1:
            self._input.read(16)
        self._decompressor = _model("blocks").Decompressor()

    def records(self, seconds: float) -> Iterator[tuple[float, str, Any]]:
        blocks = []
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            (size,) = struct.unpack("<I", self._input.read(4))
            blocks.append((self._input.read(size), time.monotonic()))
        for block, arrival in blocks:
            for layout, record in _model("records").split(
                PROTOCOL, self._decompressor.decode(block)
            ):
                yield arrival, layout.name, record


class Result(NamedTuple):
    resolved_ms: float
    longest_silence_ms: float
    frames: int


def _dial(port: int) -> socket.socket:
    for _ in range(1000):
        try:
            return socket.create_connection(("127.0.0.1", port), timeout=30)
        except ConnectionRefusedError:
            time.sleep(0.01)
    raise BenchError("the program never listened")


def _read_addresses(stream: Stream) -> list[int]:
    """In the order in which a viewer meets them. The first tick follows the last stack."""
    addresses: dict[int, None] = {}
    ticking = False
    while not ticking:
        for _, name, record in stream.records(0.1):
            ticking |= name == "Message"
            if name == "CallstackPayload":
                addresses.update((each, None) for (each,) in struct.iter_unpack("<Q", record.data))
    if len(addresses) < ADDRESSES:
        raise BenchError(f"the stacks have only {len(addresses)} addresses")
    return list(addresses)[:ADDRESSES]


def _measure(program: Path) -> Result:
    port = fresh_port()
    settings = {"TRACY_PORT": str(port), "TRACY_NO_SYS_TRACE": "1"}
    with Program([program], settings), _dial(port) as connection:
        stream = Stream(connection)
        addresses = _read_addresses(stream)
        queries = b"".join(struct.pack("<BQI", CALLSTACK_FRAME_QUERY, at, 0) for at in addresses)
        start = time.monotonic()
        threading.Thread(target=connection.sendall, args=[queries]).start()

        answers: list[float] = []
        ticks = [start]
        frames = 0
        while len(answers) < ADDRESSES:
            for arrival, name, record in stream.records(1):
                if name == "CallstackFrameSize":
                    answers.append(arrival)
                elif name == "CallstackFrame":
                    frames += record.line != 0
                elif name == "Message":
                    ticks.append(arrival)
    silences = [later - at for at, later in zip(ticks, ticks[1:]) if at <= answers[-1]]
    return Result(1000 * (answers[-1] - start), 1000 * max(silences), frames)


def resolving(plan: Plan) -> Outcome:
    results = {}
    for each in ABI, STOCK:
        if each in plan.contenders:
            runs = [
                _measure(plan.build.directory / "symbols" / each.name) for _ in range(plan.repeats)
            ]
            results[each] = Result(
                median(run.resolved_ms for run in runs),
                median(run.longest_silence_ms for run in runs),
                min(run.frames for run in runs),
            )

    verdict = Verdict(TITLE, "no slower than Tracy", "-", None)
    if len(results) == 2:
        ours, stock = results[ABI].resolved_ms, results[STOCK].resolved_ms
        verdict = Verdict(
            TITLE, verdict.target, f"{ours:.0f} ms against {stock:.0f}", ours <= stock
        )
    return Outcome(
        Table(
            TITLE,
            (
                "Client",
                "ms to the last answer",
                "Longest ms without an event",
                "Frames with a line",
            ),
            [
                (each.title, f"{ms:.0f}", f"{silence:.0f}", f"{frames:,}")
                for each, (ms, silence, frames) in results.items()
            ],
            note="The time includes loading debug information. The program ticks every millisecond.",
        ),
        [verdict],
        [{"client": each.name, **result._asdict()} for each, result in results.items()],
    )
