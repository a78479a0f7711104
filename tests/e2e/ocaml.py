"""What the tests of the OCaml bindings stand on: their programs, in native code and in bytecode.

ZONECAST_OCAML is the toolchain, as bindings/ocaml/in-tree takes it. The default is `system`.
"""

import functools
import os
import subprocess
import unittest
from pathlib import Path

import harness
import profiled

SOURCE = Path(__file__).resolve().parents[2] / "bindings/ocaml"
TOOLCHAIN = os.environ.get("ZONECAST_OCAML", "system")

# Such limits make a stack overflow come soon, in OCaml 4's native code and in the rest.
SMALL_STACK = ("sh", "-c", 'ulimit -s 192 && OCAMLRUNPARAM=l=24k exec "$@"', "sh")


def in_tree(*words):
    return [SOURCE / "in-tree", harness.built("."), TOOLCHAIN, *words]


@functools.cache
def major_version():
    return int(subprocess.check_output(in_tree("run", "ocamlc", "-version")).split(b".")[0])


def line_of(path, text):
    """The number of the one line of a source file that has the text."""
    lines = (SOURCE / path).read_text().splitlines()
    (number,) = [number for number, line in enumerate(lines, 1) if text in line]
    return number


def frames(stack):
    """The function, file and line of each frame, or none if there is no stack."""
    return [(frame.function, frame.file, frame.line) for frame in stack.frames] if stack else []


def placed(capture):
    """Each zone as "track: outer/inner"."""
    return [f"{zone.track.name}: {zone.path}" for zone in capture.zones]


class Test(profiled.Test):
    protocol = 82
    bytecode = False

    def needs_ocaml_5(self):
        if major_version() < 5:
            self.skipTest("needs OCaml 5")

    def command(self, path, needs=None):
        """How to run a program of the dune project. One that `needs` a library may be absent."""
        directory = harness.built("ocaml") / Path(TOOLCHAIN).name / "default"
        program = directory / f"{path}.{'bc' if self.bytecode else 'exe'}"
        if needs and not program.exists():
            raise unittest.SkipTest(f"this compiler has no {needs}")
        return in_tree("run", "ocamlrun", program) if self.bytecode else [program]

    def watch(self, *argv, env=None, **expected):
        """What a viewer gets of a program, however short. See Process.finish()."""
        process = self.start(*argv, env={"TRACY_NO_EXIT": 1} | (env or {}))
        return self.finish(process, self.attach(), **expected)

    def play(self, program, scenario, *, before=(), needs=None, notices=False, env=None):
        """The capture of a scenario of test/scenarios. Unless allowed, a repair fails the test."""
        command = self.command(f"test/scenarios/{program}", needs)
        capture = self.watch(*before, *command, scenario, env=env)
        if not notices:
            self.assertEqual(profiled.notices(capture), [])
        return capture


def in_each_mode(cases):
    """Makes a test class of `cases` for native code and for bytecode, in the module of `cases`."""
    module = vars(__import__(cases.__module__))
    for mode in "Native", "Bytecode":
        attributes = {"bytecode": mode == "Bytecode", "__module__": cases.__module__}
        module[cases.__name__ + mode] = type(cases.__name__ + mode, (cases, Test), attributes)
    return cases
