"""What every end-to-end test stands on: a private network, and child processes with deadlines.

A test file derives its cases from Test and ends in main(). To run one by hand:

    ZONECAST_BUILD_DIR=build python3 tests/e2e/test_api.py [-k PATTERN]
"""

import ctypes
import fcntl
import os
import platform
import re
import select
import shutil
import socket
import struct
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

DEADLINE = 30  # Seconds for any one wait. Only a test that fails takes that long.
PORT = 8086  # The first that a client tries, and free at the start of every test.

CLOCK_SOURCES = Path("/sys/devices/system/clocksource/clocksource0/available_clocksource")
EMULATED = "ZONECAST_EMULATED" in os.environ  # By `./dev aarch64`.
IS_X86 = platform.machine() == "x86_64" and not EMULATED
COUNTER_IS_TRUSTED = not IS_X86 or "tsc" in CLOCK_SOURCES.read_text().split()

# What is on stderr because of the machine, whatever the test.
_NOISE = re.compile(
    r"(?m)^qemu: uncaught target signal.*\n"
    # The leak check of a forked child looks for its parent's threads.
    r"|^==\d+==Running thread \d+ was not suspended.*\n"
    + ("" if COUNTER_IS_TRUSTED else r"|^zonecast: .*using CLOCK_MONOTONIC.*\n")
)

_CLONE_NEWUSER = 0x10000000
_CLONE_NEWNET = 0x40000000
_SIOCSIFFLAGS = 0x8914
_IFF_UP = 1
_MESON_SKIP = 77


def built(path):
    """The file at `path` in the build directory, such as "cli/zonecast"."""
    return Path(os.environ["ZONECAST_BUILD_DIR"]).resolve() / path


def installed(name):
    """The program of that name on PATH. Skips the test if there is none."""
    path = shutil.which(name)
    if not path:
        raise unittest.SkipTest(f"{name} is not on PATH")
    return path


def wait_until(condition, what):
    """Polls for a state that nothing announces, and returns the condition's first true value."""
    deadline = time.monotonic() + DEADLINE
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"timed out waiting for {what}")
        time.sleep(0.005)
    return value


def _enter_private_network():
    """Moves to a new network that has only loopback, since Tracy's programs broadcast."""
    unshare = ctypes.CDLL(None, use_errno=True).unshare
    if unshare(_CLONE_NEWNET) != 0:
        uid, gid = os.geteuid(), os.getegid()
        if unshare(_CLONE_NEWUSER | _CLONE_NEWNET) != 0:
            reason = os.strerror(ctypes.get_errno())
            raise unittest.SkipTest(f"cannot make a network namespace: {reason}")
        Path("/proc/self/setgroups").write_text("deny")
        Path("/proc/self/uid_map").write_text(f"{uid} {uid} 1")
        Path("/proc/self/gid_map").write_text(f"{gid} {gid} 1")
    with socket.socket() as control:
        fcntl.ioctl(control, _SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", _IFF_UP))


class Process:
    """A child with pipes for its input and output. Make one with Test.start()."""

    def __init__(self, argv, env, cwd):
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("ZONECAST_", "TRACY_", "SUDO_"))
        }
        # Samples differ from run to run. A test that wants the default sets this to None.
        inherited["ZONECAST_SAMPLE_HZ"] = "0"
        # GCC 12's leak check can crash on the thread-local data of a library that was loaded late.
        inherited["ASAN_OPTIONS"] = "intercept_tls_get_addr=0:" + inherited.get("ASAN_OPTIONS", "")
        self._argv = [str(word) for word in argv]
        self._unread = b""
        self._stderr = tempfile.TemporaryFile()
        self.checked = False
        self.popen = subprocess.Popen(
            self._argv,
            env={
                name: str(value) for name, value in (inherited | env).items() if value is not None
            },
            cwd=cwd,
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._stderr,
        )

    @property
    def stderr(self):
        """All that it has written there so far."""
        return _NOISE.sub("", os.pread(self._stderr.fileno(), 1 << 20, 0).decode(errors="replace"))

    def write_line(self, line=""):
        self.popen.stdin.write(f"{line}\n".encode())

    def read_line(self):
        deadline = time.monotonic() + DEADLINE
        while b"\n" not in self._unread:
            if not self._read_some(deadline):
                self._fail("closed its output where a line was expected")
        line, _, self._unread = self._unread.partition(b"\n")
        return line.decode()

    def finish(self, status=0, stderr=""):
        """Closes its input, waits for its end, and returns the output that was not yet read.

        The exit status must be `status`. `stderr` is the exact text, or a compiled pattern that
        matches all of it. A sanitizer's report fails one or the other.
        """
        self.checked = True
        self.popen.stdin.close()
        deadline = time.monotonic() + DEADLINE
        while self._read_some(deadline):
            pass
        try:
            self.popen.wait(DEADLINE)
        except subprocess.TimeoutExpired:
            self._fail("did not end")
        if self.popen.returncode != status:
            self._fail(f"ended with status {self.popen.returncode}, not {status}")
        if not re.fullmatch(re.escape(stderr) if isinstance(stderr, str) else stderr, self.stderr):
            self._fail(f"should have written {stderr!r} to stderr")
        return self._unread.decode(errors="replace")

    def kill(self):
        self.checked = True
        self.popen.kill()
        self.popen.wait(DEADLINE)

    def close(self):
        """Kills it if need be. What it wrote to stderr fails the test, unless that was checked."""
        unchecked = "" if self.checked else self.stderr
        self.kill()
        for stream in self.popen.stdin, self.popen.stdout, self._stderr:
            stream.close()
        if unchecked:
            raise AssertionError(f"{self._argv[0]} wrote to stderr:\n{unchecked}")

    def _read_some(self, deadline):
        if not select.select([self.popen.stdout], [], [], max(0, deadline - time.monotonic()))[0]:
            self._fail("timed out")
        data = self.popen.stdout.read(1 << 16)
        self._unread += data
        return bool(data)

    def _fail(self, what):
        self.checked = True
        raise AssertionError(f"{' '.join(self._argv)} {what}; its stderr:\n{self.stderr}")


class Test(unittest.TestCase):
    """Gives each test a network and a directory of its own, and leaves no process behind."""

    maxDiff = 4000

    def setUp(self):
        _enter_private_network()
        directory = tempfile.TemporaryDirectory(prefix="zonecast-test-")
        self.addCleanup(directory.cleanup)
        self.directory = Path(directory.name)

    def start(self, *argv, env=None, kind=Process):
        """Starts a program in self.directory, with no profiler setting but those in `env`."""
        process = kind(argv, env or {}, self.directory)
        self.addCleanup(process.close)
        return process

    def output_of(self, *argv, env=None, status=0, stderr=""):
        """Runs a program to its end. See Process.finish()."""
        return self.start(*argv, env=env).finish(status, stderr)


def main():
    """Runs the calling file's tests. If all of them were skipped, tells Meson so."""
    result = unittest.main(exit=False, verbosity=2).result
    if not result.wasSuccessful() or not result.testsRun:
        sys.exit(1)
    sys.exit(_MESON_SKIP if len(result.skipped) >= result.testsRun else 0)
