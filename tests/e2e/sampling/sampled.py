"""What the tests of sampling share: the program of sampled.h, under each way of sampling it."""

import functools
import json
import os
import subprocess
from collections import Counter
from pathlib import Path

import harness
import profiled

FOLDER = "tests/e2e/sampling"
NOBODY = 65534


def program(name="sampling_program"):
    return harness.built(FOLDER) / name


@functools.cache
def perf_is_allowed():
    """It asks the kernel itself, so that a fault of ours cannot pass for a refusal."""
    return (
        subprocess.run([program(), "probe_perf"], capture_output=True, check=False).returncode == 0
    )


def is_open_to_users():
    return int(Path("/proc/sys/kernel/perf_event_paranoid").read_text()) <= 2


def paths(capture, thread=None):
    """How many samples have each stack, as a tuple of functions with the outermost first."""
    scheduling = capture.scheduling
    samples = scheduling.samples[thread] if thread else scheduling.all_samples()
    return Counter(tuple(reversed(sample.stack.functions)) for sample in samples)


def within(counts, function):
    return sum(count for path, count in counts.items() if function in path)


class Test(profiled.Test):
    """With perf events. A case that is `with_timers` has them refused."""

    with_timers = False

    def setUp(self):
        if harness.EMULATED:
            self.skipTest("the emulator has neither perf events nor seccomp")
        super().setUp()
        if self.with_timers:
            self.skip_under("tsan", "delays signals")
        elif not perf_is_allowed():
            self.skipTest("perf events are refused here")

    def launch(self, *steps, **env):
        """Starts the program with the default rate, unless `env` has another."""
        settings = {"ZONECAST_SAMPLE_HZ": None, "PLUG_INS": harness.built(FOLDER)}
        refusal = ["refuse_perf"] if self.with_timers else []
        return self.start(program(), *refusal, *steps, env=settings | env)

    def watch(self, *steps, before=(), **env):
        """What a viewer gets of the steps, which are sampled from their very start."""
        process = self.launch(*before, "start", "wait", "sampling=1", *steps, **env)
        viewer = self.attach()
        self.resume(process)
        self.output = process.finish()
        self.pid = process.popen.pid
        return viewer.finish()

    def resume(self, process):
        self.assertEqual(process.read_line(), "waiting")
        process.write_line()

    def profiles(self, *steps, **env):
        """What the `close_profile` steps print."""
        output = self.launch(*steps, ZONECAST_LISTEN="off", **env).finish()
        return [json.loads(line) for line in output.splitlines()]

    def as_ordinary_user(self):
        """The steps that make it one."""
        self.directory.chmod(0o777)
        return [f"user={NOBODY}"] if os.geteuid() == 0 else []

    def assert_about(self, count, expected):
        """On a loaded machine, a thread can slip between the kernel's ticks that timers need.

        The clock of perf events runs on while a virtual CPU is taken away, so more may come.
        """
        slack = 40 if self.with_timers else 0
        least, most = max(1, 0.8 * expected - slack), 1.5 * expected + slack
        self.assertTrue(least <= count <= most, f"{count}, not {expected}")


def by_each_mechanism(cases):
    """Makes a test class of `cases` for perf events and for timers, in the module of `cases`."""
    module = vars(__import__(cases.__module__))
    for name in "Perf", "Timers":
        attributes = {"with_timers": name == "Timers", "__module__": cases.__module__}
        module[cases.__name__ + name] = type(cases.__name__ + name, (cases, Test), attributes)
    return cases
