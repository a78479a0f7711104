"""The header in each language, ZONECAST_DISABLE, static linking, and what the libraries export.

That they compile without a warning is checked by the build.
"""

import re
from pathlib import Path

import harness
import profiled
from profiled import notices, program

STANDARDS = ("c99", "c11", "c++11", "c++17")
TOOLCHAIN = "c m dl pthread gcc_s ld asan ubsan tsan"
HEADERS = Path(__file__).resolve().parents[2] / "include"


class Build(profiled.Test):
    def dynamic_section(self, name):
        return self.output_of(harness.installed("readelf"), "--dynamic", program(name))

    def test_every_language_records_the_same(self):
        for standard in STANDARDS:
            with self.subTest(standard):
                process = self.start(program(f"header-{standard}"))
                self.assertEqual(
                    process.read_line(), "started=0 connected=0 port=8086 recorded=1 evaluated=65"
                )
                capture = self.finish(process, self.attach())
                self.assertEqual(
                    capture.zones.named("begun colored")[0].path,
                    "zones/plain/colored/dynamic/renamed/at/begun/begun colored",
                )
                self.assertEqual(capture.zones.named("renamed")[0].lines, ["text", "textf", 1])
                self.assertEqual(
                    capture.messages.texts(), ["message", "messagef", "log", "logf", "with"]
                )
                self.assertEqual(capture.plots["plot"].values, [1, 2, 3])
                self.assertCountEqual(capture.frames.by_name(), ["Frame", "marks", "spans"])
                self.assertEqual(capture.tracks.runs[0].thread.name, "main")
                self.assertEqual(capture.tracks.runs[0].fiber.name, "fiber")
                self.assertEqual(capture.app_info, ["info"])
                self.assertCountEqual(capture.memory.by_name(), ["", "pool"])
                self.assertEqual(
                    [lock.name for lock in capture.locks.all()][:3],
                    ["renamed", "shareable", "mutex"],
                )
                self.assertEqual(capture.gpus.named("gpu").zones[-1].path, "outer/inner")
                self.assertEqual((len(capture.images), len(capture.parameters)), (1, 1))

    def test_disabled_evaluates_nothing_and_needs_no_library(self):
        for standard in STANDARDS:
            with self.subTest(standard):
                name = f"header-disabled-{standard}"
                self.assertEqual(
                    self.output_of(program(name)),
                    "started=0 connected=0 port=0 recorded=0 evaluated=0\n",
                )
                self.assertNotIn("libzonecast", self.dynamic_section(name))

    def test_static_linking(self):
        puppet, viewer = self.watched_puppet("puppet-static")
        puppet.do("moving_fibers", 10)
        capture = self.finish(puppet, viewer)
        self.assertEqual((len(capture.zones.named("step")), notices(capture)), (80, []))
        self.assertIn("libzonecast", self.dynamic_section("puppet"))
        self.assertNotIn("libzonecast", self.dynamic_section("puppet-static"))

    def test_a_program_that_is_linked_with_tracy_runs_on_the_alias(self):
        self.skip_under("asan tsan", "must be linked with the program")
        if not program("abi-events-stock").exists():
            self.skipTest("the build has no stock client")
        captures = []
        for name in "abi-events", "abi-events-stock":
            env = {"LD_LIBRARY_PATH": harness.built("packaging/tracy")}
            process = self.start(program(name), env=env)
            captures.append(self.finish(process, self.attach(protocol=82)))  # Not 0.13's.
        self.assertCountEqual(captures[1].zones.paths(), captures[0].zones.paths())
        self.assertTrue(captures[0].zones.paths())

    def symbols(self, table, library):
        argv = harness.installed("nm"), table, "--defined-only", "--format=just-symbols"
        names = self.output_of(*argv, harness.built("client") / library).split()
        return {name for name in names if not re.match(r"__odr_asan|DW\.ref|ZONECAST_0$", name)}

    def test_the_shared_library_exports_only_what_headers_declare(self):
        text = "".join(path.read_text() for path in HEADERS.rglob("*.h*"))
        exported = self.symbols("--dynamic", "libzonecast.so")
        self.assertIn("zc_start@@ZONECAST_0", exported)
        ours = {name.removesuffix("@@ZONECAST_0") for name in exported if "___tracy_" not in name}
        self.assertEqual(ours - set(re.findall(r"\bzc_\w+", text)), set())
        self.assertIn("[libzonecast.so.0]", self.dynamic_section("puppet"))

    def test_the_static_library_has_no_name_that_a_host_could_have(self):
        names = self.symbols("--extern-only", "libzonecast.a")
        self.assertIn("zc_start", names)
        self.assertEqual([name for name in names if not name.startswith(("zc_", "___tracy_"))], [])

    def test_the_library_links_only_lz4_and_libev(self):
        section = self.dynamic_section(harness.built("client/libzonecast.so"))
        needed = set(re.findall(r"NEEDED.*\[(?:lib)?(\w+)", section))
        self.assertEqual(needed - set(TOOLCHAIN.split()), {"lz4", "ev"})


if __name__ == "__main__":
    harness.main()
