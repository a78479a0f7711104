"""Tracy's C ABI, served by zonecast and, for comparison, by Tracy's own client."""

import harness
from profiled import in_each_dialect, program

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


@in_each_dialect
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
