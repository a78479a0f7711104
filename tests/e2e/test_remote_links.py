"""Links that break, and links that are slow."""

import harness
import remote
from profiled import serials
from remote import DESK, DEVICE, ip, saying, wait_for_phrase


class Cut(remote.Test):
    def test_both_ends_notice_and_a_new_viewer_gets_the_history(self):
        if harness.EMULATED:
            self.skipTest("qemu passes on only the first four bytes of TCP_INFO")
        settings, options = self.token()
        busy, idle = self.device_puppet(**settings), self.device_puppet(**settings)
        tunnel = self.tunnel(*options, DEVICE)
        first = self.attach()
        record = self.command("record", "-o", "idle.zcast", *options, f"{DEVICE}:8087")
        busy.do("ticks", 100)
        first.wait_for(lambda capture: len(capture.zones) == 100)
        wait_for_phrase(record, "recording")
        self.dial_device()  # It stays silent until its handshake times out.

        # Without its address the desk drops packets and says nothing, as a cut cable does.
        ip(f"address del {DESK}/24 dev wire")
        busy.do("ticks", 100)
        for puppet in busy, idle:
            puppet.wait_for_connected(False)
        first.finish(orderly=False)
        record.finish(stderr=saying("the connection broke", "wrote idle.zcast"))

        ip(f"address add {DESK}/24 dev wire")
        capture = self.finish(busy, self.attach(), stderr=saying("did not finish the TLS handshake"))
        self.assertEqual(serials(capture, "tick"), [*range(200)])
        idle.finish()
        self.interrupt(tunnel, "has ended", "joining")


class Delayed(remote.Test):
    delay = 0.05

    def test_queries_do_not_stall_the_stream(self):
        """One at a time, the round trips for these names would take a quarter of an hour."""
        settings, options = self.token()
        puppet = self.device_puppet(**settings)
        tunnel = self.tunnel(*options, DEVICE)
        viewer = self.attach()
        puppet.do("locations", 5000)
        puppet.do("ticks", 20000)
        capture = self.finish(puppet, viewer)
        self.assertEqual(len({zone.name for zone in capture.zones} - {"tick"}), 5000)
        self.assertEqual(serials(capture, "tick"), [*range(20000)])
        self.interrupt(tunnel)


if __name__ == "__main__":
    harness.main()
