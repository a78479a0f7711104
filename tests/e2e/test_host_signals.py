"""A host that has signal handlers, and emits or exits from them."""

import os
from signal import SIGALRM, SIGUSR1

import harness
import hosting
from hosting import paths, proc, status_field
from profiled import notices, serials

HANDLER_STATUS = 42

# So that every free takes the lock, however small the block.
ALWAYS_LOCK = "glibc.malloc.tcache_count=0:glibc.malloc.mxfast=0"


class Signals(hosting.Test):
    def test_handlers_and_masks_stay_as_they_were(self):
        def state():
            status = proc(puppet, "status")
            fields = (status_field(status, name) for name in ("SigBlk", "SigIgn", "SigCgt"))
            # glibc takes signals 32 and 33 for itself, with a process's first thread.
            return [int(field, 16) & ~(3 << 31) for field in fields]

        puppet = self.puppet()
        puppet.do("handle", int(SIGALRM), "emit")
        puppet.do("block", int(SIGUSR1))
        before = state()
        viewer = self.attach(puppet.do("port"))
        puppet.do("ticks", 10)
        puppet.do("flush")
        self.assertEqual(state(), before)
        puppet.do("stop")
        self.assertEqual(state(), before)
        self.finish(puppet, viewer)

    def test_our_thread_never_takes_a_signal_that_the_host_waits_for(self):
        puppet, viewer = self.watched_puppet()
        puppet.do("block", int(SIGUSR1))
        os.kill(puppet.popen.pid, SIGUSR1)
        puppet.do("flush")
        self.assertEqual(puppet.do("accept_signal", int(SIGUSR1)), SIGUSR1)
        self.finish(puppet, viewer)

    def test_a_handler_may_emit(self):
        puppet, viewer = self.watched_puppet()
        puppet.do("handle", int(SIGUSR1), "emit")
        puppet.do("begin", "interrupted")
        puppet.do("raise", int(SIGUSR1))
        puppet.do("end")
        capture = self.finish(puppet, viewer)
        self.assertEqual(capture.messages.texts(), ["from the handler"])
        self.assertEqual(paths(capture), ["interrupted"])

    def test_under_a_hail_of_signals_each_event_is_recorded_or_counted(self):
        puppet = self.puppet()
        puppet.do("handle", int(SIGALRM), "emit")
        puppet.do("message", "first")
        zones = puppet.do("zones_under_fire", 30)
        stats, calls = puppet.stats(), puppet.do("handled")
        capture = self.finish(puppet, self.attach())
        self.assertEqual((paths(capture), stats.repairs), (["under fire"] * zones, 0))
        self.assertEqual(capture.messages.texts().count("from the handler") + stats.drops, calls)

    def test_exit_from_a_handler_that_interrupted_malloc(self):
        self.skip_under("asan tsan", "has a malloc of its own")
        puppet, viewer = self.watched_puppet(GLIBC_TUNABLES=ALWAYS_LOCK)
        puppet.do("handle", int(SIGUSR1), "exit")
        puppet.do("ticks", 100)
        puppet.write_line(f"in_malloc\traise\t{SIGUSR1:d}")
        capture = self.finish(puppet, viewer, status=HANDLER_STATUS)
        self.assertEqual((serials(capture, "tick"), notices(capture)), ([*range(100)], []))


if __name__ == "__main__":
    harness.main()
