"""Sampled stacks are right without frame pointers, and say so where they are not whole."""

import unittest

import harness
import sampled
from sampled import paths, within

only_x86 = unittest.skipUnless(harness.IS_X86, "needs unwind tables, which only x86-64 uses")


def ending_in(counts, function):
    found = {path[: path.index(function) + 1] for path in counts if function in path}
    assert found, f"no sample is in {function}"
    return found


@sampled.by_each_mechanism
class Stacks:
    def callers(self, *steps):
        """The one path from main() to burn()."""
        (path,) = ending_in(paths(self.watch(*steps)), "burn")
        self.assertEqual(path[0], "_start")
        return path[path.index("main") + 1 : -1]

    def test_plain_calls(self):
        self.assertEqual(self.callers("heavy=40"), ("heavy",))

    def test_a_frame_that_is_realigned(self):
        self.assertEqual(self.callers("realigned=40"), ("realigned",))

    @only_x86
    def test_through_a_signal_handler(self):
        self.skip_under("tsan", "calls handlers itself")
        path = self.callers("in_handler=40")
        self.assertEqual((path[0], path[-1]), ("in_handler", "handler"))

    def test_deep_recursion(self):
        self.assertEqual(self.callers("recurse=200"), ("recurse",) * 200)

    def test_a_large_frame(self):
        self.assertEqual(self.callers("large_frame=12"), ("large_frame",))

    def test_what_is_cut_says_so(self):
        cut = ending_in(paths(self.watch("large_frame=100", "recurse=400")), "burn")
        self.assertEqual(
            {path[:2] for path in cut}, {("(truncated)", "large_frame"), ("(truncated)", "recurse")}
        )

    @only_x86
    def test_generated_code_with_a_frame_pointer(self):
        counts = paths(self.watch("generated_code=60"))
        path, _ = counts.most_common(1)[0]
        self.assertEqual(path[-3:], ("main", "generated_code", "[unknown]"))

    @only_x86
    def test_a_stack_of_garbage(self):
        self.skip_under("asan tsan", "checks the stack itself")
        counts = paths(self.watch("garbage_stack=300", ZONECAST_SAMPLE_HZ=5000))
        self.assertGreater(within(counts, "count_on"), 100)

    def test_plug_ins_that_take_turns_at_one_address(self):
        self.skip_under("tsan", "cannot see the loader's lock")
        counts = paths(self.watch("plug_ins=400"))
        named = {path for path in counts if {"in_first", "in_other"} & set(path)}
        whole = {path[path.index("run_plug_in") - 1 :][:4] for path in named if "main" in path}
        right = {(f"call_{n}", "run_plug_in", "enter", f"in_{n}") for n in ("first", "other")}
        self.assertEqual(whole, right)
        self.assertLess(sum(counts[path] for path in named if "main" not in path), 25)


class FullTable(sampled.Test):
    def test_samples_leave_room_for_zones_and_go_on(self):
        self.skip_under("asan tsan", "makes frames too large")
        steps = ["sampling=1", "many_stacks=3000", "wait", "many_stacks=50", "zone_with_stack"]
        process = self.launch(
            *steps, ZONECAST_SAMPLE_HZ=10000, ZONECAST_HISTORY="0", ZONECAST_FILE="out.zcast"
        )
        self.assertEqual(process.read_line(), "waiting")
        viewer = self.attach()
        process.write_line()
        capture = self.finish(process, viewer)

        self.assertIn(("(too many call stacks)", "wander"), paths(capture))
        (zone,) = capture.zones.named("marked")
        self.assertEqual(zone.stack.functions[:2], ["zone_with_stack", "main"])


if __name__ == "__main__":
    harness.main()
