"""How fast `zonecast export` converts each kind of event, and in how much memory."""

import os
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from .programs import BenchError, Build, Program
from .scenarios import Plan
from .tables import Outcome, Table, Verdict

TARGETS = {"perfetto": 10, "fxt": 10, "zcast": 10, "chrome": 2}  # Million events a second.
KINDS = ["zones", "arguments", "messages", "counters", "async", "flows", "memory", "locks"]
KINDS += ["fibers", "frames", "gpu", "samples", "switches"]
LEFT_OUT = {("samples", "chrome"), ("switches", "chrome")}
FEW, SMALL, LARGE = 3_000_000, 10_000_000, 100_000_000
NOTE = (
    "Million events a second of CPU time, user and system, and then peak memory. The mix is about"
    " half edges of zones, and the rest is of all the kinds above. Where it says so, the output"
    " is a file in the page cache; otherwise it is written to /dev/null."
)


class Case(NamedTuple):
    kind: str
    events: int
    to_file: bool


class Result(NamedTuple):
    millions_a_second: float
    peak_mib: float


SMALL_MIX, LARGE_MIX = Case("mixed", SMALL, False), Case("mixed", LARGE, False)
CASES = [*(Case(kind, FEW, False) for kind in KINDS), Case("mixed", SMALL, True)]
CASES += [SMALL_MIX, LARGE_MIX]


def _export(build: Build, case: Case, to: str, recording: Path) -> Result:
    output = recording.with_name("out") if case.to_file else Path(os.devnull)
    zonecast = build.directory.parent / "cli/zonecast"
    command: list[str | Path] = [zonecast, "export", "--to", to, "-o", "-", recording]
    with Program([build.directory / "report/report-usage", output, *command], {}) as program:
        status, cpu_us, _, peak_kib = program.answer(900)
    if status:
        raise BenchError(f"export --to {to} failed")
    if case.to_file:
        output.unlink()
    return Result(case.events / cpu_us, peak_kib / 1024)


def _measure(build: Build, case: Case) -> dict[str, Result]:
    with tempfile.TemporaryDirectory() as folder:
        recording = Path(folder) / "in.zcast"
        with recording.open("wb") as file:
            maker = build.directory / "export/export-events"
            subprocess.run([maker, case.kind, str(case.events)], stdout=file, check=True)
        formats = [to for to in TARGETS if (case.kind, to) not in LEFT_OUT]
        return {to: _export(build, case, to, recording) for to in formats}


def _verdicts(results: dict[Case, dict[str, Result]]) -> list[Verdict]:
    verdicts = []
    for to, target in TARGETS.items():
        rate = min(found[to].millions_a_second for found in results.values() if to in found)
        small, large = (results[case][to].peak_mib for case in (SMALL_MIX, LARGE_MIX))
        verdicts += [
            Verdict(
                f"export --to {to}, events a second in its slowest case",
                f"{target} million or more",
                f"{rate:.1f} million",
                rate >= target,
            ),
            Verdict(
                f"export --to {to}, memory for ten times the events",
                "within 1 MiB",
                f"{small:.1f} MiB, then {large:.1f}",
                large <= small + 1,
            ),
        ]
    return verdicts


def converting(plan: Plan) -> Outcome:
    results = {case: _measure(plan.build, case) for case in CASES}
    rows = [
        (
            case.kind + ", to a file" * case.to_file,
            f"{case.events:,}",
            *(f"{rate:.1f} ({peak:.0f} MiB)" for rate, peak in found.values()),
            *["-"] * (len(TARGETS) - len(found)),
        )
        for case, found in results.items()
    ]
    return Outcome(
        Table("Exporting a recording", ("Kind", "Events", *TARGETS), rows, note=NOTE),
        _verdicts(results),
        [
            {**case._asdict(), "to": to, **result._asdict()}
            for case, found in results.items()
            for to, result in found.items()
        ],
    )
