"""A host that forks, execs, daemonises, closes our descriptors, or exits at a bad moment."""

import os
import re
from collections import Counter
from contextlib import suppress

import harness
import hosting
from harness import PORT
from hosting import own_threads, paths, proc
from profiled import listeners, notices, program, serials

NO_SLEEP_AT_EXIT = {"TSAN_OPTIONS": "atexit_sleep_ms=0"}
ROBBED = re.compile(r"zonecast: the program has closed our sockets.*listening again\n")


class Children(hosting.Test):
    def test_a_child_has_none_of_our_descriptors(self):
        puppet, viewer = self.watched_puppet()
        puppet.do("zone", "before")
        listing = "exec", "sh", "-c", "ls /proc/$$/fd >&2"
        self.assertEqual(puppet.do("in_child", *listing), 0)
        self.assertEqual(puppet.do("in_raw_child", *listing), 0)
        puppet.do("zone", "after")
        # The last is the shell's copy of its output.
        capture = self.finish(puppet, viewer, stderr=re.compile(r"(0\n1\n(10\n)?2\n){2}"))
        self.assertEqual(paths(capture), ["before", "after"])

    def test_exec_leaves_the_port_to_the_next_program(self):
        puppet, viewer = self.watched_puppet()
        puppet.do("zone", "old")
        puppet.do("flush")
        viewer.wait_for(paths)
        puppet.write_line(f"exec\t{program('puppet')}")
        self.assertEqual(paths(viewer.finish(orderly=False)), ["old"])
        puppet.do("zone", "new")
        self.assertEqual(puppet.do("port"), PORT)
        self.assertEqual(paths(self.finish(puppet, self.attach())), ["new"])

    def test_a_daemon_stays_off_until_it_starts_a_capture_of_its_own(self):
        self.skip_threads_after_fork()
        puppet, viewer = self.watched_puppet()
        puppet.do("begin", "parent")
        daemon = puppet.do("daemonise")
        viewer.finish(orderly=False)
        puppet.popen.wait(harness.DEADLINE)
        puppet.do("zone", "off")
        self.assertEqual(listeners(), set())
        puppet.do("reopen_as_files", 3)
        self.assertEqual(puppet.do("start"), 0)
        viewer = self.attach()
        puppet.do("end")
        puppet.do("zone", "daemon")
        capture = self.finish(puppet, viewer)
        self.assertEqual((capture.welcome.pid, paths(capture)), (daemon, ["daemon"]))
        self.assertEqual({file.stat().st_size for file in self.directory.iterdir()}, {0})

    def test_forks_while_threads_emit(self):
        puppet, viewer = self.watched_puppet(**NO_SLEEP_AT_EXIT)
        puppet.do("spawn", "emit_forever")
        puppet.do("emit_at_fork")
        for _ in range(20):
            self.assertEqual(puppet.do("in_child", "zone", "child"), 0)
        capture = self.finish(puppet, viewer)
        self.assertEqual({path.split()[0] for path in paths(capture)}, {"forever", "handler"})
        self.assertEqual(sum(path.startswith("handler") for path in paths(capture)), 40)
        self.assertEqual(notices(capture), [])

    def test_a_child_made_without_fork_handlers_waits_for_nothing(self):
        self.skip_under("asan tsan", "does not know of _Fork()")
        puppet, viewer = self.watched_puppet()
        for command in ["zone", "child"], ["flush"], ["stop"]:
            self.assertEqual(puppet.do("in_raw_child", *command), 0)
        puppet.do("zone", "parent")
        self.assertEqual(paths(self.finish(puppet, viewer)), ["parent"])


class ClosedDescriptors(hosting.Test):
    def setUp(self):
        self.skip_under("tsan", "reports the closing of another thread's descriptor as a race")
        super().setUp()

    def rob(self, *command):
        """Returns a puppet that has recorded 2,000 ticks, and a viewer that came afterwards."""
        puppet, viewer = self.watched_puppet()
        puppet.do("ticks", 1000)
        viewer.wait_for(lambda capture: len(capture.zones) == 1000)
        puppet.do(*command)
        puppet.do("ticks", 1000)
        puppet.do("flush")
        viewer.finish(orderly=False)
        return puppet, self.attach()

    def assert_whole(self, capture):
        self.assertEqual((serials(capture, "tick"), notices(capture)), ([*range(2000)], []))

    def assert_files_untouched(self, puppet, viewer, stderr):
        puppet.do("stop")
        for file in self.directory.iterdir():
            self.assertEqual(proc(puppet, "fd").joinpath(file.name[5:]).readlink(), file)
        self.assert_whole(self.finish(puppet, viewer, stderr=stderr))
        self.assertEqual({file.read_bytes() for file in self.directory.iterdir()}, {b""})

    def test_it_listens_again_with_the_history_intact(self):
        self.assert_whole(self.finish(*self.rob("close_all", 3), stderr=ROBBED))

    def test_files_at_our_numbers_get_not_one_byte(self):
        self.assert_files_untouched(*self.rob("reopen_as_files", 3), ROBBED)

    def test_nor_does_a_file_that_has_taken_the_place_of_stderr(self):
        self.assert_files_untouched(*self.rob("reopen_as_files", 2), "")

    def test_sockets_at_our_numbers_are_neither_read_nor_written(self):
        for size in 0, 5:
            with self.subTest(unread=size):
                puppet, viewer = self.rob("reopen_as_sockets", size)
                puppet.do("stop")
                self.assertEqual(set(puppet.do("read_sockets")), {size})
                self.assert_whole(self.finish(puppet, viewer, stderr=ROBBED))

    def test_a_child_does_not_close_what_has_become_the_hosts(self):
        puppet, _ = self.watched_puppet()
        puppet.do("reopen_as_sockets", 5)
        *sizes, status = puppet.do("in_child", "read_sockets")
        self.assertEqual((set(sizes), status), ({5}, 0))
        puppet.finish(stderr=re.compile(f"({ROBBED.pattern})?"))


class Exit(hosting.Test):
    def test_while_threads_emit(self):
        for run in range(4):
            puppet, viewer = self.watched_puppet(**NO_SLEEP_AT_EXIT)
            puppet.do("repeat", 4, "spawn", "emit_forever")
            viewer.wait_for(lambda capture: len(capture.tracks.all()) >= 4)
            puppet.write_line(f"exit\t{run}")
            capture = self.finish(puppet, viewer, status=run)
            self.assertEqual(notices(capture), [])
            for track in capture.tracks.all():
                numbers = [z.lines[0] for z in capture.zones if z.track is track and z.lines]
                self.assertEqual(numbers, [*range(len(numbers))])

    def test_while_threads_emit_flat_out(self):
        for run in range(10):
            puppet = self.puppet(**NO_SLEEP_AT_EXIT)
            puppet.do("repeat", 3, "spawn", "bare_zones", 2**60)
            puppet.write_line(f"exit\t{run}")
            self.assertEqual(puppet.finish(status=run), "")

    def test_stops_and_starts_while_threads_emit(self):
        puppet = self.puppet()
        puppet.do("start")
        puppet.do("repeat", 3, "spawn", "emit_forever")
        for _ in range(5):
            puppet.do("stop")
            self.assertEqual(puppet.do("start"), 0)
        viewer = self.attach()
        viewer.wait_for(lambda capture: len({zone.track for zone in capture.zones}) == 3)
        self.assertEqual(set(paths(self.finish(puppet, viewer))), {"forever"})

    def test_constructors_destructors_and_fork_handlers_may_emit(self):
        stages = ["constructor", "thread", "thread destructor", "atexit", "destructor"]
        for name in "host/lifetime", "host/lifetime-static":
            with self.subTest(name):
                process = self.start(program(name))
                viewer = self.attach()
                self.assertEqual(process.finish(), "survived\n")
                capture = viewer.finish()
                self.assertCountEqual(paths(capture), stages)
                self.assertCountEqual(capture.messages.texts(), stages)


class Threads(hosting.Test):
    def assert_one_zone_each(self, name, count, *commands):
        puppet, viewer = self.watched_puppet()
        for command in commands:
            puppet.do(*command)
        stats = puppet.stats()
        capture = self.finish(puppet, viewer)
        self.assertEqual((stats.drops, stats.repairs), (0, 0))
        self.assertEqual(Counter(paths(capture)), {name: count})
        return capture

    def test_ten_thousand_short_ones(self):
        thousand = "repeat", 1000, "in_thread", "zone", "short"
        self.assert_one_zone_each("short", 10000, *[thousand] * 10)

    def test_two_thousand_idle_ones(self):
        capture = self.assert_one_zone_each("idle", 2000, ["idle_threads", 2000])
        self.assertEqual(len({zone.track for zone in capture.zones}), 2000)

    def test_ours_does_not_inherit_the_first_callers_core_or_policy(self):
        allowed = os.sched_getaffinity(0)
        puppet = self.puppet()
        puppet.do("handled")
        os.sched_setaffinity(puppet.popen.pid, {min(allowed)})
        with suppress(PermissionError):
            os.sched_setscheduler(puppet.popen.pid, os.SCHED_FIFO, os.sched_param(1))
        puppet.do("flush")
        (thread,) = own_threads(puppet)
        self.assertEqual(os.sched_getaffinity(thread), allowed)
        self.assertEqual(os.sched_getscheduler(thread), os.SCHED_OTHER)
        self.assertEqual(os.sched_getaffinity(puppet.popen.pid), {min(allowed)})
        puppet.finish()


class PlugIns(hosting.Test):
    def test_each_keeps_its_own_names_at_one_address(self):
        names = ["first", "other"] * 3
        process = self.start(*map(program, ["host/plug-in-host", *(f"host/{n}.so" for n in names)]))
        addresses = process.read_line().split()
        if not harness.EMULATED:  # qemu never uses an address again.
            self.assertTrue(set(addresses[::2]) & set(addresses[1::2]), "no address was used again")

        # It asks for the names only now that every plug-in is gone.
        capture = self.finish(process, self.attach())
        expected = [path for n in names for path in (f"{n} macro", f"{n} macro/{n} abi")]
        self.assertEqual(paths(capture), expected)
        self.assertEqual([z.location.file for z in capture.zones[1::2]], [f"{n}.c" for n in names])
        self.assertEqual(capture.messages.texts(), [f"{name} literal" for name in names])
        for name in "first", "other":
            self.assertEqual(capture.plots[f"{name} plot"].values, [1] * 3)
            self.assertEqual(capture.plots[f"{name} abi plot"].values, [1] * 3)
            self.assertEqual(len(capture.frames[f"{name} frame"].marks), 3)


if __name__ == "__main__":
    harness.main()
