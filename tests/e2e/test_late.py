"""What lasts reaches a viewer that missed its making, and nothing that it cannot place does."""

import harness
from profiled import in_all_protocols, sections


class Late:
    history = None

    def setUp(self):
        super().setUp()
        self.program = self.puppet(ZONECAST_HISTORY=self.history)
        self.do = self.program.do
        self.do("start")

    def come_late(self):
        self.do("noise", 1024)
        self.do("flush")
        self.viewer = self.attach()
        self.program.wait_for_connected()

    def captured(self):
        self.assertEqual(self.program.stats().repairs, 0)
        return self.finish(self.program, self.viewer)

    def test_memory(self):
        self.do("alloc", 16, 1, "pool")
        self.do("alloc", 16, 2, "arena")
        self.come_late()
        self.do("free", 16, "pool")
        self.do("discard", "arena")
        self.do("alloc", 16, 3, "pool")
        pools = self.captured().memory.by_name().values()
        self.assertEqual([a.size for pool in pools for a in pool.live.values()], [3])

    def test_held_locks(self):
        self.do("lock_name", "plain", "named early")
        self.do("lock", "plain", "wait", "obtain", "obtain")
        self.do("lock", "shareable", "obtain shared")
        self.come_late()
        self.do("lock_mark", "plain")
        self.do("lock", "plain", "release", "release", "wait", "obtain", "release")
        self.do("lock", "shareable", "release shared", "obtain", "release")
        capture = self.captured()
        (plain,), (shareable,) = map(capture.locks.named, ("named early", "shareable"))
        self.assertEqual((plain.owner, shareable.readers), (None, set()))
        holds = (1, 0) if self.history == "0" else (3, 1)
        self.assertEqual((plain.count("obtain"), shareable.count("obtain shared")), holds)

    def test_gpu(self):
        self.do("gpu_new", "gpu", 2, 1000, 0.5, 1)
        self.do("gpu_begin", 0, "ended")
        self.do("gpu_end", 1)
        self.do("gpu_begin", 2, "open")
        self.come_late()
        self.do("gpu_end", 3)
        self.do("gpu_begin", 4, "new")
        self.do("gpu_end", 5)
        self.do("gpu_calibrate", 1500, 250)
        for query in range(6):
            self.do("gpu_time", query, 2000 + query)
        gpu = self.captured().gpus.named("gpu")
        self.assertEqual((gpu.api, gpu.period, gpu.calibrated), (2, 0.5, True))
        self.assertEqual([(zone.path, zone.ticks) for zone in gpu.zones], [("new", [2004, 2005])])

    def test_parameters_have_their_latest_value(self):
        self.do("parameter", "edited", 0, 1, 0)
        self.do("parameter", "replaced", 0, 2, 1)
        first = self.attach()
        first.wait_for(lambda capture: len(capture.parameters) == 2)
        first.edit("edited", 10)
        harness.wait_until(lambda: self.do("variable", 0) == 10, "the callback")
        first.leave()
        self.program.wait_for_connected(False)
        self.do("parameter", "replaced", 0, 20, 1)
        self.come_late()
        parameters = self.captured().parameters
        self.assertEqual({p.name: p.value for p in parameters}, {"edited": 10, "replaced": 20})

    def test_sections(self):
        self.do("section_category", 3, "old name")
        self.do("section_category", 3, "levels")
        self.do("section_end", self.do("section_begin", 3, "over"))
        section = self.do("section_begin", 3, "open")
        self.come_late()
        self.do("section_end", section)
        self.do("section_end", self.do("section_begin", 3, "new"))
        capture = self.captured()
        *earlier, new = sections(capture)
        self.assertEqual([s.name for s in earlier], [] if self.history == "0" else ["open"])
        category = capture.sections.categories[3] if self.protocol >= 82 else new.lines[0]
        self.assertEqual(category, "levels")

    def test_images_and_topology(self):
        for _ in range(5):
            self.do("frame_mark")
        self.come_late()
        self.do("image", 4, 4, 4, 0)
        self.do("frame_mark")
        self.do("image", 8, 8, 0, 0)
        capture = self.captured()
        self.assertEqual({frame: i.width for frame, i in capture.images.items()}, {1: 8})
        self.assertTrue(capture.machine.cpus)


@in_all_protocols
class AfterEviction(Late):
    history = "1M"


@in_all_protocols
class WithoutHistory(Late):
    history = "0"


if __name__ == "__main__":
    harness.main()
