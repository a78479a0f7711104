"""GPU contexts, zones and timestamps."""

import harness
from profiled import Watched, in_all_protocols

VULKAN = 2
LAST_API = {69: 5, 74: 8, 76: 9, 82: 10}


def zones(gpu):
    return [(zone.path, zone.ticks) for zone in gpu.zones]


@in_all_protocols
class Gpu(Watched):
    def new_gpu(self, name="gpu", calibrated=0):
        self.do("gpu_new", name, VULKAN, 1000, 0.5, calibrated)

    def zone(self, name, query, ticks):
        self.do("gpu_begin", query, name)
        self.do("gpu_end", query + 1)
        self.do("gpu_time", query, ticks)
        self.do("gpu_time", query + 1, ticks + 1)

    def test_nested_zones_and_late_timestamps(self):
        self.new_gpu()
        self.do("gpu_begin", 65535)
        self.do("gpu_begin", 0, "inner", 4)
        self.do("gpu_end", 1)
        self.do("gpu_end", 2)
        for query, ticks in (0, 2100), (65535, 2000), (2, 2**40), (1, 2200):
            self.do("in_thread", "gpu_time", query, ticks)
        self.zone("again", 0, 2**41)
        gpu = self.captured().gpus.named("gpu")
        self.assertEqual((gpu.api, gpu.ticks, gpu.period), (VULKAN, 1000, 0.5))
        self.assertEqual(
            zones(gpu),
            [("draw", [2000, 2**40]), ("draw/inner", [2100, 2200]), ("again", [2**41, 2**41 + 1])],
        )
        self.assertEqual([bool(zone.stack) for zone in gpu.zones], [False, True, False])

    def test_zones_nest_on_each_thread(self):
        self.new_gpu()
        self.do("gpu_begin", 0, "main")
        self.do("in_thread", "gpu_begin", 1, "helper", ";", "gpu_end", 2)
        self.do("gpu_end", 3)
        first, second = self.captured().gpus.named("gpu").zones
        self.assertEqual((first.path, second.path), ("main", "helper"))
        self.assertNotEqual(first.thread, second.thread)

    def test_calibration_and_synchronisation(self):
        self.new_gpu("calibrated", 1)
        self.do("gpu_calibrate", 5000, 2000)
        self.new_gpu("free")
        self.do("gpu_sync", 6000)
        gpus = self.captured().gpus.values()
        self.assertEqual(
            [(gpu.name, gpu.calibrated, gpu.calibrations, gpu.syncs) for gpu in gpus],
            [("calibrated", True, [(5000, 2000)], []), ("free", False, [], [6000])],
        )

    def test_calibration_that_was_not_promised(self):
        self.new_gpu()
        self.do("gpu_calibrate", 5000, 2000)
        self.assertEqual(self.finish(self.program, self.viewer).gpus.named("gpu").calibrations, [])

    def test_every_api_is_one_that_the_viewer_knows(self):
        for api in range(12):
            self.do("gpu_new", api, api, 0, 1, 0)
        gpus = self.finish(self.program, self.viewer).gpus
        known = [*range(1, LAST_API[self.protocol] + 1)]
        self.assertEqual([gpus.named(str(api)).api for api in known], known)
        self.assertIn("10", [gpu.name for gpu in gpus.values()])

    def test_the_257th_does_nothing(self):
        for name in range(257):
            self.new_gpu(name)
        self.zone("lost", 0, 2000)
        gpus = self.captured().gpus.values()
        self.assertEqual([(g.name, g.zones) for g in gpus], [(str(i), []) for i in range(256)])

    def test_stray_end(self):
        self.new_gpu()
        self.zone("first", 0, 2000)
        for query in 2, 3:
            self.do("gpu_end", query)
        self.zone("second", 4, 3000)
        self.assertEqual(
            zones(self.captured(repairs=2, notice="GPU").gpus.named("gpu")),
            [("first", [2000, 2001]), ("second", [3000, 3001])],
        )

    def test_query_used_again_before_its_timestamp(self):
        self.new_gpu()
        self.do("gpu_begin", 0, "first")
        self.do("gpu_end", 1)
        self.zone("second", 0, 2000)
        self.zone("third", 2, 3000)
        gpu = self.captured(repairs=2, notice="GPU").gpus.named("gpu")
        self.assertEqual(zones(gpu)[-1], ("third", [3000, 3001]))

    def test_pause(self):
        self.do("pause")
        self.new_gpu()
        self.do("gpu_begin", 0, "unseen")
        self.do("resume")
        self.do("gpu_end", 1)
        self.do("gpu_begin", 2, "seen")
        self.do("pause")
        self.do("gpu_end", 3)
        for query in range(4):
            self.do("gpu_time", query, 2000 + query)
        self.do("resume")
        self.assertEqual(zones(self.captured().gpus.named("gpu")), [("seen", [2002, 2003])])


if __name__ == "__main__":
    harness.main()
