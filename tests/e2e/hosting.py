"""What the tests of a difficult host share."""

import resource
from pathlib import Path

import harness
import profiled

RACING = "host/puppet-racing"

# The sanitizers would take these signals first.
_NO_HANDLERS = ":".join(f"handle_{name}=0" for name in ("segv", "sigbus", "sigfpe"))
CRASH_SETTINGS = {
    "ZONECAST_CRASH": 1,
    "ASAN_OPTIONS": "intercept_tls_get_addr=0:" + _NO_HANDLERS,
    "TSAN_OPTIONS": _NO_HANDLERS,
}


def proc(process, name):
    return Path(f"/proc/{process.popen.pid}") / name


def status_field(task, name):
    return dict(line.split(":\t", 1) for line in task.read_text().splitlines())[name].strip()


def own_threads(process):
    """The ids of the profiler's threads."""
    tasks = proc(process, "task").iterdir()
    return [int(t.name) for t in tasks if (t / "comm").read_text().startswith("zonecast")]


def paths(capture):
    """Without the profiler's own zones, which come and go with the load on the machine."""
    return [zone.path for zone in capture.zones if not zone.name.startswith("zonecast: ")]


class Test(profiled.Test):
    def setUp(self):
        super().setUp()
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    def skip_if_emulated(self, why):
        if harness.EMULATED:
            self.skipTest(f"the emulator {why}")

    def skip_threads_after_fork(self):
        self.skip_under("tsan", "cannot start a thread in the child of a threaded process")
        self.skip_if_emulated("cannot start a thread in the child of a threaded process")
