"""What TLS adds to the program's CPU time.

With TLS and without, the program dials a tunnel, so that its reader is the same. The tunnel is
another process, and does not count.
"""

import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from .catalogue import NATIVE, ZONE
from .overhead import Cell, Round, Schedule, Session, warm_up
from .programs import BenchError, Build, fresh_port
from .scenarios import Plan
from .tables import Outcome, Table, Verdict

TARGET = 10  # Percent.


def _start(stack: ExitStack, build: Build, cell: Cell, schedule: Schedule, tls: bool) -> Session:
    command = build.directory.parent / "cli" / "zonecast"
    port, viewer_port = fresh_port(), fresh_port()
    settings = {"ZONECAST_CONNECT": str(port)}
    options = [f"--accept={port}", f"--listen={viewer_port}"]
    if tls:
        token = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "token"
        token.write_bytes(subprocess.check_output([command, "token"]))
        settings["ZONECAST_TOKEN_FILE"] = str(token)
        options.append(f"--token-file={token}")
    tunnel = stack.enter_context(
        subprocess.Popen([command, "tunnel", *options], stderr=subprocess.PIPE, text=True)
    )
    stack.callback(tunnel.kill)
    assert tunnel.stderr
    if "waiting" not in (line := tunnel.stderr.readline()):
        raise BenchError(f"no tunnel: {line.strip()}")
    workload = stack.enter_context(build.workload(NATIVE, cell.threads, port, **settings))
    return warm_up(cell, workload, stack.enter_context(build.peer(viewer_port)), schedule)


def _totals(build: Build, shape: str, schedule: Schedule) -> tuple[float, float, float]:
    """Returns the nanoseconds of the floor, and those above it without TLS and with it."""
    cell = Cell(ZONE, shape, 1)
    rounds: dict[bool, list[Round]] = {False: [], True: []}
    with ExitStack() as stack:
        sessions = {tls: _start(stack, build, cell, schedule, tls) for tls in rounds}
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
