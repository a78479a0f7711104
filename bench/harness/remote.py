"""What TLS adds to the program's CPU time.

With TLS and without, the program dials a tunnel, so that its reader is the same. The tunnel is
another process, and does not count.
"""

from contextlib import ExitStack
from statistics import median

from .catalogue import TLS, TUNNEL, ZONE
from .overhead import Cell, Round, Schedule, warm_session
from .programs import Build
from .scenarios import Plan
from .tables import Outcome, Table, Verdict

TARGET = 10  # Percent.


def _totals(build: Build, shape: str, schedule: Schedule) -> tuple[float, float, float]:
    """Returns the nanoseconds of the floor, and those above it without TLS and with it."""
    cell = Cell(ZONE, shape, 1)
    rounds: dict[bool, list[Round]] = {False: [], True: []}
    with ExitStack() as stack:
        sessions = {
            tls: warm_session(stack, build, cell, TLS if tls else TUNNEL, schedule) for tls in rounds
        }
        # The difference is small beside the noise, so it takes more rounds than the cases do.
        for repeat in range(4 * schedule.repeats):
            for tls in sorted(rounds, reverse=repeat % 2 == 1):
                rounds[tls].append(sessions[tls].round(schedule.operations))

    # One floor for both, so that its noise is no part of the difference.
    floor = median(each.floor_ns for each in rounds[False] + rounds[True])
    plain, secure = (median(r.total_ns + r.floor_ns for r in each) for each in rounds.values())
    return floor, plain - floor, secure - floor


def tls(plan: Plan, schedule: Schedule) -> Outcome:
    found = {shape: _totals(plan.build, shape, schedule) for shape in plan.shapes}
    worst = max(100 * (secure / plain - 1) for _, plain, secure in found.values())
    return Outcome(
        Table(
            "Zone, total CPU above the floor, with and without TLS",
            ("Shape", "Plain ns", "TLS ns", "Added", "Added, with the floor counted"),
            [
                (shape, f"{a:.1f}", f"{b:.1f}", f"{b / a - 1:.1%}", f"{(b - a) / (floor + a):.1%}")
                for shape, (floor, a, b) in found.items()
            ],
        ),
        [Verdict("TLS, added", f"{TARGET}% at most", f"{worst:.1f}%", worst <= TARGET)],
        [
            {"shape": shape, "floor_ns": floor, "plain_ns": plain, "tls_ns": secure}
            for shape, (floor, plain, secure) in found.items()
        ],
    )
