"""Frame images, sections, parameters, and what is said about the machine."""

import os
from pathlib import Path

import harness
from profiled import Watched, in_all_protocols, sections

INTEGER, CHECKBOX, BUTTON = range(3)


@in_all_protocols
class Images(Watched):
    def assert_quadrants(self, image, middle):
        """`middle` is a column of the left half, and one of the right."""
        for red, x in (0, middle[0]), (255, middle[1]):
            for green, y in (0, 0), (255, image.height - 1):
                for got, expected in zip(image.pixel(x, y), (red, green, 64)):
                    self.assertAlmostEqual(got, expected, delta=12, msg=(x, y))

    def test_sizes(self):
        sizes = {(12, 8): (12, 8), (19, 17): (16, 16), (960, 540): (960, 540)}
        for size in sizes:
            self.do("image", *size, 0, 0)
            self.do("frame_mark")
        images = self.captured().images
        self.assertEqual([(i.width, i.height) for i in images.values()], [*sizes.values()])
        # In the first two, the halves meet inside a block.
        for image, (width, _) in zip(images.values(), sizes):
            self.assert_quadrants(image, (width // 2 - 1, width // 2))

    def test_too_large_is_scaled_down(self):
        self.do("image", 1922, 1082, 0, 0)
        (image,) = self.captured().images.values()
        self.assertIn(image.width, range(480, 961))
        self.assertAlmostEqual(image.width / image.height, 16 / 9, delta=0.05)
        self.assert_quadrants(image, (0, image.width - 1))

    def test_too_small_is_left_out(self):
        for size in (0, 0), (3, 100), (100, 3):
            self.do("image", *size, 0, 0)
        self.assertEqual(self.captured().images, {})

    def test_the_frame_that_it_belongs_to(self):
        self.do("image", 4, 4, 5, 0)
        self.do("image", 8, 8, 0, 0)
        for _ in range(3):
            self.do("frame_mark")
        self.do("image", 12, 8, 0, 1)
        self.do("image", 16, 8, 2, 0)
        self.assertEqual(
            {frame: (i.width, i.bottom_up) for frame, i in self.captured().images.items()},
            {0: (8, False), 3: (12, True), 1: (16, False)},
        )

    def test_two_for_one_frame(self):
        self.do("image", 8, 8, 0, 0)
        self.do("image", 12, 8, 0, 0)
        self.do("frame_mark")
        self.do("image", 16, 8, 1, 0)
        self.do("image", 20, 8, 0, 0)
        images = self.finish(self.program, self.viewer).images
        self.assertEqual({frame: image.width for frame, image in images.items()}, {0: 8, 1: 20})

    def test_pause(self):
        self.do("pause")
        self.do("image", 8, 8, 0, 0)
        self.do("resume")
        self.do("image", 12, 8, 0, 0)
        self.assertEqual([image.width for image in self.captured().images.values()], [12])


@in_all_protocols
class Sections(Watched):
    def test_they_overlap_and_belong_to_no_thread(self):
        self.do("section_category", 7, "levels")
        self.do("begin", "zone")
        first = self.do("section_begin", 7, "first")
        second = self.do("section_begin", 7, "zweiter größer")
        self.do("end")
        self.do("in_thread", "section_end", first)
        self.do("section_end", second)
        self.do("zone", "afterwards")
        capture = self.captured()
        a, b = sections(capture)
        self.assertEqual((a.name, b.name), ("first", "zweiter größer"))
        self.assertTrue(a.begin < b.begin < a.end < b.end)
        self.assertEqual(capture.zones.named("afterwards")[0].track.key, self.program.popen.pid)
        if self.protocol >= 82:
            self.assertEqual((a.category, capture.sections.categories), (7, {7: "levels"}))
        else:
            self.assertNotEqual(a.track, b.track)
            self.assertEqual(a.lines, ["levels"])

    def test_a_track_is_used_again(self):
        for name in range(20):
            self.do("section_end", self.do("section_begin", 0, name))
        capture = self.captured()
        self.assertEqual([s.name for s in sections(capture)], [str(i) for i in range(20)])
        self.assertLessEqual(len(capture.tracks.all()), 2)

    def test_one_left_open_does_not_hold_up_the_end(self):
        self.do("section_begin", 65535, "open")
        self.assertEqual([section.name for section in sections(self.captured())], ["open"])

    def test_ended_twice(self):
        section = self.do("section_begin", 0, "culprit")
        for _ in range(3):
            self.do("section_end", section)
        self.assertEqual(len(sections(self.captured(repairs=2, notice="section"))), 1)

    def test_pause(self):
        seen = self.do("section_begin", 0, "seen")
        self.do("pause")
        self.do("section_end", seen)
        unseen = self.do("section_begin", 0, "unseen")
        self.do("resume")
        self.do("section_end", unseen)
        self.assertEqual([s.name for s in sections(self.captured()) if s.end], ["seen"])


@in_all_protocols
class Parameters(Watched):
    def edit(self, name, value, variable):
        """The program records nothing meanwhile."""
        self.viewer.wait_for(lambda capture: name in [p.name for p in capture.parameters])
        self.viewer.edit(name, value)
        harness.wait_until(lambda: self.do("variable", variable) == value, "the callback")

    def test_edits_reach_the_callback(self):
        controls = [("count", INTEGER, -5), ("on", CHECKBOX, 1), ("go", BUTTON, 1)]
        for variable, control in enumerate(controls):
            self.assertEqual(self.do("parameter", *control, variable), 1)
        self.edit("count", -(2**31), 0)
        self.edit("go", 1, 2)
        self.assertEqual(self.do("variable", 1), 0)
        controls[2] = ("go", BUTTON if self.protocol >= 82 else CHECKBOX, 1)
        self.assertEqual([(p.name, p.kind, p.value) for p in self.captured().parameters], controls)

    def test_one_of_the_same_name_replaces_it(self):
        self.do("parameter", "count", INTEGER, 1, 0)
        self.do("flush")
        self.do("parameter", "count", INTEGER, 2, 1)
        self.edit("count", 9, 1)
        self.assertEqual(self.do("variable", 0), 0)
        self.assertEqual(len(self.captured().parameters), 1)

    def test_there_can_be_256(self):
        results = [self.do("parameter", name, INTEGER, 0, 0) for name in range(257)]
        self.assertEqual(results, [1] * 256 + [0])
        self.assertEqual(len(self.captured().parameters), 256)


@in_all_protocols
class Machine(Watched):
    def test_topology_and_load(self):
        self.viewer.wait_for(lambda capture: capture.machine.loads)
        cpus = self.captured().machine.cpus
        for cpu in os.sched_getaffinity(0):
            core = Path(f"/sys/devices/system/cpu/cpu{cpu}/topology/core_id")
            if core.exists():
                self.assertEqual(cpus[cpu].core, int(core.read_text()))


if __name__ == "__main__":
    harness.main()
