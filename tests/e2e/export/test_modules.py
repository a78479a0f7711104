"""Addresses that a recording lacks symbols for are looked up in the files of its modules."""

import re

import harness
import recording as r
from exporting import SAMPLE, Recording, Test
from test_symbols import has_feature

BASE = 0x500000000000


class Modules(Test):
    def setUp(self):
        super().setUp()
        if not has_feature("libdw"):
            self.skipTest("built without libdw")
        self.program = harness.built("tests/e2e/export/export-probes")
        facts = self.output_of(harness.installed("readelf"), "-Wns", self.program)
        self.build_id = bytes.fromhex(re.search(r"Build ID: (\w+)", facts)[1])
        self.offset = int(re.search(r"(\w+) +\d+ FUNC .* reply$", facts, re.M)[1], 16) + 1

    def recorded(self, build_id, path=None, symbol=None):
        made = Recording()
        made.module(str(path or self.program), BASE, 1 << 30, build_id)
        stack = made.stack(BASE + self.offset)
        made.event(r.ZONE_BEGIN, 100, made.location("zone"), aux=stack)
        made.end(200)
        made.event(SAMPLE, 150, id=77, aux=stack)
        if symbol:
            made.flush()
            made.symbol(BASE + self.offset, symbol)
        return made.finish(300)

    def functions(self, data):
        return [row["name"] for row in self.report(data)["functions"]]

    def test_every_reader_finds_the_function(self):
        data = self.recorded(self.build_id)
        self.assertEqual(self.functions(data), ["reply"])
        self.assertIn('"reply"', self.run_on(data, "dump"))
        for format in "perfetto", "fxt", "chrome", "cpuprofile":
            self.assertIn(b"reply", self.export(format, data), format)
        for format in "fxt", "zcast":
            self.assertEqual(self.functions(self.export(format, data)), ["reply"], format)

    def test_what_the_recording_says_comes_first(self):
        data = self.recorded(self.build_id, symbol="recorded")
        self.assertEqual(self.functions(data), ["recorded"])
        self.assertNotIn(b"reply", self.export("chrome", data))

    def test_only_the_file_that_ran_will_do(self):
        offset = [f"export-probes+{self.offset:#x}"]
        self.assertEqual(self.functions(self.recorded(bytes(len(self.build_id)))), offset)
        self.assertEqual(self.functions(self.recorded(b"")), offset)
        gone = self.directory / "export-probes"
        self.assertEqual(self.functions(self.recorded(self.build_id, gone)), offset)


if __name__ == "__main__":
    harness.main()
