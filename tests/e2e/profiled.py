"""Tests of a profiled program: the puppet of programs/puppet.h, and model viewers to watch it."""

import re
import socket
from collections import namedtuple

import harness
from viewer import PROTOCOLS, Viewer, greeting

# The newest two differ most. The older ones differ from 76 only in ids and in a few records.
DIALECTS = (76, 82)

# The whole of stderr, for one fault of the profiler's.
ONE_DIAGNOSTIC = re.compile(r"zonecast: .*\n")

_LAST_THREAD_ID = 2**22

Stats = namedtuple("Stats", "events drops repairs bytes history_bytes")


def program(name):
    return harness.built("tests/e2e/programs") / name


class Puppet(harness.Process):
    def do(self, *words):
        """Runs a command to its end. Returns the number that it answers with, or a list of them."""
        self.write_line("\t".join(str(word) for word in words))
        numbers = [int(word) for word in self.read_line().split()]
        return numbers[0] if len(numbers) == 1 else numbers

    def stats(self):
        self.do("flush")
        return Stats(*self.do("stats"))

    def wait_for_connected(self, connected=True):
        harness.wait_until(lambda: self.do("is_connected") == connected, "zc_is_connected()")


def notices(capture):
    """The messages in which the profiler itself speaks."""
    return [text for text in capture.messages.texts() if text.startswith("zonecast: ")]


def sections(capture):
    """Before protocol 82 they are zones, on tracks that no thread of the kernel's can have."""
    if capture.protocol >= 82:
        return capture.sections
    return [z for z in capture.zones if not z.track.is_fiber and z.track.key > _LAST_THREAD_ID]


def serials(capture, name):
    """The numbers of the zones that the puppet's `ticks` and `noise` make."""
    return [zone.lines[0] for zone in capture.zones.named(name) if zone.lines]


def listeners():
    """The address and port of every listening socket in the test's network."""
    found = set()
    for table, family in ("tcp", socket.AF_INET), ("tcp6", socket.AF_INET6):
        try:
            with open(f"/proc/self/net/{table}") as rows:
                listening = [row.split()[1] for row in rows if row.split()[3] == "0A"]
        except FileNotFoundError:
            continue
        for address, port in (entry.split(":") for entry in listening):
            packed = b"".join(bytes.fromhex(word)[::-1] for word in re.findall(".{8}", address))
            found.add((socket.inet_ntop(family, packed), int(port, 16)))
    return found


class Test(harness.Test):
    protocol = DIALECTS[0]

    def puppet(self, name="puppet", **env):
        return self.start(program(name), env=env, kind=Puppet)

    def is_under(self, sanitizers):
        """`sanitizers` has any of "asan" and "tsan"."""
        image = program("puppet").read_bytes()
        return any(f"__{name}_init".encode() in image for name in sanitizers.split())

    def skip_under(self, sanitizers, why):
        if self.is_under(sanitizers):
            self.skipTest(f"the sanitizer {why}")

    def new_socket(self):
        connection = self.enterContext(socket.socket())
        connection.settimeout(harness.DEADLINE)
        # A fixed buffer, so that a test knows how much it takes to fill it.
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 17)
        return connection

    def dial(self, port=harness.PORT, connection=None):
        """Connects to the port as soon as something listens there."""
        harness.wait_until(lambda: any(at == port for _, at in listeners()), f"port {port}")
        connection = connection or self.new_socket()
        connection.connect(("127.0.0.1", port))
        return connection

    def attach(self, port=harness.PORT, protocol=None, connection=None):
        """A viewer that has shaken hands, on `connection` if that is given."""
        viewer = Viewer(connection or self.dial(port), protocol or self.protocol)
        self.addCleanup(viewer.close)
        return viewer

    def deaf_viewer(self, port=harness.PORT):
        """The socket of a viewer that is accepted, and then reads nothing."""
        connection = self.dial(port)
        connection.sendall(greeting(self.protocol))
        self.assertEqual(connection.recv(1), b"\1")
        return connection

    def watched_puppet(self, name="puppet", **env):
        """A puppet that has recorded nothing yet, and its viewer."""
        puppet = self.puppet(name, **env)
        viewer = self.attach(puppet.do("port"))
        puppet.wait_for_connected()
        return puppet, viewer

    def finish(self, process, viewer, **expected):
        """Lets the program exit, and returns what the viewer got. See Process.finish()."""
        process.finish(**expected)
        return viewer.finish()


class Watched:
    """Cases that start with a puppet and its viewer."""

    def setUp(self):
        super().setUp()
        self.program, self.viewer = self.watched_puppet()
        self.do = self.program.do

    def captured(self, repairs=0, notice=None):
        """Ends the puppet. The profiler must have said nothing, or one thing matching `notice`."""
        stats = self.program.stats()
        capture = self.finish(self.program, self.viewer)
        self.assertEqual((stats.repairs, stats.drops), (repairs, 0), notices(capture))
        self.assertEqual(len(notices(capture)), notice is not None, notices(capture))
        if notice is not None:
            self.assertRegex(notices(capture)[0], notice)
        return capture


def in_each_dialect(cases, protocols=DIALECTS):
    """Makes a test class of `cases` for each dialect, in the module of `cases`."""
    module = vars(__import__(cases.__module__))
    for protocol in protocols:
        name = f"{cases.__name__}{protocol}"
        attributes = {"protocol": protocol, "__module__": cases.__module__}
        module[name] = type(name, (cases, Test), attributes)
    return cases


def in_all_protocols(cases):
    return in_each_dialect(cases, PROTOCOLS)
