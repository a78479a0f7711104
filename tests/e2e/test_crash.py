"""ZONECAST_CRASH: the viewer or file has every event and the stack, and the signal is the same."""

import re
import signal
from signal import SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP

import harness
import hosting
import recording
from hosting import CRASH_SETTINGS, RACING, paths, proc, status_field
from profiled import in_all_protocols, serials
from recording import zonecast

TICKS = 2000

# Each command is named after the function that crashes.
FAULTS = {
    "write_nowhere": SIGSEGV,
    "read_past_a_file": SIGBUS,
    "run_nonsense": SIGILL,
    "divide_by_zero": SIGFPE,
    "hit_a_breakpoint": SIGTRAP,
    "call_abort": SIGABRT,
}


class Crashing(hosting.Test):
    def doomed(self, name="puppet", **env):
        self.program, self.viewer = self.watched_puppet(name, **CRASH_SETTINGS | env)
        self.program.do("begin", "open")
        self.program.do("ticks", TICKS)

    def died(self, number, stderr=""):
        self.program.finish(-number, stderr)
        capture = self.viewer.finish()
        self.assertEqual(serials(capture, "tick"), [*range(TICKS)])
        return capture

    def crash(self, number, *command, stderr=""):
        self.program.write_line("\t".join(map(str, command)))
        capture = self.died(number, stderr)
        self.assertRegex(capture.crash.text, f"^{number.name}: ")
        return capture

    def assert_in_stack(self, capture, *functions):
        # The compiler may add a suffix to a function that it has changed.
        found = [function.split(".")[0] for function in capture.crash.stack.functions]
        self.assertEqual([name for name in dict.fromkeys(found) if name in functions], [*functions])


@in_all_protocols
class Report:
    def test_names_the_signal_the_thread_and_the_line(self):
        puppet, viewer = self.watched_puppet(**CRASH_SETTINGS)
        puppet.do("begin", "open")
        puppet.write_line("write_nowhere")
        puppet.finish(-SIGSEGV)
        capture = viewer.finish()
        crash, (zone,) = capture.crash, capture.zones
        self.assertEqual(crash.text, "SIGSEGV: Segmentation fault at address 0x10")
        self.assertEqual((crash.track, crash.stack.functions[0]), (zone.track, "write_nowhere"))
        self.assertIn("main", crash.stack.functions)
        self.assertTrue(zone.begin <= crash.time <= zone.end)
        frame = crash.stack.frames[0]
        source = capture.stacks.sources[frame.file].decode().splitlines()
        self.assertEqual(source[frame.line - 1].strip(), "*nowhere = 1;")


class Causes(Crashing):
    def test_each_fatal_signal(self):
        for function, number in FAULTS.items():
            with self.subTest(function):
                self.doomed()
                self.assert_in_stack(self.crash(number, function), function, "main")

    def test_a_signal_from_another_process(self):
        self.doomed()
        self.program.popen.send_signal(SIGSYS)
        self.assertEqual(self.died(SIGSYS).crash.text, "SIGSYS: Bad system call")

    def test_stack_overflow(self):
        self.skip_under("tsan", "has a stack of calls that overflows first")
        for name, command in {
            "Main thread": ["overflow"],
            "other": ["in_thread", "thread_name", "other", ";", "overflow"],
        }.items():
            with self.subTest(name):
                self.doomed()
                crash = self.crash(SIGSEGV, *command).crash
                self.assertEqual(crash.track.name, name)
                self.assertEqual(crash.stack.functions, ["overflow"] * 256)

    def test_stack_overflow_among_zones(self):
        self.skip_under("tsan", "has a stack of calls that overflows first")
        self.doomed()
        capture = self.crash(SIGSEGV, "overflow_in_zones")
        self.assert_in_stack(capture, "overflow_in_zones")
        self.assertGreater(len(capture.zones.named("deeper")), 256)

    def test_a_jump_to_nowhere_that_the_unwinder_cannot_follow(self):
        self.doomed()
        self.assertEqual(self.crash(SIGSEGV, "jump_nowhere").crash.track.name, "Main thread")

    def test_inside_malloc(self):
        self.skip_under("asan tsan", "has a malloc of its own")
        self.doomed()
        capture = self.crash(SIGABRT, "free_twice", stderr="double free or corruption (!prev)\n")
        self.assert_in_stack(capture, "free_twice", "main")

    def test_inside_one_of_our_calls(self):
        self.doomed()
        capture = self.crash(SIGSEGV, "log_from_nowhere")
        self.assert_in_stack(capture, "zc_log", "log_from_nowhere")
        self.assertEqual(capture.messages.texts(), [])

    def test_with_a_lock_of_ours_held(self):
        self.doomed(RACING)
        self.program.do("trap", "borrowing", int(SIGSEGV))
        self.assert_in_stack(self.crash(SIGSEGV, "bare_zones", 100000), "zc_pool_borrow")

    def test_two_threads_at_once(self):
        self.doomed()
        capture = self.crash(SIGSEGV, "crash_together")
        doomed = [zone.track for zone in capture.zones.named("doomed")]
        self.assertEqual((len(doomed), capture.crash.track in doomed), (2, True))

    def test_while_other_threads_emit(self):
        self.doomed()
        self.program.do("repeat", 3, "spawn", "emit_forever")
        self.assert_in_stack(self.crash(SIGABRT, "call_abort"), "call_abort")

    def test_an_exit_during_the_delivery_does_not_hide_the_crash(self):
        self.doomed(RACING)
        trap = self.program.do("trap", "crashed")
        self.program.do("spawn", "write_nowhere")
        self.program.do("await", trap)
        self.program.do("spawn", "release_soon", trap)
        self.assert_in_stack(self.crash(SIGSEGV, "exit", 0), "write_nowhere")


class Host(Crashing):
    def caught(self):
        mask = int(status_field(proc(self.program, "status"), "SigCgt"), 16)
        return {number for number in signal.Signals if mask >> number - 1 & 1}

    def test_a_handler_of_its_own_is_left_alone(self):
        for steps in ("handle", "start"), ("start", "handle"), ("start", "handle", "stop", "start"):
            with self.subTest(steps):
                puppet = self.puppet(**CRASH_SETTINGS)
                for step in steps:
                    puppet.do(*["handle", int(SIGSEGV), "exit"] if step == "handle" else [step])
                viewer = self.attach()
                puppet.write_line("write_nowhere")
                self.assertIsNone(self.finish(puppet, viewer, status=42).crash.track)

    def test_a_stop_gives_the_signals_back(self):
        self.skip_if_emulated("catches every signal")
        self.program = self.puppet(**CRASH_SETTINGS)
        self.program.do("handled")
        before = self.caught()
        self.program.do("start")
        self.assertEqual(self.caught() - before, {*FAULTS.values(), SIGSYS})
        self.program.do("stop")
        self.assertEqual(self.caught(), before)
        self.program.finish()

    def test_a_childs_crash_is_its_own(self):
        self.doomed()
        self.assertEqual(self.program.do("in_child", "write_nowhere"), SIGSEGV)
        self.program.do("zone", "afterwards")
        capture = self.finish(self.program, self.viewer)
        self.assertEqual((capture.crash.track, paths(capture)[-1]), (None, "open/afterwards"))

    def test_without_a_viewer_or_a_file_it_just_dies(self):
        puppet = self.puppet(**CRASH_SETTINGS, ZONECAST_SAVE_FILE="off")
        puppet.do("ticks", 10)
        puppet.write_line("call_abort")
        self.assertEqual(puppet.finish(-SIGABRT), "")


class Recorded(Crashing):
    def test_the_file_has_every_event_and_the_stack(self):
        self.program = self.puppet(**CRASH_SETTINGS)
        self.program.do("start")
        recorder = self.start(zonecast(), "record", "-o", "out.zcast")
        self.program.wait_for_connected()
        self.program.do("ticks", TICKS)
        self.program.write_line("write_nowhere")
        self.program.finish(-SIGSEGV)
        recorder.finish(stderr=re.compile(r"(zonecast: .*\n)*"))

        text = "SIGSEGV: Segmentation fault at address 0x10"
        events = map(recording.parse, self.output_of(zonecast(), "dump", "out.zcast").splitlines())
        (crash,) = (event for event in events if event["event"] == "crash")
        self.assertEqual((crash["text"], crash["stack"][0]["function"]), (text, "write_nowhere"))
        report = recording.parse(self.output_of(zonecast(), "report", "--json", "out.zcast"))
        self.assertEqual(recording.by_name(report["zones"])["tick"]["count"], TICKS)
        self.assertEqual(report["crash"]["text"], text)
        self.assertRegex(self.output_of(zonecast(), "report", "out.zcast"), f"(?s){text}.*nowhere")


if __name__ == "__main__":
    harness.main()
