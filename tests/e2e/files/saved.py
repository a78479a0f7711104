"""Tests of a puppet that writes files, and the reading of those files."""

import ctypes
import os
import re
import unittest

import profiled
import recording


def said(*patterns):
    """The whole of stderr: one diagnostic for each pattern."""
    return re.compile("".join(f"zonecast: {pattern}\n" for pattern in patterns))


class Saved:
    """What `zonecast dump` finds in a file."""

    def __init__(self, output):
        self.events = [recording.parse(line) for line in output.splitlines()]
        self.pid = self.events[0]["pid"]
        self.summary = self.events[-1]

    def of(self, kind, field):
        return [event[field] for event in self.events if event["event"] == kind]

    @property
    def zones(self):
        return self.of("zone_begin", "name")

    @property
    def serials(self):
        """The numbers that the puppet's `ticks` and `noise` give their zones."""
        return self.of("zone_value", "value")


class Test(profiled.Test):
    def read(self, name, complete=True, missed=False):
        """The file must be private, and have no fault but those that are named."""
        self.assertEqual((self.directory / name).stat().st_mode & 0o777, 0o600)
        warning = "" if complete else said(".*")
        saved = Saved(self.output_of(recording.zonecast(), "dump", name, stderr=warning))
        faults = {key: saved.summary[key] for key in ("drops", "repairs", "damaged_bytes")}
        self.assertFalse(any(faults.values()), faults)
        self.assertEqual((saved.summary["complete"], saved.summary["missed"] > 0), (complete, missed))
        return saved

    def report(self, name):
        return recording.parse(self.output_of(recording.zonecast(), "report", "--json", name))

    def names(self, directory="."):
        return sorted(path.name for path in (self.directory / directory).iterdir())

    def small_disk(self, size):
        """Mounts a file system of that size at "disk", where only this test and its children see it."""
        libc = ctypes.CDLL(None, use_errno=True)
        new_mounts, recursively_private, lazily = 0x20000, 0x44000, 2
        path = bytes(self.directory / "disk")
        os.mkdir(path)
        if (
            libc.unshare(new_mounts)
            or libc.mount(None, b"/", None, recursively_private, None)
            or libc.mount(b"none", path, b"tmpfs", 0, f"size={size}".encode())
        ):
            raise unittest.SkipTest(f"cannot mount a tmpfs: {os.strerror(ctypes.get_errno())}")
        self.addCleanup(libc.umount2, path, lazily)
