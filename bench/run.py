#!/usr/bin/env python3
"""Measures zonecast beside Tracy's stock client, and says which speed targets are met.

Each case is written once (cases/) and compiled for each interface (interfaces/), at -O2, against
shared libraries with their default settings. Neither client samples: that costs by the second,
and is measured by itself. A case has two shapes: an empty loop, and a seeded mix of 256 names, changing texts and
values, irregular nesting and irregular work. The floor is the same code, in the same process, with
a bare clock read for each timestamp; it has the same malloc and pthread mutex, and two reads for a
hold. Overhead is CPU time above the floor.

For each case, shape and thread count, every contender gets a process and a peer on loopback. Each
plays rounds of warm-up, which leave out start-up, the growth of queues, and the page
faults of zonecast's history as it first fills; `--warm-up 1` counts those faults. Then the
contenders take turns at rounds, each just after a round of its own floor, and medians are shown.

  caller  The CPU clocks of the threads that make the calls.
  total   The process's CPU clock, from the round's start until the peer has had every operation
          and then 15 ms of silence. The peer counts records, so losing events is an error and never
          a gain. The stock client polls about three times in that silence: under 0.1 ns for each
          of a million operations.
  p99.9   From a separate pass that times each operation, less the floor's median.
  wire    Compressed bytes. The peer asks for no names, which would cross once per connection.

It all runs in a network namespace that has only loopback.
"""

import argparse
import json
import platform
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

from harness import chart, commands, comparison, export, files, host, network, ocaml, overhead
from harness import remote, report, sampling, stock, symbols, tracks
from harness.catalogue import CASES, CONTENDERS, SHAPES, Case, Contender
from harness.overhead import Cell, Results, Schedule
from harness.programs import STOCK_SONAME, BenchError, Build
from harness.scenarios import SCENARIOS, Plan
from harness.tables import Outcome, verdict_table

NO_FIBERS = "The stock client is left out: its usual build has no fibers. See --stock-fibers."
WARM_UP_HELP = "at most; default 18, since the smallest events take 17 million to fill the history"

PARTS: dict[str, Callable[[Plan], Outcome]] = {
    **SCENARIOS,
    **host.SCENARIOS,
    "symbols": symbols.resolving,
    "files": files.recording,
    "report": report.reading,
    "commands": commands.reading,
    "stock": stock.recording,
    "export": export.converting,
    "tracks": tracks.costs,
    "sampling": sampling.slowdown,
    "tracks": tracks.costs,
}
SCHEDULED_PARTS: dict[str, Callable[[Plan, Schedule], Outcome]] = {
    "tls": remote.tls,
    "ocaml": ocaml.spans,
}


def at_least(minimum: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if int(text) < minimum:
            raise argparse.ArgumentTypeError(f"must be at least {minimum}")
        return int(text)

    return number


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )

    def add_filter(flag: str, choices: Sequence[str]) -> None:
        def names(text: str) -> list[str]:
            if not set(text.split(",")) <= set(choices):
                raise argparse.ArgumentTypeError(f"choose from {', '.join(choices)}")
            return text.split(",")

        parser.add_argument(
            flag, type=names, default=choices, metavar="A,B", help=f"of {', '.join(choices)}"
        )

    def thread_counts(text: str) -> list[int]:
        return [at_least(1)(word) for word in text.split(",")]

    parser.add_argument("build", type=Path, help="a Meson build directory with -Dbench=true")
    add_filter("--only", [*(case.name for case in CASES), *PARTS, *SCHEDULED_PARTS])
    add_filter("--shape", SHAPES)
    add_filter("--client", [each.name for each in CONTENDERS])
    add = parser.add_argument
    add("--threads", type=thread_counts, default=[1, 2, 64], metavar="N,M", help="default 1,2,64")
    add("--repeats", type=at_least(1), default=5, metavar="N", help="rounds; default 5")
    add("--warm-up", type=at_least(1), default=18, metavar="ROUNDS", help=WARM_UP_HELP)
    add("--ops", type=at_least(1000), default=10**6, metavar="N", help="a round; default 1000000")
    add("--stock-fibers", type=Path, metavar="DIR", help="has a libTracyClient.so with fibers")
    add("--chart", type=Path, metavar="FILE", help="also draw the cases here, as SVG")
    add("--json", type=Path, metavar="FILE", help="also write every figure here")
    add(
        "--perf",
        type=Path,
        metavar="FILE",
        help="do not measure: `perf record` the first case, shape, client and thread count chosen",
    )
    return parser.parse_args()


def open_build(arguments: argparse.Namespace, scratch: Path) -> Build:
    directory = arguments.build.resolve() / "bench"
    if not (directory / "peer").exists():
        raise BenchError(f"{directory} has no programs: build with -Dbench=true")
    if not arguments.stock_fibers:
        return Build(directory, None)
    library = (arguments.stock_fibers / "libTracyClient.so").resolve(strict=True)
    (scratch / STOCK_SONAME).symlink_to(library)
    return Build(directory, scratch)


def contenders_for(case: Case, plan: Plan) -> list[Contender]:
    ours_alone = case.needs_fibers and not plan.build.fibers
    able = [each for each in case.contenders if each.ours or not ours_alone]
    return [each for each in plan.contenders if each in able]


def cells_of(case: Case, arguments: argparse.Namespace) -> list[Cell]:
    threads = [1] if case.alone else arguments.threads
    return [Cell(case, shape, count) for shape in arguments.shape for count in threads]


def schedule_of(case: Case, arguments: argparse.Namespace) -> Schedule:
    return Schedule(int(arguments.ops * case.share), arguments.warm_up, arguments.repeats)


def notes_on(case: Case, plan: Plan, schedule: Schedule) -> Iterator[str]:
    if case.needs_fibers and not plan.build.fibers:
        yield NO_FIBERS
    if case.share != 1:
        yield f"A round has {schedule.operations:,} operations."


def describe_machine() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    models = [line.split(":")[1].strip() for line in lines if line.startswith("model name")]
    cpus = sum(line.startswith("processor") for line in lines)
    return f"{models[0] if models else platform.machine()}, {cpus} CPUs, Linux {platform.release()}"


def measure(plan: Plan, cases: Sequence[Case], arguments: argparse.Namespace) -> None:
    outcomes: dict[str, Outcome] = {}

    def show(name: str, outcome: Outcome) -> None:
        outcomes[name] = outcome
        print(outcome.table.markdown(), flush=True)

    machine = describe_machine()
    rounds = f"{plan.repeats} rounds of {arguments.ops:,} operations"
    print(f"{machine}. Medians of {rounds}, after up to {arguments.warm_up} of warm-up.")
    print(comparison.LEGEND, flush=True)

    all_results: Results = {}
    for case in cases:
        contenders, schedule = contenders_for(case, plan), schedule_of(case, arguments)
        results = {
            cell: overhead.measure(plan.build, cell, contenders, schedule)
            for cell in cells_of(case, arguments)
        }
        all_results |= results
        note = " ".join(notes_on(case, plan, schedule))
        show(case.name, comparison.outcome(case, results, note))
    for name, part in PARTS.items():
        if name in arguments.only:
            show(name, part(plan))
    for name, scheduled in SCHEDULED_PARTS.items():
        if name in arguments.only:
            show(name, scheduled(plan, Schedule(arguments.ops, arguments.warm_up, plan.repeats)))

    verdicts = [verdict for outcome in outcomes.values() for verdict in outcome.verdicts]
    if all_results:
        verdicts.append(comparison.wire_verdict(all_results))
    print(verdict_table(verdicts).markdown(), end="")

    if arguments.chart:
        arguments.chart.write_text(chart.svg(all_results))
    if arguments.json:
        document = {
            "machine": machine,
            "operations": arguments.ops,
            "warm_up": arguments.warm_up,
            "results": {name: outcome.figures for name, outcome in outcomes.items()},
            "targets": [asdict(verdict) for verdict in verdicts],
        }
        arguments.json.write_text(json.dumps(document, indent=1) + "\n")


def run(arguments: argparse.Namespace, scratch: Path) -> None:
    build = open_build(arguments, scratch)
    chosen = [each for each in CONTENDERS if each.name in arguments.client]
    for each in chosen:
        if not build.has(each):
            print(f"{each.title}: not built, so left out. See -Dstock_prefix.", file=sys.stderr)
    plan = Plan(build, list(filter(build.has, chosen)), arguments.shape, arguments.repeats)
    cases = [case for case in CASES if case.name in arguments.only and contenders_for(case, plan)]

    if not arguments.perf:
        measure(plan, cases, arguments)
    elif cases:
        cell, contender = cells_of(cases[0], arguments)[0], contenders_for(cases[0], plan)[0]
        print(f"Profiling {contender.title}: {cell}", flush=True)
        overhead.profile(build, cell, contender, schedule_of(cell.case, arguments), arguments.perf)
    else:
        raise BenchError("--perf needs a case, and a client that can play it")


def main() -> None:
    arguments = parse_arguments()
    try:
        network.keep_to_loopback()
        with tempfile.TemporaryDirectory() as scratch:
            run(arguments, Path(scratch))
    except (BenchError, OSError, subprocess.TimeoutExpired) as error:
        sys.exit(f"bench: {error}")


if __name__ == "__main__":
    main()
