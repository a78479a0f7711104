"""Mistakes in the instrumentation, and limits of the viewer: the capture lives through both."""

import harness
from profiled import in_each_dialect, notices

REPEATS = 3


@in_each_dialect
class Repair:
    def repeat(self, *commands):
        """Makes a mistake several times. Returns the last answer, the repairs and the capture."""
        puppet, viewer = self.watched_puppet()
        for _ in range(REPEATS):
            for command in commands:
                answer = puppet.do(*command)
        puppet.do("zone", "afterwards")
        repairs = puppet.stats().repairs
        capture = self.finish(puppet, viewer)
        self.assertEqual([zone.parent for zone in capture.zones.named("afterwards")], [None])
        return answer, repairs, capture

    def assert_one_notice(self, capture, *parts):
        self.assertEqual(len(notices(capture)), 1, notices(capture))
        for part in parts:
            self.assertIn(part, notices(capture)[0])

    def mistreat_a_zone(self, command, paths, repairs_each):
        line, repairs, capture = self.repeat([command])
        self.assertCountEqual(capture.zones.paths(), paths * REPEATS + ["afterwards"])
        self.assertEqual(repairs, repairs_each * REPEATS)
        self.assert_one_notice(capture, '"culprit"', f"mistakes.c:{line}")
        return capture

    def test_zone_ended_twice(self):
        self.mistreat_a_zone("end_twice", ["outer", "outer/culprit", "outer/next"], 1)

    def test_zone_never_ended(self):
        self.mistreat_a_zone("never_end", ["outer", "outer/culprit"], 1)

    def test_zone_ended_on_another_thread(self):
        # One thread ends a zone that it never began, and the other never ends it.
        paths = ["outer", "outer/culprit", "bystander", "bystander/next"]
        self.mistreat_a_zone("end_on_another_thread", paths, 2)

    def test_annotations_of_a_zone_that_is_not_innermost(self):
        capture = self.mistreat_a_zone("annotate_outer_zone", ["culprit", "culprit/inner"], 4)
        for zone in capture.zones.named("inner"):
            self.assertEqual((zone.lines, zone.color), ([], None))

    def test_annotation_of_a_zone_that_has_ended(self):
        self.mistreat_a_zone("annotate_ended_zone", ["culprit"], 1)

    def test_zone_left_open_by_a_thread_that_exits(self):
        _, repairs, capture = self.repeat(["in_thread", "begin", "culprit", "f", "f.c", 12, 0])
        self.assertCountEqual(capture.zones.paths(), ["culprit"] * REPEATS + ["afterwards"])
        self.assertEqual(repairs, REPEATS)
        self.assert_one_notice(capture, '"culprit"', "f.c:12")

    def test_stray_fiber_leave(self):
        _, repairs, capture = self.repeat(["fiber_leave"], ["fiber_enter", "f"], ["fiber_leave"])
        self.assertEqual((repairs, len(capture.tracks.runs)), (REPEATS, REPEATS))
        self.assert_one_notice(capture, "fiber")

    def mistreat_a_frame_set(self, *commands):
        _, repairs, capture = self.repeat(*([command, "culprit"] for command in commands))
        self.assertEqual(repairs, REPEATS)
        self.assert_one_notice(capture, '"culprit"')
        return capture.frames["culprit"]

    def test_stray_frame_end(self):
        frames = self.mistreat_a_frame_set("frame_end", "frame_start", "frame_end")
        self.assertEqual(len(frames.spans), REPEATS)

    def test_frame_started_twice(self):
        frames = self.mistreat_a_frame_set("frame_start", "frame_start", "frame_end")
        self.assertGreaterEqual(len(frames.spans), REPEATS)

    def test_mark_in_a_set_of_starts_and_ends(self):
        frames = self.mistreat_a_frame_set("frame_start", "frame_end", "frame_mark")
        self.assertEqual(len(frames.spans), REPEATS)

    def test_start_in_a_set_of_marks(self):
        frames = self.mistreat_a_frame_set("frame_mark", "frame_start")
        self.assertEqual(len(frames.marks), REPEATS)

    def test_correct_use_is_not_remarked(self):
        _, repairs, capture = self.repeat(["macros"], ["moving_fibers", 10])
        self.assertEqual((repairs, notices(capture)), (0, []))

    def test_more_locations_than_a_viewer_holds(self):
        count = 66000
        puppet, viewer = self.watched_puppet()
        puppet.do("locations", count)
        puppet.do("macros")
        viewer.wait_for(lambda capture: len(capture.zones) > count)
        capture = self.finish(puppet, viewer)
        zones = [zone for zone in capture.zones if not zone.name.startswith("zonecast: ")]
        self.assertTrue([z.name for z in zones[:count]] == [f"place {i}" for i in range(count)])
        self.assertEqual(zones[-1].path, "plain/begun/begun colored")
        # Statistics go by location, so zones should keep their own beyond the viewer's first limit.
        self.assertGreater(sum(zone.location.name == zone.name for zone in zones), 40000)


if __name__ == "__main__":
    harness.main()
