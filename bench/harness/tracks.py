"""What counters, async spans and arguments cost, beside a plot point and a plain zone."""

import contextlib
from statistics import median
from typing import NamedTuple

from .programs import BenchError, Build, Program, fresh_port
from .scenarios import Plan
from .tables import Outcome, Table, Verdict

OPERATIONS = 1_000_000
WARM_UP = 12_000_000  # Zones, which fill the history.


class Case(NamedTuple):
    name: str
    title: str
    events: int
    baseline: str = ""
    limit: float = 0
    """As a multiple of the baseline."""


CASES = (
    Case("zone", "Zone", 2),
    Case("next", "Zone, by ZC_ZONE_NEXT", 2, "zone"),
    Case("numbers", "Zone with two integers", 3, "zone", 2),
    Case("mixed", "Zone with a double and a string", 3, "zone", 2),
    Case("async", "Async span", 2, "zone", 2),
    Case("numbered", "Async span with the program's id", 2, "zone", 2),
    Case("plot", "Plot point", 1),
    Case("set", "Counter, set", 1, "plot", 1),
    Case("add", "Counter, added to", 1, "plot", 1),
    Case("off", "Zone with arguments, category off", 0),
)


class Setting(NamedTuple):
    viewer: bool
    shape: str

    @property
    def title(self) -> str:
        return f"{'Viewer' if self.viewer else 'History'}, {self.shape}"


def _round(program: Program, case: Case, shape: str) -> float:
    program.tell(case.name, shape, OPERATIONS)
    _, total, events, faults = program.answer()
    if faults or events < case.events * OPERATIONS:
        raise BenchError(f"{case.title}: {events:,} events, and {faults:,} drops or repairs")
    return total / OPERATIONS


def _measure(build: Build, setting: Setting, repeats: int) -> dict[str, float]:
    """The cases take turns in one process."""
    port = fresh_port()
    settings = {"TRACY_PORT": str(port), "ZONECAST_SAMPLE_HZ": "0"}
    with contextlib.ExitStack() as stack:
        program = stack.enter_context(
            Program([build.directory / "tracks/workload-tracks"], settings)
        )
        if setting.viewer:
            stack.enter_context(build.peer(port)).await_connection()
        program.tell("zone", "empty", WARM_UP)
        program.answer()
        rounds = [[_round(program, case, setting.shape) for case in CASES] for _ in range(repeats)]
    return {case.name: median(times) for case, times in zip(CASES, zip(*rounds))}


def _verdict(case: Case, results: dict[Setting, dict[str, float]]) -> Verdict:
    if not case.events:
        worst = max(costs[case.name] for costs in results.values())
        return Verdict(case.title, "1 ns at most", f"{worst:.2f} ns", worst <= 1)
    worst, where = max((c[case.name] / c[case.baseline], s.title) for s, c in results.items())
    target = f"{case.limit:g} x a {'plot point' if case.baseline == 'plot' else 'zone'} at most"
    return Verdict(case.title, target, f"{worst:.2f} x ({where.lower()})", worst <= case.limit)


def costs(plan: Plan) -> Outcome:
    settings = [Setting(viewer, shape) for viewer in (False, True) for shape in plan.shapes]
    results = {each: _measure(plan.build, each, plan.repeats) for each in settings}

    def cell(case: Case, found: dict[str, float]) -> str:
        ratio = f" ({found[case.name] / found[case.baseline]:.2f} x)" if case.baseline else ""
        return f"{found[case.name]:.1f}{ratio}"

    return Outcome(
        Table(
            "Counters, async spans and arguments: CPU ns of the whole process",
            ("Operation", *(each.title for each in settings)),
            [(case.title, *(cell(case, found) for found in results.values())) for case in CASES],
            note="With no viewer, events go to the history alone. The viewer speaks protocol 76.",
        ),
        [_verdict(case, results) for case in CASES if case.limit or not case.events],
        [{**each._asdict(), "total_ns": found} for each, found in results.items()],
    )
