"""Recording to a file: its cost beside streaming, the rate that it sustains, and its size."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import NamedTuple

from .catalogue import MACRO, NATIVE, STOCK, ZONE, Contender
from .programs import BenchError, Build, Program, fresh_port
from .scenarios import Plan
from .tables import Outcome, Table, Verdict

ZONES = 20_000_000
"""In a round, and again before it: that many fill the history, whose page faults are not counted."""

PEER_SILENCE = 0.015
GAME_SECONDS = 5
SETTINGS = {"ZONECAST_SAMPLE_HZ": "0"}
FILE = "zonecast, to a file"


class Round(NamedTuple):
    cpu_ns: float
    millions_a_second: float
    bytes: float


@contextmanager
def _new_file(build: Build) -> Iterator[Path]:
    """Beside the build, since the usual temporary directory is often memory."""
    with tempfile.TemporaryDirectory(dir=build.directory) as directory:
        yield Path(directory) / "run.zcast"


def _check_nothing_was_lost(build: Build, file: Path, zones: int) -> None:
    command = build.directory.parent / "cli/zonecast"
    report = json.loads(subprocess.check_output([command, "report", "--json", file]))
    found = sum(zone["count"] for zone in report["zones"] if zone["file"] != "zonecast")
    if found < zones or report["drops"] or report["gaps"] or not report["complete"]:
        raise BenchError(f"the file has {found:,} of {zones:,} zones")


def _to_file(build: Build, shape: str) -> Round:
    """Both clocks run until the process has ended, so that all is written."""
    with (
        _new_file(build) as file,
        build.workload(NATIVE, 1, fresh_port(), **SETTINGS, ZONECAST_FILE=str(file)) as workload,
    ):
        workload.run("client", ZONE.name, shape, ZONES)
        time.sleep(0.2)
        start = time.monotonic()
        run = workload.run("client", ZONE.name, shape, ZONES)
        workload.input.close()
        usage = os.wait4(workload.process.pid, 0)[2]
        seconds = time.monotonic() - start
        _check_nothing_was_lost(build, file, 2 * ZONES)
        cpu_ns = 1e9 * (usage.ru_utime + usage.ru_stime) - run.process_clock_at_start
        return Round(cpu_ns / ZONES, ZONES / seconds / 1e6, file.stat().st_size / (2 * ZONES))


def _to_peer(build: Build, contender: Contender, shape: str) -> Round:
    port = fresh_port()
    with build.workload(contender, 1, port, **SETTINGS) as workload, build.peer(port) as peer:
        workload.run("client", ZONE.name, shape, 1)
        peer.await_connection()
        arrived, wire_bytes = 1, 0
        for count in (ZONES if contender.ours else ZONES // 10), ZONES:
            peer.expect(ZONE.record, arrived + count)
            start = time.monotonic()
            run = workload.run("client", ZONE.name, shape, count)
            received = peer.received()
            seconds = time.monotonic() - start - PEER_SILENCE
            if received.counts[ZONE.record] < arrived + count:
                raise BenchError(f"{workload.name} lost zones")
            arrived = received.counts[ZONE.record]
            size, wire_bytes = received.wire_bytes - wire_bytes, received.wire_bytes
    cpu_ns = received.process_clock - run.process_clock_at_start
    return Round(cpu_ns / ZONES, ZONES / seconds / 1e6, size / ZONES)


def _measure(plan: Plan, shape: str) -> dict[str, Round]:
    def streaming(contender: Contender) -> Callable[[], Round]:
        return lambda: _to_peer(plan.build, contender, shape)

    ways = {FILE: lambda: _to_file(plan.build, shape)} | {
        each.title: streaming(each) for each in (NATIVE, STOCK, MACRO) if each in plan.contenders
    }
    turns = [[play() for play in ways.values()] for _ in range(min(plan.repeats, 3))]
    return {
        title: Round(*(median(column) for column in zip(*rounds, strict=True)))
        for title, rounds in zip(ways, zip(*turns, strict=True), strict=True)
    }


def _game_bytes(build: Build) -> tuple[float, float]:
    """For each zone: what the zones add to the file, and the whole file."""
    with _new_file(build) as file:
        command = [str(build.directory.parent / "examples/game"), str(GAME_SECONDS)]
        with Program(command, SETTINGS | {"ZONECAST_FILE": str(file)}) as game:
            game.process.wait()
        with file.open("rb") as recording:
            sizes = subprocess.check_output(
                build.directory / "files/without-zones", stdin=recording
            )
    zones, whole, rest = map(int, sizes.split())
    return (whole - rest) / zones, whole / zones


def _verdicts(results: dict[str, dict[str, Round]], game: float) -> Iterator[Verdict]:
    for shape, rounds in results.items():
        if NATIVE.title in rounds:
            ours, streamed = rounds[FILE].cpu_ns, rounds[NATIVE.title].cpu_ns
            measured = f"{ours:.1f} ns against {streamed:.1f}"
            yield Verdict(f"File, {shape}", "no dearer than streaming", measured, ours <= streamed)
    if "empty" in results:
        title, rate = "Zones a second into a file", results["empty"][FILE].millions_a_second
        yield Verdict(title, "30 million", f"{rate:.1f} million", rate >= 30)
        if stock := results["empty"].get(STOCK.title):
            ratio = rate / stock.millions_a_second
            yield Verdict(title, "2x Tracy's C client", f"{ratio:.1f}x", ratio >= 2)
    sizes = {"varied": results["varied"][FILE].bytes} if "varied" in results else {}
    for name, size in (sizes | {"the game's zones alone": game}).items():
        yield Verdict(f"File, {name}", "6 bytes a zone at most", f"{size:.1f} bytes", size <= 6)


def recording(plan: Plan) -> Outcome:
    results = {shape: _measure(plan, shape) for shape in plan.shapes}
    game_zones, game_whole = _game_bytes(plan.build)
    flat = [(shape, way, each) for shape, ways in results.items() for way, each in ways.items()]
    figures: list[dict[str, object]] = [
        {"shape": shape, "way": way, **each._asdict()} for shape, way, each in flat
    ]
    figures.append({"shape": "game", "bytes": game_zones, "whole_file_bytes": game_whole})
    return Outcome(
        Table(
            f"{ZONES // 10**6} million zones from one thread, with none lost",
            ("Shape", "Way", "CPU ns", "Millions a second", "Bytes"),
            [(shape, way, *(f"{figure:.1f}" for figure in each)) for shape, way, each in flat],
            labels=2,
            note="The figures are the whole process's, for each zone, with the loop and the clock "
            "reads. All but the file go to a peer that discards them. The file is not synced. "
            f"In examples/game a zone adds {game_zones:.1f} bytes to the file; with the game's "
            f"images, locks, plots and the rest, the file has {game_whole:.1f} bytes for each zone.",
        ),
        list(_verdicts(results, game_zones)),
        figures,
    )
