"""Memory, locks, GPUs, sections and images in `zonecast report` and `zonecast dump`."""

import struct

import harness
import recording as r
from recording import Recording, by_name

ONE_STACK = 1 << 17


class Script(Recording):
    def lock(self, thread, kind, time, number=2, aux=0):
        self.event(r.THREAD, id=thread)
        self.event(kind, time, id=self.location("queue"), value=number, aux=aux)

    def gpu(self, number, period, flags=0):
        self.event(r.GPU_NEW, 1, id=number | 2 << 8 | flags, aux=r.float_bits(period), value=500)

    def gpu_begin(self, gpu, query, name, time):
        self.event(r.GPU_BEGIN, time, id=self.location(name), value=gpu << 16 | query)

    def gpu_end(self, gpu, query, time):
        self.event(r.GPU_END, time, value=gpu << 16 | query)

    def gpu_times(self, gpu, time, ticks_by_query):
        for query, ticks in ticks_by_query.items():
            self.event(r.GPU_TIME, time, id=gpu << 16 | query, value=ticks)


def one_of_each():
    capture = Script()
    capture.event(r.ALLOC, 10, name="heap", value=0x7F00_0000_1000, aux=2048)
    capture.event(r.FREE, 11, name="heap", value=0x7F00_0000_1000)
    capture.event(r.DISCARD, 12, name="heap")
    capture.lock(1, r.WAIT_SHARED, 20, 3)
    capture.lock(1, r.OBTAIN_SHARED, 22, 3)
    capture.lock(1, r.LOCK_NAME, 23, 3, capture.string("jobs"))
    capture.lock(1, r.LOCK_MARK, 24, 3, capture.location("", 99))
    capture.lock(1, r.RELEASE_SHARED, 27, 3)
    capture.lock(1, r.LOCK_DESTROY, 28, 3)
    capture.gpu(4, 0.5, 1 << 16)
    capture.event(r.GPU_NAME, 30, id=4, aux=capture.string("main GPU"))
    capture.gpu_begin(4, 7, "shadows", 31)
    capture.gpu_end(4, 8, 32)
    capture.gpu_times(4, 33, {7: 600, 8: 700})
    capture.event(r.GPU_CALIBRATE, 34, id=4, value=800, text=struct.pack("<q", 150))
    capture.event(r.IMAGE_DATA, text=bytes(range(248, 256)))
    capture.event(r.IMAGE, 40, id=1 << 8, aux=4 | 4 << 16)
    capture.event(r.SECTION_CATEGORY, id=2, aux=capture.string("levels"))
    capture.event(r.SECTION_BEGIN, 50, name="forest", aux=2, value=1)
    capture.event(r.SECTION_END, 59, value=1)
    capture.event(r.CPU_LOAD, 60, value=r.float_bits(12.5))
    capture.event(r.PARAMETER, id=0, aux=capture.string("gain"), value=2**32 - 5)
    capture.event(r.CPU, id=3, aux=1, value=2 | 5 << 32)
    return capture.finish(100)


class Memory(r.Test):
    def test_pools(self):
        capture = Script()
        capture.event(r.ALLOC, 1, value=0x10, aux=100)
        capture.event(r.ALLOC, 2, value=0x20, aux=50)
        capture.event(r.ALLOC, 3, name="arena", value=0x10, aux=1, text=struct.pack("<II", 0, 2))
        capture.event(r.ALLOC, 4, name="arena", value=0x20, aux=2)
        capture.event(r.THREAD, id=2)
        capture.event(r.FREE, 5, value=0x10)
        capture.event(r.ALLOC, 6, value=0x10, aux=70)
        capture.event(r.DISCARD, 7, name="arena")
        rows = self.report(capture.finish(10))["memory"]
        self.assertEqual(
            [tuple(row.values()) for row in rows],
            [("Default", 3, 1, 150, 120, 2), ("arena", 2, 2, 2**33 + 3, 0, 0)],
        )

    def test_a_block_freed_in_a_gap_is_not_live(self):
        capture = Script()
        capture.event(r.ALLOC, 1, value=0x10, aux=100)
        capture.hide()
        capture.event(r.FREE, 2, value=0x10)
        capture.show(3)
        capture.event(r.ALLOC, 4, value=0x20, aux=7)
        (pool,) = self.report(capture.finish(10))["memory"]
        self.assert_has(pool, allocations=2, frees=0, peak_bytes=100, live_bytes=7)


class Locks(r.Test):
    def lock_after(self, number, *steps):
        capture = Script()
        for step in steps:
            capture.lock(*step, number)
        (lock,) = self.report(capture.finish(1000))["locks"]
        return lock

    def test_only_a_wait_for_another_thread_is_contended(self):
        lock = self.lock_after(
            2,
            *((1, r.WAIT, 10), (1, r.OBTAIN, 12), (2, r.WAIT, 20), (1, r.RELEASE, 50)),
            *((2, r.OBTAIN, 55), (2, r.RELEASE, 60), (1, r.OBTAIN, 70), (1, r.RELEASE, 71)),
        )
        self.assert_has(lock, name="queue", holds=3, contended=1, wait_total=37, wait_max=35)
        self.assert_has(lock, hold_total=44, hold_max=38, file="src/demo.c", line=10)

    def test_nested_holds_are_one(self):
        steps = (1, r.OBTAIN, 10), (1, r.OBTAIN, 20), (1, r.RELEASE, 30), (1, r.RELEASE, 45)
        self.assert_has(self.lock_after(2, *steps), holds=1, hold_total=35, contended=0)

    def test_readers_contend_only_with_writers(self):
        lock = self.lock_after(
            3,
            *((1, r.OBTAIN_SHARED, 10), (2, r.WAIT_SHARED, 11), (2, r.OBTAIN_SHARED, 12)),
            *((3, r.WAIT, 13), (1, r.RELEASE_SHARED, 20), (2, r.RELEASE_SHARED, 30)),
            *((3, r.OBTAIN, 33), (3, r.RELEASE, 40)),
        )
        self.assert_has(lock, holds=3, contended=1, wait_total=21, hold_total=35)

    def test_a_hold_that_never_ends_lasts_to_the_end(self):
        self.assert_has(self.lock_after(2, (1, r.OBTAIN, 10)), holds=1, hold_total=990)

    def test_locks_of_one_declaration_add_up_unless_named(self):
        capture = Script()
        for number in 2, 4, 6:
            capture.lock(1, r.OBTAIN, 10 * number, number)
            capture.lock(1, r.RELEASE, 11 * number, number)
        capture.lock(1, r.LOCK_NAME, 70, 4, capture.string("special"))
        capture.lock(1, r.LOCK_DESTROY, 80, 2)
        locks = by_name(self.report(capture.finish(100))["locks"])
        self.assert_has(locks["queue"], holds=2, hold_total=8)
        self.assert_has(locks["special"], holds=1, hold_total=4)


class Gpu(r.Test):
    def test_zones_nest_and_queries_are_reused(self):
        capture = Script()
        capture.gpu(1, 2.5)
        capture.gpu_begin(1, 0, "frame", 10)
        capture.gpu_times(1, 11, {0: 1000})
        for time, end in (20, 1110), (30, 1130):
            capture.gpu_begin(1, 0, "pass", time)
            capture.gpu_end(1, 1, time + 1)
            capture.gpu_times(1, time + 2, {0: 1100, 1: end})
        capture.gpu_end(1, 0, 40)
        capture.gpu_times(1, 41, {0: 1400})
        capture.gpu_begin(1, 0, "never timed", 50)
        capture.gpu_end(1, 1, 51)
        zones = by_name(self.report(capture.finish(100))["gpu_zones"])
        self.assertEqual(list(zones), ["frame", "pass"])
        self.assert_has(zones["frame"], gpu=1, count=1, total=1000)
        self.assert_has(zones["pass"], count=2, total=100, mean=50, max=75)

    def test_zones_nest_on_each_thread_or_across_all(self):
        for flags, totals in (0, {"a": 30, "b": 70}), (ONE_STACK, {"a": 80, "b": 20}):
            capture = Script()
            capture.gpu(0, 1, flags)
            for thread, name in (1, "a"), (2, "b"):
                capture.event(r.THREAD, id=thread)
                capture.gpu_begin(0, thread, name, 10 + thread)
            for thread in 1, 2:
                capture.event(r.THREAD, id=thread)
                capture.gpu_end(0, 2 + thread, 20 + thread)
            capture.gpu_times(0, 30, {1: 600, 2: 610, 3: 630, 4: 680})
            zones = self.report(capture.finish(100))["gpu_zones"]
            self.assertEqual({zone["name"]: zone["total"] for zone in zones}, totals)


class Report(r.Test):
    def test_sections_overlap_and_may_be_cut(self):
        capture = Script()
        capture.event(r.SECTION_BEGIN, 10, name="level", value=1)
        capture.event(r.SECTION_BEGIN, 20, name="level", value=2)
        capture.event(r.SECTION_END, 40, value=1)
        (section,) = self.report(capture.finish(100))["sections"]
        self.assert_has(section, name="level", count=2, cut=1, total=110, mean=55, max=80)

    def test_nothing_is_shown_without_data(self):
        keys = {"memory", "locks", "gpu_zones", "sections", "images"}
        self.assertEqual(keys & set(self.report(Script().finish(1))), set())
        self.assertEqual(keys & set(self.report(one_of_each())), keys)

    def test_layout(self):
        text = self.run_on(one_of_each(), "report", env={"COLUMNS": 80})
        self.assertIn("\nImages    1\n", text)
        self.assertEqual(
            text[text.index("Memory pool") :],
            """\
Memory pool  Allocations  Frees      Peak  Live at end  Blocks
──────────────────────────────────────────────────────────────
heap                   1      1  2.00 KiB          0 B       0

Lock  Holds  Contended  Waited  Max wait  Held  Max hold  Source
───────────────────────────────────────────────────────────────────
jobs      1          0     2ns       2ns   5ns       5ns  demo.c:10

GPU zone  Count  Total  Mean   Max  GPU
────────────────────────────────────────────
shadows       1   50ns  50ns  50ns  main GPU

Section  Count  Total  Mean  Max  Cut  Category
───────────────────────────────────────────────
forest       1    9ns   9ns  9ns    0  levels
""",
        )


class Dump(r.Test):
    def test_every_kind(self):
        _, *events, _ = self.dump(one_of_each())
        thread = {"thread": 1}
        block = thread | {"pool": "heap", "address": "0x7f0000001000"}
        source = {"function": "work", "file": "src/demo.c", "line": 10}
        queue, jobs = (source | {"lock": 3, "name": name} for name in ("queue", "jobs"))
        shared = thread | {"shared": True}
        gpu = {"gpu": 4, "gpu_name": "main GPU"}
        levels = {"category": 2, "category_name": "levels"}
        forest = levels | {"section": 1, "name": "forest"}
        self.assertEqual(
            [(event.pop("event"), event.pop("time", None), event) for event in events],
            [
                ("alloc", 10, block | {"size": 2048}),
                ("free", 11, block),
                ("discard", 12, thread | {"pool": "heap"}),
                ("lock_wait", 20, queue | shared),
                ("lock_obtain", 22, queue | shared),
                ("lock_name", 23, jobs),
                ("lock_mark", 24, jobs | thread | {"mark": source | {"line": 99}}),
                ("lock_release", 27, jobs | shared),
                ("lock_destroy", 28, jobs),
                ("gpu_new", 1, dict(gpu=4, ticks=500, api="vulkan", period=0.5, calibrated=True)),
                ("gpu_name", 30, gpu),
                ("gpu_begin", 31, gpu | thread | source | {"query": 7, "name": "shadows"}),
                ("gpu_end", 32, gpu | thread | {"query": 8}),
                ("gpu_time", 33, gpu | {"query": 7, "ticks": 600}),
                ("gpu_time", 33, gpu | {"query": 8, "ticks": 700}),
                ("gpu_calibrate", 34, gpu | {"ticks": 800, "elapsed": 150}),
                ("image_data", None, {"offset": 0, "data": "f8f9fafbfcfdfeff"}),
                ("image", 40, dict(width=4, height=4, frames_ago=0, bottom_up=True)),
                ("section_category", None, levels),
                ("section_begin", 50, forest),
                ("section_end", 59, forest),
                ("cpu_load", 60, {"percent": 12.5}),
                ("parameter", None, dict(index=0, name="gain", kind="integer", value=-5)),
                ("cpu", None, dict(cpu=3, core=1, die=5, package=2)),
            ],
        )


class Stacks(r.Test):
    CALLER = {"address": "0x401234", "module": "/bin/demo", "offset": "0x1234"}
    SCRIPT = {"function": "tick", "file": "game.lua", "line": 3}
    UNKNOWN = {"address": "0x77"}

    def late_symbols(self):
        def packed(function, file, line):
            return struct.pack("<QIII", 0, 0, 0, line) + f"{function}\0{file}\0\0".encode()

        capture = Script()
        path = capture.string("/bin/demo")
        module = struct.pack("<3Q2I32x", 0x400000, 0x500000, 0x400000, path, 0)
        capture.event(r.MODULE, text=module)
        script = 0xFFF << 48 | capture.string(packed(*self.SCRIPT.values()))
        stack = capture.string(struct.pack("<3Q", 0x401234, script, 0xFFE << 48 | 0x77))
        capture.event(r.ZONE_BEGIN, 1, id=capture.location("a"), aux=stack)
        capture.event(r.MESSAGE, 2, value=stack)
        capture.event(r.ALLOC, 3, value=8, aux=1, text=struct.pack("<II", stack, 0))
        capture.event(r.FREE, 4, value=8, aux=stack)
        capture.event(r.DISCARD, 5, aux=stack)
        capture.gpu(0, 1)
        capture.event(r.GPU_BEGIN, 6, id=capture.location("b"), aux=stack)
        capture.flush()
        frames = packed("in", "a.h", 5) + packed("out", "a.c", 9)
        capture.event(r.FRAMES, value=0x401234, text=frames)
        return capture.finish(10)

    def assert_stacks(self, events, stack):
        kinds = "zone_begin", "message", "alloc", "free", "discard", "gpu_begin"
        found = {event["event"]: event["stack"] for event in events if "stack" in event}
        self.assertEqual(found, dict.fromkeys(kinds, stack))

    def test_a_file_is_resolved_throughout(self):
        inner = self.CALLER | {"function": "in", "file": "a.h", "line": 5, "inlined": True}
        outer = self.CALLER | {"function": "out", "file": "a.c", "line": 9}
        events = self.dump(self.late_symbols())
        self.assert_stacks(events, [inner, outer, self.SCRIPT, self.UNKNOWN])

    def test_a_pipe_gets_what_has_arrived(self):
        (self.directory / "in.zcast").write_bytes(self.late_symbols())
        lines = self.output_of("sh", "-c", 'cat in.zcast | "$0" dump -', r.zonecast()).splitlines()
        self.assert_stacks(map(r.parse, lines), [self.CALLER, self.SCRIPT, self.UNKNOWN])


if __name__ == "__main__":
    harness.main()
