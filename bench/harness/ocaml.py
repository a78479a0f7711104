"""The OCaml bindings, beside thin stubs over the stock client. The programs are in ../ocaml."""

import json
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import median

from .catalogue import Case
from .overhead import Cell, Round, Schedule, Session
from .programs import BenchError, Workload, fresh_port
from .records import Record
from .scenarios import Plan
from .tables import Outcome, Table, Verdict

ROOT = Path(__file__).resolve().parents[2]
LESS_OVERHEAD = 3
DECLARED_NS = 5

LITERAL = Case("literal", "enter and exit", Record.ZONE_END, LESS_OVERHEAD)
COMPUTED = Case("computed", "enter and exit, name on the heap", Record.ZONE_END, LESS_OVERHEAD)
DECLARED = Case("declared", "enter_at and exit", Record.ZONE_END, 0)
IN_C = Case("c", "The zone in C", Record.ZONE_END, 0)

# Each program, by its directory, and what it plays.
CASES_OF = {"ours": (LITERAL, COMPUTED, DECLARED, IN_C), "stock": (LITERAL, COMPUTED)}
TITLES = {"ours": "zonecast", "stock": "Tracy, thin stubs"}


@dataclass(frozen=True)
class Key:
    ocaml: str
    shape: str
    case: Case
    client: str


@dataclass(frozen=True)
class Figures:
    """Medians for one span."""

    caller_ns: float
    total_ns: float
    words: float


def _build(directory: Path, toolchain: str, stock: str) -> tuple[str, dict[str, Path]]:
    """Returns the compiler's version and the programs, built as opam would build them."""

    def in_tree(*words: str | Path) -> str:
        command: list[str | Path] = [ROOT / "bindings/ocaml/in-tree", directory, toolchain, *words]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            raise BenchError(f"the OCaml programs did not build:\n{done.stderr}")
        return done.stdout.strip()

    output = directory / "bench" / f"ocaml-{Path(toolchain).name}"
    targets = {client: f"{client}/workload.exe" for client in CASES_OF if stock or client == "ours"}
    in_tree("dune", "build", "--profile", "release", "@install")
    in_tree(
        *("run", "env", "-C", ROOT / "bench/ocaml", f"BENCH_ROOT={ROOT}", f"BENCH_STOCK={stock}"),
        *("dune", "build", "--root", ".", "--profile", "release", "--build-dir", output),
        *targets.values(),
    )
    programs = {client: output / "default" / target for client, target in targets.items()}
    return in_tree("run", "ocamlc", "-version"), programs


def _open(stack: ExitStack, plan: Plan, schedule: Schedule, key: Key, program: Path) -> Session:
    port = fresh_port()
    settings = {"TRACY_PORT": str(port), "TRACY_NO_SYS_TRACE": "1"}
    workload = stack.enter_context(Workload([program], settings))
    peer = stack.enter_context(plan.build.peer(port))
    workload.run("client", key.case.name, key.shape, 1)
    peer.await_connection()
    session = Session(Cell(key.case, key.shape, 1), workload, peer)
    session.expected = 1
    for _ in range(schedule.warm_up):
        session.play(schedule.operations)
    return session


def _figures(session: Session, rounds: Sequence[Round]) -> Figures:
    session.workload.tell("words", *session.job, 1000)
    return Figures(
        caller_ns=median(each.caller_ns for each in rounds),
        total_ns=median(each.total_ns for each in rounds),
        words=session.workload.answer()[0] / 1000,
    )


def _measure(
    plan: Plan, schedule: Schedule, ocaml: str, shape: str, programs: Mapping[str, Path]
) -> dict[Key, Figures]:
    keys = [Key(ocaml, shape, case, client) for client in programs for case in CASES_OF[client]]
    rounds: dict[Key, list[Round]] = {key: [] for key in keys}
    with ExitStack() as stack:
        sessions = {key: _open(stack, plan, schedule, key, programs[key.client]) for key in keys}
        for repeat in range(schedule.repeats):
            for key in reversed(keys) if repeat % 2 else keys:
                rounds[key].append(sessions[key].round(schedule.operations))
        found = {key: _figures(sessions[key], rounds[key]) for key in keys}
    return found


def _verdicts(found: Mapping[Key, Figures]) -> Iterator[Verdict]:
    def pairs(case: Case, other_case: Case, other_client: str) -> list[tuple[Figures, Figures]]:
        ours = [key for key in found if (key.case, key.client) == (case, "ours")]
        others = [Key(key.ocaml, key.shape, other_case, other_client) for key in ours]
        return [(found[a], found[b]) for a, b in zip(ours, others, strict=True) if b in found]

    def verdict(what: str, target: str, values: list[float], unit: str, met: bool) -> Verdict:
        if not values:
            return Verdict(f"OCaml, {what}", target, "-", None)
        measured = f"{min(values):.2f} to {max(values):.2f}{unit}"
        return Verdict(f"OCaml, {what}", target, measured, met)

    for case in LITERAL, COMPUTED:
        # No overhead at all means that noise won, which must not count as a success.
        ratios = [
            stock.total_ns / own.total_ns if own.total_ns > 0 else 0
            for own, stock in pairs(case, case, "stock")
        ]
        met = all(ratio >= case.target for ratio in ratios)
        yield verdict(case.title, f"{case.target:g}x less", ratios, "x", met)

    words = [figures.words for key, figures in found.items() if key.client == "ours"]
    yield verdict("heap words for a span", "none", words, "", not any(words))

    added = [own.caller_ns - in_c.caller_ns for own, in_c in pairs(DECLARED, IN_C, "ours")]
    met = all(ns <= DECLARED_NS for ns in added)
    yield verdict("declared location, over C", f"within {DECLARED_NS} ns", added, " ns", met)


def spans(plan: Plan, schedule: Schedule) -> Outcome:
    directory = plan.build.directory.parent
    listed = json.loads((directory / "meson-info/intro-buildoptions.json").read_text())
    options = {option["name"]: option["value"] for option in listed}

    found: dict[Key, Figures] = {}
    for toolchain in options["ocaml"]:
        version, programs = _build(directory, toolchain, options["stock_prefix"])
        for shape in plan.shapes:
            found |= _measure(plan, schedule, version, shape, programs)

    rows = [
        (key.ocaml, key.shape, key.case.title, TITLES[key.client])
        + (f"{each.caller_ns:.1f}", f"{each.total_ns:.1f}", f"{each.words:g}")
        for key, each in found.items()
    ]
    return Outcome(
        Table(
            "A span in OCaml, native code",
            ("OCaml", "Shape", "Case", "Client", "Caller", "Total", "Heap words"),
            rows,
            labels=4,
            note="The floor is a loop in C." if found else "No compiler was named. See -Docaml.",
        ),
        list(_verdicts(found)),
        [asdict(key) | {"case": key.case.name} | asdict(each) for key, each in found.items()],
    )
