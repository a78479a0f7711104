"""Zonecast.Cpu_profile."""

import json

import harness
import ocaml

PROGRAM = "test/scenarios/sampling"


@ocaml.in_each_mode
class CpuProfile:
    def test_samples(self):
        settings = {"ZONECAST_SAMPLE_HZ": None}
        outline = self.output_of(*self.command(PROGRAM), "sampled", env=settings)
        if self.bytecode:
            self.assertIn("caml_interprete", outline)
        else:
            self.assertRegex(outline, r"(?s)caml_program.*Sampling\W*_*outer.*Sampling\W*_*burn")

    def test_paths_by_hand(self):
        self.output_of(*self.command(PROGRAM), "by_hand")
        saved = json.loads((self.directory / "out.cpuprofile").read_text())
        hit = [node["callFrame"]["functionName"] for node in saved["nodes"] if node["hitCount"]]
        self.assertEqual(hit[:3], ["leaf", "other", "again"])


if __name__ == "__main__":
    harness.main()
