"""Completion for bash, zsh and fish."""

import re
from shlex import quote

from helptext import Command, Option, Program

_BASH = """\
_zonecast()
{{
    local cur prev words cword split i options operands=
    _init_completion -s || return

    for ((i = 2; i < COMP_CWORD; i++)); do
        if [[ ${{COMP_WORDS[i]}} == -- && ${{words[1]}} == @({launchers}) ]]; then
            _command_offset $((i + 1))
            return
        fi
    done

    if ((cword == 1)); then
        options={top_options}
        [[ $cur == -* ]] || options={names}
        COMPREPLY=($(compgen -W "$options" -- "$cur"))
        return
    fi

    case ${{words[1]}} in
{cases}
    esac
    if [[ $operands && $cur != -* ]]; then
        _filedir
    else
        COMPREPLY=($(compgen -W "$options" -- "$cur"))
    fi
}}
complete -F _zonecast zonecast
"""

_ZSH = """\
#compdef zonecast

local -a commands=(
{commands}
)
local curcontext=$curcontext state line
_arguments -C {top_options} '1: :{{_describe command commands}}' '*:: :->rest' && return
[[ $state == rest ]] || return

local dashes=${{words[(i)--]}}
if [[ $words[1] == ({launchers}) ]] && ((dashes < CURRENT)); then
    shift $dashes words
    ((CURRENT -= dashes))
    _normal
    return
fi

case $words[1] in
{cases}
esac
"""


def _launchers(program: Program) -> list[str]:
    return [command.name for command in program.commands if command.takes_command]


def _long_names(command: Command) -> str:
    return quote(" ".join(name for option in command.options for name in option.longs))


def _bash_value(option: Option) -> str:
    if option.choices:
        return f'COMPREPLY=($(compgen -W {quote(" ".join(option.choices))} -- "$cur")); '
    return "_filedir; " if option.takes_path else ""


def bash(program: Program) -> str:
    cases = []
    for command in program.commands:
        cases += [f"    {command.name})", "        case $prev in"]
        cases += (
            f"        {'|'.join(option.names)}) {_bash_value(option)}return ;;"
            for option in command.options
            if option.value
        )
        operands = " operands=files" if command.takes_files else ""
        cases += ["        esac", f"        options={_long_names(command)}{operands}", "        ;;"]
    return _BASH.format(
        launchers="|".join(_launchers(program)),
        top_options=_long_names(program.top),
        names=quote(" ".join(command.name for command in program.commands)),
        cases="\n".join(cases),
    )


def _zsh_text(text: str) -> str:
    return re.sub(r"([\\\[\]:])", r"\\\1", text)


def _zsh_options(command: Command) -> list[str]:
    specifications = []
    for option in command.options:
        action = "_files" if option.takes_path else " "
        action = f"({' '.join(option.choices)})" if option.choices else action
        value = f":{_zsh_text(option.value)}:{action}" if option.value else ""
        for name in option.names:
            joiner = "" if not value else "=" if name in option.longs else "+"
            specifications.append(quote(f"*{name}{joiner}[{_zsh_text(option.summary)}]{value}"))
    return specifications


def zsh(program: Program) -> str:
    cases = []
    for command in program.commands:
        words = _zsh_options(command) + ["'*:file:_files'"] * command.takes_files
        cases += [
            f"{command.name})",
            " \\\n        ".join(["    _arguments -s -S", *words]),
            "    ;;",
        ]
    return _ZSH.format(
        commands="\n".join("    " + quote(f"{c.name}:{c.summary}") for c in program.commands),
        top_options=" ".join(_zsh_options(program.top)),
        launchers="|".join(_launchers(program)),
        cases="\n".join(cases),
    )


def _fish_text(text: str) -> str:
    return "'" + re.sub(r"(['\\])", r"\\\1", text) + "'"


def _fish_option(option: Option) -> str:
    words = [f"-s {option.short[1]}"] if option.short else []
    words += (f"-l {name[2:]}" for name in option.longs)
    if option.value:
        words.append("-r -F" if option.takes_path else "-x")
    if option.choices:
        words.append(f"-a {_fish_text(' '.join(option.choices))}")
    return " ".join([*words, "-d", _fish_text(option.summary)])


def fish(program: Program) -> str:
    lines = ["-f"]
    lines += (f"-n __fish_use_subcommand {_fish_option(o)}" for o in program.top.options)
    for command in program.commands:
        within = f"-n '__fish_seen_subcommand_from {command.name}'"
        lines.append(f"-n __fish_use_subcommand -a {command.name} -d {_fish_text(command.summary)}")
        lines += (f"{within} {_fish_option(option)}" for option in command.options)
        if command.takes_files or command.takes_command:
            lines.append(f"{within} -F")
    return "".join(f"complete -c zonecast {line}\n" for line in lines)
