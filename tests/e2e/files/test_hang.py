"""Programs that are stuck. These take seconds, so they have a file of their own."""

import re
import signal

import harness
import saved
from saved import said

HUNG = r"{} has not ended after \d+\.\d{{3}} ms, over its limit of 1\.000 ms; saved .*"


class Hangs(saved.Test):
    def stuck(self, file, *commands, **env):
        program = self.puppet(ZONECAST_SAVE_FILE=file, ZONECAST_LISTEN="off", **env)
        for command in commands:
            program.do(command)
        return program

    def test_what_does_not_end_is_saved_once_and_again_if_it_does(self):
        by_frame, by_zone = {"ZONECAST_SLOW_FRAME": "1ms"}, {"ZONECAST_SLOW_ZONE": "stuck=1ms"}
        paused = self.stuck("paused", "frame_mark", "pause", "frame_mark", **by_frame)
        unlimited = self.stuck("unlimited", "frame_mark", "begin\tother", **by_zone)
        frame = self.stuck("frame", "frame_mark", "zone\tlast", **by_frame)
        zone = self.stuck("zone", "begin\tstuck", "begin\tinner", **by_zone)
        harness.wait_until(lambda: {"frame", "zone"} <= set(self.names()), "the saves")
        for program in paused, unlimited:
            program.finish()

        frame.finish(stderr=said(HUNG.format("a frame")))
        self.assertEqual(self.read("frame").zones, ["last"])

        for command in "flush", "end", "end":
            zone.do(command)
        zone.finish(stderr=said(HUNG.format('a zone "stuck"'), 'a zone "stuck" took .*/zone-1'))
        self.assertEqual(self.read("zone").zones, ["stuck", "inner"])
        self.assertEqual(self.names(), ["frame", "zone", "zone-1"])

    def test_a_slow_zone_just_before_a_crash_in_malloc_needs_no_thread(self):
        self.skip_under("asan tsan", "has handlers of its own")
        settings = {"CRASH": 1, "FILE": "run", "SLOW_ZONE": "timed=1ms", "SAMPLE_HZ": 0}
        env = {f"ZONECAST_{name}": value for name, value in settings.items()}
        program = self.puppet(MALLOC_ARENA_MAX=1, **env)
        program.do("ticks", 100)
        program.write_line("in_thread\ttimed_zone\t2\t;\tfree_twice")
        program.finish(status=-signal.SIGABRT, stderr=re.compile("(?s).*"))
        self.assertEqual(len(self.read("run").of("crash", "event")), 1)


harness.main()
