"""What a part of the benchmark hands back, and how it is printed."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    labels: int = 1
    """This many columns hold words and are set left; the rest hold figures."""
    note: str = ""

    def markdown(self) -> str:
        widths = [max(3, *map(len, column)) for column in zip(self.header, *self.rows, strict=True)]

        def line(cells: Sequence[str]) -> str:
            padded = (
                cell.ljust(widths[i]) if i < self.labels else cell.rjust(widths[i])
                for i, cell in enumerate(cells)
            )
            return f"| {' | '.join(padded)} |"

        rule = ["-" * (width - 1) + "-:"[i >= self.labels] for i, width in enumerate(widths)]
        body = "\n".join(map(line, [self.header, rule, *self.rows]))
        return "\n\n".join(filter(None, [f"## {self.title}", body, self.note])) + "\n"


@dataclass(frozen=True)
class Verdict:
    what: str
    target: str
    measured: str
    met: bool | None
    """None if it could not be measured."""


@dataclass(frozen=True)
class Outcome:
    table: Table
    verdicts: list[Verdict]
    figures: list[dict[str, object]]
    """The table's content, unrounded, for --json."""


def verdict_table(verdicts: Sequence[Verdict]) -> Table:
    words = {True: "met", False: "**missed**", None: "not measured"}
    rows = [(each.what, each.target, each.measured, words[each.met]) for each in verdicts]
    return Table("Targets", ("What", "Target", "Measured", "Result"), rows, labels=4)
