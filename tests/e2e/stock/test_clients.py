"""`zonecast record` of Tracy's own client and of our own encoder, and of a command's children."""

import os
import re
import select
import signal
import socket

import harness
import profiled
import recording as r
import scenes
import scripted
from profiled import program
from recording import zonecast

ANYTHING = re.compile(r"(zonecast: .*\n)*")

# Tracy's client would otherwise sample, and turn down a virtual machine's clock.
QUIET = {"TRACY_NO_SYS_TRACE": 1, "TRACY_NO_INVARIANT_CHECK": 1}

# These depend on when a program runs, or on what it is linked with.
INCIDENTAL = {"process", "summary", "cpu", "cpu_load", "thread_name", "thread_exit", "repairs"}


class Test(profiled.Test, r.Test):
    def stock(self, name):
        if not program(name).exists():
            self.skipTest("the option stock_prefix is empty")
        return program(name)

    def record(self, *words):
        return self.start(zonecast(), "record", "-o", "out.zcast", *words, env=QUIET)

    def events(self, name="out.zcast"):
        events = self.dump((self.directory / name).read_bytes())
        self.assert_has(events[-1], complete=True, repairs=0, drops=0)
        return events

    def programs(self):
        return sorted(self.events(file.name)[0]["program"] for file in self.directory.glob("out*"))


class TracysClient(Test):
    def tracks_of(self, path):
        recorder = self.record("--force", "--", path)
        recorder.read_line()
        recorder.finish(stderr=ANYTHING)
        tracks = {}
        for event in self.events():
            if event["event"] not in INCIDENTAL:
                track = event.get("thread_name"), "thread" in event or event.get("name")
                kept = {key: event[key] for key in event.keys() - {"time", "thread"}}
                tracks.setdefault(track, []).append(kept)
        return tracks

    def test_it_gives_the_recording_that_zonecast_does(self):
        theirs = self.tracks_of(self.stock("abi-events-stock"))
        self.assertEqual(theirs, self.tracks_of(program("abi-events")))
        self.assertGreater(len(theirs["worker", True]), 20)

    def test_it_runs_on_after_a_signal_and_has_no_second_capture(self):
        client = self.start(self.stock("abi-resources-stock"), env=QUIET)
        client.write_line()
        recorder = self.record()
        harness.wait_until(lambda: "recording" in recorder.stderr, "the start")
        recorder.popen.send_signal(signal.SIGINT)
        recorder.finish(stderr=ANYTHING)
        self.assertEqual(self.programs(), ["abi-resources-stock"])
        self.record("--force").finish(1, re.compile("(?s).*has had its one.*"))
        client.finish()


class Children(Test):
    def shell(self, script, *options):
        stock, ours = self.stock("abi-events-stock"), harness.built("examples/hello")
        return self.record(*options, "--", "sh", "-c", script, stock, ours)

    def test_each_gets_a_file(self):
        (self.directory / "out-1.zcast").write_text("old")
        self.shell('"$0" & "$0" & "$1" & wait; "$1"; exit 7').finish(7, ANYTHING)
        self.assertEqual((self.directory / "out-1.zcast").read_text(), "old")
        (self.directory / "out-1.zcast").unlink()
        self.assertEqual(self.programs(), ["abi-events-stock"] * 2 + ["hello"] * 2)

    def test_an_orphan_is_found(self):
        recorder = self.shell('("$0" </dev/null &); read line')
        harness.wait_until(lambda: "wrote" in recorder.stderr, "the orphan's file")
        recorder.finish(1, ANYTHING)
        self.assertEqual(self.programs(), ["abi-events-stock"])

    def test_a_stranger_and_a_childs_other_port_are_left_alone(self):
        stranger = self.start(self.stock("abi-events-stock"), env=QUIET)
        harness.wait_until(profiled.listeners, "the stranger's port")
        server = "import socket, select, sys, subprocess as s\n"
        server += "port = socket.create_server(('127.0.0.1', 8087), backlog=4)\n"
        server += "s.run(sys.argv[1], stdin=s.DEVNULL)\n"
        server += "sys.exit(len(select.select([port], [], [], 0)[0]))"
        self.record("--", "python3", "-c", server, program("abi-events-stock")).finish(0, ANYTHING)
        self.assertEqual(self.programs(), ["abi-events-stock"])
        self.assertEqual(self.finish(stranger, self.attach()).welcome.pid, stranger.popen.pid)

    def test_tracys_client_listens_on_loopback_alone(self):
        recorder = self.shell('exec "$0"')
        self.assertEqual(harness.wait_until(profiled.listeners, "a port"), {("127.0.0.1", 8086)})
        recorder.finish(stderr=ANYTHING)

    def test_those_that_come_after_the_time_is_up_do_not_wait(self):
        recorder = self.shell('"$1"; read line; "$0"; "$1"; echo done', "--seconds", "0.01")
        harness.wait_until(lambda: "the time is up" in recorder.stderr, "the limit")
        self.assertIn("done", recorder.finish(stderr=ANYTHING))
        self.assertEqual(self.programs(), ["hello"])

    def test_a_pipe_takes_only_the_first(self):
        os.mkfifo(self.directory / "pipe")
        reader = self.start("sh", "-c", "cat pipe >copy.zcast")
        recorder = self.shell('"$1"; "$0"', "-o", "pipe")
        recorder.finish(stderr=re.compile("(?s).*hello.*a further program is not recorded.*"))
        reader.finish()
        self.assert_has(self.events("copy.zcast")[0], program="hello")

    def test_ours_ends_although_it_is_not_found(self):
        recorder = self.shell('ZONECAST_LISTEN=127.0.0.1:9000 "$1"; echo done')
        self.assertIn("done", recorder.finish(1, re.compile("(?s).*nothing was recorded.*")))

    def test_tracys_is_named_if_it_cannot_be_reached(self):
        recorder = self.shell('exec unshare --map-root-user --net "$0"')
        harness.wait_until(lambda: "until a viewer connects" in recorder.stderr, "the warning")
        recorder.popen.terminate()
        named = re.compile(r"(?s)zonecast: abi-events-stoc\S* \(pid \d+\) has Tracy's own client.*")
        recorder.finish(-signal.SIGTERM, named)

    def test_what_is_left_behind_is_named_if_it_might_wait(self):
        if harness.EMULATED:
            self.skipTest("under qemu, record cannot follow a command's descendants")
        script = "exec 3<&0; read line <&3 >&- 2>&- &"
        for env, count in ({}, 1), ({"TRACY_NO_EXIT": 0}, 0):
            recorder = self.start(zonecast(), "record", "-o", "-", "--", "sh", "-c", script, env=env)
            recorder.popen.wait(harness.DEADLINE)
            recorder.finish(1, ANYTHING)
            self.assertEqual(recorder.stderr.count("runs on;"), count)


class RoundTrip(Test):
    """What `serve` says in a dialect is recorded as what it had read."""

    def relay(self, protocol, port):
        with scripted.accept(protocol) as near, self.dial(port) as far:
            far.sendall(profiled.greeting(protocol))
            other = {near: far, far: near}
            while True:
                (ready, *_), _, _ = select.select([near, far], [], [], harness.DEADLINE)
                try:
                    data = ready.recv(1 << 16)
                    other[ready].sendall(data)
                except ConnectionError:
                    return
                if not data:
                    other[ready].shutdown(socket.SHUT_WR)
                    return

    def timeline(self, name):
        wanted = "zone_(begin|end|text|value)|message|plot|alloc|free|lock_(obtain|release)"
        wanted += "|gpu_(begin|end)|frame_(start|end)|fiber_.*"
        keys = "time event thread_name name text value size".split()
        events = [e for e in self.events(name) if re.fullmatch(wanted, e["event"])]
        return sorted(str([event.get(key) for key in keys]) for event in events)

    def test_the_game_in_every_protocol(self):
        game = harness.built("examples/game")
        self.start(zonecast(), "record", "-o", "game.zcast", "--", game, 0.1).finish(0, ANYTHING)
        expected = self.timeline("game.zcast")
        self.assertGreater(len(expected), 100)
        for port, protocol in enumerate(profiled.PROTOCOLS, 9000):
            with self.subTest(protocol):
                server = self.start(zonecast(), "serve", "--once", "--listen", port, "game.zcast")
                recorder = self.record("--force")
                self.relay(protocol, port)
                recorder.finish(stderr=ANYTHING)
                server.finish(stderr=ANYTHING)
                found = self.timeline("out.zcast")
                if protocol < 82:  # Sections have become zones.
                    found = [line for line in found if "'Sections'" not in line]
                self.assertEqual(found, expected)

    def test_every_scene_suits_every_viewer(self):
        recorder = self.record()
        client = scripted.Client(82)
        for scene in scenes.ALL:
            if scene not in (scenes.memory, scenes.fibers):  # The model wants names to differ.
                scene(client)
        client.finish()
        recorder.finish(stderr=ANYTHING)
        for protocol in profiled.PROTOCOLS:
            server = self.start(zonecast(), "serve", "--once", "out.zcast")
            capture = self.finish(server, self.attach(protocol=protocol), stderr=ANYTHING)
            self.assertEqual(profiled.notices(capture), [])
            self.assertEqual(len(capture.images), 2)


if __name__ == "__main__":
    harness.main()
