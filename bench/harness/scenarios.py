"""The measurements that are not a cost per recorded operation. SCENARIOS lists them."""

import random
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from statistics import median

from .catalogue import C_CONTENDERS, MESSAGE, NATIVE, ZONE, Contender
from .programs import BenchError, Build, Program, fresh_port
from .records import Record
from .tables import Outcome, Table, Verdict

UNPROFILED = Contender("floor", "no profiler", ours=False)


@dataclass(frozen=True)
class Plan:
    """What the command line asked for."""

    build: Build
    contenders: Sequence[Contender]
    shapes: Sequence[str]
    repeats: int

    @property
    def c_contenders(self) -> list[Contender]:
        return [each for each in self.contenders if each in C_CONTENDERS]


def _at_most(what: str, limit: float, unit: str, figures: Sequence[float]) -> Verdict:
    target = f"{limit:g} {unit} at most"
    if not figures:
        return Verdict(what, target, "-", None)
    return Verdict(what, target, f"{max(figures):.2f} {unit}", max(figures) <= limit)


def not_recording(plan: Plan) -> Outcome:
    """Nothing is subtracted here: the figure includes the loop."""
    count = 100_000_000
    states: dict[str, tuple[str, dict[str, str]]] = {
        "No history and no viewer": (ZONE.name, {"ZONECAST_HISTORY": "0"}),
        "Paused": ("paused", {}),
    }
    costs = {}
    for state, (case, settings) in states.items():
        with plan.build.workload(NATIVE, 1, fresh_port(), **settings) as workload:
            workload.run("client", ZONE.name, "empty", 1)
            runs = [workload.run("client", case, "empty", count) for _ in range(plan.repeats)]
        costs[state] = median(run.caller_ns for run in runs) / count

    title = "Inline zone while nothing records"
    return Outcome(
        Table(title, ("State", "ns, with the loop"), [(k, f"{v:.2f}") for k, v in costs.items()]),
        [_at_most(title, 1, "ns", list(costs.values()))],
        [{"state": state, "caller_ns": cost} for state, cost in costs.items()],
    )


def _late_viewer(build: Build, shape: str) -> tuple[float, float, int]:
    """Returns the peak RSS before the viewer came and after, and the zones that it got."""
    port = fresh_port()
    with build.workload(NATIVE, 1, port) as workload:
        workload.run("client", ZONE.name, shape, 60_000_000)
        # This follows the newest zone, so a viewer that has it has reached the history's end.
        workload.run("client", MESSAGE.name, "empty", 1)
        alone = workload.memory_mib("VmHWM")
        with build.peer(port) as peer:
            peer.await_connection()
            peer.expect(Record.MESSAGE, 1)
            counts = peer.received().counts
        if not counts[Record.MESSAGE]:
            raise BenchError("the late viewer never got the newest event")
        return alone, workload.memory_mib("VmHWM"), counts[Record.ZONE_END]


def history(plan: Plan) -> Outcome:
    found = {shape: _late_viewer(plan.build, shape) for shape in plan.shapes}
    fewest = min(zones for _, _, zones in found.values())
    return Outcome(
        Table(
            "60 million zones and no viewer",
            ("Shape", "Peak MiB", "Peak MiB, once served", "Zones for a late viewer"),
            [(k, f"{a:.1f}", f"{b:.1f}", f"{zones:,}") for k, (a, b, zones) in found.items()],
            note="The stock client is left out: it keeps every zone, which takes gigabytes.",
        ),
        [
            _at_most("60 million zones, RSS", 128, "MiB", [peak for _, peak, _ in found.values()]),
            Verdict(
                "60 million zones, late viewer",
                "10 million at least",
                f"{fewest / 1e6:.1f} million",
                fewest >= 10_000_000,
            ),
        ],
        [
            {"shape": shape, "peak_rss_mib": alone, "served_peak_rss_mib": served, "zones": zones}
            for shape, (alone, served, zones) in found.items()
        ],
    )


def start_up(plan: Plan) -> Outcome:
    """From before the process is spawned, so that loading the libraries counts."""
    times: dict[Contender, list[float]] = {each: [] for each in (UNPROFILED, *plan.c_contenders)}
    for _ in range(3 * plan.repeats):
        for contender, samples in times.items():
            start = time.monotonic_ns()
            with plan.build.one_zone(contender, fresh_port()) as program:
                samples.append((program.answer()[0] - start) / 1e6)
    whole = {contender: median(samples) for contender, samples in times.items()}
    added = {each: whole[each] - whole[UNPROFILED] for each in plan.c_contenders}

    return Outcome(
        Table(
            "Start-up, until the first zone has ended",
            ("Client", "ms", "ms more than with no profiler"),
            [(each.title, f"{whole[each]:.2f}", f"{ms:.2f}") for each, ms in added.items()],
        ),
        [_at_most("Start-up, added", 3, "ms", [ms for each, ms in added.items() if each.ours])],
        [{"client": each.name, "ms": whole[each], "added_ms": ms} for each, ms in added.items()],
    )


def idle(plan: Plan) -> Outcome:
    """All programs idle at once, for long enough to include keep-alives and announcements."""
    seconds = 10
    with ExitStack() as stack:

        def start(contender: Contender, viewer: bool) -> Program:
            port = fresh_port()
            program = stack.enter_context(plan.build.one_zone(contender, port))
            program.answer()
            if viewer:
                stack.enter_context(plan.build.peer(port)).await_connection()
            return program

        unprofiled = start(UNPROFILED, viewer=False)
        programs = {
            (each, viewer): start(each, viewer)
            for each in plan.c_contenders
            for viewer in (False, True)
        }
        time.sleep(1)
        before = {key: program.wakeups() for key, program in programs.items()}
        time.sleep(seconds)
        rates = {key: (each.wakeups() - before[key]) / seconds for key, each in programs.items()}
        base = unprofiled.memory_mib("VmRSS")
        added = {key: each.memory_mib("VmRSS") - base for key, each in programs.items()}

    ours = [key for key in programs if key[0].ours]
    found = [(*key, rates[key], added[key]) for key in programs]
    return Outcome(
        Table(
            "Idle",
            ("Client", "Viewer", "Wake-ups a second", "Added MiB"),
            [
                (each.title, "yes" if viewer else "no", f"{rate:.1f}", f"{mib:.2f}")
                for each, viewer, rate, mib in found
            ],
            labels=2,
        ),
        [
            _at_most("Idle, wake-ups", 2, "a second", [rates[key] for key in ours]),
            _at_most("Idle, added RSS", 4, "MiB", [added[key] for key in ours]),
        ],
        [
            {"client": each.name, "viewer": viewer, "wakeups_per_s": rate, "added_rss_mib": mib}
            for each, viewer, rate, mib in found
        ],
    )


def _is_captured(build: Build, contender: Contender) -> bool:
    port = fresh_port()
    with build.peer(port) as peer:
        # The program may start at any point between two of the peer's attempts.
        time.sleep(random.uniform(0.01, 0.02))
        with build.one_zone(contender, port) as program:
            program.input.close()
            program.process.wait(10)
        if not peer.answers_within(0.1):
            return False
        peer.await_connection()
        peer.expect(Record.ZONE_END, 1)
        return peer.received().counts[Record.ZONE_END] >= 1


def short_life(plan: Plan) -> Outcome:
    tries = 20
    captured = {
        each: sum(_is_captured(plan.build, each) for _ in range(tries))
        for each in plan.c_contenders
    }
    fewest = min((count for each, count in captured.items() if each.ours), default=None)

    title = "A program that ends at once, viewer waiting"
    measured, met = ("-", None) if fewest is None else (f"{fewest} of {tries}", fewest == tries)
    return Outcome(
        Table(
            title,
            ("Client", "Captured"),
            [(each.title, f"{count} of {tries}") for each, count in captured.items()],
        ),
        [Verdict(title, f"{tries} of {tries}", measured, met)],
        [{"client": each.name, "captured": n, "tries": tries} for each, n in captured.items()],
    )


SCENARIOS: dict[str, Callable[[Plan], Outcome]] = {
    "off": not_recording,
    "history": history,
    "start": start_up,
    "idle": idle,
    "exit": short_life,
}
