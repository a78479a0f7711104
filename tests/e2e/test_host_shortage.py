"""No memory, disk, descriptors, ports or trusted counter: one line, and the program goes on."""

import re
import resource
import socket

import harness
import hosting
from harness import PORT
from hosting import paths, proc, status_field
from profiled import Puppet, listeners, notices, program, serials

FLOOD = 4096  # Zones of the puppet's `noise`: 16 MiB.


def one_line(pattern):
    return re.compile(f"zonecast: .*{pattern}.*\n")


def limit(puppet, kind, value):
    """None lifts the limit."""
    hard = resource.getrlimit(kind)[1]
    resource.prlimit(puppet.popen.pid, kind, (hard if value is None else value, hard))


class Shortage(hosting.Test):
    def need_a_memory_limit(self):
        self.skip_under("asan tsan", "dies when it cannot map memory")
        self.skip_if_emulated("shares the program's address space")

    def limit_memory(self, puppet, room):
        puppet.do("handled")
        used = int(status_field(proc(puppet, "status"), "VmSize").split()[0]) << 10
        limit(puppet, resource.RLIMIT_AS, used + room)

    def mounted_puppet(self, *mount, **env):
        """A puppet that alone sees the effect of mount(8) with these arguments."""
        script = f'mount {" ".join(map(str, mount))} && exec "$0"'
        argv = harness.installed("unshare"), "-rm", "sh", "-c", script, program("puppet")
        return self.start(*argv, env=env, kind=Puppet)

    def assert_goes_on_unprofiled(self, puppet, pattern):
        for command in ["macros"], ["ticks", 1000], ["flush"], ["stop"]:
            puppet.do(*command)
        self.assertEqual((puppet.do("port"), puppet.stats().events), (0, 0))
        puppet.finish(stderr=one_line(pattern + ".*; not profiling"))

    def test_no_memory_to_start(self):
        self.need_a_memory_limit()
        for room in 0, 256 << 10, 1 << 20, 4 << 20, 8 << 20:
            with self.subTest(room=room):
                puppet = self.puppet()
                self.limit_memory(puppet, room)
                self.assert_goes_on_unprofiled(puppet, "cannot")

    def test_no_memory_later(self):
        self.need_a_memory_limit()
        for room in 0, 1 << 20, 5 << 20:
            with self.subTest(room=room):
                puppet = self.puppet()
                puppet.do("begin", "outer")
                puppet.do("flush")
                self.limit_memory(puppet, room)
                puppet.do("noise", FLOOD)
                puppet.do("locations", 20000)
                puppet.do("flush")
                limit(puppet, resource.RLIMIT_AS, None)
                puppet.do("zone", "afterwards")
                puppet.do("end")
                self.assertEqual(puppet.stats().repairs, 0)
                capture = self.finish(puppet, self.attach(), stderr=one_line("out of memory"))
                self.assertEqual(paths(capture)[-1], "outer/afterwards")
                self.assertRegex(" ".join(notices(capture)), "dropped|discarded")

    def test_no_descriptors_to_start(self):
        for spare in range(3):
            with self.subTest(spare=spare):
                puppet = self.puppet()
                puppet.do("handled")
                limit(puppet, resource.RLIMIT_NOFILE, 3 + spare)
                puppet.do("zone", "first")
                limit(puppet, resource.RLIMIT_NOFILE, None)
                self.assert_goes_on_unprofiled(puppet, "Too many open files")

    def test_no_descriptor_for_a_viewer_until_later(self):
        puppet = self.puppet()
        puppet.do("ticks", 10)
        limit(puppet, resource.RLIMIT_NOFILE, 3)
        connection = self.dial()
        harness.wait_until(lambda: puppet.stderr, "the complaint")
        puppet.do("ticks", 10)
        limit(puppet, resource.RLIMIT_NOFILE, None)
        viewer = self.attach(connection=connection)
        capture = self.finish(puppet, viewer, stderr=one_line("Too many open files"))
        self.assertEqual(serials(capture, "tick"), [*range(20)])

    def test_no_port(self):
        for port in range(PORT, PORT + 20):
            self.enterContext(socket.create_server(("127.0.0.1", port)))
        self.assert_goes_on_unprofiled(self.puppet(), "8086 to 8105")
        self.assertEqual(len(listeners()), 20)

    def assert_gap_for_want_of_disk(self, puppet):
        viewer = self.attach(puppet.do("port"))
        puppet.wait_for_connected()
        with viewer.stalled():
            while not puppet.stderr:
                puppet.do("noise", FLOOD)
        puppet.do("zone", "afterwards")
        self.assertEqual(puppet.stats().drops, 0)
        capture = self.finish(puppet, viewer, stderr=one_line("backlog.*gap"))
        kept = serials(capture, "noise")
        gaps = sum(b != a + 1 for a, b in zip([-1, *kept], kept))
        self.assertEqual((paths(capture)[-1], len(notices(capture))), ("afterwards", gaps))
        self.assertGreater(gaps, 0)

    def test_a_full_disk(self):
        self.assert_gap_for_want_of_disk(
            self.mounted_puppet(
                "-t tmpfs -o size=64k none", self.directory,
                TMPDIR=self.directory, ZONECAST_HISTORY="1M",
            )
        )  # fmt: skip

    def test_a_limit_on_the_size_of_files(self):
        puppet = self.puppet(TMPDIR=self.directory, ZONECAST_HISTORY="1M")
        limit(puppet, resource.RLIMIT_FSIZE, 4096)
        self.assert_gap_for_want_of_disk(puppet)

    def test_no_trusted_counter(self):
        if not harness.IS_X86:
            self.skipTest("only x86-64 has a counter that can be distrusted")
        sources = self.directory / "sources"
        sources.write_text("hpet acpi_pm \n")
        puppet = self.mounted_puppet("--bind", sources, harness.CLOCK_SOURCES)
        viewer = self.attach(puppet.do("port"))
        least, most = puppet.do("timed_zone", 50)
        puppet.do("moving_fibers", 20)
        self.assertEqual(puppet.stats()[1:3], (0, 0))
        expected = one_line("CLOCK_MONOTONIC") if harness.COUNTER_IS_TRUSTED else ""
        capture = self.finish(puppet, viewer, stderr=expected)
        (zone,) = capture.zones.named("timed")
        self.assertIn(zone.end - zone.begin, range(least - 1000, most + 1000))
        self.assertEqual(len(capture.zones.named("step")), 160)


if __name__ == "__main__":
    harness.main()
