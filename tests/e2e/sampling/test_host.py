"""The program is not harmed by being sampled."""

import os
import resource
import signal

import harness
import sampled
from sampled import paths, within


@sampled.by_each_mechanism
class Host:
    def test_no_wait_is_interrupted(self):
        self.assertGreater(within(paths(self.watch("nap=150")), "nap"), 0)

    def test_its_own_sigprof_profiler(self):
        capture = self.watch("own_profiler=200", f"signals_seen={signal.SIGPROF}")
        self.assertTrue(5 <= int(self.output) <= 100, self.output)
        self.assert_about(within(paths(capture), "run_own_profiler"), 200)

    def test_its_own_handler_for_the_signal_that_timers_prefer(self):
        urgent = signal.SIGURG
        capture = self.watch("heavy=100", f"signals_seen={urgent}", before=[f"handle={urgent}"])
        self.assertEqual(self.output, "0\n")
        self.assert_about(within(paths(capture), "heavy"), 100)

    def test_a_handler_that_it_installs_later(self):
        urgent = signal.SIGURG
        steps = [f"handle={urgent}", "sampling=1", f"signals_seen={urgent}", "heavy=100"]
        capture = self.watch(*steps, f"signals_seen={urgent}")
        before, after = self.output.split()
        self.assertEqual(before, after)
        self.assert_about(within(paths(capture), "heavy"), 100)

    def test_a_child_is_left_alone(self):
        counts = paths(self.watch("child=100", "heavy=50"))
        self.assertEqual(within(counts, "in_child"), 0)
        self.assertGreater(within(counts, "heavy"), 0)

    def test_exec(self):
        self.launch("sampling=1", "burn=20", "exec", ZONECAST_SAMPLE_HZ=10000).finish()

    def test_the_process_ends_with_its_last_thread(self):
        self.skip_under("tsan", "has a thread of its own")
        self.launch("sampling=1", "burn=20", "end_main_thread").finish()

    def test_closing_every_descriptor(self):
        self.skip_under("tsan", "reports the closing of another thread's descriptor as a race")
        (profile,) = self.profiles("profile", "close_all", "heavy=400", "close_profile")
        self.assertGreater(profile["ticks"], 200)

    def test_hundreds_of_threads_take_no_descriptors(self):
        count = 200
        before = ["make_threads=200", "descriptors=100", "sampling=0", "print_descriptors"]
        steps = ["sampling=1", "print_descriptors", "profile", "run_threads=6", "join_threads"]
        unsampled, sampling, profile = self.profiles(*before, *steps, "close_profile")
        self.assertLessEqual(sampling, unsampled + 6)
        # Each thread's last period on each CPU is not whole, and timers need a tick to fall in it.
        ticks = profile["ticks"] + profile["lost"]
        self.assertGreater(ticks, count // 10 if self.with_timers else count * 3)
        self.assertLess(ticks, count * 12)

    def test_inside_malloc_dlopen_and_the_unwinder(self):
        self.skip_under("asan tsan", "has its own malloc and backtrace")
        counts = paths(self.watch("in_libraries=600", ZONECAST_SAMPLE_HZ=2000))
        for part in "malloc", "dlopen", "_Unwind_Backtrace":
            inside = [path for path in counts if any(part in function for function in path)]
            self.assertTrue(any("in_libraries" in path for path in inside), part)


class LockedMemory(sampled.Test):
    def test_the_host_keeps_its_share(self):
        if not sampled.is_open_to_users():
            self.skipTest("only root has perf events here")
        limit = 512 * os.cpu_count()
        if limit << 10 > resource.getrlimit(resource.RLIMIT_MEMLOCK)[1] >= 0:
            self.skipTest("too little memory may be locked here")
        before = [f"locked_memory={limit}", *self.as_ordinary_user()]
        self.assertTrue(self.watch("map_ring=128", "burn=20", before=before).scheduling.slices)


if __name__ == "__main__":
    harness.main()
