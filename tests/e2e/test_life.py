"""Starting, pausing, flushing, stopping, forking and exiting."""

import errno
import re
import signal
import socket
import subprocess
import time

import harness
import profiled
from harness import PORT
from profiled import ONE_DIAGNOSTIC, in_each_dialect, listeners, notices, program, serials
from viewer import Refused


class Start(profiled.Test):
    def test_the_first_call_of_any_kind_starts_it(self):
        for command in [
            ("macros",),
            ("zone", "name"),
            ("message", "text"),
            ("app_info", "text"),
            ("plot", "name", 1),
            ("plot_config", "name", 0, 0, 0, 0),
            ("frame_mark",),
            ("thread_name", "name"),
            ("fiber_enter", "name"),
            ("is_connected",),
        ]:
            with self.subTest(command[0]):
                puppet = self.puppet()
                puppet.do("in_thread")
                self.assertEqual(listeners(), set())
                puppet.do(*command)
                self.assertIn(("127.0.0.1", PORT), listeners())
                puppet.finish()

    def test_options_override_the_environment(self):
        puppet = self.puppet(ZONECAST_LISTEN="off", ZONECAST_HISTORY="bad", ZONECAST_SPILL="bad")
        self.assertEqual(puppet.do("start", "listen=127.0.0.1:9001", "history=0", "spill=1G"), 0)
        puppet.do("ticks", 10)
        self.assertEqual((puppet.do("port"), puppet.stats().events), (9001, 0))
        puppet.finish()

    def test_a_second_start_changes_nothing(self):
        puppet = self.puppet()
        self.assertEqual(puppet.do("start_without_options"), 0)
        self.assertEqual(puppet.do("start", "listen=127.0.0.1:9001"), -errno.EALREADY)
        self.assertEqual(puppet.do("port"), PORT)
        puppet.finish()

    def test_a_bad_option_is_named_and_starts_nothing(self):
        for name, values in {
            "listen": ["127.0.0.1:65536", "127.0.0.1:x", "127.0.0.1:"],
            "history": ["lots", "-1", "1X", "1MM", "9" * 30, "99999999999G"],
            "spill": ["lots"],
        }.items():
            for value in values:
                with self.subTest(name, value=value):
                    puppet = self.puppet()
                    self.assertEqual(puppet.do("start", f"{name}={value}"), -errno.EINVAL)
                    self.assertEqual(listeners(), set())
                    self.assertIn(name, puppet.stderr.lower())
                    self.assertEqual(puppet.do("start"), 0)
                    puppet.finish(stderr=ONE_DIAGNOSTIC)

    def test_a_bad_variable_is_named_and_the_program_goes_on(self):
        for name in "ZONECAST_HISTORY", "ZONECAST_SPILL":
            with self.subTest(name):
                puppet = self.puppet(**{name: "lots"})
                puppet.do("macros")
                puppet.do("message", "text")
                self.assertIn(name, puppet.stderr)
                puppet.finish(stderr=ONE_DIAGNOSTIC)

    def test_options_of_a_newer_zonecast_are_refused_only_if_used(self):
        puppet = self.puppet()
        self.assertEqual(puppet.do("start", "newer"), -errno.EINVAL)
        self.assertEqual(puppet.do("start", "newer_unused"), 0)
        puppet.finish(stderr=ONE_DIAGNOSTIC)

    def test_a_failure_to_listen_goes_to_the_callback(self):
        self.enterContext(socket.create_server(("127.0.0.1", 9001)))
        puppet = self.puppet()
        self.assertEqual(puppet.do("start", "listen=127.0.0.1:9001", "callback"), -errno.EADDRINUSE)
        puppet.finish(stderr=re.compile(r"callback: .*9001.*\n"))


@in_each_dialect
class Running:
    def test_events_arrive_without_a_flush(self):
        puppet, viewer = self.watched_puppet()
        puppet.do("begin", "still open")
        capture = viewer.wait_for(lambda capture: capture.zones)
        self.assertEqual([(zone.name, zone.end) for zone in capture.zones], [("still open", None)])
        puppet.do("end")
        viewer.wait_for(lambda capture: capture.zones[0].end)
        self.finish(puppet, viewer)

    def test_pause_and_resume(self):
        puppet, viewer = self.watched_puppet()
        puppet.do("begin", "before")
        puppet.do("frame_start", "before")
        puppet.do("pause")
        puppet.do("pause")
        puppet.do("macros")
        puppet.do("message", "paused")
        puppet.do("plot", "plot", 1)
        puppet.do("frame_mark")
        puppet.do("end")
        puppet.do("frame_end", "before")
        puppet.do("plot_config", "plot", 2, 0, 0, 0)
        puppet.do("app_info", "noted")
        puppet.do("fiber_enter", "fiber")
        puppet.do("begin", "paused")
        puppet.do("frame_start", "paused")
        puppet.do("resume")
        puppet.do("zone", "after")
        puppet.do("zone_text", "for the paused zone")
        puppet.do("end")
        puppet.do("frame_end", "paused")
        puppet.do("plot", "plot", 2)
        repairs = puppet.stats().repairs
        capture = self.finish(puppet, viewer)

        before, after = capture.zones
        self.assertEqual((before.path, after.path, after.track.name), ("before", "after", "fiber"))
        self.assertLessEqual(before.end, after.begin)
        self.assertLessEqual(capture.frames["before"].spans[0][1], after.begin)
        self.assertEqual(capture.frames["Frame"].marks, [])
        self.assertEqual(
            (capture.plots["plot"].config.format, capture.plots["plot"].values), (2, [2])
        )
        self.assertEqual((capture.app_info, capture.messages.texts(), repairs), (["noted"], [], 0))

    def test_what_was_flushed_survives_sudden_death(self):
        puppet, viewer = self.watched_puppet()
        puppet.do("ticks", 1)
        viewer.wait_for(lambda capture: capture.zones)
        puppet.do("ticks", 5000)
        puppet.write_line("flush_and_die")
        puppet.finish(status=-signal.SIGKILL)
        self.assertEqual(serials(viewer.finish(orderly=False), "tick"), [*range(5001)])

    def test_stop_delivers_everything_and_start_begins_afresh(self):
        puppet = self.puppet()
        for life in range(3):
            self.assertEqual(puppet.do("start"), 0)
            viewer = self.attach()
            puppet.do("ticks", 100)
            puppet.do("stop")
            capture = viewer.finish()
            self.assertEqual(serials(capture, "tick"), [*range(200 * life, 200 * life + 100)])
            self.assertEqual(notices(capture), [])

            puppet.do("ticks", 100)
            puppet.do("flush")
            puppet.do("stop")
            self.assertEqual((puppet.do("port"), puppet.do("is_connected")), (0, 0))
            self.assertEqual(listeners(), set())
        puppet.finish()

    def test_a_zone_may_outlive_a_stop(self):
        puppet = self.puppet()
        puppet.do("begin", "old")
        puppet.do("stop")
        self.assertEqual(puppet.do("start"), 0)
        viewer = self.attach()
        puppet.do("end")
        puppet.do("zone", "new")
        self.assertEqual(self.finish(puppet, viewer).zones.paths(), ["new"])

    def test_stats(self):
        puppet = self.puppet()
        puppet.do("start")
        self.assertEqual(puppet.stats()[:4], (0, 0, 0, 0))
        puppet.do("message", "a thread's arrival may count too")
        before = puppet.stats().events
        for command in ["zone", "two"], ["message", "one"], ["plot", "one", 1], ["frame_mark"]:
            puppet.do(*command)
        stats = puppet.stats()
        self.assertEqual(stats[:4], (before + 5, 0, 0, 0))
        self.assertGreater(stats.history_bytes, 0)

        viewer = self.attach()
        puppet.do("noise", 100)
        viewer.wait_for(lambda capture: len(serials(capture, "noise")) == 100)
        stats = puppet.stats()
        self.finish(puppet, viewer)
        self.assertIn(stats.bytes, range(100 * 4096, viewer.bytes_received + 1))
        self.assertGreater(stats.history_bytes, 100 * 4096)

    def test_a_forked_child_stays_off(self):
        puppet, viewer = self.watched_puppet()
        puppet.do("begin", "parent")
        child = "ticks", 1000, ";", "end", ";", "flush", ";", "port", ";", "is_connected"
        self.assertEqual(puppet.do("in_child", *child), [0, 0, 0])
        puppet.do("zone", "after")
        puppet.do("end")
        capture = self.finish(puppet, viewer)
        self.assertEqual(
            (capture.zones.paths(), notices(capture)), (["parent", "parent/after"], [])
        )


@in_each_dialect
class Exit:
    def test_delivers_everything_and_keeps_the_status(self):
        puppet, viewer = self.watched_puppet()
        with viewer.stalled():
            puppet.do("noise", 2000)
            puppet.do("frame_mark", "named at the last moment")
            puppet.write_line("exit\t42")
        capture = self.finish(puppet, viewer, status=42)
        self.assertEqual(serials(capture, "noise"), [*range(2000)])
        self.assertEqual(len(capture.frames["named at the last moment"].marks), 1)

    def test_closes_what_is_still_open(self):
        puppet, viewer = self.watched_puppet()
        puppet.do("begin", "thread")
        puppet.do("fiber_enter", "parked")
        puppet.do("begin", "parked")
        puppet.do("fiber_enter", "running")
        puppet.do("begin", "running")
        puppet.do("message", "last")
        capture = self.finish(puppet, viewer)
        self.assertEqual(capture.zones.paths(), ["thread", "parked", "running"])
        self.assertGreaterEqual(min(zone.end for zone in capture.zones), capture.messages[0].time)

    def test_pthread_exit_from_main_ends_the_process(self):
        self.skip_under("tsan", "has a thread that keeps any process alive")
        if harness.EMULATED:
            self.skipTest("qemu has a thread of its own, and makes up /proc/self/stat")
        puppet, viewer = self.watched_puppet()
        puppet.do("zone", "zone")
        puppet.write_line("pthread_exit")
        self.assertEqual(self.finish(puppet, viewer).zones.paths(), ["zone"])

    def test_tracy_no_exit_waits_for_a_viewer(self):
        process = self.start(program("at-once"), env={"TRACY_NO_EXIT": 1})
        harness.wait_until(listeners, "the program to listen")
        self.assertRaises(subprocess.TimeoutExpired, process.popen.wait, 0.3)
        self.assertEqual(self.finish(process, self.attach()).zones.paths(), ["brief"])

    def dial_while_it_runs(self, process):
        """As tracy-capture waits: one attempt every 10 ms."""
        while process.popen.poll() is None:
            connection = self.new_socket()
            try:
                connection.connect(("127.0.0.1", PORT))
                return self.attach(connection=connection)
            except (ConnectionError, Refused):
                connection.close()
                time.sleep(0.01)
        return None

    def test_a_waiting_viewer_catches_a_program_that_ends_at_once(self):
        caught = 0
        for _ in range(10):
            process = self.start(program("at-once"))
            viewer = self.dial_while_it_runs(process)
            process.finish()
            if viewer:
                capture = viewer.finish()
                self.assertEqual(capture.zones.paths(), ["brief"])
                self.assertEqual(capture.messages.texts(), ["gone"])
                caught += 1
        # On a busy machine the test itself can sleep through the program's 30 ms.
        self.assertGreaterEqual(caught, 7)


class DeafViewer(profiled.Test):
    def test_holds_up_neither_flush_nor_exit(self):
        flushing, exiting = self.puppet(), self.puppet()
        for puppet in flushing, exiting:
            self.deaf_viewer(puppet.do("port"))
            puppet.do("noise", 2000)
        start = time.monotonic()
        flushing.write_line("flush_and_die")
        exiting.finish(stderr=ONE_DIAGNOSTIC)
        self.assertTrue(1.9 < time.monotonic() - start < 7, "the viewer is given 2 seconds")
        flushing.finish(status=-signal.SIGKILL)


if __name__ == "__main__":
    harness.main()
