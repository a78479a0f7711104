"""The overhead figures as tables, and against their targets. Every cell has to meet a target."""

import math
from collections.abc import Iterator
from dataclasses import asdict

from .catalogue import ABI, MACRO, MACRO_14, NATIVE, NATIVE_14, SCOPED, STOCK, ZONE, Case, Contender
from .overhead import Cell, Result, Results
from .tables import Outcome, Table, Verdict

INLINE_CALLER_NS = 2
INLINE_AGAINST_MACRO = 2

HEADER = (
    *("Shape", "Threads", "Client"),
    *("Floor", "Caller", "Total", "Total's range", "p99.9", "Wall", "Wire B", "Peak MiB"),
)

LEGEND = """\
Times are nanoseconds per operation. Caller, total and p99.9 are above the floor. Wall is the time
that the whole loop took, over all threads' operations: it shows waiting, which CPU time hides.
"""


def _row(cell: Cell, contender: Contender, result: Result) -> list[str]:
    typical = result.median
    totals = [each.total_ns for each in result.rounds]
    return [
        *(cell.shape, str(cell.threads), contender.title),
        *(f"{ns:.1f}" for ns in (typical.floor_ns, typical.caller_ns, typical.total_ns)),
        f"{min(totals):.1f} to {max(totals):.1f}",
        f"{result.p999_ns:.0f}",
        f"{typical.wall_ns:.1f}",
        f"{typical.wire_bytes:.2f}",
        f"{result.peak_rss_mib:.0f}",
    ]


def _figures(cell: Cell, contender: Contender, result: Result) -> dict[str, object]:
    where = {"shape": cell.shape, "threads": cell.threads, "client": contender.name}
    return where | asdict(result.median) | asdict(result)


def _verdict(
    what: str, target: str, figures: dict[Cell, float], unit: str, low: float, high: float
) -> Verdict:
    """Met if every figure lies from `low` to `high`."""
    if not figures:
        return Verdict(what, target, "-", None)
    excess = {cell: max(low - figure, figure - high) for cell, figure in figures.items()}
    worst, best = max(excess, key=excess.__getitem__), min(excess, key=excess.__getitem__)
    held = sum(each <= 0 for each in excess.values())
    measured = (
        f"worst {figures[worst]:.2f}{unit} ({worst}), best {figures[best]:.2f}{unit}; "
        f"{held} of {len(figures)} hold"
    )
    return Verdict(what, target, measured, held == len(figures))


def _less_overhead(
    what: str, results: Results, ours: Contender, theirs: Contender, factor: float
) -> Verdict:
    ratios = {}
    for cell, by in results.items():
        if ours in by and theirs in by:
            own, other = by[ours].median.total_ns, by[theirs].median.total_ns
            # No overhead at all means that noise won, which must not count as a success.
            ratios[cell] = other / own if own > 0 else 0
    return _verdict(what, f"{factor:g}x less", ratios, "x", factor, math.inf)


def _verdicts(case: Case, results: Results) -> Iterator[Verdict]:
    if case is ZONE:
        callers = {
            cell: by[NATIVE].median.caller_ns for cell, by in results.items() if NATIVE in by
        }
        target = f"within {INLINE_CALLER_NS} ns"
        yield _verdict("Inline zone, caller", target, callers, " ns", -math.inf, INLINE_CALLER_NS)
        what = "Inline zone, against the C++ macro"
        yield _less_overhead(what, results, NATIVE, MACRO, INLINE_AGAINST_MACRO)
        what = "ZoneScoped, against Tracy's own"
        yield _less_overhead(what, results, SCOPED, MACRO, INLINE_AGAINST_MACRO)
    yield _less_overhead(f"{case.title}, C ABI", results, ABI, STOCK, case.target)
    if NATIVE_14 in case.contenders:
        what = f"{case.title}, against Tracy 0.14's C++"
        yield _less_overhead(what, results, NATIVE_14, MACRO_14, INLINE_AGAINST_MACRO)
    tails = {
        cell: by[ABI].p999_ns - by[STOCK].p999_ns
        for cell, by in results.items()
        if ABI in by and STOCK in by
    }
    yield _verdict(f"{case.title}, p99.9 over Tracy's", "0 at most", tails, " ns", -math.inf, 0)


def outcome(case: Case, results: Results, note: str) -> Outcome:
    """`results` holds this case's cells only."""
    entries = [(cell, *entry) for cell, by in results.items() for entry in by.items()]
    table = Table(case.title, HEADER, [_row(*entry) for entry in entries], labels=3, note=note)
    return Outcome(table, list(_verdicts(case, results)), [_figures(*entry) for entry in entries])


def wire_verdict(results: Results) -> Verdict:
    ratios = {}
    for cell, by in results.items():
        ours = [by[each].median.wire_bytes for each in (NATIVE, ABI) if each in by]
        if ours and STOCK in by:
            ratios[cell] = max(ours) / by[STOCK].median.wire_bytes
    return _verdict(
        "Wire bytes, over the stock C client's", "1x at most", ratios, "x", -math.inf, 1
    )
