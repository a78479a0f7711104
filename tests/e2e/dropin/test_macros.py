"""One source, built with Tracy's own headers and client and with ours, gives a viewer the same."""

import time

import harness
import profiled
from profiled import notices
from test_abi import STOCK_SETTINGS, resources, summary

NAME = "a worker with a long name"
TAKEN = ["wait", "obtain", "release"]
SHARED = ["wait shared", "obtain shared", "release shared"]


def program(language, variant):
    return harness.built(f"tests/e2e/dropin/dropin-{language}-{variant}")


def everything(capture):
    blocks = [block for pool in capture.memory.by_name().values() for block in pool.allocations]
    return {
        **summary(capture),
        **resources(capture),
        "parameters": [(p.name, p.kind, p.value) for p in capture.parameters],
        "stacks": [bool(event.stack) for event in [*capture.zones, *capture.messages, *blocks]],
    }


class Test(profiled.Test):
    def run_macros(self, language, variant, protocol=76, env=None):
        """The capture, and the lines of output. Tracy's client drops what is in flight at exit."""
        process = self.start(program(language, variant), env=env)
        self.assertEqual(process.read_line(), "0")
        viewer = self.attach(protocol=protocol)
        process.write_line()
        viewer.wait_for(lambda capture: "spans" in capture.frames.by_name() and capture.images)
        lines = []
        if language == "cpp":
            viewer.wait_for(lambda capture: "count" in [p.name for p in capture.parameters])
            viewer.edit("count", -9)
            lines = [process.read_line(), process.read_line()]
        lines += process.finish().splitlines()
        capture = viewer.finish()
        self.assertEqual(notices(capture), [])
        return capture, lines


class Same(Test):
    def compare(self, language):
        if not program(language, "stock").exists():
            self.skipTest("the option stock_prefix is empty")
        theirs, their_lines = self.run_macros(language, "stock", env=STOCK_SETTINGS)
        ours, our_lines = self.run_macros(language, "on")
        self.assertEqual(our_lines, their_lines)
        theirs, ours = everything(theirs), everything(ours)
        for subject in theirs:
            with self.subTest(subject):
                self.assertEqual(ours[subject], theirs[subject])

    def test_c(self):
        self.compare("c")

    def test_cpp(self):
        self.compare("cpp")


class OpenGl(Test):
    def drawn(self, variant, env):
        self.skip_under("asan tsan", "reports on Mesa's own memory and threads")
        if not program("gl", variant).exists():
            self.skipTest("the build found no EGL, or the option stock_prefix is empty")
        env = env | {"LIBGL_ALWAYS_SOFTWARE": 1, "MESA_SHADER_CACHE_DISABLE": "true"}
        process = self.start(program("gl", variant), env=env)
        process.read_line()
        viewer = self.attach()
        process.write_line()
        viewer.wait_for(lambda capture: "drawn" in capture.messages.texts())
        (gpu,) = self.finish(process, viewer).gpus.values()
        return [gpu.name, gpu.api] + [
            (z.path, z.location.function, z.location.line, z.location.color, len(z.ticks))
            for z in gpu.zones
        ]

    def test_every_zone_is_timed(self):
        name, _, *zones = self.drawn("on", {})
        self.assertEqual((name, [zone[-1] for zone in zones]), ("graphics", [2] * 10))
        self.assertEqual(zones[-1][0], "plain/named/transient/deep")

    def test_the_same_as_with_tracys(self):
        self.assertEqual(self.drawn("on", {}), self.drawn("stock", STOCK_SETTINGS))


class Newer(Test):
    """What the stock client at hand cannot be asked for: Tracy 0.14's macros, and fibers."""

    def check_common(self, capture, lines):
        self.assertEqual(lines[0], f"1 1 {NAME[:15]}")
        self.assertEqual(capture.zones[0].track.name, NAME)
        self.assertEqual(
            [(m.text, m.severity, m.color, bool(m.stack)) for m in capture.messages[:2]],
            [("error", 4, 0x123456, True), ("debug", 1, 0x123456, False)],
        )
        self.assertEqual(
            [(block.size, bool(block.freed_by)) for block in capture.memory["pool"].allocations],
            [(size, True) for size in range(5, 13)],
        )

    def lock_events(self, capture, name):
        (lock,) = (lock for lock in capture.locks.all() if lock.name == name)
        self.assertTrue(lock.shareable and lock.terminated_at is not None)
        return [event.what for event in lock.events]

    def test_c(self):
        before = time.monotonic_ns()
        capture, lines = self.run_macros("c", "newer", 82)
        self.check_common(capture, lines)
        self.assertTrue(before < int(lines[1]) < time.monotonic_ns())
        (zone,) = capture.zones.named("name 2")
        self.assertEqual(zone.track.name, "fiber")
        self.assertEqual(zone.lines, ["no arguments", "1" + "long".rjust(600)])
        self.assertEqual(self.lock_events(capture, "shared"), (TAKEN + SHARED) * 2)

    def test_cpp(self):
        capture, lines = self.run_macros("cpp", "newer", 82)
        self.check_common(capture, lines)
        self.assertEqual(lines[1], "edited 1000 -9")
        for fiber in "first", "second":
            self.assertEqual(capture.zones.named(f"in the {fiber}")[0].track.name, fiber)
        self.assertEqual(self.lock_events(capture, "custom"), TAKEN + SHARED)
        self.assertEqual(
            [(s.name, s.category, s.end is not None) for s in capture.sections],
            [("plain", 0, True), ("level 2", 4, True)],
        )
        self.assertEqual(capture.sections.categories[4], "category 4")


class Off(Test):
    def test_it_needs_no_library_and_still_names_the_thread(self):
        for language in "c", "cpp":
            path = program(language, "off")
            self.assertEqual(self.output_of(path), f"0\n0 0 {NAME[:15]}\n")
            self.assertNotIn(b"libzonecast", path.read_bytes())


if __name__ == "__main__":
    harness.main()
