"""zonecast(1), in roff."""

from collections.abc import Iterator

from helptext import Command, Paragraph, Program

_ESCAPES = str.maketrans({"\\": r"\e", "-": r"\-", "'": r"\(aq", "`": r"\(ga", "~": r"\(ti"})


def _text(text: str) -> str:
    return (r"\&" if text.startswith(".") else "") + text.translate(_ESCAPES)


def _verbatim(lines: list[str]) -> Iterator[str]:
    yield from (".RS 2", ".nf", *map(_text, lines), ".fi", ".RE")


def _paragraph(paragraph: Paragraph) -> Iterator[str]:
    if paragraph.heading is None:
        yield from (".PP", *map(_text, paragraph.lines))
        return
    if paragraph.heading not in ("Options:", ""):
        yield from (".PP", _text(paragraph.heading))
    if paragraph.lines:
        yield from _verbatim(paragraph.lines)
    for option in paragraph.options:
        names = ", ".join(rf"\fB{_text(name)}\fR" for name in option.names)
        yield ".TP"
        yield names + (rf" \fI{_text(option.value)}\fR" if option.value else "")
        yield _text(option.text)


def _usages(command: Command) -> Iterator[str]:
    yield from (".nf", *(rf"\fB{_text(usage)}\fR" for usage in command.usages), ".fi")


def page(program: Program, documents: str) -> str:
    lines = [
        f'.TH ZONECAST 1 "" "{program.version}" "User Commands"',
        ".nh",
        ".ad l",
        ".SH NAME",
        r"zonecast \- record, read and convert the profiles of instrumented programs",
        ".SH SYNOPSIS",
        *_usages(program.top),
        ".SH DESCRIPTION",
        *[line for paragraph in program.top.paragraphs for line in _paragraph(paragraph)][1:],
        ".SH COMMANDS",
    ]
    for command in program.commands:
        lines += [f".SS {command.name}", _text(command.summary + "."), ".PP", *_usages(command)]
        lines += (line for paragraph in command.paragraphs for line in _paragraph(paragraph))
    lines += [
        ".SH EXIT STATUS",
        "0 on success, 1 on failure, and 2 for a mistake in the arguments,",
        "unless a command says otherwise above.",
        ".SH SEE ALSO",
        "The manual, with the library and the variables that a profiled program reads, is in",
        f".IR {_text(documents).replace(' ', chr(92) + ' ')} .",
    ]
    return "\n".join(lines) + "\n"
