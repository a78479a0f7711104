"""Every function and macro of zonecast.h arrives with the right values."""

import struct

import harness
from profiled import Watched, in_all_protocols

# Around the sizes at which a record, or the buffer of a printf, changes form.
SIZES = (1, 255, 256, 257, 506, 507, 511, 512, 513, 4096, 65529)
TEXTS = ["", "100%s", "größe 日本語 🦀"] + [("0123456789" * 6554)[:size] for size in SIZES]


@in_all_protocols
class Api(Watched):
    def test_welcome_names_the_program(self):
        welcome = self.captured().welcome
        self.assertEqual((welcome.program, welcome.pid), ("puppet", self.program.popen.pid))

    def test_zone_macros(self):
        line = self.do("macros")
        zones = self.captured().zones
        self.assertEqual(
            [
                (zone.path, zone.location.function, zone.location.color, zone.lines)
                for zone in zones
            ],
            [
                ("plain", "macros", 0, []),
                ("plain/colored", "macros", 0x123456, []),
                ("plain/colored/same block", "macros", 0, []),
                ("plain/leave_early", "leave_early", 0, []),
                ("plain/leave_early", "leave_early", 0, []),
                ("plain/leave_early/rest", "leave_early", 0, []),
                ("plain/as", "macros", 0, [7]),
                ("plain/dynamic 1", "macros", 0, [8]),
                ("plain/dynamic 2", "macros", 0, [8]),
                ("plain/begun", "macros", 0, []),
                ("plain/begun/begun colored", "macros", 0xABCDEF, []),
            ],
        )
        self.assertEqual([zones[i].location.line - line for i in (0, 1, 7)], [0, 2, 14])
        self.assertEqual({zone.location.file.split("/")[-1] for zone in zones}, {"api.c"})

    def test_run_time_locations_are_one_if_their_contents_are(self):
        places = [
            ("name", "function", "file", 1, 2),
            ("größe", "function", "file", 1, 2),
            ("name", "other", "file", 1, 2),
            ("name", "function", "other", 1, 2),
            ("name", "function", "file", 2**32 - 1, 2),
            ("name", "function", "file", 1, 0xFFFFFF),
            ("nam", "efunction", "file", 1, 2),
            ("", "function", "", 0, 0),
        ]
        for place in places * 2:
            self.do("zone", *place)
        found = [zone.location for zone in self.captured().zones]
        self.assertEqual([(x.name, x.function, x.file, x.line, x.color) for x in found], places * 2)
        self.assertEqual(len(set(found)), len(places))

    def test_annotations_go_to_the_innermost_zone(self):
        self.do("begin", "outer")
        self.do("zone_value", 0)
        self.do("begin", "inner")
        self.do("zone_text", "text")
        self.do("zone_value", 2**64 - 1)
        self.do("zone_name", "renamed")
        self.do("zone_color", 0x123456)
        self.do("end")
        self.do("zone_textf", "after", 1)
        self.do("end")
        self.assertEqual(
            [(z.location.name, z.label, z.color, z.lines) for z in self.captured().zones],
            [
                ("outer", None, None, [0, "<after|001>"]),
                ("inner", "renamed", 0x123456, ["text", 2**64 - 1]),
            ],
        )

    def test_zone_texts_of_every_size(self):
        for text in TEXTS:
            self.do("begin", "zone")
            self.do("zone_text", text)
            self.do("zone_textf", text, 7)
            self.do("zone_name", text)
            self.do("end")
        self.assertEqual(
            [(zone.label, zone.lines) for zone in self.captured().zones],
            [(text, [text, f"<{text}|007>"]) for text in TEXTS],
        )

    def test_messages_of_every_size(self):
        expected = []
        for text in TEXTS:
            self.do("message", text)
            self.do("log", 2, 0, text)
            self.do("messagef", text, 1)
            self.do("logf", 2, 0, text, 2)
            expected += [text, text, f"<{text}|001>", f"<{text}|002>"]
        self.assertEqual(self.captured().messages.texts(), expected)

    def test_counted_texts_need_no_terminator(self):
        self.do("counted_texts", "abc")
        capture = self.captured()
        (zone,) = capture.zones
        place = zone.location
        self.assertEqual((place.name, place.function, place.file), ("abc",) * 3)
        self.assertEqual((zone.label, zone.lines), ("ab", ["abc"]))
        self.assertEqual(capture.messages.texts(), ["abc"])

    def test_overlong_text_is_cut_between_characters_and_marked(self):
        texts = ["x" * 65536] + ["x" * shift + "🦀" * 20000 for shift in range(4)]
        for text in texts:
            self.do("begin", text)
            self.do("zone_text", text)
            self.do("zone_textf", text, 0)
            self.do("end")
            self.do("message", text)
            self.do("messagef", text, 0)
        capture = self.captured()
        for i, text in enumerate(texts):
            zone, messages = capture.zones[i], capture.messages.texts()[2 * i : 2 * i + 2]
            for cut, whole in zip([*zone.lines, *messages, zone.name], [text, f"<{text}"] * 3):
                self.assertEqual(cut[-1], "…")
                self.assertTrue(whole.startswith(cut[:-1]), ascii(cut[-5:]))
                self.assertIn(len(cut.encode()), range(65532, 65536))

    def test_severities_and_colors(self):
        self.do("message", "plain")
        for severity in range(6):
            self.do("log", severity, 0, "no color")
            self.do("logf", severity, 0x123456, "color", 0)
        plain, *messages = self.captured().messages
        uncolored, colored = messages[0::2], messages[1::2]
        self.assertIsNone(plain.color)
        self.assertEqual([message.color for message in colored], [0x123456] * 6)
        if self.protocol >= 82:
            self.assertEqual((plain.severity, plain.source), (2, 0))
            self.assertEqual([m.severity for m in messages], sorted([*range(6)] * 2))
            self.assertEqual({(m.color, m.source) for m in uncolored}, {(None, 0)})
        else:
            _, debug, info, warning, error, _ = (message.color for message in uncolored)
            self.assertIsNone(info)
            self.assertEqual(len({debug, info, warning, error}), 4)

    def test_app_info(self):
        self.do("app_info", "version 1")
        self.do("app_info", "größe")
        capture = self.captured()
        self.assertEqual((capture.app_info, capture.messages), (["version 1", "größe"], []))

    def test_plots(self):
        points = [
            ("plot", "double", [0.1, -1e300, 0]),
            ("plot_float", "float", [struct.unpack("f", struct.pack("f", 0.1))[0], -2.5]),
            ("plot_int", "größe", [0, -1, 2**63 - 1, -(2**63)]),
        ]
        for command, name, values in points:
            for value in values:
                self.do(command, name, value)
        self.assertEqual(
            {name: plot.values for name, plot in self.captured().plots.by_name().items()},
            {name: values for _, name, values in points},
        )

    def test_points_that_are_not_finite_are_left_out_and_upset_no_clock(self):
        self.do("plot", "plot", 1)
        self.do("message", "before")
        for value in "nan", "inf", "-inf":
            self.do("plot", "plot", value)
            self.do("plot_float", "plot", value)
        self.do("message", "between")
        self.do("plot", "plot", 2)
        self.do("message", "after")
        capture = self.captured()
        plot, (before, between, after) = capture.plots["plot"], capture.messages
        self.assertEqual((plot.values, capture.plots.ignored_points), ([1, 2], 0))
        times = [plot.times[0], before.time, between.time, plot.times[1], after.time]
        self.assertEqual(times, sorted(times))

    def test_plot_configuration(self):
        # Green is the middle byte whichever way round a viewer reads the colour.
        configs = {f"plot {i}": (i, i % 2, i // 2, 0x113311 * i) for i in range(4)}
        for name, config in configs.items():
            self.do("plot_config", name, *config)
            self.do("plot", name, 1)
        self.do("plot", "late", 1)
        self.do("plot_config", "late", 1, 1, 1, 0x123456)
        self.assertEqual(
            {name: plot.config for name, plot in self.captured().plots.by_name().items()},
            configs | {"late": (1, 1, 1, 0x563412)},
        )

    def test_frames(self):
        for _ in range(3):
            self.do("frame_mark")
            self.do("frame_mark", "größe")
            self.do("frame_start", "spans")
            self.do("message", "inside")
            self.do("frame_end", "spans")
        self.do("frame_mark", "Frame")  # What a viewer calls the default set.
        capture = self.captured()
        sets = capture.frames.by_name()
        self.assertEqual(sum(len(frames.marks) for frames in sets.values()), 7)
        self.assertEqual((len(sets["größe"].marks), len(sets["spans"].spans)), (3, 3))
        for (start, end), message in zip(sets["spans"].spans, capture.messages):
            self.assertTrue(start <= message.time <= end)

    def test_one_name_serves_every_subject(self):
        for command in ["thread_name"], ["fiber_enter"], ["zone"], ["frame_mark"], ["plot", 1]:
            self.do(command[0], "same", *command[1:])
        capture = self.captured()
        self.assertEqual([track.name for track in capture.tracks.all()], ["same", "same"])
        self.assertEqual(capture.zones.paths(), ["same"])
        self.assertEqual(len(capture.frames["same"].marks), 1)
        self.assertEqual(capture.plots["same"].values, [1])

    def test_thread_names(self):
        self.do("message", "from main")
        self.do("in_thread", "message", "from a thread that has exited")
        self.do("in_thread", "thread_name", "größe, longer than the kernel's", ";", "zone", "zone")
        capture = self.captured()
        self.assertEqual(
            {message.text: message.track.name for message in capture.messages},
            {"from main": "Main thread", "from a thread that has exited": "puppet"},
        )
        self.assertEqual(capture.zones[0].track.name, "größe, longer than the kernel's")

    def test_fibers_keep_their_zones_between_visits(self):
        self.do("thread_name", "main")
        self.do("begin", "host")
        self.do("fiber_enter", "a")
        self.do("begin", "in a")
        self.do("fiber_enter", "b")
        self.do("message", "in b")
        self.do("fiber_leave")
        self.do("zone", "back")
        self.do(
            "in_thread", "fiber_enter", "a", ";", "zone", "moved", ";", "end", ";", "fiber_leave"
        )
        self.do("end")
        capture = self.captured()
        self.assertCountEqual(
            [(zone.track.name, zone.path) for zone in capture.zones],
            [("main", "host"), ("a", "in a"), ("main", "host/back"), ("a", "in a/moved")],
        )
        self.assertEqual(capture.messages[0].track.name, "b")
        self.assertEqual(
            [(run.fiber.name, run.thread.name == "main") for run in capture.tracks.runs],
            [("a", True), ("b", True), ("a", False)],
        )

    def test_fibers_that_move_between_eight_threads(self):
        rounds = 250
        self.do("moving_fibers", rounds)
        capture = self.captured()
        found = {}
        for zone in capture.zones:
            found.setdefault((zone.track.name, zone.path), []).append(zone.lines)
        expected = {}
        for i in range(8):
            expected[f"worker {i}", "work"] = [[]]
            expected[f"worker {i}", "work/visit"] = [[]] * rounds
        for i in range(4):
            expected[f"fiber {i}", "task"] = [[task] for task in range(2 * rounds + 1)]
            expected[f"fiber {i}", "task/step"] = [[]] * 2 * rounds
        self.assertEqual(found, expected)
        for fiber in capture.tracks.fibers.values():
            runs = [run for run in capture.tracks.runs if run.fiber is fiber]
            self.assertEqual(len(runs), 2 * rounds + 2)
            self.assertTrue(all(a.end <= b.begin for a, b in zip(runs, runs[1:])))

    def test_durations_agree_with_the_monotonic_clock(self):
        brackets = [self.do("timed_zone", milliseconds) for milliseconds in (20, 100)]
        for zone, (least, most) in zip(self.captured().zones, brackets, strict=True):
            self.assertGreaterEqual(zone.end - zone.begin, least * 0.999)
            self.assertLessEqual(zone.end - zone.begin, most * 1.001)


if __name__ == "__main__":
    harness.main()
