"""ZONECAST_FILE: a recording that the program writes by itself."""

import errno
import os
import re
import resource
import shutil
import signal
import socket
import threading
import time

import harness
import profiled
import recording
import saved
from saved import said

RENAMED = r"recording to .*/{}, since the name that was given is taken"


class Test(saved.Test):
    def recorder(self, file="run.zcast", **env):
        return self.puppet(ZONECAST_FILE=file, **env)

    def record_one_zone(self, name, file="run.zcast", stderr=""):
        program = self.recorder(file)
        program.do("zone", name)
        program.finish(stderr=stderr)


class Contents(Test):
    def test_it_has_everything_from_the_first_event_whatever_the_history(self):
        for history in "0", "64K", "64M":
            with self.subTest(history):
                program = self.recorder(history, ZONECAST_HISTORY=history, ZONECAST_LISTEN="off")
                program.do("ticks", 20000)
                self.assertEqual([program.do("is_connected"), program.do("port")], [0, 0])
                program.finish()
                self.assertEqual(self.read(history).serials, list(range(20000)))

    def test_a_viewer_and_the_file_get_the_same(self):
        program, viewer = self.watched_puppet(ZONECAST_FILE="run.zcast")
        program.do("ticks", 1000)
        self.assertEqual(len(self.finish(program, viewer).zones.named("tick")), 1000)
        self.assertEqual(self.read("run.zcast").serials, list(range(1000)))

    def test_the_option_comes_first_and_each_start_has_its_own_file(self):
        program = self.recorder("not this")
        for name in "one", "two":
            self.assertEqual(program.do("start", "file=run.zcast"), 0)
            program.do("zone", name)
            program.do("stop")
        self.assertEqual(self.names(), ["run-1.zcast", "run.zcast"])
        self.assertEqual([self.read(name).zones for name in self.names()], [["two"], ["one"]])
        program.finish(stderr=said(RENAMED.format("run-1.zcast")))

    def test_after_sigkill_it_has_what_was_flushed(self):
        program = self.recorder()
        program.do("ticks", 5000)
        program.write_line("flush_and_die")
        program.finish(status=-signal.SIGKILL)
        self.assertEqual(self.read("run.zcast", complete=False).serials, list(range(5000)))

    def test_events_reach_it_unasked(self):
        program = self.recorder()
        program.do("noise", 2)
        harness.wait_until(lambda: (self.directory / "run.zcast").stat().st_size > 8192, "a write")
        program.kill()
        self.assertEqual(self.read("run.zcast", complete=False).serials[:1], [0])

    def test_it_has_a_crash_and_its_symbols(self):
        self.skip_under("asan tsan", "has handlers of its own")
        program = self.recorder(ZONECAST_CRASH=1)
        program.do("ticks", 100)
        program.write_line("write_nowhere")
        program.finish(status=-signal.SIGSEGV)
        self.assertEqual(self.names(), ["run.zcast"])
        file = self.read("run.zcast")
        self.assertEqual(file.serials, list(range(100)))
        self.assertIn("write_nowhere", str(file.of("crash", "stack")))

    def test_its_thread_does_not_keep_the_process_alive(self):
        if harness.EMULATED:
            self.skipTest("qemu's own thread never ends")
        self.skip_under("asan tsan", "has threads of its own")
        program = self.recorder()
        program.do("zone", "last")
        program.write_line("pthread_exit")
        program.finish()
        self.assertEqual(self.read("run.zcast").zones, ["last"])

    def test_it_needs_no_port(self):
        self.enterContext(socket.create_server(("127.0.0.1", 9000)))
        program = self.recorder(ZONECAST_LISTEN=9000)
        program.do("zone", "kept")
        program.finish(stderr=said("cannot listen .*; no viewer can attach"))
        self.assertEqual(self.read("run.zcast").zones, ["kept"])


class Names(Test):
    def test_what_exists_is_kept_and_so_is_the_capture(self):
        (self.directory / "run.zcast").write_text("precious")
        (self.directory / "run-1.zcast").symlink_to("elsewhere")
        self.record_one_zone("new", stderr=said(RENAMED.format("run-2.zcast")))
        self.assertEqual((self.directory / "run.zcast").read_text(), "precious")
        self.assertEqual(self.names(), ["run-1.zcast", "run-2.zcast", "run.zcast"])
        self.assertEqual(self.read("run-2.zcast").zones, ["new"])

    def test_what_another_user_has_laid_there_is_not_used(self):
        os.mkfifo(self.directory / "run")
        (self.directory / "run-1").touch()
        (self.directory / "run-2").symlink_to("run")
        try:
            for name in self.names():
                os.lchown(self.directory / name, 12345, -1)
        except OSError:
            self.skipTest("it takes root outside a user namespace")
        self.record_one_zone("new", "run", said(RENAMED.format("run-3")))
        self.assertEqual(self.read("run-3").zones, ["new"])

    def test_an_empty_file_is_used_and_made_private(self):
        (self.directory / "run.zcast").touch(0o644)
        self.record_one_zone("new")
        self.assertEqual(self.read("run.zcast").zones, ["new"])

    def test_processes_that_start_together_never_share(self):
        programs = [self.recorder("run", ZONECAST_LISTEN="off") for _ in range(8)]
        for number, program in enumerate(programs):
            program.write_line(f"zone\t{number}")
        for program in programs:
            program.finish(stderr=re.compile("(zonecast: recording to .*\n)?"))
        zones = sorted(self.read(name).zones for name in self.names())
        self.assertEqual(zones, [[str(number)] for number in range(8)])

    def test_patterns_and_directories(self):
        self.directory /= "100%p sure"
        (self.directory / "traces").mkdir(parents=True)
        self.record_one_zone("a", "%p-5%%-%d.zcast")
        self.record_one_zone("b", "traces")
        name, in_directory = self.names()[0], self.names("traces")[0]
        self.assertEqual(name, f"{self.read(name).pid}-5%-%d.zcast")
        self.assertEqual(in_directory, f"puppet-{self.read('traces/' + in_directory).pid}.zcast")

    def test_a_dash_is_a_pipe(self):
        command = '"$0" | "$1" dump -'
        at_once, env = profiled.program("at-once"), {"ZONECAST_FILE": "-"}
        dump = saved.Saved(self.output_of("sh", "-c", command, at_once, recording.zonecast(), env=env))
        self.assertTrue(dump.summary["complete"] and dump.summary["events"])

    def test_a_file_that_cannot_be_made(self):
        missing = "cannot record to .*/no/run: No such file or directory"
        program = self.recorder("no/run")
        self.assertEqual(program.do("start", "file=no/run"), -errno.ENOENT)
        self.assertEqual(profiled.listeners(), set())
        self.assertEqual([program.do("start"), program.do("port")], [0, harness.PORT])
        program.finish(stderr=said(missing + "; not profiling", missing))


class Forks(Test):
    def setUp(self):
        super().setUp()
        self.skip_under("tsan", "lets no forked child start a thread")

    def test_a_child_stays_off(self):
        program = self.recorder()
        program.do("zone", "before")
        self.assertEqual(program.do("in_child", "zone", "child"), 0)
        program.do("zone", "after")
        program.finish()
        self.assertEqual(self.names(), ["run.zcast"])
        self.assertEqual(self.read("run.zcast").zones, ["before", "after"])

    def test_a_child_that_stops_before_its_first_event_stays_stopped(self):
        program = self.recorder("%p")
        program.do("zone", "parent")
        self.assertEqual(program.do("in_child", "stop", ";", "flush", ";", "zone", "child"), 0)
        program.finish()
        self.assertEqual([self.read(name).zones for name in self.names()], [["parent"]])

    def test_with_the_pid_in_the_name_each_that_records_has_a_file(self):
        if harness.EMULATED:
            self.skipTest("qemu does not follow a fork with threads")
        program = self.puppet(ZONECAST_HISTORY=0)
        program.do("start", "file=%p.zcast")
        program.do("begin", "parent")
        self.assertEqual(program.do("in_child", "zone", "child", ";", "end", ";", "port"), [0, 0])
        self.assertEqual(program.do("in_child", "in_child", "zone", "grandchild"), [0, 0])
        self.assertEqual(program.do("in_child", "exit", 0), 0)
        program.do("end")
        program.finish()
        files = {name: self.read(name) for name in self.names()}
        self.assertEqual(list(files), [f"{file.pid}.zcast" for file in files.values()])
        self.assertEqual(
            sorted(file.zones for file in files.values()), [["child"], ["grandchild"], ["parent"]]
        )


class Faults(Test):
    def assert_ends_cleanly(self, program, name, why):
        for _ in range(10):
            program.do("noise", 20)
            program.do("flush")
        viewer = self.attach()
        program.wait_for_connected()
        capture = self.finish(program, viewer, stderr=said(f"the recording .* ends early: {why}"))
        self.assertEqual(len(capture.zones.named("noise")), 200)
        recording.frames((self.directory / name).read_bytes())
        serials = self.read(name, complete=False).serials
        self.assertEqual(serials, list(range(max(len(serials), 40))))

    def test_a_full_disk(self):
        self.small_disk("256k")
        self.assert_ends_cleanly(self.recorder("disk/run"), "disk/run", "the disk is full")

    def test_a_limit_on_the_size_of_files(self):
        program = self.recorder()
        resource.prlimit(program.popen.pid, resource.RLIMIT_FSIZE, (256 << 10, 256 << 10))
        self.assert_ends_cleanly(program, "run.zcast", "File too large")

    def test_a_host_that_closes_every_descriptor_loses_nothing(self):
        self.skip_under("tsan", "reports the race on descriptors, which is the point")
        program = self.recorder(ZONECAST_LISTEN="off")
        program.do("ticks", 100)
        program.do("flush")
        program.do("reopen_as_files", 3)
        program.do("ticks", 100)
        program.finish()
        self.assertEqual(self.read("run.zcast").serials, list(range(200)))
        self.assertEqual({path.stat().st_size for path in self.directory.glob("file-*")}, {0})


class SlowDisks(Test):
    """A pipe that the test reads stands for the disk."""

    ZONES = 25000  # 100 MB, which is more than the queues and the backlog hold.

    def setUp(self):
        super().setUp()
        os.mkfifo(self.directory / "pipe")
        self.pipe = self.enterContext(open(os.open(self.directory / "pipe", os.O_NONBLOCK), "rb", 0))
        os.set_blocking(self.pipe.fileno(), True)
        self.program = self.recorder("pipe", ZONECAST_HISTORY=0, ZONECAST_SPILL=0)
        self.program.do("flush")

    def copy_the_rest(self):
        with open(self.directory / "copy", "ab") as copy:
            reader = threading.Thread(target=shutil.copyfileobj, args=(self.pipe, copy))
            reader.start()
            self.program.finish()
            reader.join()
        report = self.report("copy")
        return report, recording.by_name(report["zones"])

    def test_one_that_is_slow_holds_the_program_and_loses_nothing(self):
        self.program.write_line(f"noise\t{self.ZONES}")
        with open(self.directory / "copy", "wb") as copy:
            for _ in range(150):
                copy.write(self.pipe.read(1 << 16))
                time.sleep(0.01)
        report, zones = self.copy_the_rest()
        self.assertEqual((zones["noise"]["count"], report["drops"]), (self.ZONES, 0))

    def test_one_that_has_stopped_costs_whole_zones_which_are_counted(self):
        self.program.do("noise", self.ZONES)
        report, zones = self.copy_the_rest()
        self.assertLess(zones["noise"]["count"], self.ZONES)
        self.assertGreaterEqual(report["drops"], self.ZONES - zones["noise"]["count"])
        self.assertEqual((report["gaps"], report["repairs"]), (0, 0))

    def test_a_reader_that_leaves_ends_only_the_recording(self):
        self.pipe.close()
        self.program.do("zone", "unheard")
        self.program.finish(stderr=said("the recording .* ends early: nothing is reading from it"))

    def test_a_second_process_does_not_write_to_it(self):
        self.record_one_zone("second", "pipe", said(".*: another process is recording to it"))


harness.main()
