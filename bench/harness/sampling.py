"""How much sampling slows a program that only computes, beside `perf record`."""

import shutil
import subprocess
import tempfile
from pathlib import Path
from statistics import median
from typing import NamedTuple

from .programs import Program
from .scenarios import Plan
from .tables import Outcome, Table, Verdict

RATES = 1000, 10_000
BATCHES = 30
TITLE = "Sampling"
NOTE = (
    "The program computes on one thread, 20 calls deep, and every sampler writes a file. A slowdown"
    " compares the median batch of work with that of the unsampled runs on either side; the range"
    " is over the repeats. `perf record` without stacks is the cost of the kernel's timer interrupt"
    " alone. Timers fire only at the kernel's ticks, whatever the rate."
)


class Sampler(NamedTuple):
    title: str
    mechanism: str = ""
    perf_options: tuple[str, ...] = ()


OURS = Sampler("zonecast, perf events", "perf")
PERF_G = Sampler("`perf record -g`", perf_options=("-g",))
SAMPLERS = (
    OURS,
    Sampler("zonecast, timers", "timers"),
    PERF_G,
    Sampler("`perf record --call-graph dwarf`", perf_options=("--call-graph", "dwarf")),
    Sampler("`perf record`, no stacks"),
)


class Run(NamedTuple):
    batch_ns: int
    others_percent: float
    """The CPU time of zonecast's threads, as a share of the program's time."""
    file_kib: float


def _perf(sampler: Sampler, rate: int, file: Path) -> list[str | Path]:
    event = "-e", "cpu-clock", "-F", str(rate)
    return ["perf", "record", "-q", "-N", *event, *sampler.perf_options, "-o", file, "--"]


def _can_run_perf(directory: Path) -> bool:
    command = [*_perf(PERF_G, RATES[0], directory / "trial"), "true"]
    return bool(shutil.which("perf")) and not subprocess.run(command, check=False).returncode


def _run(program: Path, sampler: Sampler | None = None, rate: int = 0) -> Run | None:
    """None if this machine refuses the sampler."""
    with tempfile.TemporaryDirectory() as directory:
        file = Path(directory) / "samples"
        command: list[str | Path] = [program, str(BATCHES)]
        settings = {"ZONECAST_LISTEN": "off"}
        if sampler and sampler.mechanism:
            command.append(sampler.mechanism)
            settings |= {"ZONECAST_FILE": str(file), "ZONECAST_SAMPLE_HZ": str(rate)}
        elif sampler:
            command = _perf(sampler, rate, file) + command
        with Program(command, settings) as running:
            batch, total, others, is_sampled = running.answer()
            running.process.wait(60)
        size = file.stat().st_size if sampler else 0
        return Run(batch, 100 * others / total, size / 1024) if is_sampled else None


def _unsampled_ns(program: Path) -> int:
    run = _run(program)
    assert run
    return run.batch_ns


def _verdicts(ours: float | None, perf: float | None) -> list[Verdict]:
    what = f"Slowdown at {RATES[0]:,} Hz"
    limit, beside = "1% at most", "no more than `perf record -g`"
    if ours is None:
        return [Verdict(what, limit, "-", None), Verdict(what, beside, "-", None)]
    return [
        Verdict(what, limit, f"{ours:.2f}%", ours <= 1),
        Verdict(what, beside, "-", None)
        if perf is None
        else Verdict(what, beside, f"{ours:.2f}% against {perf:.2f}%", ours <= perf),
    ]


def slowdown(plan: Plan) -> Outcome:
    program = plan.build.directory / "sampling/sampling-workload"
    with tempfile.TemporaryDirectory() as directory:
        has_perf = _can_run_perf(Path(directory))
    cells = [(each, rate) for rate in RATES for each in SAMPLERS if each.mechanism or has_perf]

    results: dict[tuple[Sampler, int], list[tuple[float, Run]]] = {}
    before = _unsampled_ns(program)
    for sampler, rate in cells * plan.repeats:
        run = _run(program, sampler, rate)
        after = _unsampled_ns(program)
        if run:
            percent = 100 * (2 * run.batch_ns / (before + after) - 1)
            results.setdefault((sampler, rate), []).append((percent, run))
        before = after

    rows = []
    figures: list[dict[str, object]] = []
    medians = {}
    for (sampler, rate), runs in results.items():
        percents = [percent for percent, _ in runs]
        others = median(run.others_percent for _, run in runs) if sampler.mechanism else None
        size = median(run.file_kib for _, run in runs)
        medians[sampler, rate] = median(percents)
        rows.append(
            (
                sampler.title,
                f"{rate:,}",
                f"{median(percents):.2f}",
                f"{min(percents):.2f} to {max(percents):.2f}",
                "-" if others is None else f"{others:.1f}",
                f"{size:,.0f}",
            )
        )
        figures.append(
            {"sampler": sampler.title, "hz": rate, "slowdowns": percents, "others": others}
        )

    header = "Sampler", "Hz", "Slowdown, %", "Range", "Our threads, % of a core", "File, KiB"
    verdicts = _verdicts(medians.get((OURS, RATES[0])), medians.get((PERF_G, RATES[0])))
    return Outcome(Table(TITLE, header, rows, note=NOTE), verdicts, figures)
