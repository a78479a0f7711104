"""Between two machines: plain use, discovery, dialling out, and peers that are rude."""

import os
import signal
import socket
import struct
from contextlib import suppress
from pathlib import Path

import harness
import remote
from harness import PORT
from profiled import ONE_DIAGNOSTIC, listeners, program, serials
from remote import DESK, DEVICE, DEVICE6, saying, wait_for_phrase
from viewer import Query, Refused, greeting

ANNOUNCEMENT = struct.Struct("<HHIQi")


def resident_mib(process):
    pages = Path(f"/proc/{process.popen.pid}/statm").read_text().split()[1]
    return int(pages) * os.sysconf("SC_PAGESIZE") / 2**20


class Plain(remote.Test):
    def test_any_address_of_either_family(self):
        self.add_ipv6()
        for listen, host in (DEVICE, DEVICE), ("0.0.0.0", DEVICE), (DEVICE6, DEVICE6), ("::", DEVICE):
            with self.subTest(listen):
                puppet = self.device_puppet(ZONECAST_LISTEN=listen)
                viewer = self.attach(connection=self.dial_device(host))
                puppet.do("zone", "far")
                self.assertEqual(self.finish(puppet, viewer).zones.paths(), ["far"])

    def test_floods_of_connections_and_queries_keep_no_viewer_out(self):
        puppet = self.device_puppet()
        for opening in [b"", b"Tracy", b"\xff" * 100] * 40:
            self.dial_device().sendall(opening)
        before = resident_mib(puppet)
        flooder = self.dial_device()
        flooder.sendall(greeting(76))
        flooder.settimeout(0.5)
        with suppress(TimeoutError):  # It reads no answer, so it may be read no further.
            for _ in range(250):
                flooder.sendall(Query.STRING.encode() * 10000)
        self.assertLess(resident_mib(puppet) - before, 16)
        viewer = self.attach(connection=self.dial_device())
        flooder.close()
        puppet.do("zone", "served")
        self.assertEqual(self.finish(puppet, viewer).zones.paths(), ["served"])

    def test_a_viewer_that_takes_nothing_gives_up_its_seat(self):
        puppet = self.puppet()
        for _ in range(4):
            self.deaf_viewer(puppet.do("port"))
        puppet.do("noise", 2000)

        def attach():
            with suppress(Refused):
                return self.attach()

        viewer = harness.wait_until(attach, "a seat")
        viewer.wait_for(lambda capture: len(capture.zones) >= 2000)
        self.assertEqual(serials(viewer.capture, "noise"), [*range(2000)])
        puppet.kill()


class Discovery(remote.Test):
    def ear(self):
        ear = self.enterContext(socket.socket(type=socket.SOCK_DGRAM))
        ear.settimeout(harness.DEADLINE)
        ear.bind(("", PORT))
        return ear

    def hear(self, ear):
        """The sender, port, protocol, process id, presence and name."""
        data, (sender, _) = ear.recvfrom(100)
        form, port, protocol, pid, age = ANNOUNCEMENT.unpack_from(data)
        self.assertEqual(form, 3)
        return sender, port, protocol, pid, age >= 0, data[ANNOUNCEMENT.size :]

    def assert_silent(self, ear):
        ear.setblocking(False)
        self.assertRaises(BlockingIOError, ear.recv, 100)

    def test_appears_names_the_last_protocol_and_withdraws(self):
        ear = self.ear()
        for listen in DEVICE, "0.0.0.0", "::":
            with self.subTest(listen):
                puppet = self.device_puppet(ZONECAST_LISTEN=listen)
                pid = puppet.popen.pid
                self.assertEqual(self.hear(ear), (DEVICE, PORT, 76, pid, True, b"puppet\0"))
                self.finish(puppet, self.attach(protocol=82, connection=self.dial_device()))
                while (last := self.hear(ear))[4]:
                    pass
                self.assertEqual(last, (DEVICE, PORT, 82, pid, False, b"puppet\0"))

    def test_loopback_stays_on_loopback(self):
        far = self.ear()
        with self.on_device():
            near = self.ear()
            remote.ip(f"route add default via {DESK}")
        puppet = self.device_puppet(ZONECAST_LISTEN="127.0.0.1:9000", ZONECAST_ANNOUNCE=69)
        self.assertEqual(self.hear(near)[:3], ("127.0.0.1", 9000, 69))
        puppet.finish()
        self.assert_silent(far)

    def test_silent_when_off_or_with_tls(self):
        ear = self.ear()
        self.device_puppet(ZONECAST_ANNOUNCE="off").finish()
        self.device_puppet(ZONECAST_ANNOUNCE="of").finish(stderr=ONE_DIAGNOSTIC)
        self.assert_silent(ear)
        self.device_puppet(**self.token()[0]).finish()
        self.assert_silent(ear)

    def test_list_shows_a_program_that_has_ended_and_waits_for_a_viewer(self):
        puppet = self.puppet(TRACY_NO_EXIT="1")
        puppet.do("ticks", 1)
        puppet.popen.stdin.close()
        self.assertIn("puppet", self.command("list", "--seconds", 3).finish())
        puppet.kill()

    def test_list_shows_who_is_left_and_tames_names(self):
        listing = self.command("list", "--seconds", 2)
        harness.wait_until(lambda: ":1F96 " in Path("/proc/self/net/udp").read_text(), "its socket")
        listing.popen.send_signal(signal.SIGSTOP)  # So that the rest may take any time.
        puppet = self.device_puppet()
        self.device_puppet().finish()
        with socket.socket(type=socket.SOCK_DGRAM) as sender:
            header = ANNOUNCEMENT.pack(3, 9000, 82, 5, 3723)
            for datagram in b"", header, header + b"x" * 65, header + b"\x1b[2J\n\xff\0":
                sender.sendto(datagram, ("127.0.0.1", PORT))
        listing.popen.send_signal(signal.SIGCONT)
        rows = [row.split() for row in listing.finish().strip().splitlines()[2:]]
        self.assertEqual(rows[0], ["127.0.0.1:9000", "5", "82", "1:02:03", r"\x1b[2J\n\xff"])
        self.assertEqual(
            [row[:3] + row[4:] for row in rows[1:]],
            [[f"{DEVICE}:{PORT}", str(puppet.popen.pid), "76", "puppet"]],
        )


class DialOut(remote.Test):
    def accept(self, *options, at=DESK):
        return self.command("record", "-o", "run.zcast", "--accept", at, *options, ready="waiting")

    def test_one_record_takes_many_programs(self):
        settings, options = self.token()
        (self.directory / "run-2.zcast").write_text("old")
        record = self.accept(*options)
        puppets = [self.device_puppet(**settings, ZONECAST_CONNECT=DESK) for _ in range(6)]
        for count, puppet in enumerate(puppets, 1):
            puppet.do("ticks", count)
            puppet.wait_for_connected()
        with self.on_device():
            self.assertEqual(listeners(), set())
        for puppet in puppets[:3]:
            puppet.finish()
        wait_for_phrase(record, "recording puppet", 6)
        self.interrupt(record)
        self.assertNotIn("lacks", record.stderr)
        for puppet in puppets[3:]:
            puppet.finish(stderr=saying())
        counts = [self.zone_counts(f"run-{n}.zcast")["tick"] for n in (1, 3, 4, 5, 6, 7)]
        self.assertCountEqual(counts, range(1, 7))
        self.assertEqual((self.directory / "run-2.zcast").read_text(), "old")

    def test_a_file_that_cannot_be_made_costs_only_its_own_program(self):
        (self.directory / "out").mkdir()
        record = self.command("record", "-o", "out/run.zcast", "--accept", DESK)
        first = self.device_puppet(ZONECAST_CONNECT=DESK)
        wait_for_phrase(record, "recording puppet")
        (self.directory / "out").rename(self.directory / "moved")
        second = self.device_puppet(ZONECAST_CONNECT=DESK)
        wait_for_phrase(record, "cannot write to")
        second.kill()
        first.do("ticks", 7)
        first.finish(stderr=saying())
        self.interrupt(record, status=1)
        self.assertEqual(self.zone_counts("moved/run-1.zcast"), {"tick": 7})

    def test_retries_until_someone_waits_and_looks_names_up(self):
        puppet = self.puppet(ZONECAST_CONNECT="localhost:9000")
        puppet.do("ticks", 5)
        wait_for_phrase(puppet, "still trying")
        record = self.accept(at=9000)
        puppet.wait_for_connected()
        puppet.finish(stderr=ONE_DIAGNOSTIC)
        self.interrupt(record, "wrote run-1.zcast")
        self.assertEqual(self.zone_counts("run-1.zcast"), {"tick": 5})

    def test_a_program_that_ends_at_once_is_caught(self):
        settings, options = self.token()
        record = self.accept(*options)
        with self.on_device():
            self.output_of(program("at-once"), env=settings | {"ZONECAST_CONNECT": DESK})
        self.interrupt(record, "wrote run-1.zcast")
        self.assertTrue(self.zone_counts("run-1.zcast"))

    def test_a_wrong_token_is_named_on_both_sides(self):
        record = self.accept(*self.token("other")[1])
        puppet = self.device_puppet(**self.token()[0], ZONECAST_CONNECT=DESK)
        for process in record, puppet:
            wait_for_phrase(process, "a different token")
        puppet.finish(stderr=ONE_DIAGNOSTIC)
        self.interrupt(record, "nothing was recorded", status=1)

    def test_strangers_keep_no_program_out_and_leave_no_file(self):
        record = self.accept()
        for opening in [b"", b"\1", b"\1garbage" * 9] * 40:
            self.enterContext(socket.create_connection((DESK, PORT))).sendall(opening)
        puppet = self.device_puppet(ZONECAST_CONNECT=DESK)
        puppet.do("ticks", 5)
        puppet.wait_for_connected()
        puppet.finish()
        self.interrupt(record, "wrote run-1.zcast")
        self.assertEqual(os.listdir(self.directory), ["run-1.zcast"])

    def test_viewers_in_turn_through_the_tunnel(self):
        settings, options = self.token()
        tunnel = self.tunnel(*options, "--accept", f"{DESK}:9000")
        puppet = self.device_puppet(**settings, ZONECAST_CONNECT=f"{DESK}:9000")
        puppet.do("zone", "early")
        wait_for_phrase(tunnel, "waits for a viewer")
        first = self.attach()
        first.wait_for(lambda capture: capture.zones.paths() == ["early"])
        first.leave()
        self.assertEqual(self.finish(puppet, self.attach(protocol=82)).zones.paths(), ["early"])
        self.interrupt(tunnel)


if __name__ == "__main__":
    harness.main()
