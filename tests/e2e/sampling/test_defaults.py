"""When there are samples, by which means, and what is said when there are none."""

import time
from pathlib import Path

import harness
import profiled
import recording
import sampled
from sampled import paths, within


def thread_names(process):
    tasks = Path(f"/proc/{process.popen.pid}/task")
    try:
        return {path.read_text().strip() for path in tasks.glob("*/comm")}
    except OSError:
        return thread_names(process)


class Defaults(sampled.Test):
    def until_sampling(self, process, viewer):
        """Wakes the program at each of its next waits, until the viewer has seen it run."""
        for left in range(199, 0, -1):
            self.resume(process)
            time.sleep(0.005 * (200 - left))
            if viewer.capture.scheduling.slices:
                break
        for _ in range(left):
            self.resume(process)

    def test_only_while_watched(self):
        process = self.launch(
            "start", "light=50", *["wait"] * 201, "heavy=50", "wait", "no_handlers"
        )
        self.resume(process)
        self.assertFalse({"zonecast-sample", "zonecast-perf"} & thread_names(process))
        viewer = self.attach()
        self.until_sampling(process, viewer)
        self.assertEqual(process.read_line(), "waiting")
        harness.wait_until(lambda: len(viewer.capture.scheduling.all_samples()) >= 40, "samples")
        viewer.close()
        harness.wait_until(lambda: "zonecast-perf" not in thread_names(process), "their end")

        process.write_line()
        process.finish()
        self.assertEqual(viewer.capture.welcome.sampling_period, 10**6)

    def dump(self):
        lines = self.output_of(recording.zonecast(), "dump", "out.zcast").splitlines()
        return [recording.parse(line) for line in lines]

    def test_while_recording(self):
        self.launch("start", "heavy=400", ZONECAST_FILE="out.zcast", ZONECAST_LISTEN="off").finish()
        events = self.dump()
        stacks = [event["stack"] for event in events if event["event"] == "sample"]
        self.assertGreater(sum("heavy" in [f.get("function") for f in s] for s in stacks), 100)
        self.assertIn({"event": "sampling", "period": 10**6}, events)
        self.assertIn("switch", {event["event"] for event in events})

    def test_a_rate_that_is_set_also_fills_the_history(self):
        process = self.launch("start", "heavy=400", "wait", ZONECAST_SAMPLE_HZ=1000)
        self.assertEqual(process.read_line(), "waiting")
        viewer = self.attach()
        process.write_line()
        self.assertGreater(within(paths(self.finish(process, viewer)), "heavy"), 100)

    def unsampled(self, *steps, before=(), notice=False, **env):
        process = self.launch(*before, "start", "wait", *steps, "burn=50", "no_handlers", **env)
        viewer = self.attach()
        if notice:
            harness.wait_until(lambda: profiled.notices(viewer.capture), "a message")
        self.resume(process)
        capture = self.finish(process, viewer)
        self.assertEqual((capture.scheduling.samples, capture.scheduling.slices), ({}, {}))
        return profiled.notices(capture)

    def test_turned_off(self):
        self.assertEqual(self.unsampled("no_sampling", ZONECAST_SAMPLE_HZ=0), [])
        self.assertEqual(self.unsampled(TRACY_NO_SYS_TRACE=1), [])
        self.assertEqual(self.unsampled(TRACY_SAMPLING_PROFILER_MANUAL_START=1), [])

    def test_a_refusal_gets_one_message_and_no_signal(self):
        for refusal in "refuse_perf=0", "refuse_perf=1":
            steps = ["paused=1", "burn=20", "paused=0"]
            (notice,) = self.unsampled(*steps, before=[refusal], notice=True)
            self.assertRegex(
                notice, "no samples.*not permitted.*Set ZONECAST_SAMPLE_HZ=1000.*seccomp"
            )

    def test_both_mechanisms_refused(self):
        before = ["refuse_perf", "refuse_timers"]
        (notice,) = self.unsampled(
            "no_sampling", before=before, notice=True, ZONECAST_SAMPLE_HZ=1000
        )
        self.assertRegex(notice, "no samples.*timers.*not permitted")

    def test_a_filter_that_kills_leaves_timers(self):
        self.skip_under("tsan", "delays signals")
        capture = self.watch("heavy=100", "child=1", before=["refuse_perf=1"])
        self.assert_about(within(paths(capture), "heavy"), 100)

    def test_a_filter_that_allows_perf_events(self):
        self.assertTrue(self.watch("burn=20", before=["refuse_perf=2"]).scheduling.slices)

    def test_little_locked_memory(self):
        if not sampled.is_open_to_users():
            self.skipTest("only root has perf events here")
        capture = self.watch("heavy=100", before=["locked_memory=64", *self.as_ordinary_user()])
        self.assertGreater(within(paths(capture), "heavy"), 0)

    def test_without_context_switches(self):
        capture = self.watch("nap=20", TRACY_NO_CONTEXT_SWITCH=1)
        self.assertTrue(capture.scheduling.samples)
        self.assertFalse(capture.scheduling.slices)

    def test_an_idle_program_does_not_wake_the_sampler(self):
        self.skip_under("tsan", "has a thread that is never idle")
        def switches():
            tasks = Path(f"/proc/{process.popen.pid}/task").iterdir()
            ours = [task for task in tasks if (task / "comm").read_text().startswith("zonecast-")]
            return [(task / "status").read_text().partition("voluntary")[2] for task in ours]

        def is_still():
            before = switches()
            time.sleep(1.2)
            return before == switches()

        process = self.launch("sampling=1", "burn=20", "wait")
        self.assertEqual(process.read_line(), "waiting")
        self.assertEqual(len(switches()), 2)
        time.sleep(0.2)
        harness.wait_until(is_still, "over a second without a wake-up")
        process.write_line()
        process.finish()


@sampled.by_each_mechanism
class Control:
    def check_left_out(self, off, on):
        counts = paths(self.watch("heavy=60", off, "light=60", on, "sampling=1", "heavy=60"))
        self.assert_about(within(counts, "heavy"), 115)
        self.assertLess(within(counts, "light"), 5)

    def test_between_an_end_and_a_begin(self):
        self.check_left_out("sampling=0", "sampling=1")

    def test_during_a_pause(self):
        self.check_left_out("paused=1", "paused=0")

    def test_after_a_stop_and_a_start(self):
        before = ["sampling=1", "light=30", "stop", "no_handlers", "wait"]
        process = self.launch(*before, "start", "wait", "sampling=1", "heavy=60")
        self.resume(process)
        viewer = self.attach()
        self.resume(process)
        counts = paths(self.finish(process, viewer))
        self.assert_about(within(counts, "heavy"), 57)
        self.assertEqual(within(counts, "light"), 0)


if __name__ == "__main__":
    harness.main()
