"""The man page and completion, which are made from --help, in real shells."""

import os
import pty
import re
import select
import subprocess
from pathlib import Path

import harness

SOURCES = Path(__file__).resolve().parents[3]
BASH_COMPLETION = Path("/usr/share/bash-completion/bash_completion")


def made(name):
    return harness.built("packaging/manual") / name


class Page(harness.Test):
    def test_it_has_every_option_that_a_command_accepts(self):
        tables = "".join(path.read_text() for path in SOURCES.glob("cli/**/*.[ch]"))
        accepted = set(re.findall(r'\{"([\w-]+)", (?:no|required)_argument', tables))
        page = made("zonecast.1").read_text().replace(r"\-", "-")
        entries = set(re.findall(r"\\fB--([\w-]+)\\fR", page))
        self.assertEqual(entries, accepted | {"version"})

    def test_it_is_valid(self):
        mandoc = harness.installed("mandoc")
        self.assertEqual(self.output_of(mandoc, "-Tlint", "-Werror", made("zonecast.1")), "")
        self.assertIn(
            "zonecast record -o FILE", self.output_of(mandoc, "-Thtml", made("zonecast.1"))
        )


class Completion:
    def test_a_tab_finishes_each_kind_of_word(self):
        (self.directory / "my game.zcast").touch()
        for typed, finished in (
            ("rec", "record"),
            ("--vers", "--version"),
            ("report --js", "--json"),
            ("record -o x --token-f", "--token-file"),
            ("record --acc", "--accept"),
            ("report my", "my game.zcast"),
            ("report --json my", "my game.zcast"),
            ("record -o my", "my game.zcast"),
            ("record --output=my", "--output=my game.zcast"),
            ("record --seconds my", "my"),
            ("report --compare my", "my game.zcast"),
            ("report --metric p9", "p99"),
            ("report --tree-of z", "zones"),
            ("export --to perf", "perfetto"),
            ("list my", "my"),
            ("record -o x -- cat my", "my game.zcast"),
        ):
            with self.subTest(typed):
                self.assertEqual(self.last_word(typed), finished)


class AtTerminal(Completion):
    """Types at the shell, where `zonecast` is a function that shows its last argument."""

    def open(self, *argv, setup):
        self.terminal, theirs = pty.openpty()
        self.addCleanup(os.close, self.terminal)
        env = {"PATH": os.environ["PATH"], "HOME": self.directory, "TERM": "dumb"}
        shell = subprocess.Popen(
            ["setsid", "--ctty", *argv],
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
            cwd=self.directory,
            env=env,
        )
        os.close(theirs)
        self.addCleanup(shell.wait)
        self.addCleanup(shell.kill)
        self.type(f"""PS1='ready''>'; zonecast() {{ echo "<<${{@: -1}}>>"; }}; {setup}""")

    def type(self, line):
        os.write(self.terminal, f"{line}\n".encode())
        seen = b""
        while not re.search(rb"\n.*ready>", seen):
            self.assertTrue(select.select([self.terminal], [], [], harness.DEADLINE)[0], seen)
            seen += os.read(self.terminal, 4096)
        return seen.decode()

    def last_word(self, typed):
        return re.search("<<(.*)>>", self.type(f"zonecast {typed}\t"))[1].removesuffix("=")


class Bash(AtTerminal, harness.Test):
    def setUp(self):
        super().setUp()
        if not BASH_COMPLETION.exists():
            self.skipTest("bash-completion is not installed")
        self.open("bash", "--norc", setup=f". {BASH_COMPLETION}; . '{made('zonecast')}'")


class Zsh(AtTerminal, harness.Test):
    def setUp(self):
        super().setUp()
        setup = f"fpath+=('{made('')}'); autoload compinit; compinit -uD"
        self.open(harness.installed("zsh"), "-f", setup=setup)


class Fish(Completion, harness.Test):
    def last_word(self, typed):
        script = f"source '{made('zonecast.fish')}'; complete -C 'zonecast {typed}'"
        env = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"), self.directory)
        offers = self.output_of(harness.installed("fish"), "--no-config", "-c", script, env=env)
        return re.split("[\t\n]", offers)[0] or typed.split()[-1]


if __name__ == "__main__":
    harness.main()
