"""The manual's examples in OCaml compile."""

from pathlib import Path

import harness
import ocaml
from manual import examples

SURROUNDINGS = "let really_parse = String.length and load_level () = ()\n;;\n"


class Manual(harness.Test):
    def test_each_example_compiles(self):
        library = harness.built("ocaml") / Path(ocaml.TOOLCHAIN).name / "install/default/lib/zonecast"
        found = list(examples("ocaml"))
        self.assertGreater(len(found), 3)
        for page, line, code in found:
            (self.directory / "example.ml").write_text(f'{SURROUNDINGS}# {line} "{page.name}"\n{code}')
            self.output_of(*ocaml.in_tree("run", "ocamlc", "-I", library, "-c", "example.ml"))


if __name__ == "__main__":
    harness.main()
