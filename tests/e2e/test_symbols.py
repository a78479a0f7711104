"""Call stacks, and the symbols, code and files that a viewer or a recording gets for them."""

import json
import os
import platform
import re
import shutil
import time
import unittest
from pathlib import Path

import harness
import profiled
from profiled import notices, program
from viewer import Query
from viewer.stacks import UNKNOWN

SOURCES = Path(__file__).resolve().parent / "programs/stacks"
CHAIN = ["leaf", "inlined", "sized", "recurse", "recurse", "chain", "main"]


def line_of(source, mark):
    lines = (SOURCES / source).read_text().splitlines()
    return next(n for n, line in enumerate(lines, 1) if f"/* line: {mark} */" in line)


def work(name):
    return [f"long {name}::work<long>(long)", "run", "call", "main"]


def stacks_in_order(capture):
    return [zone.stack for zone in sorted(capture.zones, key=lambda zone: zone.begin)]


def has_library(host, name):
    return name in Path(f"/proc/{host.popen.pid}/maps").read_text()


def has_feature(name):
    """Whether the build found that dependency."""
    found = json.loads(harness.built("meson-info/intro-dependencies.json").read_text())
    return any(dependency["name"] == name for dependency in found)


class Hosted:
    def setUp(self):
        if not has_feature("libdw"):
            raise unittest.SkipTest("built without libdw")
        super().setUp()

    def warm_up(self, host):
        """Until libunwind is in use, the compiler's unwinder stands in."""
        host.do("thread")
        if has_feature("libunwind-generic"):
            harness.wait_until(lambda: has_library(host, "libunwind"), "libunwind")
            time.sleep(0.05)

    def copy(self, name, to=None):
        """A new file, not a changed one, as a linker would make."""
        path = self.directory / (to or name)
        path.unlink(missing_ok=True)
        shutil.copy(program(f"stacks/{name}"), path)
        return path

    def objcopy(self, *arguments):
        prefix = "aarch64-linux-gnu-" if harness.EMULATED else ""
        self.output_of(harness.installed(prefix + "objcopy"), *arguments)

    def late_stacks(self, host):
        """The stacks of the messages, for a viewer that comes only now."""
        viewer = self.attach(host.do("port"))
        host.wait_for_connected()
        self.capture = self.finish(host, viewer)
        return [message.stack for message in self.capture.messages]

    def assert_starts(self, stack, functions):
        self.assertEqual(stack.functions[: len(functions)], functions)


@profiled.in_all_protocols
class Viewers(Hosted):
    def test_frames_lines_symbols_code_and_source(self):
        host, viewer = self.watched_puppet("stacks/host")
        host.do("chain", 1)
        capture = self.finish(host, viewer)
        stack = capture.zones[0].stack
        self.assert_starts(stack, CHAIN)
        leaf, inlined, sized = stack.frames[:3]
        for frame in leaf, inlined, sized:
            self.assertEqual(Path(frame.file).resolve(), SOURCES / "host.c")
            self.assertEqual(frame.line, line_of("host.c", frame.function))
            self.assertEqual(frame.image, str(program("stacks/host")))
            self.assertEqual(frame.inlined, frame is inlined)
        self.assertNotEqual(inlined.symbol, sized.symbol)

        symbol = capture.stacks.symbols[leaf.symbol]
        self.assertEqual((symbol.file, symbol.line), (leaf.file, leaf.line - 2))
        self.assertLess(stack.addresses[0] - leaf.symbol, symbol.size)
        self.assertIn(symbol.code, program("stacks/host").read_bytes())
        self.assertEqual(capture.stacks.sources[leaf.file], (SOURCES / "host.c").read_bytes())

    def test_text_frames_and_a_file_that_fills_a_block(self):
        text = os.urandom(262131)
        (self.directory / "large.lua").write_bytes(text)
        (self.directory / "too-large.lua").write_bytes(text + b"\n")
        os.mkfifo(self.directory / "pipe.lua")
        host = self.puppet("stacks/host")
        for name in "large.lua", "too-large.lua", "pipe.lua":
            host.do("script", name)
        self.assertEqual(
            [frame[:4] for frame in self.late_stacks(host)[0].frames],
            [("inner", "large.lua", 2, 0), ("outer", UNKNOWN, 7, 0)],
        )
        sources = self.capture.stacks.sources
        self.assertEqual({name for name in sources if sources[name]}, {"large.lua"})
        self.assertEqual(sources["large.lua"], text)


class Unwinding(Hosted, profiled.Test):
    def test_both_unwinders_agree(self):
        for name in "host", "host-static":
            with self.subTest(name):
                host, viewer = self.watched_puppet(f"stacks/{name}")
                errno_changed = host.do("chain", 1)
                self.warm_up(host)
                errno_changed += host.do("chain", 1) + host.do("chain", 1)
                first, _, second, third = stacks_in_order(self.finish(host, viewer))
                self.assert_starts(first, CHAIN)
                self.assertEqual(first.functions[-1], "_start")
                self.assertEqual(first.addresses, second.addresses)
                self.assertEqual(first.addresses, third.addresses)
                self.assertEqual(errno_changed, 0)

    def test_depth_threads_and_signals(self):
        host, viewer = self.watched_puppet("stacks/host")
        self.warm_up(host)
        host.do("chain", 1000)
        host.do("thread")
        host.do("interrupted")
        _, deep, thread, signal = stacks_in_order(self.finish(host, viewer))
        self.assertEqual(len(deep.addresses), 64)
        self.assert_starts(thread, ["leaf", "thread_main"])
        self.assert_starts(signal, ["leaf", "on_signal"])
        self.assertIn("interrupted", signal.functions)

    def test_exceptions_and_backtrace_stay_the_hosts(self):
        for name in "host", "host-c++":
            with self.subTest(name):
                host, viewer = self.watched_puppet(f"stacks/{name}")
                self.warm_up(host)
                host.do("load", program("stacks/first.so"))
                self.assertEqual((host.do("call"), host.do("trace")), (42, 2))
                for symbol in "_Unwind_RaiseException", "_Unwind_Resume", "backtrace":
                    self.assertFalse(host.do("hijacked", symbol), symbol)
                self.assert_starts(self.finish(host, viewer).messages[0].stack, work("first"))

    def test_from_a_malloc_that_holds_its_lock(self):
        if not program("stacks/host-malloc").exists():
            self.skipTest("a sanitizer has a malloc of its own")
        host, viewer = self.watched_puppet("stacks/host-malloc")
        self.warm_up(host)
        host.do("load", program("stacks/first.so"))
        host.do("call")
        host.do("thread")
        capture = self.finish(host, viewer)
        self.assertEqual(notices(capture), [])
        stacks = [each.stack.functions for each in capture.messages if each.text == "malloc"]
        self.assertEqual({functions[0] for functions in stacks}, {"malloc"})
        self.assertTrue(any("load" in functions for functions in stacks))
        self.assertIn(work("first"), [functions[2:6] for functions in stacks])

    def test_nothing_is_loaded_until_it_is_used(self):
        host, viewer = self.watched_puppet("stacks/host")
        host.do("script", "a.lua")
        viewer.wait_for_message("script")
        self.assertFalse(has_library(host, "libunwind") or has_library(host, "libdw"))
        self.finish(host, viewer)

    def test_stacks_leave_room_for_names(self):
        host, viewer = self.watched_puppet("stacks/host")
        self.assertEqual(host.do("exhaust"), (1 << 17) - 1)
        host.do("chain", 1)
        zones = self.finish(host, viewer).zones
        self.assertEqual([zone.name for zone in zones], ["named afterwards", "leaf"])
        self.assertEqual(zones[1].stack.functions, ["(too many call stacks)"])


class Modules(Hosted, profiled.Test):
    def run_once(self, host, path):
        address = host.do("load", path)
        self.assertEqual((host.do("call"), host.do("call"), host.do("unload")), (42, 42, 0))
        return address

    def test_a_rebuilt_plug_in_at_the_same_address_and_path(self):
        host = self.puppet("stacks/host")
        self.warm_up(host)
        names = "first", "other", "first"
        places = set()
        for name in names:
            self.copy(f"{name}.so", "plug-in.so")
            places.add(self.run_once(host, "./plug-in.so"))
        (self.directory / "plug-in.so").unlink()

        stacks = self.late_stacks(host)
        for name, stack in zip(names, stacks[1::2], strict=True):
            self.assert_starts(stack, work(name))
            frame = stack.frames[0]
            self.assertEqual(frame.line, line_of("plug_in.cpp", "work"))
            self.assertEqual(frame.image, str(self.directory.resolve() / "plug-in.so"))
            code = self.capture.stacks.symbols[frame.symbol].code
            self.assertIn(code, program(f"stacks/{name}.so").read_bytes())
        if len(places) > 1:
            self.skipTest("the loader chose another address")

    def test_rebuilt_plug_ins_without_build_ids_are_each_unwound_by_their_own_rules(self):
        host = self.puppet("stacks/host")
        self.warm_up(host)
        for name in "other", "first":
            self.copy(f"{name}-without-id.so", "plug-in.so")
            self.run_once(host, "./plug-in.so")
        stacks = self.late_stacks(host)
        self.assertEqual(["main" in stack.functions for stack in stacks], [True] * 4)

    def test_a_plug_in_that_was_overwritten_gets_no_wrong_names(self):
        host = self.puppet("stacks/host")
        path = self.copy("first.so")
        self.run_once(host, path)
        path.write_bytes(program("stacks/other.so").read_bytes())
        self.assert_starts(self.late_stacks(host)[0], [UNKNOWN, UNKNOWN, "call", "main"])

    def test_stripped(self):
        host = self.puppet("stacks/host")
        self.objcopy("--strip-all", self.copy("first.so"))
        self.run_once(host, "./first.so")
        stack = self.late_stacks(host)[0]
        self.assert_starts(stack, work("first"))
        self.assertEqual(stack.frames[0].file, UNKNOWN)

    def test_debug_links(self):
        without_id = ["--remove-section=.note.gnu.build-id"]
        (self.directory / ".debug").mkdir()
        for debug_file, options in ("first.debug", []), (".debug/other.debug", without_id):
            with self.subTest(debug_file):
                path = self.copy(f"{Path(debug_file).stem}.so")
                self.objcopy(*options, path)
                self.objcopy("--only-keep-debug", "--compress-debug-sections", path, debug_file)
                self.objcopy("--strip-all", f"--add-gnu-debuglink={debug_file}", path)
                host = self.puppet("stacks/host")
                self.run_once(host, path)
                frame = self.late_stacks(host)[0].frames[0]
                self.assertEqual(frame.line, line_of("plug_in.cpp", "work"))

    def test_the_debug_file_of_libc_by_its_build_id(self):
        host, viewer = self.watched_puppet("stacks/host")
        host.do("chain", 1)
        frame = self.finish(host, viewer).zones[0].stack.frames[len(CHAIN)]
        notes = self.output_of(harness.installed("readelf"), "-n", frame.image)
        head, rest = re.search(r"Build ID: (..)(\w+)", notes).groups()
        if not Path(f"/usr/lib/debug/.build-id/{head}/{rest}.debug").exists():
            self.skipTest("libc's debug files are not installed")
        self.assertEqual(frame.function, "__libc_start_call_main")
        self.assertGreater(frame.line, 0)


class Queries(Hosted, profiled.Test):
    def setUp(self):
        super().setUp()
        self.host, self.viewer = self.watched_puppet("stacks/host")
        self.host.do("chain", 1)
        self.stack = self.viewer.wait_for(lambda capture: capture.zones).zones[0].stack

    def ask(self, kind, argument, extra=0):
        answers = []
        self.viewer.ask(kind, argument, answers.append, extra)
        self.viewer.wait_for(lambda _: answers)
        return answers[0]

    def test_instructions_in_code_that_was_sent(self):
        main = self.stack.frames[len(CHAIN) - 1]
        self.assertEqual(self.ask(Query.CALLSTACK_FRAME, main.symbol)[-1].function, "main")

    @unittest.skipUnless(platform.machine() == "x86_64", "it reads a call instruction")
    def test_calls_in_code_that_was_sent(self):
        frame = self.stack.frames[0]
        code = self.viewer.capture.stacks.symbols[frame.symbol].code
        end = self.stack.addresses[0] + 1 - frame.symbol
        distance = int.from_bytes(code[end - 4 : end], "little", signed=True)
        if not harness.IS_X86:  # AArch64 has 26 bits, of words from the instruction's start.
            distance = 4 * ((distance + 2**25) % 2**26 - 2**25) - 4
        target = frame.symbol + end + distance
        self.assertEqual(self.ask(Query.CALLSTACK_FRAME, target)[-1].image, frame.image)

    def test_what_was_not_named_is_not_available(self):
        leaf = self.stack.frames[0]
        table = self.output_of(harness.installed("nm"), program("stacks/host"))
        offsets = {name: int(at, 16) for at, name in re.findall(r"(\w+) [tT] (\w+)", table)}
        unnamed = leaf.symbol - offsets["leaf"] + offsets["restart"]
        for address in unnamed, 0, 2**64 - 1, 0xFFF << 48 | 16:
            (frame,) = self.ask(Query.CALLSTACK_FRAME, address)
            self.assertEqual(frame[:6], (UNKNOWN, UNKNOWN, 0, 0, 0, UNKNOWN))
            self.assertEqual(self.ask(Query.SYMBOL, address), (UNKNOWN, 0))
            self.assertIsNone(self.ask(Query.SYMBOL_CODE, address, 8))
        self.assertIsNone(self.ask(Query.SYMBOL_CODE, leaf.symbol, leaf.symbol_size + 1))

        private = self.directory / "private.txt"
        private.write_text("not for viewers")
        os.utime(private, (1, 1))
        paths = str(private), leaf.file + "/../plug_in.cpp", leaf.file + "x" * 5000
        for path in paths:
            self.viewer.ask_source(path)
        sources = self.viewer.wait_for(lambda _: True).stacks.sources
        self.assertEqual([sources[path] for path in paths], [None] * 3)
        self.finish(self.host, self.viewer)

    def test_a_flood_that_is_never_read_costs_bounded_memory(self):
        def resident_kib():
            status = Path(f"/proc/{self.host.popen.pid}/status").read_text()
            return int(re.search(r"VmRSS:\s*(\d+)", status)[1])

        before = resident_kib()
        connection = self.deaf_viewer()
        connection.settimeout(1)
        with self.assertRaises(TimeoutError):
            for _ in range(1000):
                connection.sendall(Query.CALLSTACK_FRAME.encode(self.stack.addresses[1]) * 100_000)
        self.assertLess(resident_kib() - before, 32 << 10)
        connection.close()
        self.host.do("thread")
        capture = self.finish(self.host, self.viewer)
        self.assert_starts(capture.zones[1].stack, ["leaf", "thread_main"])

    def test_the_worker_does_not_keep_the_process_alive(self):
        self.skip_under("tsan", "has a thread that never ends")
        if harness.EMULATED:
            self.skipTest("qemu's own thread never ends")
        self.host.write_line("end_thread")
        self.finish(self.host, self.viewer)

    def test_a_child_of_fork_starts_a_worker_of_its_own(self):
        self.skip_under("asan tsan", "does not follow a fork with threads")
        if harness.EMULATED:
            self.skipTest("qemu does not follow a fork with threads")
        self.assertEqual(self.host.do("forked"), 0)
        self.finish(self.host, self.viewer)

    def test_restart(self):
        self.assertEqual(self.host.do("restart"), 0)
        self.viewer.finish()
        viewer = self.attach(self.host.do("port"))
        self.host.do("chain", 1)
        capture = self.finish(self.host, viewer)
        self.assert_starts(capture.zones[0].stack, CHAIN)
        self.assertEqual(notices(capture), [])

    def test_the_welcome(self):
        welcome = self.finish(self.host, self.viewer).welcome
        self.assertEqual(welcome.executable_time, int(program("stacks/host").stat().st_mtime))
        if harness.IS_X86:
            model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[1]
            self.assertIn(f"CPU: {model}", welcome.host)


class Recordings(Hosted, profiled.Test):
    def test_symbols_outlive_the_program(self):
        zonecast = harness.built("cli/zonecast")
        path, plug_in = self.copy("host"), self.copy("first.so")
        env = {"LD_LIBRARY_PATH": harness.built("client")}
        host = self.start(path, env=env, kind=profiled.Puppet)
        for command in ("chain", 1), ("load", plug_in), ("call",), ("unload",), ("script", "a.lua"):
            host.do(*command)
        if not harness.EMULATED:  # qemu's /proc/self/exe goes by name.
            path.unlink()
        plug_in.unlink()
        recorder = self.start(zonecast, "record", "-o", "out.zcast", f"127.0.0.1:{host.do('port')}")
        host.wait_for_connected()
        host.finish()
        recorder.finish(stderr=re.compile("(?s).*"))

        events = map(json.loads, self.output_of(zonecast, "dump", "out.zcast").splitlines())
        stacks = [[f.get("function") for f in e["stack"]] for e in events if "stack" in e]
        self.assertEqual(stacks[0][: len(CHAIN)], CHAIN)
        self.assertEqual(stacks[-2][:4], work("first"))
        self.assertEqual(stacks[-1], ["inner", "outer"])


class RealTools(Hosted, profiled.Test):
    def test_each_version_ends_in_order_with_all_its_answers(self):
        for version in "0.11.1", "0.12.2", "0.13.1", "0.14.0":
            with self.subTest(version):
                tool = harness.installed(f"tracy-capture-{version}")
                host = self.puppet("stacks/host")
                capture = self.start(tool, "-a", "127.0.0.1", "-p", host.do("port"), "-fo", "out")
                host.wait_for_connected()
                host.do("chain", 3)
                host.do("script", "a.lua")
                for name in "first", "other":
                    for command in ("load", program(f"stacks/{name}.so")), ("call",), ("unload",):
                        host.do(*command)
                host.finish()
                self.assertNotIn("failure", capture.finish())


if __name__ == "__main__":
    harness.main()
