"""Tracy_client: what it records, and that it has none of the stock bindings' faults."""

import itertools
import re
from collections import Counter

import harness
import ocaml
from ocaml import line_of, placed

FILE = "test/scenarios/stock.ml"
MODULE = "Dune__exe__Stock"


@ocaml.in_each_mode
class Stock:
    def test_what_needs_no_viewer(self):
        saved = re.compile('zonecast: a zone "slow" took .*; saved the history to .*\n')
        self.assertEqual(self.output_of(*self.command("test/unwatched"), stderr=saved), "")

    def test_every_function(self):
        capture = self.play("stock", "everything")
        self.assertEqual(placed(capture), ["main: outer", "main: outer/inner"])
        outer, inner = capture.zones
        self.assertEqual(
            (outer.location.function, outer.location.file, outer.location.line),
            (f"{MODULE}.everything", FILE, line_of(FILE, '"outer"')),
        )
        self.assertEqual(inner.location.function, "<fun>")
        self.assertEqual((outer.lines, outer.color), (["text", "formatted 7", 2**64 - 1], 0x123456))
        self.assertEqual(capture.messages.texts(), ["plain", "1.5"])
        self.assertEqual(capture.plots["plot"].values, [2.5])
        self.assertEqual(capture.app_info, ["version 1"])

    def test_more_places_than_the_caches_of_sites_hold(self):
        zones = self.play("stock", "places").zones
        found = [(at.name, at.function, at.file, at.line) for at in (z.location for z in zones)]
        expected = [*itertools.product("abcd", "fg", ("x.ml", "y.ml"), range(1, 2001))]
        self.assertTrue(found == expected * 2)

    def test_computed_names_survive_compaction(self):
        capture = self.play("stock", "computed_names")
        self.assertEqual(
            {name: plot.values for name, plot in capture.plots.by_name().items()},
            {f"plot {i}": [1, 2, 3] for i in range(10)},
        )
        self.assertEqual(capture.zones.paths(), [f"span {i}" for i in range(10)] * 3)

    def test_text_is_cut_between_characters(self):
        capture = self.play("stock", "long_text")
        texts = capture.messages.texts() + [zone.lines[0] for zone in capture.zones]
        self.assertEqual(len(texts), 8)
        for text in texts:
            self.assertRegex(text, "^x*🦀{16000,}…$")

    def test_each_thread_has_its_track(self):
        expected = {}
        for name in "one", "two", "three":
            expected |= {f"{name}: {name}": 1, f"{name}: {name}/step": 100}
        self.assertEqual(Counter(placed(self.play("stock", "threads"))), expected)

    def test_stack_overflow_is_an_exception(self):
        # ZONECAST_CRASH installs handlers, and has to leave the runtime's alone.
        options = {"before": ocaml.SMALL_STACK, "notices": True, "env": {"ZONECAST_CRASH": 1}}
        capture = self.play("stock", "stack_overflow", **options)
        self.assertEqual(capture.messages.texts().count("caught"), 3)
        self.assertGreater(len(capture.zones.named("deep")), 1000)
        self.assertEqual(capture.zones[-1].path, "after")

    def test_a_forked_child_exits_and_records_nothing(self):
        capture = self.play("stock", "fork")
        self.assertEqual(capture.zones.paths(), ["parent"])
        self.assertEqual(capture.messages.texts(), ["the child exited"])

    def test_any_integer_may_be_passed_for_a_span(self):
        capture = self.play("stock", "forged_spans", notices=True)
        self.assertEqual(capture.zones.paths(), ["after"])

    def test_call_stacks_have_ocaml_names_and_lines(self):
        capture = self.play("stock", "call_stacks")
        stacks = {zone.name: ocaml.frames(zone.stack) for zone in capture.zones}
        leaf = (f"{MODULE}.leaf", FILE, line_of(FILE, "T.enter ~cs_depth"))
        branch = (f"{MODULE}.branch.(fun)", FILE, line_of(FILE, '"branch"'))
        trunk = (f"{MODULE}.trunk", FILE, line_of(FILE, "rec trunk"))
        self.assertEqual((stacks["-1"], stacks["0"], stacks["1"]), ([], [], [leaf]))
        self.assertEqual(stacks["4"], [leaf, branch, trunk, trunk])
        self.assertEqual(stacks["1000"], [leaf, branch] + [trunk] * 254)

    def test_the_example(self):
        capture = self.watch(*self.command("examples/hello"))
        self.assertEqual(
            Counter(placed(capture)),
            {
                "low: search": 1,
                "low: search/collatz": 100,
                "high: search": 1,
                "high: search/collatz": 100,
            },
        )
        self.assertEqual(capture.plots["steps of low"].values[26], 111)


if __name__ == "__main__":
    harness.main()
