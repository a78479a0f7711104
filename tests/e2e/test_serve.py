"""`zonecast serve`, to the model viewer and to Tracy's own tools."""

import csv
import re
import select
import signal
import subprocess
from collections import Counter
from unittest import mock

import fxt
import harness
import profiled
import recording
import remote
from profiled import notices, program
from recording import Recording
from viewer import Query, Refused

WAITING = r"zonecast: waiting for viewers at 127.0.0.1:8086\n"
WHOLE = r"zonecast: the viewer at \S+ has had the whole recording\n"


def ticks(count, step=1000):
    """Inside "all", that many zones, each with its number."""
    made = Recording()
    made.begin("all", 1)
    for number in range(count):
        made.begin("tick", (number + 1) * step)
        made.event(recording.ZONE_VALUE, value=number)
        made.end((number + 1) * step + 10)
    made.end((count + 1) * step)
    return made


class Serving:
    def serve(self, data, *options):
        (self.directory / "in.zcast").write_bytes(data)
        return self.start(recording.zonecast(), "serve", *options, "in.zcast")

    def played(self, data, *options, **expected):
        server = self.serve(data, "--once", *options)
        expected.setdefault("stderr", re.compile(WAITING + WHOLE))
        return self.finish(server, self.attach(), **expected)


@profiled.in_all_protocols
class Playing(Serving):
    def test_times_texts_and_names(self):
        made = Recording("game")
        made.begin("outer", 100)
        made.event(recording.ZONE_TEXT, text="größe")
        made.zone("inner", 200, 300)
        made.event(recording.MESSAGE, 350, id=2, text="hello")
        made.end(400)
        made.plot("level", 410, 7)
        made.flush()
        made.event(recording.THREAD_NAME, name="named late")
        capture = self.played(made.finish(500))

        self.assertEqual((capture.welcome.program, capture.welcome.pid), ("game", 77))
        self.assertEqual(
            [(z.path, z.begin, z.end, z.lines, z.track.name) for z in capture.zones],
            [("outer", 100, 400, ["größe"], "named late"), ("outer/inner", 200, 300, [], "named late")],
        )
        self.assertEqual(capture.messages.texts(), ["hello"])

    def test_spans_within_one_tick_of_a_coarse_clock_are_not_empty(self):
        span = fxt.event(fxt.ASYNC_BEGIN, 2000, "span", 1) + fxt.event(fxt.ASYNC_END, 2000, "span", 1)
        capture = self.played(fxt.MAGIC + fxt.event(fxt.INSTANT, 1000, "start") + 3 * span)
        zones = capture.zones.named("span")
        self.assertEqual([(z.begin, z.end) for z in zones], [(1000, 1001), (1001, 1002), (1002, 1003)])
        self.assertEqual(len({zone.track for zone in zones}), 1)

    def test_an_fxt_trace(self):
        capture = self.played(
            fxt.MAGIC
            + fxt.event(fxt.COMPLETE, 1100, "child", 1200)
            + fxt.event(fxt.COMPLETE, 1000, "parent", 1300)
            + fxt.thread_name(*fxt.MAIN, "main")
        )
        self.assertEqual(
            [(z.path, z.end - z.begin, z.track.name) for z in capture.zones],
            [("parent", 300, "main"), ("parent/child", 100, "main")],
        )


class Options(Serving, profiled.Test):
    def test_from_starts_inside_what_is_open(self):
        capture = self.played(ticks(5000).finish(10**7), "--from", "4.0005ms")
        self.assertEqual(profiled.serials(capture, "tick"), list(range(4000, 5000)))
        self.assertEqual(set(capture.zones.paths()), {"all", "all/tick"})

    def test_from_past_the_end_or_mistyped(self):
        data = ticks(1).finish(10**9)
        self.serve(data, "--from", "2m").finish(1, re.compile(".* past the end .* at 1.00s\n"))
        self.serve(data, "--from", "soon").finish(2, re.compile(".* takes a time .*\n.*\n"))

    def test_a_recording_that_starts_days_in_and_has_a_gap(self):
        days = 3 * 86400 * 10**9
        made = Recording()
        made.hide()
        made.zone("unseen", 10, 20)
        made.show(days)
        made.zone("first", days + 10, days + 20)
        made.hide()
        made.zone("missed", days + 30, days + 40)
        made.show(days + 50)
        made.zone("second", days + 60, days + 70)
        data = made.finish(days + 100)
        header, (process, _, *rest) = recording.HEADER, recording.frames(data)
        capture = self.played(header + process + b"".join(rest))
        self.assertEqual(capture.zones.paths(), ["first", "second"])
        self.assertEqual(len(notices(capture)), 2)

    def test_viewers_at_once_one_of_which_stalls_and_a_stranger(self):
        count = 20000
        server = self.serve(ticks(count).finish(10**9))
        self.deaf_viewer()
        with self.assertRaises(Refused):
            self.attach(protocol=3)
        for viewer in [self.attach(protocol=protocol) for protocol in profiled.DIALECTS]:
            self.assertEqual(profiled.serials(viewer.finish(), "tick"), list(range(count)))
        server.popen.send_signal(signal.SIGINT)
        server.finish(stderr=re.compile("(?s).*refused a viewer of protocol 3.*"))

    def test_from_a_pipe(self):
        server = self.start(recording.zonecast(), "serve", "--once", "-")
        server.popen.stdin.write(ticks(3).finish(10**4))
        server.popen.stdin.close()
        capture = self.finish(server, self.attach(), stderr=re.compile(WAITING + WHOLE))
        self.assertEqual(profiled.serials(capture, "tick"), [0, 1, 2])

    def test_record_gets_what_the_file_has(self):
        server = self.serve(ticks(3).finish(10**4), "--once")
        self.start(recording.zonecast(), "record", "-o", "out.zcast").finish(0, re.compile("(?s).*"))
        server.finish(stderr=re.compile(WAITING + WHOLE))
        served, recorded = (
            recording.parse(self.output_of(recording.zonecast(), "report", "--json", name))
            for name in ("in.zcast", "out.zcast")
        )
        for key in "duration", "zones":
            self.assertEqual(recorded[key], served[key])

    def test_a_damaged_block_is_skipped_and_fails_the_run(self):
        data = bytearray(ticks(5).finish(10**4))
        data += b"junk" * 8 + recording.frames(bytes(data))[-1]
        capture = self.played(bytes(data), status=1, stderr=re.compile("(?s).*is damaged.*"))
        self.assertEqual(len(capture.zones.named("tick")), 5)

    def test_symbols_and_code_of_a_program_that_has_ended(self):
        host = self.start(
            *(recording.zonecast(), "record", "-o", "in.zcast", "--", program("abi-stacks"))
        )
        host.finish(stderr=re.compile("(?s).*"))
        capture = self.played((self.directory / "in.zcast").read_bytes())
        self.assertIn("main", {f.function for at in capture.stacks.frames.values() for f in at})
        self.assertTrue(any(symbol.code for symbol in capture.stacks.symbols.values()))


class Endings(Serving, profiled.Test):
    LEFT = re.compile(WAITING + r"zonecast: the viewer at \S+ has left before the end\n")

    def test_a_viewer_that_leaves_with_the_end_in_its_socket(self):
        for goodbye in Query.TERMINATE.encode(), b"":
            server = self.serve(ticks(3).finish(10**4), "--once")
            with self.deaf_viewer() as viewer:
                select.select([viewer], [], [], harness.DEADLINE)
                viewer.sendall(goodbye)
            server.finish(1, self.LEFT)

    def test_a_viewer_that_asks_to_disconnect(self):
        server = self.serve(ticks(20000).finish(10**9), "--once")

        # In one piece with the hello, so that the recording cannot have been played by then.
        hello = profiled.greeting(self.protocol) + Query.DISCONNECT.encode()
        with mock.patch("viewer.connection.greeting", return_value=hello):
            capture = self.finish(server, self.attach(), status=1, stderr=self.LEFT)
        self.assertLess(len(capture.zones), 20000)

    def test_a_slow_viewer_has_it_all(self):
        server = self.serve(ticks(20000).finish(10**9), "--once")
        viewer = self.attach()
        with viewer.stalled():
            self.assertRaises(subprocess.TimeoutExpired, server.popen.wait, 2.5)
        capture = self.finish(server, viewer, stderr=re.compile(WAITING + WHOLE))
        self.assertEqual(len(capture.zones.named("tick")), 20000)

    def test_the_first_to_leave_decides_the_status(self):
        server = self.serve(ticks(3).finish(10**4), "--once")
        self.deaf_viewer()
        stopped = re.compile(WAITING + WHOLE + "zonecast: stopped while .*\n")
        self.finish(server, self.attach(), stderr=stopped)

    def test_an_interrupt_before_any_viewer_fails_once(self):
        server = self.serve(ticks(3).finish(10**4), "--once")
        remote.wait_for_phrase(server, "waiting")
        server.popen.terminate()
        server.finish(1, re.compile(WAITING))


class Remote(Serving, remote.Test):
    def test_through_a_tunnel_with_tls(self):
        _, options = self.token()
        with self.on_device():
            data = ticks(20000).finish(10**9)
            server = self.serve(data, "--once", "--listen", remote.DEVICE, *options)
        remote.wait_for_phrase(server, "waiting")
        tunnel = self.tunnel(*options, remote.DEVICE)
        capture = self.finish(server, self.attach(), stderr=re.compile(".*waiting.*\n" + WHOLE))
        self.assertEqual(profiled.serials(capture, "tick"), list(range(20000)))
        self.interrupt(tunnel, "waiting")


class Tools(Serving, profiled.Test):
    def test_each_capture_tool_makes_a_tracy_file_of_the_example(self):
        game = harness.built("examples/game")
        record = self.start(recording.zonecast(), "record", "-o", "game.zcast", "--", game, "0.2")
        record.finish(stderr=re.compile("(?s).*"))
        report = recording.parse(self.output_of(recording.zonecast(), "report", "--json", "game.zcast"))
        expected = Counter()
        for zone in report["zones"]:
            expected[zone["name"]] += zone["count"]

        for version in "0.11.1", "0.12.2", "0.13.1", "0.14.0":
            with self.subTest(version):
                capture = harness.installed(f"tracy-capture-{version}")
                server = self.start(recording.zonecast(), "serve", "--once", "game.zcast")
                self.assertNotIn("failure", self.output_of(capture, "-f", "-o", "out.tracy"))
                server.finish(stderr=re.compile(WAITING + WHOLE))
                rows = self.output_of(f"tracy-csvexport-{version}", "-s", "\t", "out.tracy")
                found = Counter()
                for row in csv.DictReader(rows.splitlines(), delimiter="\t"):
                    found[row["name"]] += int(row["counts"])
                self.assertEqual({name: found[name] for name in expected}, expected)


if __name__ == "__main__":
    harness.main()
