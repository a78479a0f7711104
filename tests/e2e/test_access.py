"""Where the client listens, whom it admits, and what it makes of a peer that talks nonsense."""

import os
import socket
from contextlib import suppress

import harness
import profiled
from harness import PORT
from profiled import ONE_DIAGNOSTIC, listeners
from viewer import Query, Refused, greeting

ALICE, BOB = 60001, 60002


def read_to_end(connection):
    data = b""
    with suppress(ConnectionResetError):
        while more := connection.recv(1 << 16):
            data += more
    return data


class Access(profiled.Test):
    def occupy(self, *ports):
        for port in ports:
            self.enterContext(socket.create_server(("127.0.0.1", port)))

    def assert_serves(self, puppet, connection=None, **expected):
        viewer = self.attach(puppet.do("port"), connection=connection)
        puppet.do("zone", "served")
        self.assertEqual(self.finish(puppet, viewer, **expected).zones.paths(), ["served"])

    def test_listens_on_loopback_only(self):
        puppet = self.puppet()
        self.assertEqual(puppet.do("port"), PORT)
        self.assertEqual(listeners() - {("::1", PORT)}, {("127.0.0.1", PORT)})
        puppet.finish()

    def test_takes_the_first_free_port(self):
        self.occupy(PORT, PORT + 2)
        first, second = self.puppet(), self.puppet()
        self.assertEqual([first.do("port"), second.do("port")], [PORT + 1, PORT + 3])
        self.assert_serves(first)
        self.assert_serves(second)

    def test_goes_on_without_a_port(self):
        self.occupy(*range(PORT, PORT + 19))
        last, unlucky = self.puppet(), self.puppet()
        self.assertEqual(last.do("port"), PORT + 19)
        unlucky.do("ticks", 10)
        self.assertEqual(unlucky.do("port"), 0)
        unlucky.finish(stderr=ONE_DIAGNOSTIC)
        last.finish()

    def test_settings_choose_the_port(self):
        for env, port in [
            ({"TRACY_PORT": 9001}, 9001),
            ({"ZONECAST_LISTEN": "127.0.0.1:9002"}, 9002),
            ({"ZONECAST_LISTEN": "127.0.0.1:9003", "TRACY_PORT": 9001}, 9003),
            ({"ZONECAST_LISTEN": "127.0.0.1"}, PORT),
        ]:
            with self.subTest(**env):
                puppet = self.puppet(**env)
                self.assertEqual(puppet.do("port"), port)
                self.assertEqual(listeners() - {("::1", port)}, {("127.0.0.1", port)})
                self.assert_serves(puppet)

    def test_listening_can_be_off(self):
        puppet = self.puppet(ZONECAST_LISTEN="off")
        puppet.do("ticks", 10)
        self.assertEqual((puppet.do("port"), listeners()), (0, set()))
        puppet.finish()

    def test_a_bad_access_setting_closes_the_door(self):
        for name, value in ("ZONECAST_LISTEN", "127.0.0.1:99999"), ("TRACY_PORT", "eighty"):
            with self.subTest(name):
                puppet = self.puppet(**{name: value})
                puppet.do("ticks", 10)
                self.assertEqual((puppet.do("port"), listeners()), (0, set()))
                self.assertIn(name, puppet.stderr)
                puppet.finish(stderr=ONE_DIAGNOSTIC)

    def puppet_of(self, user, *first, **env):
        if os.geteuid() != 0 or harness.EMULATED:
            self.skipTest("only root can act as other users, and not in a user namespace")
        puppet = self.puppet(**env)
        for command in first:
            puppet.do(command)
        puppet.do("become_user", user)
        puppet.do("port")
        return puppet

    def dial_as(self, user):
        os.seteuid(user)
        try:
            connection = self.new_socket()
        finally:
            os.seteuid(0)
        return self.dial(connection=connection)

    def assert_refuses(self, user):
        with self.assertRaises(Refused):
            self.attach(connection=self.dial_as(user))

    def test_admits_its_own_user_and_refuses_another(self):
        puppet = self.puppet_of(ALICE)
        self.assert_refuses(BOB)
        self.assert_serves(puppet, self.dial_as(ALICE), stderr=ONE_DIAGNOSTIC)

    def test_where_netlink_is_forbidden_it_checks_all_the_same(self):
        puppet = self.puppet_of(ALICE, "forbid_netlink")
        # Rows enough that the table takes several reads.
        self.occupy(*range(9000, 9100))
        self.assert_refuses(BOB)
        self.assertIn(f"refused a viewer of user {BOB}", puppet.stderr)
        self.assert_serves(puppet, self.dial_as(ALICE), stderr=ONE_DIAGNOSTIC)

    def test_admits_root(self):
        self.assert_serves(self.puppet_of(ALICE), self.dial_as(0))

    def test_under_sudo_admits_the_caller(self):
        puppet = self.puppet_of(0, SUDO_UID=ALICE)
        self.assert_refuses(BOB)
        self.assert_serves(puppet, self.dial_as(ALICE), stderr=ONE_DIAGNOSTIC)

    def test_an_unknown_protocol_gets_status_2(self):
        puppet = self.puppet()
        connection = self.dial(puppet.do("port"))
        connection.sendall(greeting(1234))
        self.assertEqual(read_to_end(connection), b"\2")
        self.assert_serves(puppet, stderr=ONE_DIAGNOSTIC)

    def test_a_garbage_handshake_gets_no_answer(self):
        puppet = self.puppet()
        for garbage in b"GET / HTTP/1.1\r\n\r\n", b"TracyPrF" + greeting(76)[8:], b"\xff" * 4096:
            connection = self.dial(puppet.do("port"))
            connection.sendall(garbage)
            self.assertEqual(read_to_end(connection), b"")
        self.assert_serves(puppet)

    def test_half_a_handshake_keeps_no_viewer_out(self):
        puppet = self.puppet()
        self.dial(puppet.do("port")).close()
        self.dial().sendall(greeting(76)[:5])
        self.assertEqual(puppet.do("is_connected"), 0)
        self.assert_serves(puppet)

    def test_unknown_handles_are_answered_and_never_followed(self):
        puppet, viewer = self.watched_puppet()
        kinds = Query.STRING, Query.THREAD_NAME, Query.PLOT_NAME, Query.FRAME_NAME, Query.FIBER_NAME
        handles = 0xFFFFFF, 0xDEADBEEF, 0x7FFF_0000_0000, 2**63, 2**64 - 1
        answers = []
        for handle in handles:
            for kind in *kinds, Query.SOURCE_LOCATION:
                viewer.ask(kind, handle, answers.append)
        viewer.wait_for(lambda _: len(answers) == 6 * len(handles))
        puppet.do("zone", "served")
        self.assertEqual(self.finish(puppet, viewer).zones.paths(), ["served"])

    def test_an_unknown_query_ends_that_connection_only(self):
        puppet = self.puppet()
        connection = self.deaf_viewer(puppet.do("port"))
        connection.sendall(b"\xee" * len(Query.STRING.encode()))
        read_to_end(connection)
        self.assert_serves(puppet, stderr=ONE_DIAGNOSTIC)


if __name__ == "__main__":
    harness.main()
