"""Samples fall where the time goes, on every thread; and those that are lost are counted."""

import os
import re
import subprocess

import harness
import profiled
import sampled
from sampled import paths, within


def heavy_percent(counts):
    heavy, light = within(counts, "heavy"), within(counts, "light")
    return 100 * heavy / (heavy + light)


def lost(capture):
    counts = re.findall(r"(\d+) samples lost so far", "\n".join(profiled.notices(capture)))
    return max(map(int, counts), default=0)


@sampled.by_each_mechanism
class Accuracy:
    def check_three_to_one(self, before):
        capture = self.watch("split=800", before=before)
        counts = paths(capture)
        self.assertAlmostEqual(heavy_percent(counts), 75, delta=3)
        self.assert_about(counts.total() + lost(capture), 800)
        self.assertEqual(capture.welcome.sampling_period, 10**6)
        self.assertEqual(bool(capture.scheduling.slices), not self.with_timers)

    def test_three_to_one_as_root(self):
        if os.geteuid() != 0:
            self.skipTest("needs root")
        self.check_three_to_one([])

    def test_three_to_one_as_an_ordinary_user(self):
        if not self.with_timers and os.geteuid() == 0 and not sampled.is_open_to_users():
            self.skipTest("only root has perf events here")
        self.check_three_to_one(self.as_ordinary_user())

    def test_another_rate(self):
        capture = self.watch("burn=200", ZONECAST_SAMPLE_HZ=4000)
        self.assert_about(paths(capture).total() + lost(capture), 800)
        self.assertEqual(capture.welcome.sampling_period, 250_000)

    def check_threads(self, capture, count):
        """Each thread that ran unmarked_thread() has samples. No thread of ours has any."""
        threads = set(capture.scheduling.samples) - {self.pid}
        if self.is_under("tsan"):
            threads = {each for each in threads if within(paths(capture, each), "unmarked_thread")}
        self.assertEqual(len(threads), count)
        for thread in threads:
            self.assertGreater(within(paths(capture, thread), "unmarked_thread"), 0)
        others = set(capture.scheduling.slices) - {self.pid}
        self.assertLessEqual(len(others), count + self.is_under("tsan"))  # It has a thread too.
        return threads

    def test_threads_that_start_later_and_are_never_marked(self):
        capture = self.watch("make_threads=3", "run_threads=150", "join_threads")
        for thread in self.check_threads(capture, 3):
            self.assertEqual(capture.tracks.threads[thread].name, "unmarked")

    def test_threads_that_were_there_before(self):
        capture = self.watch("run_threads=60", "join_threads", before=["make_threads=3"])
        for thread in self.check_threads(capture, 3):
            self.assert_about(len(capture.scheduling.samples[thread]), 57)

    def test_a_marked_thread_keeps_its_name_and_its_zones(self):
        capture = self.watch("marked_thread=100")
        (zone,) = capture.zones.named("whole life")
        self.assertEqual(zone.track.name, "marked")
        self.assertGreaterEqual(zone.end - zone.begin, 10**8)
        samples = capture.scheduling.samples[zone.track.key]
        burning = [sample for sample in samples if "burn" in sample.stack.functions]
        self.assertTrue(burning)
        self.assertLess(burning[-1].time, zone.end)

    def test_losses_are_counted(self):
        capture = self.watch("stall_sampler=700", "burn=100")
        self.assertGreater(lost(capture), 0)
        self.assert_about(paths(capture).total() + lost(capture), 800)


class LossesWithPerf(sampled.Test):
    def test_lost_switches_are_no_lost_samples(self):
        steps = ["profile", "stall_sampler_and_switch=300", "burn=50", "close_profile"]
        (profile,) = self.profiles(*steps)
        self.assertGreater(profile["lost"], 0)
        periods = (profile["end"] - profile["start"]) / profile["period"]
        self.assertLess(profile["lost"], 1.1 * periods * os.cpu_count())


class LossesWithTimers(sampled.Test):
    with_timers = True

    def test_a_thread_that_blocks_the_signal_counts_as_lost(self):
        capture = self.watch("block_signals=1", "burn=500")
        self.assertLess(paths(capture).total(), 10)
        self.assert_about(lost(capture), 480)

    def test_threads_that_end_before_they_are_found_count_as_lost(self):
        (profile,) = self.profiles("profile", "short_threads=100", "close_profile")
        self.assert_about(profile["ticks"] + profile["lost"], 430)


class BesidePerf(sampled.Test):
    def test_both_mechanisms_agree_with_perf_record(self):
        perf = harness.installed("perf")
        record = [perf, "record", "-q", "-N", "-e", "cpu-clock", "-F", "1000", "--call-graph"]
        record += [
            "dwarf,4096",
            "-o",
            "perf.data",
            sampled.program("sampling_disabled"),
            "split=800",
        ]
        if subprocess.run(record, cwd=self.directory, capture_output=True, check=False).returncode:
            self.skipTest("perf cannot record here")
        script = self.output_of(
            perf,
            "script",
            "-i",
            "perf.data",
            "--no-inline",
            "-F",
            "ip,sym",
            stderr=re.compile(".*", re.S),
        )
        heavy, light = script.count(" heavy\n"), script.count(" light\n")
        self.assertGreater(heavy + light, 400)

        self.skip_under("tsan", "delays signals")
        for before in [], ["refuse_perf"]:
            ours = heavy_percent(paths(self.watch("split=800", before=before)))
            self.assertAlmostEqual(ours, 100 * heavy / (heavy + light), delta=3)


if __name__ == "__main__":
    harness.main()
