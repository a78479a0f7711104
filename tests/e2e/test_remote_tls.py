"""TLS between two machines: who gets in, what each side is told, and the tunnel."""

import csv
import os
import re
from collections import Counter

import harness
import remote
from profiled import ONE_DIAGNOSTIC, Puppet, listeners, program, serials
from remote import DESK, DEVICE, saying, wait_for_phrase
from test_access import read_to_end
from viewer import PROTOCOLS, Refused, greeting


class Test(remote.Test):
    def record(self, options, host=DEVICE):
        return self.command("record", "-o", "out.zcast", *options, host)

    def assert_records(self, puppet, options, host=DEVICE, stderr=""):
        record = self.record(options, host)
        puppet.wait_for_connected()
        puppet.do("noise", 500)
        puppet.finish(stderr=stderr)
        record.finish(stderr=saying("wrote out.zcast"))
        self.assertEqual(self.zone_counts("out.zcast"), {"noise": 500})
        (self.directory / "out.zcast").unlink()

    def assert_refused(self, settings, options, program_says, command_says):
        puppet = self.device_puppet(**settings)
        self.record(options).finish(1, saying(command_says, "nothing was recorded"))
        wait_for_phrase(puppet, "refused")
        self.assertEqual(puppet.stats().bytes, 0)
        puppet.finish(stderr=saying(f"refused {DESK}: .*{program_says}"))

    def assert_door_closed(self, settings, phrase):
        puppet = self.puppet(**settings)
        puppet.do("ticks", 10)
        self.assertEqual((puppet.do("port"), listeners()), (0, set()))
        self.assertRegex(puppet.stderr, phrase)
        puppet.finish(stderr=ONE_DIAGNOSTIC)
        return puppet.stderr

    def s_client(self, *options):
        """Returns what it has said about the handshake, and the first byte after a hello."""
        command = harness.installed("openssl"), "s_client", "-brief", "-connect", f"{DEVICE}:8086"
        client = self.start(*command, *options)
        client.popen.stdin.write(greeting(1234))
        answer = client.popen.stdout.read(1)
        client.kill()
        return client.stderr, answer

    def assert_host_undisturbed(self, settings, options):
        for order in "before", "after":
            with self.subTest(order):
                with self.on_device():
                    env = settings | {"ZONECAST_LISTEN": DEVICE}
                    host = self.start(program("openssl-host"), order, env=env)
                self.assertEqual(host.read_line(), "started=0 errors_kept=1 usable=1")
                record = self.record([*options, "--force"])
                wait_for_phrase(record, "recording")
                host.finish()
                record.finish(stderr=saying(r"stops\nzonecast: wrote"))
                self.assertEqual(self.zone_counts("out.zcast"), {"last": 100000, "exit handler": 1})


class Token(Test):
    def setUp(self):
        super().setUp()
        self.settings, self.options = self.token()
        self.file = self.directory / "token"
        self.secret = self.file.read_text().strip()

    def test_record_speaks_it(self):
        puppet = self.device_puppet(**self.settings)
        self.assert_records(puppet, self.options)
        self.assertRegex(self.secret, r"\A[0-9a-f]{64}\Z")

    def test_files_as_people_save_them(self):
        (self.directory / "saved").write_bytes(f"\ufeff {self.secret.upper()}\r\n\r\n".encode())
        self.file.write_text(self.secret)
        self.assert_records(self.device_puppet(ZONECAST_TOKEN_FILE="saved"), self.options)

    def test_a_wrong_token_is_named_on_both_sides(self):
        other = self.token("other")[1]
        self.assert_refused(self.settings, other, "a different token", "a different token")

    def test_a_plain_command_is_told_so(self):
        self.assert_refused(self.settings, [], "does not speak TLS", "wants TLS")

    def test_a_plain_program_is_not_accepted(self):
        puppet = self.device_puppet()
        self.record(self.options).finish(1, saying("is TLS set there"))
        puppet.finish()

    def test_a_plain_viewer_gets_no_byte(self):
        puppet = self.device_puppet(**self.settings)
        connection = self.dial_device()
        connection.sendall(greeting(76))
        self.assertEqual(read_to_end(connection), b"")
        self.assert_records(puppet, self.options, stderr=saying("zonecast tunnel"))

    def test_a_bad_file_closes_the_door(self):
        self.assert_door_closed({"ZONECAST_TOKEN_FILE": "absent"}, "absent: No such file")
        self.assert_door_closed({"ZONECAST_TOKEN_FILE": ""}, "ZONECAST_TOKEN_FILE.*empty")
        said = self.assert_door_closed({"ZONECAST_TOKEN_FILE": self.secret}, "name of a file")
        self.file.write_text(self.secret[:32])
        said += self.assert_door_closed(self.settings, "too short")
        self.assertNotIn(self.secret[:32], said)
        self.record(self.options).finish(1, saying("too short"))

    def test_a_set_gid_program_does_not_listen_without_the_token_that_it_ignores(self):
        sanitized = b"san_init" in program("stacks/host-static").read_bytes()
        if os.geteuid() != 0 or harness.EMULATED or sanitized:
            self.skipTest("it takes root outside a user namespace, and no sanitizer")
        set_gid = harness.installed("setpriv"), "--egid=1", "--keep-groups"
        host = self.start(*set_gid, program("stacks/host-static"), env=self.settings, kind=Puppet)
        self.assertEqual((host.do("port"), listeners()), (0, set()))
        host.finish(stderr=saying("set-uid"))

    def test_openssl_shakes_hands_with_forward_secrecy(self):
        puppet = self.device_puppet(**self.settings)
        said, answer = self.s_client("-psk", self.secret, "-psk_identity", "zonecast")
        self.assertRegex(said, r"(?s)Protocol version: TLSv1.3.*Server Temp Key")
        self.assertEqual(answer, b"\2")
        self.assertEqual(self.s_client()[1], b"")
        self.assertEqual(self.s_client("-tls1_2", "-psk", self.secret)[1], b"")
        puppet.finish(stderr=saying("protocol 1234", "did not offer the token", "TLS 1.3"))

    def test_the_real_viewer_through_the_tunnel(self):
        capture_tool = harness.installed("tracy-capture-0.13.1")
        export_tool = harness.installed("tracy-csvexport-0.13.1")
        tunnel = self.tunnel(*self.options, DEVICE)
        capture = self.start(capture_tool, "-a", "127.0.0.1", "-o", "out.tracy")
        puppet = self.device_puppet(**self.settings)
        puppet.wait_for_connected()
        puppet.do("moving_fibers", 200)
        puppet.do("noise", 2000)
        puppet.finish()
        self.assertNotIn("failure", capture.finish())
        self.interrupt(tunnel, f"joining a viewer to {DEVICE}")
        counts = Counter()
        for row in csv.DictReader(self.output_of(export_tool, "out.tracy").splitlines()):
            counts[row["name"]] += int(row["counts"])
        expected = {"work": 8, "visit": 1600, "task": 1604, "step": 1600, "noise": 2000}
        self.assertEqual({name: counts[name] for name in expected}, expected)

    def test_four_dialects_at_once_and_a_slow_one_slows_no_other(self):
        puppet = self.device_puppet(**self.settings)
        tunnel = self.tunnel(*self.options, DEVICE)
        slow, *others = viewers = [self.attach(protocol=protocol) for protocol in PROTOCOLS]
        with self.assertRaises(Refused) as refusal:
            self.attach()
        self.assertEqual(refusal.exception.status, 3)
        with slow.stalled():
            puppet.do("noise", 5000)
            for viewer in others:
                viewer.wait_for(lambda capture: len(capture.zones) >= 5000)
        slow.wait_for(lambda capture: len(capture.zones) >= 5000)
        puppet.finish(stderr=saying("4 are attached"))
        for viewer in viewers:
            self.assertEqual(serials(viewer.finish(), "noise"), [*range(5000)])
        self.interrupt(tunnel)

    def test_the_tunnel_names_a_wrong_token(self):
        puppet = self.device_puppet(**self.settings)
        tunnel = self.tunnel(*self.token("other")[1], DEVICE)
        with self.assertRaises(Refused):
            self.attach()
        self.interrupt(tunnel, "a different token")
        puppet.finish(stderr=saying("a different token"))

    def test_rude_peers_keep_nobody_out(self):
        puppet = self.device_puppet(**self.settings)
        for garbage in [b"", b"\x16", b"\x16\3\1\x3f\xff\1", b"\x16\3\1\0\5" + bytes(5)] * 30:
            self.dial_device().sendall(garbage)
        self.assert_records(puppet, self.options, stderr=saying())
        self.assertLessEqual(puppet.stderr.count("\n"), 20)

    def test_a_host_with_its_own_openssl(self):
        self.assert_host_undisturbed(self.settings, self.options)

    def test_a_handshake_at_the_exit_of_a_host_with_its_own_openssl(self):
        with self.on_device():
            env = self.settings | {"ZONECAST_LISTEN": DEVICE, "TRACY_NO_EXIT": 1}
            host = self.start(program("openssl-host"), "before", env=env)
        host.read_line()
        host.popen.stdin.close()
        host.read_line()
        self.record(self.options).finish(stderr=saying("wrote"))
        host.finish()
        self.assertEqual(self.zone_counts("out.zcast")["last"], 100000)

    def test_a_host_that_closes_our_descriptors_is_dialled_in_again(self):
        self.skip_under("tsan", "reports the closing of another thread's descriptor as a race")
        record = self.command(
            "record", "-o", "out.zcast", *self.options, "--accept", DESK, ready="waiting"
        )
        puppet = self.device_puppet(**self.settings, ZONECAST_CONNECT=DESK)
        wait_for_phrase(record, "recording puppet")
        puppet.do("close_all", 3)
        puppet.do("ticks", 9)
        wait_for_phrase(record, "recording puppet", 2)
        puppet.finish()
        self.interrupt(record, "wrote out-2.zcast")
        self.assertEqual(self.zone_counts("out-2.zcast"), {"tick": 9})

    def test_a_forked_child_stays_off_and_a_restart_works(self):
        # What the parent's thread had allocated looks lost in the child.
        puppet = self.device_puppet(**self.settings, LSAN_OPTIONS="detect_leaks=0")
        tunnel = self.tunnel(*self.options, DEVICE)
        viewer = self.attach()
        self.assertEqual(puppet.do("in_child", "zone", "child", ";", "port"), [0, 0])
        puppet.do("zone", "parent")
        puppet.do("stop")
        self.assertEqual(viewer.finish().zones.paths(), ["parent"])
        self.assertEqual(puppet.do("start_without_options"), 0)
        self.assert_records(puppet, self.options)
        self.interrupt(tunnel)


class Certificates(Test):
    def setUp(self):
        super().setUp()
        self.need_tls()
        self.issue("ca")
        self.settings = self.issue("device", "ca", f"IP:{DEVICE},DNS:localhost")[0]
        self.options = self.issue("desk", "ca", f"IP:{DESK}")[1]

    def issue(self, name, signer=None, names=None, days=1):
        """Returns settings and options, both of which trust "ca"."""

        def openssl(words):
            command = harness.installed("openssl"), *words.split()
            self.output_of(*command, stderr=re.compile("(?s).*"))

        request = f"req -newkey ed25519 -noenc -keyout {name}.key -subj /CN={name}"
        if signer:
            openssl(f"{request} -addext subjectAltName={names} -out {name}.csr")
            openssl(
                f"x509 -req -in {name}.csr -CA {signer}.pem -CAkey {signer}.key -days {days} "
                f"-copy_extensions copy -out {name}.pem"
            )
        else:
            openssl(f"{request} -x509 -out {name}.pem")
        files = {"cert": f"{name}.pem", "key": f"{name}.key", "ca": "ca.pem"}
        settings = {f"ZONECAST_TLS_{kind.upper()}": file for kind, file in files.items()}
        return settings, [f"--tls-{kind}={file}" for kind, file in files.items()]

    def test_by_address_and_by_name(self):
        self.assert_records(self.device_puppet(**self.settings), self.options)
        puppet = self.puppet(**self.settings)
        puppet.do("port")
        self.assert_records(puppet, self.options, "localhost")

    def test_expiry_is_named_on_both_sides(self):
        settings, options = self.issue("old", "ca", f"IP:{DEVICE}", days=-1)
        ours, its = "our certificate has expired", "its certificate is no good: .* has expired"
        self.assert_refused(settings, self.options, ours, its)
        self.assert_refused(self.settings, options, its, ours)

    def test_a_wrong_host_name_is_named_on_both_sides(self):
        settings = self.issue("elsewhere", "ca", "DNS:elsewhere.invalid")[0]
        self.assert_refused(settings, self.options, "our .* host name", "its .* host name")
        puppet = self.puppet(**settings)
        self.assertEqual(puppet.do("port"), harness.PORT)
        self.record(self.options, "localhost").finish(1, saying("its .* host name"))
        wait_for_phrase(puppet, "host name")
        puppet.finish(stderr=ONE_DIAGNOSTIC)

    def test_another_ca_or_a_token_is_refused(self):
        self.issue("rogue")
        options = self.issue("stranger", "rogue", f"IP:{DESK}")[1]
        self.assert_refused(self.settings, options, "no good: unable to get", "does not trust")
        self.assert_refused(self.settings, self.token()[1], "uses a token", "uses certificates")

    def test_openssl_needs_a_certificate(self):
        puppet = self.device_puppet(**self.settings)
        said, answer = self.s_client("-CAfile", "ca.pem", "-cert", "desk.pem", "-key", "desk.key")
        self.assertRegex(said, r"(?s)TLSv1.3.*Verification: OK")
        self.assertEqual((answer, self.s_client()[1]), (b"\2", b""))
        puppet.finish(stderr=saying("protocol 1234", "no certificate"))

    def test_a_bad_file_closes_the_door(self):
        for name, file, phrase in [
            ("KEY", "absent", "cannot read the key file"),
            ("KEY", "desk.key", "does not belong"),
            ("CERT", "device.key", "no certificate"),
            ("CA", ".", "Is a directory"),
        ]:
            self.assert_door_closed(self.settings | {f"ZONECAST_TLS_{name}": file}, phrase)
        self.assert_door_closed({"ZONECAST_TLS_CERT": "device.pem"}, "all needed")

    def test_a_program_that_dials_checks_the_host_name(self):
        options = self.issue("elsewhere", "ca", "DNS:elsewhere.invalid")[1]
        puppet = self.device_puppet(**self.settings, ZONECAST_CONNECT=DESK)
        record = self.command("record", "-o", "out.zcast", *options, "--accept", DESK)
        wait_for_phrase(record, "host name")
        self.interrupt(record, f"refused {DEVICE}", status=1)
        record = self.command("record", "-o", "out.zcast", *self.options, "--accept", DESK)
        puppet.wait_for_connected()
        puppet.do("ticks", 7)
        puppet.finish(stderr=saying("its certificate is not for the host name"))
        self.interrupt(record, "wrote out-1.zcast")
        self.assertEqual(self.zone_counts("out-1.zcast"), {"tick": 7})

    def test_a_host_with_its_own_openssl(self):
        self.assert_host_undisturbed(self.settings, self.options)


if __name__ == "__main__":
    harness.main()
