"""What a stalled viewer, and thousands of threads, cost the host in memory."""

import signal
import time
from collections.abc import Callable

from .catalogue import NATIVE, ZONE
from .programs import Build, Program, fresh_port
from .records import Record
from .scenarios import Plan
from .tables import Outcome, Table, Verdict

ZONES = 60_000_000


def _with_a_stalled_viewer(build: Build, shape: str) -> tuple[float, float, int]:
    """Returns the time against that with no viewer, the peak RSS, and the zones delivered."""
    port = fresh_port()
    with build.workload(NATIVE, 1, port) as workload:
        alone = workload.run("client", ZONE.name, shape, ZONES).wall_ns
    with build.workload(NATIVE, 1, port) as workload, build.peer(port) as peer:
        workload.run("client", ZONE.name, "empty", 1)
        peer.await_connection()
        peer.process.send_signal(signal.SIGSTOP)
        stalled = workload.run("client", ZONE.name, shape, ZONES).wall_ns
        peer.process.send_signal(signal.SIGCONT)
        peer.expect(Record.ZONE_END, ZONES)
        zones = peer.received().counts[Record.ZONE_END] - 1
        return stalled / alone, workload.memory_mib("VmHWM"), zones


def stalled_viewer(plan: Plan) -> Outcome:
    found = {shape: _with_a_stalled_viewer(plan.build, shape) for shape in plan.shapes}
    _, peaks, counts = zip(*found.values())
    lost, waits = max(0, ZONES - min(counts)), max(0, max(counts) - ZONES)
    return Outcome(
        Table(
            "60 million zones while the viewer is stalled",
            ("Shape", "Time, against no viewer", "Peak MiB", "Zones once it wakes"),
            [(k, f"{ratio:.2f}", f"{mib:.1f}", f"{n:,}") for k, (ratio, mib, n) in found.items()],
            note="The peak includes sending the backlog. Each wait of the program's adds a zone.",
        ),
        [
            _at_most("Stalled viewer, RSS", 192, "MiB", max(peaks)),
            Verdict("Stalled viewer, waits", "none", f"{waits:,}", not waits),
            Verdict("Stalled viewer, zones lost", "none", f"{lost:,}", not lost),
        ],
        [
            {"shape": shape, "time_ratio": ratio, "peak_rss_mib": mib, "zones": zones}
            for shape, (ratio, mib, zones) in found.items()
        ],
    )


def _at_most(what: str, limit: float, unit: str, figure: float) -> Verdict:
    return Verdict(what, f"{limit:g} {unit} at most", f"{figure:.2f} {unit}", figure <= limit)


def _growth(build: Build, interface: str, kind: str, count: int) -> tuple[float, float]:
    """MiB of RSS and of address space that the threads leave, once the history is full."""
    settings = {"TRACY_PORT": str(fresh_port()), "ZONECAST_HISTORY": "1M"}
    with Program([build.directory / f"many-threads-{interface}"], settings) as program:

        def after(*request: object) -> tuple[float, float]:
            program.tell(*request)
            program.answer()
            # It takes two rounds of chores to take a chunk back, and two to free it.
            time.sleep(5 if interface == NATIVE.name else 0)
            return program.memory_mib("VmRSS"), program.memory_mib("VmSize")

        before, now = after("short", 2000), after(kind, count)
        return now[0] - before[0], now[1] - before[1]


def many_threads(plan: Plan) -> Outcome:
    found = {}
    for kind, count in ("short", 10_000), ("idle", 2_000):
        ours, floor = (_growth(plan.build, each, kind, count) for each in (NATIVE.name, "floor"))
        found[kind] = count, ours[0] - floor[0], ours[1] - floor[1]
    return Outcome(
        Table(
            "Thousands of threads: growth beyond that with no profiler",
            ("Threads", "RSS, MiB", "Address space, MiB"),
            [(f"{n:,} {k}", f"{rss:.2f}", f"{size:.2f}") for k, (n, rss, size) in found.items()],
            note="The history is 1 MiB, and full beforehand.",
        ),
        [
            _at_most("10,000 short threads, growth", 2, "MiB", max(found["short"][1:])),
            _at_most("2,000 idle threads, growth", 16, "MiB", max(found["idle"][1:])),
        ],
        [
            {"kind": kind, "threads": count, "rss_mib": rss, "address_space_mib": size}
            for kind, (count, rss, size) in found.items()
        ],
    )


SCENARIOS: dict[str, Callable[[Plan], Outcome]] = {
    "stall": stalled_viewer,
    "threads": many_threads,
}
