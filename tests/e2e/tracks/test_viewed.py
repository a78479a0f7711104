"""What a Tracy viewer gets for counters, async spans, flows and arguments."""

import csv
from collections import Counter

import harness
import profiled
from viewer import PROTOCOLS

NUMBER, BYTES, PERCENT = range(3)


class Playing:
    def launch(self, **env):
        path = harness.built("tests/e2e/tracks/tracks-program")
        self.program = self.start(path, env=env, kind=profiled.Puppet)
        self.do = self.program.do
        self.do("start")

    def watch(self):
        self.viewer = self.attach()
        self.program.wait_for_connected()

    def play(self, *scenes):
        self.launch()
        self.watch()
        self.answers = [self.do(*scene.split()) for scene in scenes]
        return self.finish(self.program, self.viewer)


class Drawn(Playing):
    def test_arguments_are_text(self):
        (zone,) = self.play("arguments").zones
        self.assertEqual(
            [line.replace("\n", "; ") for line in zone.lines],
            [
                "null: null; int32: -2147483648; uint32: 4294967295; int64: -9223372036854775808; "
                "uint64: 18446744073709551615; double: -0.125; string: größe; pointer: 0xbeef; "
                "koid: 7; bool: true; blob: 2 bytes 00 ff",
                "Größe: null",
            ],
        )

    def test_long_arguments(self):
        (zone,) = self.play("long_arguments").zones
        self.assertRegex(zone.lines[0], r"^text: é{10000,}…\nblob: \d+ bytes.*\nafter: 5$")

    def test_counters_are_plots(self):
        plots = self.play("counters").plots.by_name()
        self.assertEqual(
            {name: (plot.config.format, plot.values) for name, plot in plots.items()},
            {
                "heap / pages #2": (BYTES, [8192, 20480, 16384]),
                "Framerate (global) [fps]": (NUMBER, [59, 59.5, 60.5, 2**63 - 1]),
                "load": (PERCENT, [12.5]),
                f"Thread time (main {self.answers[0]}) [ns]": (NUMBER, [1000]),
            },
        )
        self.assertTrue(all(plot.config.step for plot in plots.values()))

    def test_async_spans_are_zones_on_lanes(self):
        capture = self.play("overlap")
        first, second, third = capture.zones
        self.assertEqual(
            [(zone.track.name, zone.path, zone.lines) for zone in capture.zones],
            [
                ("Async spans", "first", [1, "path: /", "status: 200"]),
                ("Async spans", "second", [1]),
                ("Async spans", "third", []),
            ],
        )
        self.assertTrue(first.track is third.track is not second.track)
        (message,) = capture.messages
        self.assertEqual((message.track, message.text), (first.track, "parsed (headers: 2)"))

    def test_the_rest_are_messages_and_zones(self):
        capture = self.play("events")
        self.assertCountEqual(
            capture.messages.texts(),
            [
                "here",
                "click (x: 3, y: 4)",
                "vsync",
                "job #9: flow begins",
                "job #9: flow continues",
                "job #9: flow ends (ok: true)",
                "state: a blob of 3 bytes",
            ],
        )
        child, parent, later = spans = [z for z in capture.zones if z.track.key > 2**22]
        self.assertEqual(
            [(z.track.name, z.name, z.end - z.begin, z.lines) for z in spans],
            [
                ("main", "child", 100, []),
                ("main", "parent", 300, ["depth: 1"]),
                ("main", "later", 50, []),
            ],
        )
        self.assertTrue(child.track is later.track is not parent.track)


profiled.in_all_protocols(Drawn)


class Limits(Playing, profiled.Test):
    def test_spans_that_find_no_lane_are_messages(self):
        capture = self.play("begin 1030", "end 1030")
        self.assertEqual(len({zone.track for zone in capture.zones.named("request")}), 1024)
        self.assertEqual(len(profiled.notices(capture)), 1)
        self.assertEqual(len(capture.messages), 1 + 2 * 6)
        self.assertRegex(capture.messages[-1].text, r"^request #1030: ends after \d+ ns$")

    def test_a_late_viewer_gets_open_spans_and_totals(self):
        self.launch(ZONECAST_HISTORY="256K")
        self.do("begin", 3)
        self.do("end", 1)
        self.do("add", 10)
        self.do("noise", 2048)
        self.do("zc_flush")
        self.watch()
        self.do("add", 1)
        capture = self.finish(self.program, self.viewer)
        self.assertEqual(capture.plots["total"].values, [40, 41, 42, 43, 44])
        self.assertCountEqual([zone.lines for zone in capture.zones.named("request")], [[2], [3]])
        self.assertLess(len(capture.zones.named("noise")), 1024)

    def test_totals_count_while_nobody_watches(self):
        self.launch(ZONECAST_HISTORY="0")
        self.do("add", 10)
        self.do("zc_flush")
        self.watch()
        self.assertEqual({*self.finish(self.program, self.viewer).plots["total"].values}, {40})

    def test_totals_outlast_a_stop(self):
        self.launch()
        self.do("add", 10)
        self.do("zc_stop")
        self.do("add", 10)
        self.do("start")
        self.watch()
        self.assertEqual(self.finish(self.program, self.viewer).plots["total"].values[-1], 80)


class Tools(Playing):
    """Tracy's own tools."""

    def captured(self, *scenes):
        version = dict(zip(PROTOCOLS, ("0.11.1", "0.12.2", "0.13.1", "0.14.0")))[self.protocol]
        tool = harness.installed(f"tracy-capture-{version}")
        self.exporter = harness.installed(f"tracy-csvexport-{version}")
        self.launch()
        capture = self.start(tool, "-a", "127.0.0.1", "-o", "out.tracy")
        self.program.wait_for_connected()
        for scene in scenes:
            self.do(*scene.split())
        self.program.finish()
        self.assertNotIn("failure", capture.finish())

    def export(self, *options):
        lines = self.output_of(self.exporter, "-s", "\t", *options, "out.tracy").splitlines()
        return [*csv.DictReader((line for line in lines if "\t" in line), delimiter="\t")]

    def test_everything(self):
        self.captured("arguments", "long_arguments", "events", "overlap", "counters", "relay 20000")
        zones = self.export("-u")
        lanes = Counter(row["thread"] for row in zones if row["name"] == "handed")
        self.assertEqual(sum(lanes.values()), 20000)
        self.assertLessEqual(len(lanes), 8)  # Two overlap. An event that comes late may add one.
        self.assertLessEqual({"typed", "first", "parent"}, {row["name"] for row in zones})
        self.assertIn("click (x: 3, y: 4)", [row["MessageName"] for row in self.export("-m")])
        if self.protocol > 69:
            pages = [r["value"] for r in self.export("-u", "-p") if r["name"] == "heap / pages #2"]
            self.assertEqual([*map(float, pages)], [8192, 20480, 16384])


profiled.in_all_protocols(Tools)

if __name__ == "__main__":
    harness.main()
