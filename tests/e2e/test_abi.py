"""Tracy's C ABI, served by zonecast and, for comparison, by Tracy's own client."""

import harness
from profiled import in_all_protocols, notices, program

# Tracy's client would otherwise sample, and turn down a virtual machine's clock.
STOCK_SETTINGS = {"TRACY_NO_SYS_TRACE": 1, "TRACY_NO_INVARIANT_CHECK": 1}


def summary(capture):
    """All that does not depend on timing."""
    tracks = {}
    for zone in capture.zones:
        at = zone.location
        place = (at.name, at.function, at.file, at.line, at.color)
        tracks.setdefault(zone.track.name, []).append((zone.path, place, zone.color, zone.lines))
    for message in capture.messages:
        tracks[message.track.name].append((message.text, message.color))
    return {
        "tracks": tracks,
        "plots": {name: (p.config, p.values) for name, p in capture.plots.by_name().items()},
        "frames": {
            name: (len(f.marks), len(f.spans)) for name, f in capture.frames.by_name().items()
        },
        "app_info": capture.app_info,
    }


def resources(capture):
    """The same for memory, locks, GPUs and images."""

    def place(at):
        return at and (at.name, at.function, at.file, at.line, at.color)

    heap = capture.memory[""].allocations[0].address
    return {
        "memory": {
            name: [(a.address - heap, a.size, bool(a.freed_by)) for a in pool.allocations]
            for name, pool in capture.memory.by_name().items()
        },
        "locks": {
            lock.name: (
                place(lock.location),
                lock.terminated_at is not None,
                [(event.what, place(event.mark)) for event in lock.events],
            )
            for lock in capture.locks.all()
        },
        "gpus": {
            number: (gpu.name, gpu.api, gpu.period, gpu.ticks, gpu.calibrations, gpu.syncs)
            + (gpu.calibrated, bool(gpu.thread))
            + tuple((zone.path, place(zone.location), zone.ticks) for zone in gpu.zones)
            for number, gpu in capture.gpus.items()
        },
        "images": {
            frame: (image.width, image.height, image.bottom_up, image.pixel(0, 0))
            for frame, image in capture.images.items()
        },
    }


@in_all_protocols
class Abi:
    def events_of(self, name, protocol=None, env=None):
        process = self.start(program(name), env=env)
        self.assertEqual(process.read_line(), "0")
        viewer = self.attach(protocol=protocol)
        process.write_line()
        self.assertEqual(process.read_line(), "1")
        # Tracy's client loses the frame sets whose names are still in flight at its exit.
        viewer.wait_for(lambda capture: "spans" in capture.frames.by_name())
        return summary(self.finish(process, viewer))

    def test_same_events_as_from_tracys_client(self):
        if not program("abi-events-stock").exists():
            self.skipTest("the option stock_prefix is empty")
        theirs = self.events_of("abi-events-stock", 76, STOCK_SETTINGS)
        self.assertEqual(self.events_of("abi-events"), theirs)

    def resources_of(self, name, protocol=None, env=None):
        process = self.start(program(name), env=env)
        process.read_line()
        viewer = self.attach(protocol=protocol)
        process.write_line()
        # Tracy's client compresses images on a thread that does not wait for them at exit.
        viewer.wait_for(lambda capture: capture.images)
        capture = self.finish(process, viewer)
        self.assertEqual(notices(capture), [])
        return resources(capture)

    def test_same_resources_as_from_tracys_client(self):
        if not program("abi-resources-stock").exists():
            self.skipTest("the option stock_prefix is empty")
        theirs = self.resources_of("abi-resources-stock", 76, STOCK_SETTINGS)
        ours = self.resources_of("abi-resources")
        for subject in theirs:
            self.assertEqual(ours[subject], theirs[subject])

    def test_resources(self):
        found = self.resources_of("abi-resources")
        self.assertEqual(found["memory"]["pool"], [(0, 40, True), (1, 50, True), (2, 60, False)])
        self.assertCountEqual(found["locks"], ["named", "custom"])
        self.assertEqual([found["gpus"][number][0] for number in (0, 7)], ["gpu", "gpu_serial"])
        self.assertEqual(found["images"], {1: (8, 4, True, (255, 0, 0))})

    def test_stacks_and_a_try_lock(self):
        process = self.start(program("abi-stacks"))
        capture = self.finish(process, self.attach())
        (lock,) = capture.locks.all()
        self.assertEqual([event.what for event in lock.events], ["wait", "obtain", "release"])
        blocks = capture.memory[""].allocations + capture.memory["pool"].allocations
        self.assertEqual([bool(block.stack) for block in blocks], [True] * 3)
        self.assertEqual([bool(b.free_stack) for b in blocks[:2]], [True] * 2)
        self.assertEqual(
            [(zone.name, bool(zone.stack)) for zone in capture.gpus[0].zones],
            [("named", True)] * 2 + [("allocated", True)] * 2,
        )

    def test_events(self):
        events = self.events_of("abi-events")
        lines = ["first", 2**64 - 1, "zwölf"]
        self.assertEqual(
            events["tracks"]["a helper with a long name"],
            [
                ("named", ("named", "function", "file.c", 10, 0x123456), None, []),
                ("named/renamed", ("", "just_a_function", "other.c", 20, 0), 0xA0B0C0, lines),
                ("from the helper", None),
            ],
        )
        self.assertEqual(
            [event[0][:20] for event in events["tracks"]["worker"][2:]],
            ["script 1", "script 1/renamed", "script 2", "script 3", "script 3/renamed"]
            + ["copied", "x" * 20, "literal", "colored", "colored literal"],
        )
        self.assertEqual(events["plots"]["bytes"], ((1, 1, 0, 0x708090), [-(2**40)]))
        self.assertEqual(events["frames"], {"Frame": (3, 0), "marks": (3, 0), "spans": (0, 3)})
        self.assertEqual(events["app_info"], ["version 1"])

    def test_a_fiber_is_known_by_the_address_of_its_name(self):
        process = self.start(program("abi-fibers"))
        capture = self.finish(process, self.attach())
        first, second = capture.tracks.fibers.values()
        self.assertEqual((first.name, second.name), ("twin", "twin"))
        main = capture.tracks.runs[0].thread
        self.assertEqual(
            {zone.path: zone.track for zone in capture.zones},
            {"a": first, "b": second, "a/c": first, "d": main},
        )
        self.assertEqual(
            [(run.fiber, run.thread.name) for run in capture.tracks.runs],
            [(first, "main"), (second, "main"), (first, "helper")],
        )
        self.assertEqual(capture.messages, [])


if __name__ == "__main__":
    harness.main()
