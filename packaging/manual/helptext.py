"""The commands and their options, read from the text of --help."""

from __future__ import annotations

import itertools
import re
import subprocess
from dataclasses import dataclass, field

_OPTION = re.compile(r" {2,6}(?:(-\w), )?(--[\w-]+(?:, --[\w-]+)*)(?: (\S+))?(?: {2,}(.*))?")
_LIST = re.compile(r"(?:Use |.*: )?((?:[\w-]+, )*[\w-]+,? or [\w-]+)")


@dataclass
class Option:
    short: str | None
    longs: list[str]  # Options that share a line.
    value: str | None
    text: str
    table: list[str] = field(default_factory=list)  # For FORMAT, the words under "Formats".

    @property
    def names(self) -> list[str]:
        return [self.short, *self.longs] if self.short else self.longs

    @property
    def summary(self) -> str:
        return re.split(r"[;:] |\. | \(", self.text)[0]

    @property
    def takes_path(self) -> bool:
        return bool(re.search(r"FILE|OUT|DIR|PATH|OLD|\.[a-z]", self.value or ""))

    @property
    def choices(self) -> list[str]:
        """The words of a value such as a|b, or of a text that is a list such as `a, b or c`."""
        if self.value and "|" in self.value:
            return self.value.split("|")
        found = _LIST.fullmatch(re.sub(r" \(.*?\)|'", "", self.text))
        return re.split(r",? or |, ", found[1]) if self.value and found else self.table


@dataclass
class Paragraph:
    """Prose; or a heading, over options or over lines that are laid out."""

    heading: str | None = None
    lines: list[str] = field(default_factory=list)
    options: list[Option] = field(default_factory=list)


@dataclass
class Command:
    name: str
    summary: str
    usages: list[str]
    paragraphs: list[Paragraph]

    @property
    def options(self) -> list[Option]:
        found = {o.longs[0]: o for paragraph in self.paragraphs for o in paragraph.options}
        for name, value in re.findall(r" (--[\w-]+) ([A-Z]\S*)", " ".join(self.usages)):
            found.setdefault(name, Option(None, [name], value, f"See {self.name} --help"))
        found.setdefault("--help", Option("-h", ["--help"], None, "Show this help"))
        return list(found.values())

    @property
    def takes_files(self) -> bool:
        return any(re.search(r"(?<! -\w) \[?FILE(\.\.\.)?\]?$", usage) for usage in self.usages)

    @property
    def takes_command(self) -> bool:
        return any(" -- COMMAND" in usage for usage in self.usages)


@dataclass
class Program:
    version: str
    top: Command
    commands: list[Command]


def _paragraph(lines: list[str]) -> Paragraph:
    indented = next((at for at, line in enumerate(lines) if line.startswith(" ")), len(lines))
    if indented == len(lines):
        return Paragraph(lines=lines)
    paragraph = Paragraph(heading=" ".join(lines[:indented]))
    for line in lines[indented:]:
        if found := _OPTION.fullmatch(line):
            short, longs, value, text = found.groups()
            paragraph.options.append(Option(short, longs.split(", "), value, text or ""))
        elif paragraph.options:
            paragraph.options[-1].text = f"{paragraph.options[-1].text} {line.strip()}".strip()
        else:
            paragraph.lines.append(line.removeprefix("  "))
    return paragraph


def _output(*argv: str) -> str:
    return subprocess.run(argv, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def _command(name: str, summary: str, text: str) -> Command:
    usages, *rest = (part.splitlines() for part in text.strip().split("\n\n"))
    usages = [line.removeprefix("Usage:").strip() for line in usages]
    command = Command(name, summary, usages, [_paragraph(lines) for lines in rest])
    for option, paragraph in itertools.product(command.options, command.paragraphs):
        if option.value and (paragraph.heading or "").startswith(f"{option.value.title()}s"):
            option.table = [line.split()[0] for line in paragraph.lines]
    return command


def read(zonecast: str) -> Program:
    top = _command("zonecast", "", _output(zonecast, "--help"))
    (listing,) = (paragraph for paragraph in top.paragraphs if paragraph.heading == "Commands:")
    top.paragraphs.remove(listing)
    commands = [
        _command(name, summary, _output(zonecast, name, "--help"))
        for name, summary in (line.split(None, 1) for line in listing.lines)
    ]
    return Program(_output(zonecast, "--version").strip(), top, commands)
