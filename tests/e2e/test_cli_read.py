"""`zonecast report` and `zonecast dump`, on recordings whose every time is known."""

import math
import random
import re
import unicodedata

import harness
import recording as r
from recording import Recording, by_name, zonecast

INCOMPLETE = re.compile(r"zonecast: in.zcast is incomplete: .*\n")


def columns(line):
    return sum(1 + (unicodedata.east_asian_width(character) == "W") for character in line)


def three_parts():
    """The header and then the frames of a recording with a checkpoint before each of 3 zones."""
    capture = Recording()
    for part in range(3):
        capture.zone(f"part {part}", 100 * part + 10, 100 * part + 20)
        capture.hide()
        capture.show(100 * part + 100)
    return [r.HEADER, *r.frames(capture.finish(400))]


class Zones(r.Test):
    def zones(self, capture, end=10_000):
        return by_name(self.report(capture.finish(end))["zones"])

    def test_total_self_and_order(self):
        capture = Recording()
        capture.begin("outer", 100)
        capture.zone("inner", 110, 120)
        capture.zone("inner", 130, 160)
        capture.end(200)
        zones = self.zones(capture)
        self.assertEqual(list(zones), ["outer", "inner"])
        self.assert_has(zones["outer"], count=1, total=100, cut=0, file="src/demo.c", line=10)
        self.assertEqual([zone["self"] for zone in zones.values()], [60, 40])
        self.assert_has(zones["inner"], count=2, total=40, mean=20, min=10, p50=10, p99=30, max=30)

    def test_recursion_counts_once_but_threads_add_up(self):
        capture = Recording()
        capture.begin("f", 100)
        capture.begin("g", 110)
        capture.event(r.THREAD, id=2)
        capture.zone("f", 111, 118)
        capture.event(r.THREAD, id=1)
        capture.zone("f", 120, 150)
        capture.end(190)
        capture.end(200)
        f = self.zones(capture)["f"]
        self.assertEqual((f["count"], f["total"], f["self"], f["mean"]), (3, 107, 57, 46))

    def test_a_zone_moves_with_its_fiber(self):
        capture = Recording()
        capture.event(r.FIBER_ENTER, 10, name="job")
        capture.begin("load", 20)
        capture.event(r.FIBER_LEAVE, 30)
        capture.zone("idle", 40, 50)
        capture.event(r.THREAD_EXIT, 55)
        capture.event(r.THREAD, id=2)
        capture.event(r.FIBER_ENTER, 60, name="job")
        capture.end(70)
        load = self.zones(capture)["load"]
        self.assertEqual((load["count"], load["total"], load["self"]), (1, 50, 50))

    def test_cut_zones_have_time_but_no_duration(self):
        capture = Recording()
        capture.begin("main", 100)
        capture.zone("step", 110, 120)
        capture.begin("step", 130)
        capture.hide()
        capture.end(140)
        capture.zone("step", 150, 500)
        capture.show(600)
        capture.zone("step", 700, 720)
        report = self.report(capture.finish(1000))
        zones = by_name(report["zones"])
        self.assert_has(report, gaps=1, missed=3, complete=True)
        self.assert_has(zones["step"], count=2, cut=1, min=10, max=20)
        self.assert_has(zones["main"], count=0, cut=2, mean=None, p99=None)
        self.assertAlmostEqual(zones["main"]["total"], 30 + 500, delta=2)

    def test_percentiles_are_within_the_stated_error(self):
        chance = random.Random(1)
        capture, now, durations = Recording(), 0, {}
        for scale in range(1, 36, 2):
            durations[str(scale)] = [chance.randint(1, 2**scale) for _ in range(301)]
            for duration in durations[str(scale)]:
                capture.zone(str(scale), now + 1, now := now + 1 + duration)
        report = self.report(capture.finish(now))
        for name, zone in by_name(report["zones"]).items():
            exact = sorted(durations[name])
            self.assert_has(zone, min=exact[0], max=exact[-1], total=sum(exact))
            for percent in 50, 99:
                true = exact[math.ceil(len(exact) * percent / 100) - 1]
                error = abs(zone[f"p{percent}"] - true)
                self.assertLessEqual(error, true * report["percentile_error"], name)


class Series(r.Test):
    def test_frames(self):
        capture = Recording()
        for time in 100, 110, 150, 170:
            capture.event(r.FRAME_MARK, time)
        capture.event(r.FRAME_START, 180, name="audio")
        capture.event(r.FRAME_END, 185, name="audio")
        capture.hide()
        capture.event(r.FRAME_MARK, 200)
        capture.show(900)
        capture.event(r.FRAME_MARK, 1000)
        capture.event(r.FRAME_MARK, 1030)
        capture.event(r.FRAME_START, 1040, name="audio")
        sets = by_name(self.report(capture.finish(2000))["frame_sets"])
        self.assert_has(sets["audio"], count=1, max=5)
        self.assert_has(sets["Frame"], count=4, mean=25, p50=20, max=40)
        self.assertEqual(
            [tuple(frame.values()) for frame in sets["Frame"]["slowest"]],
            [(2, 110, 40), (4, 1000, 30), (3, 150, 20), (1, 100, 10)],
        )

    def test_plots_keep_their_values(self):
        capture = Recording()
        for value in 2**63 - 2, 2**63 - 1, -(2**63):
            capture.plot("integers", 1, value)
        for value in 0.1, math.nan, 0.1 + 0.2, -math.inf:
            capture.plot("reals", 1, value)
        capture.plot("nothing", 1, math.inf)
        capture.event(r.PLOT_FLOAT, 1, name="float", value=0x3DCCCCCD)
        data = capture.finish(2)
        plots = by_name(self.report(data)["plots"])
        self.assert_has(plots["integers"], count=3, min=-(2**63), max=2**63 - 1, last=-(2**63))
        self.assert_has(plots["reals"], not_finite=2, min=0.1, max=0.1 + 0.2, last="-Infinity")
        self.assert_has(plots["nothing"], mean=None, last="Infinity")
        self.assert_has(plots["float"], last=0.1)
        self.assertRegex(self.run_on(data, "report"), r"reals +4 +0.1 +0.2 +0.3 +-Infinity +2 not")


class Text(r.Test):
    AWKWARD = b'\x1b[2J\0"\\\n\x7f\xc2\x9b\xe2\x80\xae|'
    AWKWARD += b"\xff\xed\xa0\x80\xf4\x90\x80\x80|\xc3\xa9\xe2"

    def awkward(self):
        capture = Recording(program=b"\x1b]0;x\a")
        for kind in r.THREAD_NAME, r.APP_INFO, r.FIBER_ENTER, r.FRAME_MARK, r.PLOT_INT:
            capture.event(kind, 1, name=self.AWKWARD)
        capture.begin(self.AWKWARD, 2)
        capture.event(r.FRAME_END, 3, name=self.AWKWARD)
        name, place = capture.string(self.AWKWARD), capture.location(self.AWKWARD)
        capture.event(r.ALLOC, 3, id=name, value=8)
        capture.event(r.OBTAIN, 3, id=place, value=2)
        capture.event(r.SECTION_CATEGORY, id=1, aux=name)
        capture.event(r.SECTION_BEGIN, 3, id=name, aux=1, value=1)
        capture.event(r.GPU_NEW, 3, id=1 << 8, aux=r.float_bits(1))
        capture.event(r.GPU_NAME, 3, aux=name)
        for query, kind in enumerate((r.GPU_BEGIN, r.GPU_END)):
            capture.event(kind, 3, id=place * (kind == r.GPU_BEGIN), value=query)
            capture.event(r.GPU_TIME, 3, id=query, value=query)
        capture.event(r.MESSAGE, 4, text=self.AWKWARD * 2000)
        return capture.finish(5)

    def test_json_mends_only_what_is_not_utf8(self):
        mended = '\x1b[2J\0"\\\n\x7f\x9b\u202e|' + "\ufffd" * 8 + "|é\ufffd"
        self.assertEqual(self.report(self.awkward())["zones"][0]["name"], mended)
        texts = [line["text"] for line in self.dump(self.awkward()) if line["event"] == "message"]
        self.assertEqual(texts, [mended * 2000])

    def test_no_control_character_reaches_a_terminal(self):
        for words in ["report"], ["report", "--json"], ["dump"]:
            output = self.run_on(self.awkward(), *words, env={"LC_ALL": "C"})
            self.assertNotRegex(output, "[\0-\t\v-\x1f\x7f-\x9f\u202e\ufffd]")

    def test_layout(self):
        capture = Recording()
        capture.event(r.THREAD_NAME, name="main")
        capture.event(r.APP_INFO, name="version 2")
        capture.begin("更新", 1000)
        capture.zone("draw", 2000, 14_345, line=20)
        capture.zone("draw", 20_000, 20_450, line=30)
        capture.end(2_001_000)
        capture.event(r.FIBER_LEAVE, 2_002_000)
        self.assertEqual(
            self.run_on(capture.finish(3_000_000), "report", env={"COLUMNS": 80}),
            """\
Program   demo, pid 77, started 1970-01-02T00:00:00Z
Info      version 2
Capture   3.00ms, 6 events (3 zones, 0 messages)
Threads   1: main
State     complete; 0 gaps, 0 drops, 0 repairs
Repair    a thread left a fiber while it was in none. The leave is ignored.

Zone              Count   Total    Self    Mean     Min     p50     p99     Max
───────────────────────────────────────────────────────────────────────────────
更新                  1  2.00ms  1.99ms  2.00ms  2.00ms  2.00ms  2.00ms  2.00ms
draw (demo.c:20)      1  12.3µs  12.3µs  12.3µs  12.3µs  12.3µs  12.3µs  12.3µs
draw (demo.c:30)      1   450ns   450ns   450ns   450ns   450ns   450ns   450ns

p50 and p99 are within 0.8%.
""",
        )

    def test_long_names_fit_the_screen(self):
        capture = Recording()
        capture.event(r.APP_INFO, name="word " * 40 + "語" * 2000)
        for i in range(60):
            capture.zone("名" * i + "x", 10 * i + 1, 10 * i + 5)
            capture.plot("p" * 3 * i, 1, 1e300)
        data = capture.finish(1000)
        for width in 80, 101, 120:
            output = self.run_on(data, "report", env={"COLUMNS": width})
            self.assertLessEqual(max(map(columns, output.splitlines())), width)
            self.assertIn("and 10 more", output)
        self.assertNotIn("more", self.run_on(data, "report", "--top", "all"))


class Dump(r.Test):
    def test_every_kind(self):
        capture = Recording()
        capture.event(r.THREAD_NAME, name="main")
        capture.event(r.FIBER_ENTER, 5, name="job")
        capture.begin("a", 10)
        capture.begin("b", 20)
        capture.event(r.ZONE_TEXT, text="hi")
        capture.event(r.ZONE_NAME, text="B")
        capture.event(r.ZONE_COLOR, aux=0x0A0B0C)
        capture.event(r.ZONE_VALUE, value=2**64 - 1)
        capture.end(30)
        capture.end(31)
        capture.event(r.FIBER_LEAVE, 32)
        capture.event(r.MESSAGE, 40, id=3, text="low")
        capture.event(r.THREAD_EXIT, 50)
        capture.event(r.PLOT_CONFIG, name="heap", value=0x101)
        capture.plot("heap", 60, -3)
        capture.event(r.FRAME_MARK, 70)
        capture.event(r.FRAME_START, 80, name="io")
        capture.event(r.APP_INFO, name="v2")
        first, *events, last = self.dump(capture.finish(100))

        thread = {"thread": 1, "thread_name": "main"}
        fiber = thread | {"fiber": "job"}
        a, b = fiber | {"depth": 0, "name": "a"}, fiber | {"depth": 1, "name": "b"}
        source = {"function": "work", "file": "src/demo.c", "line": 10}
        self.assert_has(first, event="process", program="demo", pid=77)
        self.assert_has(last, event="summary", complete=True, events=14)
        self.assertEqual(
            [(event.pop("event"), event.pop("time", None), event) for event in events],
            [
                ("thread_name", None, thread),
                ("fiber_enter", 5, fiber | {"group": 0}),
                ("zone_begin", 10, a | source),
                ("zone_begin", 20, b | source),
                ("zone_text", None, b | {"text": "hi"}),
                ("zone_name", None, b | {"text": "B"}),
                ("zone_color", None, b | {"color": "#0a0b0c"}),
                ("zone_value", None, b | {"value": 2**64 - 1}),
                ("zone_end", 30, b),
                ("zone_end", 31, a),
                ("fiber_leave", 32, fiber),
                ("message", 40, thread | {"severity": "warning", "text": "low"}),
                ("thread_exit", 50, thread),
                ("plot_config", None, dict(name="heap", format="bytes", step=True, fill=False)),
                ("plot", 60, {"name": "heap", "value": -3}),
                ("frame_mark", 70, {"name": "Frame"}),
                ("frame_start", 80, {"name": "io"}),
                ("app_info", None, {"text": "v2"}),
                ("frame_end", 100, {"name": "io", "implied": True}),
            ],
        )

    def test_a_pipe_is_decoded_as_it_comes(self):
        dump = self.start(zonecast(), "dump", "-")
        *start, end = three_parts()
        dump.popen.stdin.write(b"".join(start))
        self.assertIn("process", dump.read_line())
        dump.popen.stdin.write(end)
        self.assertIn('"complete":true', dump.finish())


class BadInput(r.Test):
    def test_what_is_not_a_recording(self):
        for data, cause in (
            (b"", "is empty"),
            (r.HEADER[:9], "is cut short within its header"),
            (b"tr\xfdP\0\4" + bytes(50), "is a .tracy file"),
            (b"name,count\n", "is not a zonecast recording"),
            (r.HEADER.replace(b"\r", b""), "copied as text"),
            (r.HEADER[:8] + b"\2\0\0\0", "has format version 2"),
        ):
            for command in "report", "dump":
                message = re.compile(f"zonecast: in.zcast .*{cause}.*\n|zonecast: .* {cause}\n")
                self.assertEqual(self.run_on(data, command, status=1, stderr=message), "")

    def test_what_is_not_a_file(self):
        for path, cause in ("missing", "No such file"), (".", "Is a directory"):
            message = re.compile(f"zonecast: cannot .* {path}: {cause}.*\n")
            self.output_of(zonecast(), "report", path, status=1, stderr=message)

    def test_every_prefix_gives_what_it_has(self):
        data, counts = b"", []
        for part in three_parts()[:-1]:
            data += part
            report = self.report(data + b"ZFRM\x40"[: len(data) % 6], stderr=INCOMPLETE)
            self.assert_has(report, complete=False, damaged_bytes=0)
            counts.append(len(report["zones"]))
        self.assertEqual((counts[0], counts[-1], counts), (0, 3, sorted(counts)))
        self.assertIn("INCOMPLETE", self.run_on(r.HEADER, "report", stderr=INCOMPLETE))

    def test_damage_costs_only_its_own_part(self):
        parts = three_parts()
        second = next(
            count - 1
            for count in range(1, len(parts))
            if len(self.report(b"".join(parts[:count]), stderr=INCOMPLETE)["zones"]) == 2
        )
        parts[second] = parts[second][:-1] + bytes([parts[second][-1] ^ 1])
        damaged = re.compile(r"zonecast: in.zcast is damaged: .*\n")
        report = self.report(b"".join(parts), status=1, stderr=damaged)
        self.assert_has(report, damaged_bytes=len(parts[second]), gaps=1, missed=2)
        self.assertEqual(list(by_name(report["zones"])), ["part 0", "part 2"])

    def test_output_that_cannot_be_written(self):
        capture = Recording()
        for i in range(5000):
            capture.zone("z", 10 * i + 1, 10 * i + 5)
        (self.directory / "in.zcast").write_bytes(capture.finish(10**6))
        full = "zonecast: cannot write to standard output: No space left on device\n"
        for command in "report", "report --json", "dump":
            script = f'"$0" {command} in.zcast >/dev/full'
            self.output_of("sh", "-c", script, zonecast(), status=1, stderr=full)
        for trap in ":", "trap '' PIPE":
            self.output_of("sh", "-c", f'{trap}; "$0" dump in.zcast | head -1', zonecast())


class Usage(r.Test):
    def test_help_and_version(self):
        self.assertRegex(self.output_of(zonecast(), "--version"), r"^zonecast \d+\.\d+\.\d+\n$")
        for command in [], ["record"], ["report"], ["dump"]:
            text = self.output_of(zonecast(), *command, "--help")
            self.assertIn("Example:", text)
            self.assertLessEqual(max(map(len, text.splitlines())), 80)

    def test_mistakes(self):
        for words, cause in (
            ("", "a command is needed"),
            ("reprot", "unknown command reprot"),
            ("dump", "takes one recording"),
            ("report a b", "takes one recording"),
            ("report --jason a", "unknown option --jason"),
            ("report --top -1 a", "--top takes a number"),
            ("record", "needs -o FILE"),
            ("record -xf", "unknown option -x"),
            ("record -o", "-o needs a value"),
            ("record -o f --seconds 1s", "--seconds takes a number"),
            ("record -o f :99999", "the port must be"),
            ("record -o f ./game", "put -- before it"),
            ("record -o f --", "a command must follow"),
            ("record -o f :1 -- true", "one HOST:PORT, or else"),
        ):
            message = re.compile(f"zonecast: .*{re.escape(cause)}.*\nTry .*--help'.\n")
            self.output_of(zonecast(), *words.split(), status=2, stderr=message)
        self.assertEqual(list(self.directory.iterdir()), [])


if __name__ == "__main__":
    harness.main()
