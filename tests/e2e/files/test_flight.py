"""The flight recorder: zc_save(), and the saves that slow frames, slow zones and crashes cause."""

import errno
import os
import re
import signal
import socket
import time

import harness
import saved
from saved import said

# What a test does between two commands is far quicker than this, however busy the machine.
NEVER = 3600

HANDLER_STATUS = 42


class Save(saved.Test):
    def test_the_program_goes_on_and_nothing_is_overwritten(self):
        program, viewer = self.watched_puppet()
        for number in range(3):
            program.do("ticks", 1000)
            self.assertEqual(program.do("save", "a.zcast", 0), number)
        for number, name in enumerate(["a.zcast", "a-1.zcast", "a-2.zcast"], 1):
            self.assertEqual(self.read(name).serials, list(range(1000 * number)))
        self.assertEqual(len(self.finish(program, viewer).zones.named("tick")), 3000)

    def test_a_history_that_has_overflowed(self):
        program = self.puppet(ZONECAST_HISTORY="256K")
        program.do("ticks", 100000)
        program.do("save", "a", 0)
        serials = self.read("a", missed=True).serials
        self.assertEqual(serials, list(range(serials[0], 100000)))

    def test_the_last_seconds_start_with_what_is_open(self):
        for old_zones in 10, 500000:
            program, name = self.puppet(), f"after {old_zones}"
            program.do("thread_name", "chief")
            program.do("begin", "open")
            program.do("bare_zones", old_zones)
            program.do("flush")
            time.sleep(1)
            start = time.monotonic()
            program.do("ticks", 10)
            program.do("end")
            program.do("save", name, time.monotonic() - start + 0.5)
            file = self.read(name, missed=True)
            self.assertEqual(file.zones, ["open"] + ["tick"] * 10)
            self.assertEqual(set(file.of("zone_begin", "thread_name")), {"chief"})
            self.assertEqual(file.summary["missed"], 1 + 2 * old_zones)

    def test_a_span_in_which_nothing_happened(self):
        program = self.puppet()
        program.do("zone", "old")
        program.do("flush")
        program.do("save", "a", 1e-9)
        self.assertEqual(self.read("a", missed=True).zones, [])

    def test_threads_take_turns(self):
        program = self.puppet()
        program.do("ticks", 100)
        for _ in range(4):
            program.do("spawn", "save", "a", 0)
        program.write_line("join")
        program.finish()
        self.assertEqual([self.read(name).serials for name in self.names()], [list(range(100))] * 4)

    def test_from_a_signal_handler_to_the_default_name(self):
        self.skip_under("tsan", "holds signals back")
        program = self.puppet()
        program.do("zone", "before")
        program.do("save_on_sigusr1")
        program.popen.send_signal(signal.SIGUSR1)
        program.do("flush")
        self.assertEqual(self.read(f"puppet-{program.popen.pid}.zcast").zones, ["before"])

    def test_a_handler_that_exits_in_the_middle_of_it_loses_nothing(self):
        self.skip_under("tsan", "holds signals back")
        os.mkfifo(self.directory / "pipe")
        pipe = self.enterContext(open(os.open(self.directory / "pipe", os.O_NONBLOCK), "rb", 0))
        program = self.puppet(ZONECAST_FILE="run")
        program.do("handle", signal.SIGTERM.value, "exit")
        program.do("noise", 100)
        program.write_line("save\tpipe\t0")
        harness.wait_until(lambda: pipe.read(1), "the save to begin")
        program.popen.terminate()
        os.set_blocking(pipe.fileno(), True)
        pipe.readall()
        program.finish(status=HANDLER_STATUS)
        self.assertEqual(self.read("run").serials, list(range(100)))

    def test_its_errors(self):
        program = self.puppet()
        self.assertEqual(program.do("save", "no/a", 0), -errno.ENOENT)
        self.assertEqual(program.do("save", "no/", 0), -errno.ENOENT)
        self.assertEqual(program.do("save", "a", -1), -errno.EINVAL)
        self.assertEqual(program.do("save", "a", "nan"), -errno.EINVAL)
        self.assertEqual(program.do("save_on_slow_zone", "n" * 128, 1), -errno.ENAMETOOLONG)
        answers = [program.do("save_on_slow_zone", number, 1) for number in range(33)]
        self.assertEqual(answers, [0] * 32 + [-errno.ENOSPC])
        program.do("stop")
        self.assertEqual(program.do("save", "a", 0), -errno.ENODATA)
        program.do("start", "history=0")
        self.assertEqual(program.do("save", "a", 0), -errno.ENODATA)
        self.assertEqual(self.names(), [])
        program.finish(stderr=said(*["cannot save .*/no/a?: No such .*"] * 2))

    def test_a_full_disk(self):
        self.small_disk("64k")
        program = self.puppet()
        program.do("noise", 100)
        self.assertEqual(program.do("save", "disk/a", 0), -errno.ENOSPC)
        program.finish(stderr=said("cannot save .*: the disk is full"))


class Slow(saved.Test):
    def assert_saved_once(self, program, what):
        line = rf"{what} took \d+\.\d{{3}} ms, over its limit of 1\.000 ms"
        name = f"puppet-{program.popen.pid}-slow.zcast"
        program.finish(stderr=said(f"{line}; saved the history to .*/{name}"))
        self.assertEqual(self.names(), [name])
        file = self.read(name)
        self.assertRegex(file.of("message", "text")[-1], line)
        return file

    def test_a_frame_of_the_default_set(self):
        program = self.puppet(ZONECAST_SLOW_FRAME="1ms", ZONECAST_SAVE_SECONDS=NEVER)
        for _ in range(3):
            program.do("frame_mark")
            program.do("timed_zone", 2)
        self.assertIn("timed", self.assert_saved_once(program, "a frame").zones)

    def test_a_frame_of_a_named_set_and_not_its_pauses(self):
        program = self.puppet(ZONECAST_SLOW_FRAME=f"{NEVER}s, audio = 1ms")
        for command in "frame_mark", "frame_start\tother", "frame_end\tother", "frame_mark":
            program.do(command)
            program.do("timed_zone", 2)
        program.do("frame_start", "audio")
        program.do("timed_zone", 2)
        program.do("frame_end", "audio")
        self.assert_saved_once(program, 'a frame "audio"')

    def test_marks_that_a_pause_refused_leave_no_frame(self):
        program = self.puppet(ZONECAST_SLOW_FRAME="1ms,audio=1ms", ZONECAST_FILE="run")
        marks = ["frame_mark", "frame_mark\taudio"]
        for command in *marks, "pause", *marks, "timed_zone\t2", "resume", *marks:
            program.do(command)
        program.finish()
        self.assertEqual(self.names(), ["run"])
        self.assertEqual(len(self.read("run").of("frame_mark", "event")), 4)
        self.assertEqual(sum(frames["count"] for frames in self.report("run")["frame_sets"]), 0)

    def test_frames_count_again_after_a_pause_and_across_one_that_refused_no_mark(self):
        program = self.puppet(ZONECAST_SLOW_FRAME="1ms")
        for command in "pause", "frame_mark", "resume", "frame_mark":
            program.do(command)
        for command in "pause", "timed_zone\t2", "resume", "frame_mark":
            program.do(command)
        self.assert_saved_once(program, "a frame")

    def test_a_zones_own_limit_comes_first(self):
        program = self.puppet(ZONECAST_SLOW_ZONE=f"timed={NEVER}s,1ms")
        program.do("begin", "outer")
        program.do("timed_zone", 2)
        program.do("flush")
        self.assertEqual(self.names(), [])
        program.do("end")
        self.assert_saved_once(program, 'a zone "outer"')

    def test_a_zone_on_a_fiber_that_changes_thread(self):
        program = self.puppet()
        program.do("fiber_enter", "job")
        program.do("save_on_slow_zone", "task", 0.001)
        program.do("begin", "task")
        program.do("fiber_leave")
        program.do("timed_zone", 2)
        program.do("in_thread", "fiber_enter", "job", ";", "end", ";", "fiber_leave")
        self.assert_saved_once(program, 'a zone "task"')

    def test_limits_hold_from_the_call_until_they_are_removed(self):
        program = self.puppet()
        program.do("begin", "early")
        program.do("frame_mark")
        program.do("timed_zone", 2)
        for seconds in 0.001, 0:
            self.assertEqual(program.do("save_on_slow_zone", "", seconds), 0)
            self.assertEqual(program.do("save_on_slow_frame", "", seconds), 0)
            if seconds:
                program.do("end")
                program.do("frame_mark")
        program.do("timed_zone", 2)
        program.do("frame_mark")
        program.do("save_on_slow_zone", "timed", 0.001)
        program.do("timed_zone", 2)
        self.assertEqual(self.assert_saved_once(program, 'a zone "timed"').zones.count("timed"), 3)

    def test_there_is_a_pause_between_files_and_an_end_to_them(self):
        settings = {"FILE": "hitch.zcast", "SECONDS": "0.5", "MAX": 2}
        program = self.puppet(
            ZONECAST_SLOW_ZONE="timed=1ms",
            **{f"ZONECAST_SAVE_{name}": value for name, value in settings.items()},
        )
        for round in range(3):
            time.sleep(1.1 if round else 0)
            program.do("message", round)
            program.do("repeat", 5, "timed_zone", 2)
            program.do("flush")
        program.finish(stderr=said(".*/hitch.zcast", ".*/hitch-1.zcast, the last that .* allows"))
        self.assertEqual(self.names(), ["hitch-1.zcast", "hitch.zcast"])
        self.assertEqual(self.read("hitch-1.zcast", missed=True).of("message", "text")[0], "1")

    def test_it_leaves_room_on_the_disk(self):
        self.small_disk("1m")
        program = self.puppet(ZONECAST_SLOW_ZONE="timed=1ms", ZONECAST_SAVE_FILE="disk")
        program.do("noise", 240)
        program.do("timed_zone", 2)
        program.finish(stderr=said(".*cannot save .*: that would leave the disk nearly full"))
        self.assertEqual(self.names("disk"), [])


class Crash(saved.Test):
    def crash(self, command="write_nowhere", status=signal.SIGSEGV, stderr="", **env):
        self.skip_under("asan tsan", "has handlers of its own")
        program = self.puppet(ZONECAST_CRASH=1, **env)
        program.do("ticks", 100)
        program.write_line(command)
        program.finish(status=-status, stderr=stderr)

    def test_the_history_is_saved_with_the_stack(self):
        self.crash(stderr=said(r"the program has crashed; saved .*/puppet-\d+-crash.zcast"))
        file = self.read(*self.names())
        self.assertEqual(file.serials, list(range(100)))
        self.assertIn("write_nowhere", str(file.of("crash", "stack")))

    def test_a_crash_inside_malloc(self):
        self.crash("free_twice", signal.SIGABRT, re.compile("(?s).*saved.*"))
        self.assertEqual(self.read(*self.names()).serials, list(range(100)))

    def test_a_file_that_is_asked_for_is_written_beside_a_recording(self):
        self.crash(stderr=said(".*saved.*"), ZONECAST_FILE="run", ZONECAST_SAVE_FILE="crash")
        self.assertEqual([self.read(name).serials for name in self.names()], [list(range(100))] * 2)

    def test_no_port_is_needed(self):
        self.enterContext(socket.create_server(("127.0.0.1", 9000)))
        self.crash(stderr=said(".*no viewer can attach", ".*saved.*"), ZONECAST_LISTEN=9000)
        self.assertEqual(self.read(*self.names()).serials, list(range(100)))

    def test_it_can_be_turned_off(self):
        self.crash(ZONECAST_SAVE_FILE="off")
        self.assertEqual(self.names(), [])


harness.main()
