"""Tracy's own capture tool takes the stream, and its exporter reads back what was recorded."""

import csv
from collections import Counter, namedtuple

import harness
import profiled

Zone = namedtuple("Zone", "thread begin end name")


def paths(zones):
    """How often each "outer/inner" occurs, as told by the times alone."""
    found = Counter()
    stack = []
    for zone in sorted(zones, key=lambda zone: (zone.thread, zone.begin, -zone.end)):
        while stack and (stack[-1].thread != zone.thread or stack[-1].end <= zone.begin):
            stack.pop()
        if stack and zone.end > stack[-1].end:
            raise AssertionError(f"{zone} overlaps {stack[-1]}")
        stack.append(zone)
        # The profiler's own zones come and go with the load on the machine.
        if not zone.name.startswith("zonecast: "):
            found["/".join(zone.name for zone in stack)] += 1
    return found


class Driving:
    version = None

    def setUp(self):
        self.capture_tool = harness.installed(f"tracy-capture-{self.version}")
        self.export_tool = harness.installed(f"tracy-csvexport-{self.version}")
        super().setUp()

    def start_capture(self, puppet):
        port = puppet.do("port")
        capture = self.start(self.capture_tool, "-a", "127.0.0.1", "-p", port, "-o", "out.tracy")
        puppet.wait_for_connected()
        return capture

    def finish_capture(self, puppet, capture):
        puppet.finish()
        # It exits with 0 even when it has given up on the stream.
        self.assertNotIn("failure", capture.finish())

    def export(self, *options):
        output = self.output_of(self.export_tool, "-s", "\t", *options, "out.tracy")
        # It does not quote a zone's text, whose further lines would pass for rows.
        return [
            *csv.DictReader((row for row in output.splitlines() if "\t" in row), delimiter="\t")
        ]

    def zones(self):
        zones = []
        for row in self.export("-u"):
            begin = int(row["ns_since_start"])
            end = begin + int(row["exec_time_ns"])
            zones.append(Zone(row["thread"], begin, end, row["name"]))
        return zones

    def messages(self):
        return [row["MessageName"] for row in self.export("-m")]


class Tools(Driving):
    def test_fibers_that_move_between_eight_threads(self):
        rounds = 500
        puppet = self.puppet()
        capture = self.start_capture(puppet)
        puppet.do("moving_fibers", rounds)
        self.finish_capture(puppet, capture)

        zones, visits = self.zones(), 8 * rounds
        self.assertEqual(
            paths(zones), {"work": 8, "work/visit": visits, "task": visits + 4, "task/step": visits}
        )
        for name, counts in ("visit", [rounds] * 8), ("step", [2 * rounds] * 4):
            by_thread = Counter(zone.thread for zone in zones if zone.name == name)
            self.assertEqual([*by_thread.values()], counts)

    def test_everything_at_once(self):
        rounds = 500
        puppet = self.puppet()
        capture = self.start_capture(puppet)
        puppet.do("stress", rounds)
        stats = puppet.stats()
        self.finish_capture(puppet, capture)

        self.assertEqual((stats.repairs, stats.drops), (0, 0))
        found = paths(self.zones())
        # Before 0.14 sections are zones, which the exporter names after their one location.
        self.assertEqual(found.pop("Sections", 0), 8 if self.version < "0.14" else 0)
        self.assertEqual(found, dict.fromkeys(("round", "round/work", "step"), 8 * rounds))
        self.assertEqual(Counter(self.messages()), {"done": 8, "frame": rounds // 50})

    def test_more_threads_on_a_lock_than_it_holds(self):
        puppet = self.puppet()
        capture = self.start_capture(puppet)
        puppet.do("contend", 200, 4)
        puppet.do("readers", 200)
        puppet.do("recursive_mutex", 300)
        puppet.do("message", "afterwards")
        self.finish_capture(puppet, capture)
        self.assertEqual(self.messages(), ["afterwards"])

    def test_locations_texts_messages_and_plots(self):
        puppet = self.puppet()
        capture = self.start_capture(puppet)
        puppet.do("begin", "größe", "function", "file.c", 12, 0)
        puppet.do("zone_text", "text")
        messages = ["plain", "größe 🦀", "x" * 255, "x" * 256, "x" * 65535]
        for severity, text in enumerate(messages):
            puppet.do("log", severity, 0, text)
        for command, value in ("plot", 0.5), ("plot", "nan"), ("plot_float", -2), ("plot_int", 7):
            puppet.do(command, "plot", value)
        puppet.do("frame_mark")
        puppet.do("frame_mark", "named")
        puppet.do("end")
        self.finish_capture(puppet, capture)

        self.assertEqual(self.messages(), messages)
        if self.version < "0.12":
            return  # Its exporter has neither texts nor plots.
        zone, *points = self.export("-u", "-p")
        self.assertEqual(
            [zone[column] for column in ("name", "src_file", "src_line", "value")],
            ["größe", "file.c", "12", "text"],
        )
        # The machine's CPU load is among them too, if the program has lived long enough.
        self.assertEqual([float(p["value"]) for p in points if p["name"] == "plot"], [0.5, -2, 7])

    def test_durations_agree_with_the_monotonic_clock(self):
        puppet = self.puppet()
        puppet.do("start")
        brackets = [puppet.do("timed_zone", 50)]
        capture = self.start_capture(puppet)
        brackets.append(puppet.do("timed_zone", 200))
        self.finish_capture(puppet, capture)
        for zone, (least, most) in zip(self.zones(), brackets, strict=True):
            self.assertGreaterEqual(zone.end - zone.begin, least * 0.999)
            self.assertLessEqual(zone.end - zone.begin, most * 1.001)

    def test_late_attach_after_eviction(self):
        puppet = self.puppet(ZONECAST_HISTORY="1M")
        puppet.do("frame_start", "long frame")
        puppet.do("gpu_new", "gpu", 2, 1000, 1, 1)
        puppet.do("gpu_begin", 0)
        puppet.do("alloc", 16, 1)
        puppet.do("lock", "plain", "obtain")
        puppet.do("begin", "outer")
        puppet.do("fiber_enter", "fiber")
        puppet.do("begin", "task")
        for _ in range(8):
            puppet.do("noise", 128)
            puppet.do("frame_mark")
        puppet.do("flush")
        capture = self.start_capture(puppet)
        for command in ["end"], ["fiber_leave"], ["timed_zone", 1], ["end"]:
            puppet.do(*command)
        for command in ["gpu_end", 1], ["gpu_time", 0, 2000], ["free", 16], ["image", 8, 8, 0, 0]:
            puppet.do(*command)
        puppet.do("lock", "plain", "release")
        puppet.do("frame_end", "long frame")
        self.finish_capture(puppet, capture)

        found = paths(self.zones())
        self.assertIn(found.pop("task/noise"), range(1, 512))
        self.assertEqual(found, {"outer": 1, "outer/timed": 1, "task": 1})
        (notice,) = self.messages()
        self.assertRegex(notice, "^zonecast: .*discarded")

    def test_repaired_mistakes(self):
        puppet = self.puppet()
        capture = self.start_capture(puppet)
        mistakes = [
            ["end_twice"],
            ["never_end"],
            ["end_on_another_thread"],
            ["annotate_outer_zone"],
            ["annotate_ended_zone"],
            ["fiber_leave"],
            ["frame_end", "never started"],
            ["in_thread", "frame_mark", "both ways", ";", "frame_start", "both ways"],
            ["free", 32],
            ["in_thread", "alloc", 16, 1, ";", "alloc", 16, 2],
            ["lock", "plain", "release"],
            ["lock", "plain", "obtain shared"],
            ["section_end", 1],
        ]
        for mistake in mistakes:
            puppet.do(*mistake)
        puppet.do("timed_zone", 1)
        self.finish_capture(puppet, capture)
        self.assertEqual(paths(self.zones())["timed"], 1)
        said = self.messages()
        self.assertEqual([text[:10] for text in said], ["zonecast: "] * len(mistakes), said)

    def test_more_locations_than_it_holds(self):
        count = 66000
        puppet = self.puppet()
        capture = self.start_capture(puppet)
        puppet.do("locations", count)
        self.finish_capture(puppet, capture)
        rows = self.export()
        self.assertGreater(sum(row["name"].startswith("place ") for row in rows), 40000)
        self.assertGreaterEqual(sum(int(row["counts"]) for row in rows), count)


class Tracy011(Tools, profiled.Test):
    version = "0.11.1"


class Tracy012(Tools, profiled.Test):
    version = "0.12.2"


class Tracy013(Tools, profiled.Test):
    version = "0.13.1"


class Tracy014(Tools, profiled.Test):
    version = "0.14.0"


if __name__ == "__main__":
    harness.main()
