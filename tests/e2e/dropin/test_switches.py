"""Tracy's switches keep their meaning, whether compiled into the program or in its environment."""

import socket
import subprocess

import harness
import profiled
from profiled import listeners


class Switched(harness.Process):
    def do(self, letters=""):
        """Whether it is then started, and connected. See switched.c."""
        self.write_line(letters)
        return tuple(int(word) for word in self.read_line().split())


class Switches(profiled.Test):
    def switched(self, name, **env):
        return self.start(harness.built(f"tests/e2e/dropin/dropin-{name}"), env=env, kind=Switched)

    def watch(self, process, port=harness.PORT):
        """What a viewer gets that comes now, and stays for one recording."""
        viewer = self.attach(port)
        harness.wait_until(lambda: process.do() == (1, 1), "the connection")
        process.do("r")
        return self.finish(process, viewer)

    def stacks(self, capture):
        events = [*capture.zones, capture.messages[-1], *capture.memory[""].allocations]
        return [event.stack and len(event.stack.addresses) for event in events]

    def ear(self):
        ear = self.enterContext(socket.socket(type=socket.SOCK_DGRAM))
        ear.bind(("", harness.PORT))
        return ear

    def test_without_any(self):
        ear = self.ear()
        capture = self.watch(self.switched("plain"))
        self.assertEqual(capture.messages.texts(), ["first of all", "message"])
        self.assertEqual(self.stacks(capture), [None, 2, None, None])
        self.assertEqual(len(capture.images), 1)
        self.assertIn(b"dropin-plain", ear.recv(100, socket.MSG_DONTWAIT))

    def test_on_demand_records_only_while_watched(self):
        for name, env, zones in [
            ("on-demand", {}, 2),
            ("plain", {"TRACY_ON_DEMAND": 1}, 2),
            ("on-demand", {"ZONECAST_HISTORY": "1M"}, 4),
        ]:
            with self.subTest(name=name, env=env):
                process = self.switched(name, **env)
                process.do("r")
                self.assertEqual(len(self.watch(process).zones), zones)

    def test_manual_lifetime(self):
        process = self.switched("manual")
        self.assertEqual((process.do("r"), listeners()), ((0, 0), set()))
        self.assertEqual(process.do("+"), (1, 0))
        self.assertEqual((process.do("-r"), listeners()), ((0, 0), set()))
        process.do("+")
        self.assertEqual(self.watch(process).messages.texts(), ["message"])

    def test_no_exit_waits_for_a_viewer(self):
        process = self.switched("no-exit")
        process.do("r")
        process.popen.stdin.close()
        self.assertRaises(subprocess.TimeoutExpired, process.popen.wait, 0.3)
        self.assertEqual(self.finish(process, self.attach()).zones.paths(), ["plain", "plain/deep"])

    def test_callstack(self):
        capture = self.watch(self.switched("stacks"))
        self.assertEqual(self.stacks(capture), [3, 2, 3, 3])
        self.assertFalse(any(zone.stack.functions[0].startswith("zc_") for zone in capture.zones))

    def test_no_callstack_and_no_frame_image(self):
        capture = self.watch(self.switched("bare"))
        self.assertEqual((self.stacks(capture), len(capture.images)), ([None] * 4, 0))

    def test_no_code_transfer(self):
        for name, shares in ("plain", True), ("private", False):
            process = self.switched(name)
            process.do("r")
            viewer = self.attach()
            harness.wait_until(lambda: process.do() == (1, 1), "the connection")
            capture = self.finish(process, viewer)
            code = [symbol.code for symbol in capture.stacks.symbols.values()]
            if not code:
                self.skipTest("the build has no names for call stacks")
            self.assertEqual((any(code), any(capture.stacks.sources.values())), (shares, shares))

    def test_port_and_no_broadcast(self):
        ear = self.ear()
        self.assertEqual(len(self.watch(self.switched("quiet"), 9123).zones), 2)
        self.assertEqual(len(self.watch(self.switched("quiet", TRACY_PORT=9124), 9124).zones), 2)
        self.assertRaises(BlockingIOError, ear.recv, 100, socket.MSG_DONTWAIT)


if __name__ == "__main__":
    harness.main()
