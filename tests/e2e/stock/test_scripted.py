"""`zonecast record` of a scripted Tracy client: exact times, in every protocol."""

import re
import signal

import harness
import profiled
import recording as r
import scenes
import scripted
from recording import zonecast
from scenes import LATER

RECORDED = re.compile(r"(zonecast: waiting.*\n)?zonecast: recording demo .*\nzonecast: wrote .*\n")
ANYTHING = re.compile(r"(zonecast: .*\n)*")


def pick(events, kinds, *keys):
    return [tuple(e.get(key) for key in keys) for e in events if re.fullmatch(kinds, e["event"])]


def functions(stack):
    return [frame.get("function") for frame in stack or ()]


class Recorded(profiled.Test, r.Test):
    def connect(self, *options, **welcome):
        self.recorder = self.start(zonecast(), "record", "-f", "-o", "out.zcast", *options)
        client = scripted.Client(self.protocol, **welcome)
        self.addCleanup(client.peer.close)
        return client

    def events(self, stderr=RECORDED, status=0, complete=True):
        self.recorder.finish(status, stderr)
        events = self.dump((self.directory / "out.zcast").read_bytes(), stderr=ANYTHING)
        self.assert_has(events[-1], repairs=0, drops=0, complete=complete)
        return events

    def recorded(self, scene, **welcome):
        client = self.connect(**welcome)
        scene(client)
        client.finish()
        return self.events()


class Subjects:
    def test_zones(self):
        events = self.recorded(scenes.zones)
        self.assert_has(events[0], program="demo", pid=scripted.PID, host="pc")
        self.assert_has(events[-1], duration=LATER - 1)
        self.assertEqual(
            pick(events, "zone_(begin|end)", "time", "thread_name", "name", "line"),
            [
                (100, "thread 1", "outer", 1),
                (50, "thread 2", "other", 2),
                (60, "thread 2", "other", None),
                (200, "thread 1", "inner", 3),
                (100_000, "thread 1", "inner", None),
                (100_100, "thread 1", "script", 9),
                (100_200, "thread 1", "script", None),
                (LATER, "thread 1", "outer", None),
            ],
        )
        self.assertEqual(
            pick(events, "zone_(text|color|value|name)", "text", "color", "value"),
            [("é" * 200, None, None), (None, "#010203", None), (None, None, 2**40)]
            + [("renamed", None, None)],
        )
        native = ["inner 1010", "outer 1010"]
        self.assertEqual(
            [functions(stack) for (stack,) in pick(events, "zone_begin", "stack")],
            [[], [], native + ["inner 2020", "outer 2020"], ["lua", *native]],
        )
        stack = pick(events, "zone_begin", "stack")[2][0]
        self.assertEqual({frame.get("module") for frame in stack}, {"/bin/demo"})

    def test_messages_settings_and_a_crash(self):
        events = self.recorded(scenes.messages)
        self.assertEqual(
            pick(events, "message|crash|app_info", "time", "text", "severity", "color"),
            [
                (10, "literal", "error" if self.protocol == 82 else "info", None),
                (20, "copied", "info", "#102030"),
                (30, "literal", "info", "#405060"),
                (None, "version 1", None, None),
                (40, "SIGSEGV", None, None),
            ],
        )
        stacks = [functions(stack)[:1] for (stack,) in pick(events, "message|crash", "stack")]
        self.assertEqual(stacks, [[], [], ["inner 1010"], ["inner 2020"]])
        self.assertEqual(pick(events, "parameter", "index", "name", "value"), [(4, "speed", -1)])

    def test_fibers_of_one_name_stay_apart(self):
        self.assertEqual(
            pick(self.recorded(scenes.fibers), "zone_.*", "time", "fiber", "name"),
            [(11, "job", "in 0"), (21, "job", "in 1"), (31, "job", "in 0"), (41, "job", "in 1")],
        )

    def test_plots_are_put_in_order(self):
        events = self.recorded(scenes.plots)
        self.assertEqual(
            pick(events, "plot", "time", "value"),
            [(11, -1), (12, -2), (21, 1.5), (22, 2.5), (31, 1.1), (32, 2.1)],
        )
        self.assertEqual(
            pick(events, "plot_config", "name", "format", "step", "fill", "color"),
            [("level", "percent", True, False, "#ff0000")],
        )

    def test_frames_and_images(self):
        events = self.recorded(scenes.frames)
        self.assertEqual(
            pick(events, "frame_.*|image", "event", "frames_ago")[:3],
            [("frame_mark", None)] * 2 + [("image", 0)],
        )
        self.assertEqual(pick(events, "image", "frames_ago", "bottom_up"), [(0, False), (300, True)])
        self.assertEqual(pick(events, "image_data", "data"), [("0102030478787878",)] * 2)
        self.assertEqual(
            pick(events, "frame_.*", "time", "name")[300:],
            [(310, "Frame"), (400, "audio"), (410, "audio"), (420, "physics"), (430, "Vsync 7")],
        )

    def test_memory(self):
        events = self.recorded(scenes.memory)
        self.assertEqual(
            pick(events, "alloc|free", "time", "thread", "pool", "size"),
            [(10, 1, "Default", 2**33 + 1), (11, 2, "arena", 1), (12, 2, "arena", 2)]
            + [(20, 1, "arena", None), (30, 1, "Default", None)],
        )
        self.assertEqual([len(s or ()) for (s,) in pick(events, "alloc", "stack")], [0, 2, 2])
        self.assertEqual(pick(events, "discard", "time"), [(25,)] * (self.protocol > 69))

    def test_a_late_release_goes_to_the_earlier_owner(self):
        events = self.recorded(scenes.locks)
        self.assertEqual(
            pick(events, "lock_(obtain|release)", "time", "thread", "shared"),
            [(11, 1, False), (21, 1, False), (21, 2, False), (30, 2, False)]
            + [(41, 1, True), (42, 1, True)],
        )
        ((name, mark),) = pick(events, "lock_mark", "name", "mark")
        self.assertEqual((name, mark["line"]), ("queue", 8))
        self.assertEqual(pick(events, "lock_(wait|destroy)", "time"), [(10,), (20,), (40,), (50,)])

    def test_gpus(self):
        events = self.recorded(scenes.gpus)
        self.assertEqual(
            pick(events, "gpu_new", "time", "api", "period", "calibrated"),
            [(5, "opengl", 1, False), (6, "vulkan", 2, True)],
        )
        self.assertEqual(
            pick(events, "gpu_(begin|end)", "time", "thread", "gpu_name", "name"),
            [(10, 1, None, "draw"), (11, 2, "discrete", "compute")]
            + [(20, 1, None, None), (21, 2, "discrete", None)],
        )
        self.assertEqual(
            [ticks for (ticks,) in pick(events, "gpu_(time|calibrate|sync)", "ticks")],
            [2100, 1100, 1200, 2200, 2500, 2002],
        )
        notes = [("GPU 1: waves", 64)] * (self.protocol >= 76)
        self.assertEqual(pick(events, "plot", "name", "value"), notes)

    def test_the_system(self):
        events = self.recorded(scenes.system)
        self.assertEqual(pick(events, "cpu", "package", "die", "core", "cpu"), [(1, 2, 3, 4)])
        self.assertEqual(pick(events, "cpu_load", "time", "percent"), [(5, 12.5)])
        self.assertEqual(pick(events, "plot", "time", "name", "value"), [(3000, "package", 5)])
        self.assertEqual(
            pick(events, "switch", "time", "cpu", "from", "to", "state"),
            [(10, 4, 0, 901, "preempted"), (30, 4, 901, 1, "uninterruptible")],
        )
        waker = 901 if self.protocol > 69 else 0
        self.assertEqual(pick(events, "wakeup", "time", "thread", "waker"), [(20, 1, waker)])
        self.assertEqual(
            pick(events, "sample|wait_stack", "event", "time", "thread"),
            [("sample", time, 1) for time in (40, 100_000, LATER)] + [("wait_stack", 50, 2)],
        )
        self.assertEqual(
            functions(pick(events, "sample", "stack")[0][0])[::2], ["inner 10", "inner 1010"]
        )
        self.assertEqual(pick(events, "hardware_sample", "time", "of"), [(60, "cache_miss")])
        self.assertEqual(
            pick(events, "thread_name", "thread_name", "pid"),
            [("thread 1", None), ("thread 2", None), ("outsider 901", 900)],
        )
        self.assertEqual(pick(events, "process_name", "pid", "name"), [(900, "daemon")])


for _protocol in profiled.PROTOCOLS:
    globals()[f"Subjects{_protocol}"] = type(
        f"Subjects{_protocol}", (Subjects, Recorded), {"protocol": _protocol}
    )


class Special(Recorded):
    protocol = 82

    def test_sections(self):
        self.assertEqual(
            pick(self.recorded(scenes.sections), "section_(begin|end)", "time", "name"),
            [(10, "level 1"), (20, "level 2"), (40, "level 2"), (30, "level 1")],
        )

    def test_halves_of_a_sample_are_joined(self):
        def scene(client):
            for time, address in (10, scenes.KERNEL), (10, 0x1010), (20, 0x2020):
                client.stack(address)
                client.CallstackSample(time, thread=1)

        events = self.recorded(scene, flags=scripted.COMBINE_SAMPLES)
        self.assertEqual(
            [(time, functions(stack)[::2]) for time, stack in pick(events, "sample", "time", "stack")],
            [(10, ["inner 10", "inner 1010"]), (20, ["inner 2020"])],
        )

    def test_on_demand(self):
        def scene(client):
            client.MemFree(110, thread=1, address=0x10)
            client.FrameMarkMsgEnd(120, name="audio")
            client.FrameMarkMsg(130)
            for frame in 39, 40:
                client.FrameImageData(data=bytes(8))
                client.FrameImage(frame=frame, width=4, height=4)

        events = self.recorded(scene, flags=scripted.ON_DEMAND, frames=40, joined=100)
        self.assertEqual(
            pick(events, "free|frame_.*|image", "event", "frames_ago"),
            [("frame_mark", None), ("image", 1)],
        )

    def test_a_long_backlog_of_another_thread_keeps_its_times(self):
        def scene(client):
            client.ThreadContext(thread=1)
            client.PlotDataInt(LATER, name="level", value=2)
            client.flush()
            # This block was ended for lack of room, so the client's queues may not be empty.
            client.FrameImageData(data=bytes(262128))
            client.flush()
            client.FrameImage(frame=0, width=4 * 127, height=4 * 258)
            client.ThreadContext(thread=2)
            client.PlotDataInt(10, name="level", value=1)

        self.assertEqual(pick(self.recorded(scene), "plot", "time"), [(10,), (LATER,)])

    def test_each_thing_is_asked_once_and_reaches_a_viewer(self):
        client = self.connect()
        scenes.zones(client)
        client.finish()
        self.events()
        asked = [query for query in client.asked if query[0] < scripted.TRANSFER]
        self.assertEqual(len(asked), len(set(asked)))

        server = self.start(zonecast(), "serve", "--once", "out.zcast")
        capture = self.finish(server, self.attach(), stderr=ANYTHING)
        (inner,) = capture.zones.named("inner")
        self.assertEqual(
            inner.stack.frames[:2],
            [
                ("inner 1010", "demo.c", 7, 0x1001, 0, "/bin/demo", True),
                ("outer 1010", "demo.c", 7, 0x1000, 0x80, "/bin/demo", False),
            ],
        )
        symbol = capture.stacks.symbols[0x1000]
        self.assertEqual((symbol.file, symbol.line, symbol.code), ("demo.h", 3, b"\x90" * 0x80))
        self.assertEqual(capture.stacks.sources["demo.c"], b"// " + b"demo.c" * 12000)

    def test_a_death_loses_no_event_that_waited_for_a_name(self):
        client = self.connect()
        scenes.zones(client)
        scenes.plots(client)
        client.serve(ignoring=[scripted.STRING, scripted.PLOT], until=lambda: len(client.asked) > 9)
        client.peer.shutdown(1)
        events = self.events(re.compile(r"(?s).*demo died.*wrote.*"), complete=False)
        zones = pick(events, "zone_begin", "time", "name", "line")
        self.assertEqual([(time, line) for time, _, line in zones][:2], [(100, 1), (50, 2)])
        self.assertEqual(len({name for _, name, _ in zones}), 4)
        self.assertRegex(zones[0][1], r"\?\?\? 0x")
        self.assertEqual(len(pick(events, "plot")), 6)

    def test_a_hung_client_loses_none_either(self):
        client = self.connect()
        scenes.zones(client)
        client.serve(ignoring=range(16), until=lambda: client.asked)
        harness.wait_until(lambda: "recording" in self.recorder.stderr, "the start")
        self.recorder.popen.send_signal(signal.SIGINT)
        events = self.events(re.compile(r"(?s).*did not answer.*wrote.*"), complete=False)
        self.assertEqual(len(pick(events, "zone_(begin|end)")), 8)

    def test_the_end_waits_for_names_and_symbols(self):
        client = self.connect("--seconds", "0.01")
        scenes.zones(client)
        self.assertTrue(client.serve())
        stack = pick(self.events(), "zone_begin", "stack")[2][0]
        self.assertEqual(functions(stack)[0], "inner 1010")
        self.assertNotIn(9, [kind for kind, _, _ in client.asked])

    def test_damage_keeps_what_came_before(self):
        client = self.connect()
        scenes.zones(client)
        client.pending += b"\xfe"
        client.flush()
        events = self.events(re.compile(r"(?s).*sent damaged data.*wrote.*"), 1, complete=False)
        self.assertEqual(len(pick(events, "zone_(begin|end)")), 8)

    def test_an_unknown_version_is_named(self):
        recorder = self.start(zonecast(), "record", "-o", "out.zcast")
        self.enterContext(scripted.accept(69)).sendall(b"\2")
        recorder.finish(1, re.compile(r"(?s).*Tracy's own client.*69 \(Tracy 0.11.1\).*"))


if __name__ == "__main__":
    harness.main()
