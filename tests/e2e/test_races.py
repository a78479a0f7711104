"""Races forced at the named points of client/race.h, and a drain that is held at one."""

import re
from collections import Counter
from signal import SIGUSR1

import harness
import hosting
from hosting import RACING, paths
from profiled import notices, serials

# Zones that overfill the 32 MiB which may wait for the drain.
TOO_MANY = 1_500_000


class Racing(hosting.Test):
    def begin(self, watched=True, **env):
        # A race against exit leaves the puppet's threads unjoined.
        env["TSAN_OPTIONS"] = env.get("TSAN_OPTIONS", "") + ":report_thread_leaks=0"
        if watched:
            self.program, self.viewer = self.watched_puppet(RACING, **env)
        else:
            self.program = self.puppet(RACING, **env)
        self.do = self.program.do

    def hold(self, point, *command):
        """Holds a new thread that runs the command there, or else the profiler's own."""
        trap = self.do("trap", point)
        self.do("spawn", *command or ["flush"])
        self.do("await", trap)
        return trap

    def captured(self, drops=0):
        self.do("join")
        self.assertEqual(self.program.stats()[1:3], (drops, 0))
        return self.finish(self.program, self.viewer)


class Races(Racing):
    def test_an_event_that_interrupts_another_is_counted(self):
        self.begin()
        self.do("handle", int(SIGUSR1), "emit")
        self.do("message", "before")
        for command in ["message", "interrupted"], ["bare_zones", 1], ["plot", "plot", 1]:
            self.do("trap", "publishing", int(SIGUSR1))
            self.do(*command)
        capture = self.captured(drops=3)
        self.assertEqual(capture.messages.texts()[:2], ["before", "interrupted"])
        self.assertNotIn("from the handler", capture.messages.texts())
        self.assertEqual((paths(capture), capture.plots["plot"].values), (["bare"], [1]))
        self.assertRegex(notices(capture)[-1], r"\b3\b.*dropped")

    def test_exit_from_a_handler_within_the_pools_lock(self):
        self.begin()
        self.do("handle", int(SIGUSR1), "exit")
        # So that the drain has chunks to give back while the lock is held.
        drain = self.hold("past the horizon")
        self.do("ticks", 20000)
        self.do("spawn", "release_soon", drain)
        self.do("trap", "borrowing", int(SIGUSR1))
        self.program.write_line("bare_zones\t100000")
        capture = self.finish(self.program, self.viewer, status=42)
        self.assertEqual(serials(capture, "tick"), [*range(20000)])

    def test_a_fork_during_the_first_start(self):
        self.skip_threads_after_fork()
        self.begin(watched=False)
        trap = self.hold("starting", "bare_zones", 1)
        self.assertEqual(self.do("in_child"), 0)
        self.assertEqual(self.do("in_child", "zone", "child", ";", "flush"), 0)
        self.do("release", trap)
        self.viewer = self.attach()
        self.assertEqual(paths(self.captured()), ["bare"])

    def test_events_during_the_first_start_wait_for_it(self):
        self.begin(watched=False)
        trap = self.hold("starting", "bare_zones", 1)
        self.do("repeat", 3, "spawn", "bare_zones", 1)
        self.do("release", trap)
        self.viewer = self.attach()
        self.assertEqual(paths(self.captured()), ["bare"] * 4)

    def test_a_fork_while_another_thread_holds_the_pools_lock(self):
        self.skip_threads_after_fork()
        self.begin()
        self.do("emit_at_fork")
        trap = self.hold("borrowing", "bare_zones", 1000)
        self.assertEqual(self.do("in_child", "start", ";", "bare_zones", 20000), [0, 0])
        self.do("release", trap)
        self.assertEqual(paths(self.captured()).count("bare"), 1000)

    def test_a_stop_and_a_start_overtake_an_event(self):
        for point in "past the gate", "publishing":
            with self.subTest(point):
                self.begin()
                self.do("bare_zones", 1)
                trap = self.hold(point, "bare_zones", 10)
                self.do("stop")
                self.assertEqual(paths(self.viewer.finish()), ["bare"])
                self.do("start")
                self.viewer = self.attach()
                self.do("release", trap)
                self.assertEqual(paths(self.captured()), ["bare"] * 10)

    def test_exit_does_not_wait_for_a_thread_in_mid_event(self):
        self.begin()
        self.do("zone", "before")
        self.hold("publishing", "bare_zones", 1)
        self.assertEqual(paths(self.finish(self.program, self.viewer)), ["before"])

    def test_a_point_that_is_published_late_keeps_the_plot_in_order(self):
        self.begin()
        self.do("plot", "plot", 0)
        trap = self.do("trap", "publishing")
        self.do("spawn", "plot", "plot", 2)
        self.do("await", trap)
        # That was the thread's name.
        late = self.do("trap", "publishing")
        self.do("release", trap)
        self.do("await", late)
        self.do("plot", "plot", 1)
        self.do("flush")
        self.do("release", late)
        self.assertEqual(self.captured().plots["plot"].values, [0, 1, 2])

    def test_a_hand_over_in_the_middle_of_a_pass(self):
        for point in "past the horizon", "taking a snapshot":
            with self.subTest(point):
                self.begin()
                self.do("in_thread", "zone", "gone")
                self.do("alloc", 16, 1)
                trap = self.hold(point)
                self.do("frame_start", "frame")
                self.do("in_thread", "free", 16, ";", "frame_end", "frame", ";", "alloc", 16, 2)
                self.do("free", 16)
                self.do("release", trap)
                capture = self.captured()
                self.assertEqual((len(capture.frames["frame"].spans), notices(capture)), (1, []))

    def test_a_thread_wakes_while_its_chunk_is_being_taken_back(self):
        self.begin()
        trap = self.do("trap", "sweeping")
        self.do("ticks", 1000)
        self.do("await", trap)
        self.do("spawn", "release_soon", trap)
        self.do("ticks", 1000)
        self.assertEqual(serials(self.captured(), "tick"), [*range(2000)])

    def test_frames_that_are_handed_between_threads_need_no_repair(self):
        self.begin(watched=False)
        self.do("relay_frames", 20000)
        stats = self.program.stats()
        self.assertEqual((stats.events, stats.drops, stats.repairs), (40000, 0, 0))
        self.program.finish()


class StalledDrain(Racing):
    def stall(self):
        self.begin(watched=False, ZONECAST_HISTORY="1M")
        self.do("start")
        return self.hold("past the horizon")

    def resume(self, trap):
        self.do("release", trap)
        self.do("join")
        return self.program.stats()

    def test_a_thread_waits_in_a_zone_of_its_own_and_loses_nothing(self):
        self.begin()
        self.do("noise", 1)
        trap = self.hold("past the horizon")
        waiting = self.hold("waiting", "noise", 9000)
        self.do("release", trap)
        self.do("release", waiting)
        capture = self.captured()
        self.assertEqual(serials(capture, "noise"), [*range(9001)])
        self.assertRegex(" ".join({zone.name for zone in capture.zones}), "zonecast: .*wait")

    def test_then_it_drops_whole_zones_and_counts_them(self):
        for command, others in ("bare_zones", 0), ("nested_zones", 1):
            with self.subTest(command):
                trap = self.stall()
                self.do(command, TOO_MANY)
                stats = self.resume(trap)
                # A zone that is recorded is two events, and one that is not is one drop.
                self.assertEqual(stats.events / 2 + stats.drops, TOO_MANY + others)
                self.assertIn(stats.events * 12 >> 20, (31, 32))
                self.assertEqual(stats.repairs, 0)
                self.do("bare_zones", 20000)
                after = self.program.stats()
                self.assertEqual((after.events, after.drops), (stats.events + 40000, stats.drops))
                self.program.finish()

    def test_fiber_switches_that_are_dropped_misplace_nothing(self):
        self.begin()
        self.do("fiber_enter", "fiber")
        self.do("begin", "task")
        self.do("fiber_leave")
        trap = self.hold("past the horizon")
        self.do("noise", 9000)
        self.do("bare_zones", 1000)
        self.do("fiber_enter", "fiber")
        self.do("end")
        stats = self.resume(trap)
        self.do("zone", "on the fiber")
        self.do("fiber_leave")
        self.do("zone", "on the thread")
        capture = self.captured(stats.drops)
        tracks = Counter((zone.track.is_fiber, zone.path) for zone in capture.zones[-2:])
        self.assertEqual(tracks, {(True, "on the fiber"): 1, (False, "on the thread"): 1})
        self.assertEqual(re.findall(r"\d+", notices(capture)[-1]), [str(stats.drops)])


if __name__ == "__main__":
    harness.main()
