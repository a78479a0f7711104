"""`zonecast top`, as a real terminal shows it: each test has a tmux server of its own."""

import os
import re
import shlex
import signal
import socket
import struct
import subprocess
import time

import harness
import profiled
import recording
from recording import zonecast

MILLISECOND = 10**6
COUNTER_INT = 70


class Test(profiled.Test):
    def tmux(self, *words):
        command = [harness.installed("tmux"), "-u", "-f", os.devnull, "-S", "tmux.socket"]
        return subprocess.run(
            [*command, *map(str, words)],
            cwd=self.directory,
            env=os.environ | {"LC_ALL": "C.UTF-8", "SHELL": "/bin/sh"},
            check=True,
            stdout=subprocess.PIPE,
            text=True,
        ).stdout

    def top(self, *words, size=(100, 30)):
        """When it ends, the terminal shows its status, and whether its modes are as they were."""
        command = shlex.join([str(zonecast()), "top", "--interval", "20ms", *map(str, words)])
        script = f"""modes=$(stty -g); trap : INT; sh -c 'echo $$ >pid; exec "$@"' sh {command}
            echo "status $? $([ "$modes" = "$(stty -g)" ] && echo restored)"; read line"""
        self.tmux("new-session", "-d", "-x", size[0], "-y", size[1], script)
        self.addCleanup(self.tmux, "kill-server")

    def press(self, *keys):
        self.tmux("send-keys", *keys)

    def screen(self):
        return re.sub(" +\n", "\n", self.tmux("capture-pane", "-p", "-J"))

    def see(self, pattern):
        """Waits for a screen that matches. A dot matches the end of a line only in `...`."""
        pattern = re.compile(pattern.replace("...", "(?s:.*)"), re.MULTILINE)
        try:
            return harness.wait_until(lambda: pattern.search(self.screen()), pattern.pattern).string
        except AssertionError as error:
            raise AssertionError(f"{error} in:\n{self.screen()}") from None

    def quit(self):
        self.press("q")
        self.see("^status 0 restored")


class Figures(Test):
    """`serve` plays a recording with exact times."""

    def setUp(self):
        super().setUp()
        made = recording.Recording("demo")
        made.zone("long ago", 0, 900 * MILLISECOND)
        for second in range(1, 10):
            made.event(recording.CPU_LOAD, second * 1000 * MILLISECOND)
        for number in range(81):
            start = (10000 + 100 * number) * MILLISECOND
            made.event(recording.FRAME_MARK, start)
            if number < 80:
                made.begin("outer", start)
                made.zone("inner", start + MILLISECOND, start + 11 * MILLISECOND, line=20)
                made.zone("inner", start + 20 * MILLISECOND, start + 30 * MILLISECOND, line=20)
                made.end(start + 50 * MILLISECOND)
                made.plot("ramp", start + 50 * MILLISECOND, number % 8)
        counter = struct.pack("<Qq4I4BI", 1, 1024, made.string("heap"), 0, 0, 0, 0, 3, 0, 0, 0)
        for at, value in (17000, 1), (17500, 3), (18000, 2):
            made.event(COUNTER_INT, at * MILLISECOND, name=counter, value=value)
        made.event(recording.MESSAGE, 18000 * MILLISECOND, id=2, text="all done")
        made.event(recording.DROPS, 18000 * MILLISECOND, value=1234)
        (self.directory / "in.zcast").write_bytes(made.finish(18000 * MILLISECOND))
        self.start(zonecast(), "serve", "in.zcast").checked = True

    def test_each_pane_has_the_true_figures(self):
        self.top()
        self.see(r"demo \(pid 77\) at 127.0.0.1:8086 +ended +0:00:18")
        for line in (
            r"0 gaps, 1,234 drops, 0 repairs; 8[01](\.\d)? events/s",
            r"outer +30.0% +50.0% +10 +80 +50.0ms +50.0ms +50.0ms +50.0ms +demo.c:10\n"
            r" inner +20.0% +20.0% +20 +160 +10.0ms .*demo.c:20\n"
            r" long ago +0.0% +0.0% +0 +1 +900ms",
            r"Frame +100ms +100ms +100ms +100ms +█+$",
            r"ramp +7 +0 +3.5 +7 +.*▁▂▃▄▅▆▇█▁▂▃▄▅▆▇█$",
            r"heap +2.00 KiB +1.00 KiB +2.00 KiB +3.00 KiB +▁█▅$",
            r"18.000s .*all done",
        ):
            self.see(line)
        self.quit()

    def test_sorting(self):
        self.top("--sort", "count")
        self.see("▼Count ... inner ... outer ... long ago ")
        self.press("s")
        self.see("▼Mean ... long ago ... outer ... inner ")
        self.press("r")
        self.see("▲Mean ... inner ... outer ... long ago ")
        self.press(*["Left"] * 5)
        self.see("Zones ▲ ... inner ... long ago ... outer ")
        self.quit()

    def test_filtering(self):
        self.top("--filter", "demo.c")
        self.assertNotIn("ramp", self.see("ended ... outer ... inner ... Filter: demo.c"))
        self.press("/", "C-u", "A", "M", "é", "BSpace", "Enter")
        self.assertNotRegex(self.see("Frame ... ramp ... Filter: AM  q quit"), "outer|all done")
        self.press("Escape")
        self.see("outer ... ramp ... all done")
        self.quit()

    def test_any_size(self):
        self.top()
        self.see("ended")
        for columns, lines, pattern in (
            (40, 12, r"▼Self +Mean\n outer +30.0% +50.0ms\n ...▇█$...^ q quit"),
            (1, 1, r"\A.?\n\Z"),
            (25, 5, r"^▸Zones 1-1/3 +▼Self\n outer +30.0%\n q quit"),
            (300, 80, r"ended  0:00:18$...(▁▂▃▄▅▆▇█){10}$...all done"),
        ):
            self.tmux("resize-window", "-x", columns, "-y", lines)
            self.see(pattern)
        self.quit()


class Live(Test):
    def test_it_waits_follows_pauses_and_clears(self):
        self.top()
        self.see("waiting for a program at 127.0.0.1:8086")
        program = self.puppet()
        program.do("zone", "first")
        self.see("live ... first ")
        self.press("p")
        self.see("paused")
        program.do("zone", "second")
        program.do("flush")
        time.sleep(0.2)
        self.assertNotIn("second", self.screen())
        self.press("Space")
        self.see("live ... second ")
        self.press("c")
        self.see(r"Source\n\n")
        program.do("zone", "first")
        self.see(r"^ first +\S+% +\S+% +\S+ +1 ")
        program.kill()
        self.see("connection lost ... first ")
        self.quit()

    def test_scrolling_and_zooming(self):
        program = self.puppet()
        program.do("locations", 100)
        for number in range(30):
            program.do("message", f"note {number}")
        self.top("--sort", "name", size=(80, 12))
        self.see(r"▸Zones 1-\d/100 ... place 0 ... note 29$")
        self.press("End")
        self.see("-100/100 ... place 99 ")
        self.press("Tab", "z", "PPage")
        self.assertNotIn("place", self.see("▸Messages 15-22/30$... note 14$... note 21$"))
        self.quit()

    def test_the_programs_text_stays_text(self):
        program = self.puppet()
        self.top()
        text = "\x1b]2;pwned\x07\x1b[2J\u009b31m\u202e界"
        for command in ["thread_name"], ["zone"], ["message"]:
            program.do(*command, text)
        program.do("plot", text, "nan")
        program.do("zone", "界" * 200)
        screen = self.see(r"界界… ... Plots ... \\x1b\]2;pwned\\x07\\x1b\[2J\S+31m\S+界$")
        self.assertNotRegex(screen + self.tmux("display", "-p", "#T"), "[\u009b\u202e]|\npwned")
        self.quit()

    def test_ctrl_c_and_sigterm_give_the_terminal_back(self):
        program = self.puppet()
        program.do("zone", "here")
        self.top()
        self.see("live")
        self.press("C-c")
        self.see("^status 0 restored")
        self.tmux("respawn-pane", "-k")
        self.see("live")
        os.kill(int((self.directory / "pid").read_text()), signal.SIGTERM)
        self.see("^status 0 restored")
        program.finish()

    def test_tracys_own_client(self):
        program = profiled.program("abi-events-stock")
        if not program.exists():
            self.skipTest("built without Tracy's own client")
        self.top()
        self.start(program, env={"TRACY_NO_EXIT": 1, "TRACY_NO_SYS_TRACE": 1}).finish()
        self.see(r"abi-events-stock .* ended ...% +\S+% ...Frames ... Plots ... Messages")
        self.quit()

    def test_tls(self):
        if os.environ.get("ZONECAST_HAS_TLS", "true") != "true":
            self.skipTest("built without OpenSSL")
        (self.directory / "token").write_text(self.output_of(zonecast(), "token"))
        (self.directory / "token").chmod(0o600)
        program = self.puppet(ZONECAST_TOKEN_FILE="token")
        program.do("zone", "secret")
        self.top("--token-file", "token")
        self.see("live ... secret ")
        self.quit()


class Refusals(Test):
    def test_it_needs_a_terminal_and_sound_options(self):
        for words, status, phrase in (
            ([], 1, "needs a terminal"),
            (["--sort", "size"], 2, "--sort takes name, self"),
            (["--interval", "0"], 2, "10ms or more"),
            (["a:1", "b:2"], 2, "one HOST:PORT"),
        ):
            expected = re.compile(f"zonecast: .*{phrase}.*\n(Try .*\n)?")
            self.output_of(zonecast(), "top", *words, status=status, stderr=expected)

    def test_what_is_no_program_is_named(self):
        listener = self.enterContext(socket.create_server(("127.0.0.1", harness.PORT)))
        listener.settimeout(harness.DEADLINE)
        self.top()
        self.enterContext(listener.accept()[0]).sendall(b"HTTP/1.1 400\r\n")
        self.see("some other protocol...^status 1 restored")


harness.main()
