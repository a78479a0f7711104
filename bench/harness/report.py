"""How fast `zonecast report` reads zones, and in how much memory, beside tracy-csvexport."""

import csv
import json
import shutil
import subprocess
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from .catalogue import NATIVE, ZONE
from .programs import BenchError, Build, Program, fresh_port
from .scenarios import Plan
from .tables import Outcome, Table, Verdict

SIZES = 10_000_000, 100_000_000
THREADS = 2
CAPTURE, CSVEXPORT = "tracy-capture-0.13.1", "tracy-csvexport-0.13.1"
REPORT, FLAME = "report", "report --flamegraph"
NOTE = (
    f"The zones are of the varied shape, on {THREADS} threads. Tracy's file is the same recording,"
    " served to tracy-capture, and both tools must find the same count for every name."
    " A rate is zones over CPU time, user and system. Files are in the page cache."
)


class Usage(NamedTuple):
    cpu_s: float
    elapsed_s: float
    peak_mib: float


def measure(build: Build, repeats: int, output: Path, *command: str | Path) -> Usage:
    """The run with the median CPU time."""
    runs = []
    for _ in range(repeats):
        with Program([build.directory / "report/report-usage", output, *command], {}) as program:
            status, cpu, elapsed, peak = program.answer(900)
        if status:
            raise BenchError(f"{command[0]} failed")
        runs.append(Usage(cpu / 1e6, elapsed / 1e6, peak / 1024))
    return sorted(runs)[len(runs) // 2]


def record(build: Build, path: Path, zones: int, threads: int = THREADS) -> None:
    settings = {"ZONECAST_FILE": str(path), "ZONECAST_SAMPLE_HZ": "0"}
    with build.workload(NATIVE, threads, fresh_port(), **settings) as workload:
        workload.run("client", ZONE.name, "varied", zones)
        workload.input.close()
        workload.process.wait(120)


def _convert(zonecast: Path, recording: Path, capture: Path) -> None:
    port = fresh_port()
    with Program([zonecast, "serve", "--once", "--listen", f"127.0.0.1:{port}", recording], {}):
        command = [CAPTURE, "-a", "127.0.0.1", "-p", str(port), "-o", str(capture)]
        subprocess.run(command, stdout=subprocess.DEVNULL, timeout=900, check=False)


def _compare(build: Build, repeats: int, size: int, folder: Path) -> tuple[int, dict[str, Usage]]:
    """Returns the zones in the recording, and what each tool took."""
    zonecast = build.command
    recording, capture, output = (folder / name for name in ("in.zcast", "in.tracy", "out"))
    record(build, recording, size)

    found = {REPORT: measure(build, repeats, output, zonecast, "report", "--json", recording)}
    ours: Counter[str] = Counter()
    for zone in json.loads(output.read_text())["zones"]:
        ours[zone["name"]] += zone["count"]
    if ours.total() < size:
        raise BenchError(f"the recording has {ours.total():,} zones of {size:,}")
    found[FLAME] = measure(build, 1, output, zonecast, "report", "--flamegraph", "-", recording)

    if shutil.which(CAPTURE) and shutil.which(CSVEXPORT):
        _convert(zonecast, recording, capture)
        found[CSVEXPORT] = measure(
            build, 1 if size > SIZES[0] else repeats, output, CSVEXPORT, capture
        )
        theirs: Counter[str] = Counter()
        for row in csv.DictReader(output.read_text().splitlines()):
            theirs[row["name"]] += int(row["counts"])
        if theirs != ours:
            raise BenchError(f"{CSVEXPORT} found other zones: {theirs.total():,} in all")
    return ours.total(), found


def _verdicts(results: list[tuple[int, dict[str, Usage]]]) -> list[Verdict]:
    rate = min(zones / found[REPORT].cpu_s for zones, found in results) / 1e6
    small, large = (found[REPORT].peak_mib for _, found in results)

    # Tracy's loader has several threads, so the smaller of the two gains is the fair one.
    gains = [
        min(theirs.cpu_s / found[REPORT].cpu_s, theirs.elapsed_s / found[REPORT].elapsed_s)
        for _, found in results
        if (theirs := found.get(CSVEXPORT))
    ]
    return [
        Verdict("report, zones a second", "20 million or more", f"{rate:.0f} million", rate >= 20),
        Verdict(
            "report against tracy-csvexport",
            "2x or more",
            f"{min(gains):.1f}x" if gains else "-",
            min(gains) >= 2 if gains else None,
        ),
        Verdict(
            "report's memory, for ten times the zones",
            "within 1 MiB",
            f"{small:.1f} MiB, then {large:.1f}",
            large <= small + 1,
        ),
    ]


def reading(plan: Plan) -> Outcome:
    results = []
    for size in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            results.append(_compare(plan.build, plan.repeats, size, Path(folder)))

    runs = [(tool, zones, used) for zones, found in results for tool, used in found.items()]
    return Outcome(
        Table(
            "Statistics of a recording",
            ("Tool", "Zones", "CPU s", "Elapsed s", "Million a second", "Peak MiB"),
            [
                (
                    tool,
                    f"{zones:,}",
                    f"{cpu:.2f}",
                    f"{elapsed:.2f}",
                    f"{zones / cpu / 1e6:.1f}",
                    f"{peak:,.1f}",
                )
                for tool, zones, (cpu, elapsed, peak) in runs
            ],
            note=NOTE,
        ),
        _verdicts(results),
        [{"tool": tool, "zones": zones, **used._asdict()} for tool, zones, used in runs],
    )
