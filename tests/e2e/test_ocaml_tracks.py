"""Fibers, async spans, Lwt, effects, domains and collections, each on the right track."""

import csv
from collections import Counter

import harness
import ocaml
import profiled
from ocaml import placed


def collections(capture, domain=0):
    return [zone for zone in capture.zones if zone.track.name == f"GC of domain {domain}"]


@ocaml.in_each_mode
class Tracks:
    def test_fibers(self):
        self.assertEqual(
            placed(self.play("extras", "fibers")),
            [
                "job #1: long",
                "job #2: in b",
                "job #1: long/back in a",
                "main: outside",
                "job #1: raises",
                "main: finished",
            ],
        )

    def test_async_spans(self):
        capture = self.play("extras", "async")
        self.assertEqual(
            placed(capture),
            [
                "async #1: first",
                "async #2: second",
                "async #1: first/inside",
                "async #1: third",
                "main: too late",
                "async #2: second/ends it",
            ],
        )
        self.assertEqual(capture.zones[0].lines, ["one", "two"])

    def test_arguments_of_every_type(self):
        typed, many = self.play("probes", "arguments").zones[0].lines
        self.assertEqual(
            typed.replace("\n", "; "),
            "none: null; int: -1; int32: -2; uint32: 4294967295; int64: -9223372036854775808; "
            "uint64: 18446744073709551615; float: 0.25; string: text; pointer: 0xff; koid: 7; "
            "bool: true; blob: 2 bytes 00 ff",
        )
        self.assertEqual(many.splitlines(), [f"n: {i}" for i in range(40)])

    def test_the_events_of_probes(self):
        capture = self.play("probes", "events")
        first, second = capture.zones.named("request")
        self.assertEqual((first.lines, second.lines), ([5, "path: /", "status: 200"], []))
        self.assertTrue(first.begin < second.begin < first.end < second.end)
        self.assertCountEqual(
            capture.messages.texts(),
            [f"job #1: flow {verb}" for verb in ("begins", "continues", "ends")]
            + ["parsed", "tick", "state: a blob of 3 bytes"],
        )
        (past,) = capture.zones.named("past")
        self.assertEqual(past.end - past.begin, 1000)
        self.assertEqual(capture.zones.named("two")[1].begin, capture.zones.named("one")[1].end + 1)

    def test_categories(self):
        capture = self.play("probes", "categories")
        self.assertEqual(Counter(placed(capture)), {"main: send": 2, "Async spans: send": 2})
        self.assertEqual(capture.plots["sent"].values, [1, 2])

    def test_counters(self):
        plots = self.play("probes", "counters").plots.by_name()
        self.assertEqual(
            {name: plot.values for name, plot in plots.items()},
            {"heap / pages #2": [8192, 12288], "Framerate (global)": [59.5, 60]},
        )

    def test_promises_that_wake_each_other(self):
        self.assertCountEqual(
            placed(self.play("concurrent", "interleaved", needs="Lwt")),
            [
                "task #1: first",
                "task #1: first/starts",
                "task #1: first/wakes",
                "task #2: second",
                "task #2: second/woken",
                "main: scheduler",
                "main: outlives",
            ],
        )

    def test_promises_that_fail_end_their_spans(self):
        self.assertEqual(
            placed(self.play("concurrent", "failures", needs="Lwt")),
            ["task #1: raises", "task #1: rejected", "task #1: cancelled"],
        )

    def test_a_loop_of_binds_takes_no_stack(self):
        capture = self.play("concurrent", "long_loop", needs="Lwt", before=ocaml.SMALL_STACK)
        self.assertEqual(placed(capture), ["task #1: loop"])

    def test_the_lwt_example(self):
        capture = self.watch(*self.command("examples/promises", needs="Lwt"))
        self.assertEqual(
            Counter(capture.zones.paths()),
            {"request": 12, "request/parse": 12, "request/render": 12},
        )
        tracks = {zone.track.name for zone in capture.zones}
        self.assertEqual(tracks, {"request #1", "request #2", "request #3"})
        self.assertCountEqual(
            [(each.track, each.text.split()[1]) for each in capture.messages],
            [(zone.track, zone.lines[0].split()[1]) for zone in capture.zones.named("request")],
        )

    def test_nested_fibers_follow_effects_to_another_domain(self):
        self.needs_ocaml_5()
        self.assertCountEqual(
            placed(self.play("multicore", "effects")),
            [
                "inner #1: asks",
                "main: handler",
                "inner #1: asks/42",
                "inner #1: refused",
                "inner #1: unhandled",
                "outer #1: between",
                "other: returned",
            ],
        )

    def test_the_effects_example(self):
        self.needs_ocaml_5()
        capture = self.watch(*self.command("examples/effects"))
        self.assertEqual(Counter(capture.zones.paths()), {"turn": 66, "task": 6, "task/step": 60})
        for zone in capture.zones:
            self.assertEqual(zone.track.is_fiber, zone.name != "turn")
        for step in capture.zones.named("step"):
            self.assertEqual(step.lines, step.parent.lines)
        self.assertEqual(profiled.notices(capture), [])

    def test_collections_are_where_they_happened(self):
        self.needs_ocaml_5()
        capture = self.play("multicore", "collections")
        (span,) = capture.zones.named("collects")
        within = [z.path for z in collections(capture) if span.begin < z.begin < z.end < span.end]
        self.assertEqual(within.count("minor collection"), 5)
        self.assertLessEqual(
            {"major slice", "Gc.full_major", "Gc.full_major/finish major cycle"},
            {zone.path for zone in collections(capture)},
        )
        self.assertIn("minor collection", [zone.name for zone in collections(capture, 1)])
        self.assertEqual([*self.directory.iterdir()], [])

    def test_a_ring_that_overflows_is_reported(self):
        self.needs_ocaml_5()
        capture = self.play("multicore", "many_collections", env={"OCAMLRUNPARAM": "e=11"})
        self.assertRegex(capture.messages.texts()[0], "collections of domain 0 are missing")
        self.assertEqual(capture.zones.named("Gc.compact")[0].path, "Gc.compact")

    def test_collections_go_on_after_a_fork(self):
        self.needs_ocaml_5()
        self.assertEqual(len(self.play("multicore", "fork").zones.named("Gc.compact")), 1)

    def test_tracy_itself_counts_four_domains(self):
        self.needs_ocaml_5()
        version = "0.13.1" if self.bytecode else "0.14.0"
        tools = [harness.installed(f"tracy-{tool}-{version}") for tool in ("capture", "csvexport")]
        program = self.start(*self.command("examples/domains"), env={"TRACY_NO_EXIT": 1})
        harness.wait_until(profiled.listeners, "the program to listen")
        self.assertNotIn("failure", self.output_of(tools[0], "-a", "127.0.0.1", "-o", "out.tracy"))
        program.finish()

        rows = csv.DictReader(self.output_of(tools[1], "-u", "out.tracy").splitlines())
        counts = Counter((row["name"], row["thread"]) for row in rows)

        def by_track(name):
            return [count for (each, _), count in counts.items() if each == name]

        self.assertEqual((by_track("batch"), by_track("insert")), ([100] * 4, [25000] * 4))
        self.assertTrue(by_track("minor collection") and by_track("major slice"))


if __name__ == "__main__":
    harness.main()
