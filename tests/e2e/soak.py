"""One program for minutes on end, with threads and viewers coming and going. See `./dev soak`.

The history is small, so that it is full within the first minute. From then on memory must be flat.
"""

import itertools
import os
import shutil
import sys
import time
from pathlib import Path

import harness
import profiled
from recording import zonecast
from viewer import PROTOCOLS

HISTORY = "8M"
BEATS_PER_SECOND = 10
BEATS_PER_VISIT = 30
GROWTH_MAX_MIB = 2


class Soak(profiled.Test):
    minutes = 10

    def beat(self):
        do = self.program.do
        do("ticks", 100)
        do("noise", 10)
        do("in_thread", "zone", "short", ";", "alloc", 16, 1, ";", "free", 16)
        do("plot", "plot", time.monotonic())
        do("frame_mark")
        time.sleep(1 / BEATS_PER_SECOND)

    def work(self):
        for _ in range(BEATS_PER_VISIT):
            self.beat()

    def model_viewer(self):
        viewer = self.attach(protocol=next(self.protocols))
        self.work()
        self.program.do("message", token := str(time.monotonic()))
        numbers = profiled.serials(viewer.wait_for_message(token), "tick")
        self.assertEqual(numbers, [*range(numbers[0], numbers[0] + len(numbers))])
        viewer.leave()

    def stalled_viewer(self):
        with self.deaf_viewer():
            self.work()

    def killed_tool(self, *argv):
        tool = self.start(*argv)
        self.program.wait_for_connected()
        self.work()
        tool.kill()

    def killed_recorder(self):
        self.killed_tool(zonecast(), "record", "--force", "-o", "out.zcast")

    def killed_tracy(self):
        if tool := shutil.which("tracy-capture-0.13.1"):
            self.killed_tool(tool, "-a", "127.0.0.1", "-f", "-o", "out.tracy")

    def usage(self):
        """MiB of RSS and of address space, and descriptors."""
        directory = Path(f"/proc/{self.program.popen.pid}")
        size, resident = map(int, (directory / "statm").read_text().split()[:2])
        mib = os.sysconf("SC_PAGE_SIZE") / 2**20
        return resident * mib, size * mib, len(os.listdir(directory / "fd"))

    def test_memory_stays_flat(self):
        self.program = self.puppet(ZONECAST_HISTORY=HISTORY)
        self.program.do("start")
        self.protocols = itertools.cycle(PROTOCOLS)
        visits = self.model_viewer, self.stalled_viewer, self.killed_recorder, self.killed_tracy
        start, samples = time.monotonic(), []
        print("\nseconds  RSS MiB  address space MiB  descriptors")
        while time.monotonic() - start < 60 * self.minutes:
            for visit in visits:
                visit()
                self.program.wait_for_connected(False)
            self.work()
            samples.append(self.usage())
            print("%7d %8.1f %18.1f %12d" % (time.monotonic() - start, *samples[-1]), flush=True)

        stats = self.program.stats()
        print(f"{stats.events:,} events, {stats.bytes >> 20:,} MiB sent to viewers")
        self.assertEqual((stats.drops, stats.repairs), (0, 0))
        self.program.finish()
        half = len(samples) // 2
        for column, slack in enumerate((GROWTH_MAX_MIB, GROWTH_MAX_MIB, 1)):
            values = [sample[column] for sample in samples]
            self.assertLessEqual(min(values[-2:]), max(values[: half + 1]) + slack)


if __name__ == "__main__":
    if len(sys.argv) > 1:
        Soak.minutes = float(sys.argv.pop(1))
    harness.main()
