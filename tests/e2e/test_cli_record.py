"""`zonecast record`, against a scripted peer and against real programs."""

import fcntl
import os
import pty
import random
import re
import resource
import select
import signal
import socket
import stat
import time

import harness
import recording as r
from recording import Recording, zonecast

HELLO = b"TracyPrf\1\0CZ"
DISCONNECT = b"\x09" + bytes(12)


def saying(*phrases):
    """All of a stderr that has these in this order, and only lines of zonecast's."""
    return re.compile(r"(?=(zonecast: .*\n)*\Z)(?s:.*" + ".*".join(phrases) + ".*)")


def wait_for_phrase(process, phrase):
    harness.wait_until(lambda: phrase in process.stderr, repr(phrase))


class Test(r.Test):
    def setUp(self):
        super().setUp()
        self.file = self.directory / "out.zcast"

    def record(self, *words):
        return self.start(zonecast(), "record", "-o", self.file.name, *words)

    def files(self):
        return [path.name for path in self.directory.iterdir()]


class ScriptedPeer(Test):
    def setUp(self):
        super().setUp()
        capture = Recording()
        for i in range(40):
            capture.event(r.MESSAGE, i + 1, text=random.Random(i).randbytes(4000))
            capture.flush()
        capture.event(r.DROPS, 50, value=7)
        self.whole = capture.finish(100)
        self.half = r.HEADER + b"".join(r.frames(self.whole)[:20])
        self.rest = self.whole[len(self.half) :]

    def accept(self, answer):
        with socket.create_server(("127.0.0.1", harness.PORT)) as server:
            server.settimeout(harness.DEADLINE)
            peer = self.enterContext(server.accept()[0])
        peer.settimeout(harness.DEADLINE)
        self.assertEqual(peer.recv(100), HELLO)
        peer.sendall(answer)
        return peer

    def half_recorded(self, *words):
        """A recorder that has half of the frames, and the start of the next; and its peer."""
        recorder = self.record(*words)
        peer = self.accept(b"\1" + self.half + self.rest[:100])
        harness.wait_until(lambda: self.file.stat().st_size == len(self.half), "the first half")
        return recorder, peer

    def assert_ends_in_order(self, recorder, peer):
        self.assertEqual(peer.recv(100), DISCONNECT)
        peer.sendall(self.rest[100:])
        recorder.finish(stderr=saying("wrote"))
        self.assertEqual(self.file.read_bytes(), self.whole)

    def test_waits_then_keeps_every_byte_privately(self):
        recorder = self.record()
        wait_for_phrase(recorder, "waiting for a program at 127.0.0.1:8086")
        self.accept(b"\1" + self.whole)
        recorder.finish(stderr=saying("demo", "wrote out.zcast: .*40 events, 1.. KiB.* 7 drops"))
        self.assertEqual(self.file.read_bytes(), self.whole)
        self.assertEqual(stat.S_IMODE(self.file.stat().st_mode), 0o600)

    def test_a_signal_asks_for_the_orderly_end(self):
        for number in signal.SIGINT, signal.SIGTERM:
            recorder, peer = self.half_recorded()
            recorder.popen.send_signal(number)
            self.assert_ends_in_order(recorder, peer)
            self.file.unlink()

    def test_seconds(self):
        self.assert_ends_in_order(*self.half_recorded("--seconds", "0.05"))

    def test_a_second_signal_stops_at_once(self):
        recorder, peer = self.half_recorded()
        recorder.popen.send_signal(signal.SIGINT)
        peer.recv(100)
        time.sleep(0.2)
        recorder.popen.send_signal(signal.SIGINT)
        recorder.finish(stderr=saying("stopped before the orderly end"))
        self.assertEqual(self.file.read_bytes(), self.half)

    def test_a_silent_program_is_left(self):
        recorder, _ = self.half_recorded()
        recorder.popen.terminate()
        recorder.finish(stderr=saying("did not answer"))
        self.assertEqual(self.file.read_bytes(), self.half)

    def test_a_death_leaves_whole_frames(self):
        recorder, peer = self.half_recorded()
        peer.close()
        recorder.finish(stderr=saying("demo died"))
        self.assertEqual(self.file.read_bytes(), self.half)

    def test_damage_is_not_written(self):
        recorder, peer = self.half_recorded()
        peer.sendall(bytes(8000))
        recorder.finish(1, saying("sent damaged data"))
        self.assertEqual(self.file.read_bytes(), self.half)

    def test_refusals_leave_the_old_file(self):
        self.file.write_text("old")
        for answer, cause in (
            (b"", "without an answer"),
            (b"\3", "busy"),
            (b"HTTP/1.1 400", "some other protocol"),
            (b"\1" + r.HEADER, "before it sent anything"),
            (b"\1" + r.HEADER[:8] + b"\2\0\0\0", "format version 2"),
        ):
            recorder = self.record("--force")
            self.accept(answer).close()
            recorder.finish(1, saying(cause, "nothing was recorded"))
            self.assertEqual((self.files(), self.file.read_text()), (["out.zcast"], "old"))

    def test_only_force_replaces(self):
        self.file.write_text("old")
        self.file.chmod(0o644)
        self.record().finish(1, saying("out.zcast exists; --force"))
        recorder = self.record("--force")
        self.accept(b"\1" + self.whole)
        recorder.finish(stderr=saying("wrote"))
        self.assertEqual((self.files(), self.file.read_bytes()), (["out.zcast"], self.whole))
        self.assertEqual(stat.S_IMODE(self.file.stat().st_mode), 0o600)

    def test_giving_up_the_wait_leaves_no_file(self):
        recorder = self.record()
        wait_for_phrase(recorder, "waiting")
        recorder.popen.send_signal(signal.SIGINT)
        recorder.finish(1, saying("nothing was recorded"))
        self.assertEqual(self.files(), [])

    def test_a_full_disk(self):
        try:  # A node of its own: a fault that removed the output would take the machine's.
            os.mknod(self.directory / "full", stat.S_IFCHR | 0o600, os.makedev(1, 7))
            (self.directory / "full").open("wb").close()
        except PermissionError:
            self.skipTest("cannot make a device here")
        recorder = self.record("-o", "full")
        self.accept(b"\1" + self.half)
        recorder.finish(1, saying("cannot write to full: No space left on device"))

    def test_a_write_that_fails_midway_is_taken_back(self):
        recorder, peer = self.half_recorded()
        limit = len(self.half) + 1000
        resource.prlimit(recorder.popen.pid, resource.RLIMIT_FSIZE, (limit, limit))
        peer.sendall(self.rest[100:9000])
        recorder.finish(1, saying("cannot write to out.zcast: File too large"))
        self.assertEqual(self.file.read_bytes(), self.half)

    def test_a_stalled_pipe_does_not_hold_it(self):
        recorder = self.record("-o", "-")
        fcntl.fcntl(recorder.popen.stdout, fcntl.F_SETPIPE_SZ, 4096)
        self.accept(b"\1" + self.half)
        select.select([recorder.popen.stdout], [], [], harness.DEADLINE)
        harness.wait_until(lambda: recorder.popen.terminate() or recorder.popen.poll(), "its end")
        recorder.finish(1, saying("its reader takes nothing"))

    def test_progress_on_a_terminal(self):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        script = f'exec "$0" record -o out.zcast 2>{os.ttyname(terminal)}'
        recorder = self.start("sh", "-c", script, zonecast())
        peer = self.accept(b"\1" + self.half)
        shown = b""
        while not re.search(rb"\r[^\n]*18 events", shown):
            self.assertTrue(select.select([screen], [], [], harness.DEADLINE)[0], shown)
            shown += os.read(screen, 4096)
        peer.sendall(self.rest)
        recorder.finish()


class RealPrograms(Test):
    def reported(self, **expected):
        return self.report(self.file.read_bytes(), **expected)

    def test_a_command_that_ends_at_once(self):
        recorder = self.record("--", harness.built("examples/hello"))
        self.assertEqual(recorder.finish(stderr=saying("wrote")), "6765\n")
        report = self.reported()
        hello, fibonacci = report["zones"]
        self.assert_has(report, program="hello", complete=True, gaps=0, drops=0, repairs=0)
        self.assert_has(fibonacci, name="fibonacci", count=21891, total=fibonacci["self"])
        self.assertEqual(hello["total"], hello["self"] + fibonacci["total"])

    def test_a_pipe_has_none_of_the_commands_output(self):
        script = '"$0" record -o - -- "$1" 2>log | "$0" report --json -'
        output = self.output_of("sh", "-c", script, zonecast(), harness.built("examples/hello"))
        self.assert_has(r.parse(output), complete=True, damaged_bytes=0)
        self.assertIn("6765\n", (self.directory / "log").read_text())

    def test_the_commands_status_is_passed_on(self):
        for ending, status in ("exit 7", 7), ("kill -USR1 $$", -signal.SIGUSR1):
            script = f'"$0"; {ending}'
            recorder = self.record("-f", "--", "sh", "-c", script, harness.built("examples/hello"))
            recorder.finish(status, saying("wrote"))

    def test_a_command_that_never_listens(self):
        self.record("--", "true").finish(1, saying("true ended without opening its port"))
        self.record("--", "sh", "-c", "exit 9").finish(9, saying("without opening its port"))
        if not harness.EMULATED:  # Under qemu, posix_spawn() cannot report a failure.
            self.record("--", "./missing").finish(127, saying("cannot run ./missing"))
        self.assertEqual(self.files(), [])

    def test_a_signal_reaches_the_command_once_the_file_is_whole(self):
        recorder = self.record("--", harness.built("examples/game"), 60)
        wait_for_phrase(recorder, "recording game")
        recorder.popen.terminate()
        recorder.finish(-signal.SIGTERM, saying("wrote"))
        self.assert_has(self.reported(), complete=True)

    def test_a_command_that_is_killed(self):
        recorder = self.record("--", harness.built("examples/game"), 60)
        wait_for_phrase(recorder, "recording game")
        os.kill(int(re.search(r"pid (\d+)", recorder.stderr)[1]), signal.SIGKILL)
        recorder.finish(-signal.SIGKILL, saying("died of signal 9"))
        self.assert_has(self.reported(stderr=saying("incomplete")), damaged_bytes=0)

    def test_the_game_runs_on_after_a_recording(self):
        game = self.start(harness.built("examples/game"), 60)
        self.record("--seconds", "0.2").finish(stderr=saying("wrote"))
        self.assertIsNone(game.popen.poll())
        self.assert_has(self.reported(), complete=True, repairs=0)

    def test_the_game(self):
        self.record("--", harness.built("examples/game"), 0.3).finish(stderr=saying("wrote"))
        report = self.reported()
        self.assert_has(report, complete=True, repairs=0, drops=0)
        self.assertEqual([zone["name"] for zone in report["zones"] if zone["cut"]], [])
        counts = [len(report[key]) for key in ("threads", "frame_sets", "plots")]
        self.assertEqual(counts, [5, 2, 2])
        (pool,) = report["memory"]
        self.assert_has(pool, name="Assets", frees=pool["allocations"], live_bytes=0)
        self.assertEqual({lock["name"] for lock in report["locks"]}, {"job queue", "asset cache"})
        frames = r.by_name(report["frame_sets"])["Frame"]
        self.assertEqual([zone["count"] for zone in report["gpu_zones"]], [frames["count"]] * 3)
        self.assertEqual([section["name"] for section in report["sections"]], ["Forest"])


if __name__ == "__main__":
    harness.main()
