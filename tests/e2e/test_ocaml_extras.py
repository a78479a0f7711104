"""What the module Zonecast has beyond Tracy_client."""

import re

import harness
import ocaml
from ocaml import line_of, placed

FILE = "test/scenarios/extras.ml"
MODULE = "Dune__exe__Extras"


@ocaml.in_each_mode
class Extras:
    def test_locations_that_move_and_are_collected(self):
        capture = self.play("extras", "locations")
        self.assertEqual(capture.zones.paths(), ["0", "0/1", "0", "0/2", "0", "0/3", "renamed"])
        for place in (zone.location for zone in capture.zones):
            self.assertEqual((place.file, place.line), ("f.ml", int(place.name)))
            self.assertEqual(place.color, 0x102030)

    def test_frames_plots_and_logs(self):
        capture = self.play("extras", "frames_plots_and_logs")
        frames = capture.frames
        self.assertEqual((len(frames["Frame"].marks), len(frames["marks"].marks)), (1, 2))
        self.assertEqual((len(frames["spans"].spans), frames["spans"].is_open), (1, False))
        load = capture.plots["load"]
        self.assertEqual((load.values, load.config), ([-3], (2, 1, 0, 0)))
        *plain, last = capture.messages
        self.assertEqual([message.severity for message in plain], [0, 1, 2, 3, 4, 5])
        self.assertEqual(last.color, 0x445566)
        self.assertEqual(
            ocaml.frames(last.stack),
            [(f"{MODULE}.frames_plots_and_logs", FILE, line_of(FILE, "with a stack"))],
        )

    def test_a_mutex_between_threads(self):
        (lock,) = self.play("extras", "mutex").locks.all()
        self.assertEqual((lock.name, lock.location.line), ("guard", line_of(FILE, '"guard"')))
        self.assertEqual((lock.count("obtain"), lock.count("release")), (302, 302))
        self.assertEqual(len(lock.threads), 4)
        marks = [event.mark.function for event in lock.events if event.mark]
        self.assertEqual(marks, [f"{MODULE}.mutex"])

    def test_a_shared_lock_ends_when_it_is_collected(self):
        (lock,) = self.play("extras", "shared_lock").locks.all()
        self.assertEqual((lock.name, lock.location.function), ("table", "xxx"))
        self.assertEqual(
            [event.what for event in lock.events],
            ["wait shared", "obtain shared", "release shared"],
        )
        self.assertIsNotNone(lock.terminated_at)

    def test_memory(self):
        pools = self.play("extras", "memory").memory.by_name()
        self.assertEqual(
            {
                name: [(each.size, each.freed_at is not None) for each in pool.allocations]
                for name, pool in pools.items()
            },
            {"": [(100, True), (200, False)], "arena": [(300, True)], "arrays": [(800, True)]},
        )
        self.assertEqual(
            ocaml.frames(pools[""].allocations[0].stack),
            [(f"{MODULE}.memory", FILE, line_of(FILE, "~size:100"))],
        )

    def test_images_sections_and_gpus(self):
        capture = self.play("extras", "images_sections_and_gpus")
        (image,) = capture.images.values()
        self.assertEqual((image.width, image.height, image.pixel(7, 3)), (8, 4, (255, 0, 0)))
        (section,) = capture.sections
        self.assertEqual((section.name, section.category), ("typing", 3))
        self.assertEqual(capture.sections.categories, {3: "passes"})
        card, steady = capture.gpus.named("card"), capture.gpus.named("steady")
        self.assertEqual((card.api, card.period, card.syncs), (2, 2, [2000]))
        self.assertEqual([(zone.name, zone.ticks) for zone in card.zones], [("draw", [1100, 1200])])
        self.assertEqual((steady.api, steady.calibrations), (10, [(500, 400)]))
        self.assertEqual(capture.messages.texts(), ["refused"] * 4)

    def test_parameters(self):
        process = self.start(*self.command("test/scenarios/extras"), "parameters")
        viewer = self.attach()
        shown = viewer.wait_for(lambda capture: len(capture.parameters) == 3).parameters
        self.assertEqual(
            [(each.name, each.kind, each.value) for each in shown],
            [("size", 0, 5), ("on", 1, 1), ("go", 2, 0)],
        )
        for name, value in ("size", -7), ("on", 0), ("go", 1), ("go", 0):
            viewer.edit(name, value)
        self.assertEqual(self.finish(process, viewer).messages.texts(), ["-7 false"])

    def test_the_heap_is_a_plot(self):
        heap = self.play("extras", "heap").plots["OCaml heap"]
        self.assertEqual(heap.config.format, 1)
        self.assertTrue(0 < heap.values[0] < 50e6)
        self.assertGreater(max(heap.values), 50e6)

    def test_options_and_their_errors(self):
        process = self.start(*self.command("test/scenarios/extras"), "options")
        diagnostics = re.compile(r"zonecast: .*much.*\nzonecast: .*9000.*\n")
        self.finish(process, self.attach(), stderr=diagnostics)

    def test_collections_fail_with_a_reason(self):
        capture = self.play("extras", "collections", env={"OCAML_RUNTIME_EVENTS_DIR": "missing"})
        (reason,) = capture.messages.texts()
        self.assertIn("OCaml 5" if ocaml.major_version() < 5 else "RUNTIME_EVENTS_DIR", reason)

    def test_the_collector_on_a_stand_in_for_trace(self):
        self.check_collector(self.play("trace_standin/traced", "everything"))

    def test_the_collector_on_trace_itself(self):
        self.check_collector(self.play("trace_real/traced", "everything", needs="trace library"))

    def check_collector(self, capture):
        self.assertEqual(
            [*zip(placed(capture), (zone.lines for zone in capture.zones))],
            [
                ("traced: outer", ["i: 1\nf: 0.1\nb: true\ns: x\nn: null", "late: 0.3"]),
                ("traced: outer/inner", ["level: debug2"]),
                ("Async spans: first", ["early: 1", "late: 2"]),
                ("Async spans: second", []),
                ("Async spans: third", []),
            ],
        )
        first, second, third = (zone.track for zone in capture.zones[2:])
        self.assertTrue(first is third and second is capture.messages[0].track is not first)
        self.assertEqual(capture.zones[0].location.function, "Dune__exe__Traced.everything")
        self.assertEqual(
            [(each.track.name, each.severity, each.text) for each in capture.messages],
            [
                ("Async spans", 2, "message (text: on its track, level: info)"),
                ("traced", 4, "failed (code: 5, fatal)"),
                ("traced", 3, "odd"),
            ],
        )
        self.assertEqual([capture.plots[name].values for name in ("ints", "floats")], [[3], [0.5]])
        self.assertEqual(capture.app_info, ["process: demo"])


if __name__ == "__main__":
    harness.main()
