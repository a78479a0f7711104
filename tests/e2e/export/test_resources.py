"""Perfetto finds the counters, frames, fibers, locks, GPU zones, gaps, samples and switches."""

import harness
import recording as r
from exporting import *  # noqa: F403


def curve(format, name, series="value", id=0):
    """What Perfetto calls a counter."""
    if format == "fxt":
        return f"{name}:{series}:{id}"
    return name if format == "perfetto" else f"{name}{f' id: {id:#x}' if id else ''} {series}"


class Counters(Test):
    def test_values_and_units(self):
        made = Recording()
        counters = {
            ("time", "ns"): (made.counter("time", unit=1, multiplier=1000), 1000),
            ("heap", "bytes"): (made.counter("heap", unit=3, flags=1, multiplier=2), 2),
            ("jobs", "count"): (made.counter("jobs", unit=2, owner=OF_NONE, category="cat"), 1),
            ("speed", "m/s"): (made.counter("speed", unit_name="m/s"), 1),
        }
        totals = [5, 0, -7, 2.5, 2**40]
        for time, total in enumerate(totals, 100):
            for counter, _ in counters.values():
                made.count(counter, time, total)

        def check(format):
            self.assertEqual(
                self.counters(),
                {
                    curve(format, *key): [(t, total * scale) for t, total in enumerate(totals, 100)]
                    for key, (_, scale) in counters.items()
                },
            )
            if format == "perfetto":
                self.assertEqual(
                    self.rows(
                        """select name, unit, type, extract_arg(source_arg_set_id, 'category')
                                 from counter_track where name != 'speed' order by name"""
                    ),
                    [
                        ("heap", "bytes", "process_counter_track", None),
                        ("jobs", "count", "counter_track", "cat"),
                        ("time", "ns", "process_counter_track", None),
                    ],
                )

        data = made.finish(200)
        self.in_each_format(data, check)

        # This version of Perfetto is older than unit names.
        packets = perfetto.fields(self.export("perfetto", data), 1)
        tracks = [track for packet in packets for track in perfetto.fields(packet, 60)]
        kinds = [kind for track in tracks for kind in perfetto.fields(track, 8)]
        self.assertEqual([name for kind in kinds for name in perfetto.fields(kind, 6)], [b"m/s"])

    def test_parents_ids_and_types_keep_them_apart(self):
        made = Recording()
        group = made.counter("net", flags=4)
        made.count(made.counter("n"), 100, 1)
        made.count(made.counter("n", id=5), 100, 2)
        made.count(made.counter("n", owner=OF_THREAD, parent=78), 100, 3)
        made.count(made.counter("n", owner=OF_TRACK, parent=group), 100, 4)
        made.count(made.counter("n", owner=OF_NONE), 100, 5)
        made.count(made.counter("", type=1, owner=OF_THREAD, parent=78), 100, 6)

        def check(format):
            found = self.rows(
                """select name, value from counter
                join counter_track on counter_track.id = track_id
                group by track_id order by value"""
            )
            names = [curve(format, "n", id=id) for id in (0, 5, 78)]
            names += [curve(format, "n" if format == "perfetto" else "net/n")]
            names += [curve(format, "n", id=1), curve(format, "thread_time", "ns", 78)]
            self.assertEqual(found, list(zip(names, range(1, 7))))
            if format == "perfetto":
                self.assertEqual(
                    self.rows(
                        """select thread_counter_track.name, unit from thread_counter_track
                                 join thread using (utid) where tid = 78 order by 1"""
                    ),
                    [("n", None), ("thread_time", "ns")],
                )

        self.in_each_format(made.finish(200), check)

    def test_plots_memory_and_the_machine(self):
        made = Recording()
        made.event(r.PLOT_CONFIG, name="size", value=1)
        made.plot("size", 100, 4096)
        made.plot("ratio", 110, 1 / 3)
        made.event(r.PLOT_FLOAT, 120, name="ratio", value=r.float_bits(0.5))
        made.event(r.ALLOC, 200, value=0x10, aux=100)
        made.event(r.ALLOC, 210, value=0x20, aux=50)
        made.event(r.FREE, 220, value=0x10)
        made.event(r.ALLOC, 230, name="arena", value=0x10, aux=7)
        made.event(r.DISCARD, 240, name="arena")
        made.event(r.CPU_LOAD, 300, value=r.float_bits(12.5))
        made.event(r.PARAMETER, id=1, aux=made.string("level"), value=2**32 - 3)

        def check(format):
            self.assertEqual(
                self.counters(),
                {
                    curve(format, "size", "bytes"): [(100, 4096)],
                    curve(format, "ratio"): [(110, 1 / 3), (120, 0.5)],
                    curve(format, "Memory: Default", "bytes"): [(200, 100), (210, 150), (220, 50)],
                    curve(format, "Memory: arena", "bytes"): [(230, 7), (240, 0)],
                    curve(format, "CPU usage", "%"): [(300, 12.5)],
                    curve(format, "Parameter: level"): [(300, -3)],
                },
            )

        self.in_each_format(made.finish(400), check)

    def test_values_that_are_no_numbers_break_nothing(self):
        made = Recording()
        for time, value in enumerate([float("nan"), float("inf"), 1e300, 1e-300], 100):
            made.plot("odd", time, value)

        def check(format):
            self.assertEqual(
                self.counters()[curve(format, "odd")][-2:], [(102, 1e300), (103, 1e-300)]
            )

        self.in_each_format(made.finish(200), check)


class Lanes(Test):
    def test_no_frame_spans_a_pause(self):
        made = Recording()
        for time, follows_pause in (100, 0), (200, 0), (900, 1), (950, 0):
            made.event(r.FRAME_MARK, time, aux=follows_pause)
        data = made.finish(1000)
        self.assert_has(self.report(data)["frame_sets"][0], count=2, max=100)
        frames = [("Frame", 100, 200), ("Frame", 900, 950)]
        self.in_each_format(data, lambda _: self.assertEqual(self.slices(where="dur"), frames))

    def test_frames_and_sections(self):
        made = Recording()
        for time in 100, 200, 350:
            made.event(r.FRAME_MARK, time)
        made.event(r.FRAME_START, 120, name="audio")
        made.event(r.FRAME_END, 130, name="audio")
        made.event(r.SECTION_CATEGORY, id=1, aux=made.string("Levels"))
        made.event(r.SECTION_BEGIN, 400, name="cave", aux=1, value=1)
        made.event(r.SECTION_BEGIN, 450, name="boss", aux=1, value=2)
        made.event(r.SECTION_END, 500, value=1)
        made.event(r.SECTION_END, 550, value=2)
        made.event(r.IMAGE, 600, aux=4 | 8 << 16)

        def check(_):
            self.assertEqual(
                self.slices("row"),
                [("Frame", 100, 100, "Frame"), ("Frame", 100, 200, "Frame")]
                + [("audio", 120, 130, "audio"), ("Frame", 200, 350, "Frame")]
                + [("cave", 400, 500, "Levels"), ("boss", 450, 550, "Levels")]
                + [("Image", 600, 600, "Frame images")],
            )

        self.in_each_format(made.finish(700), check)

    def test_a_fiber_keeps_its_zones_from_thread_to_thread(self):
        made = Recording()
        made.thread(77, "a")
        made.event(r.FIBER_ENTER, 100, name="job")
        made.begin("work", 110)
        made.message(120, "in a fiber")
        made.event(r.FIBER_LEAVE, 200)
        made.zone("own", 210, 220)
        made.thread(78, "b")
        made.event(r.FIBER_ENTER, 300, name="job")
        made.end(310)
        made.event(r.FIBER_LEAVE, 400)

        def check(format):
            lanes = ["Fibers" if format == "perfetto" else f"{name}: Fibers" for name in "ab"]
            self.assertEqual(
                self.slices("row"),
                [("job", 100, 200, lanes[0]), ("work", 110, 310, "job")]
                + [("in a fiber", 120, 120, "job"), ("own", 210, 220, "a")]
                + [("job", 300, 400, lanes[1])],
            )

        self.in_each_format(made.finish(500), check)

    def test_locks(self):
        made = Recording()

        def step(thread, kind, time, **fields):
            made.thread(thread)
            made.event(kind, time, made.location("mutex"), value=1, **fields)

        step(77, r.OBTAIN, 100)
        step(77, r.OBTAIN, 105)
        step(77, r.LOCK_MARK, 106, aux=made.location("here", 33))
        step(78, r.WAIT_SHARED, 110)
        step(77, r.RELEASE, 190)
        step(77, r.RELEASE, 200)
        step(77, r.LOCK_NAME, 201, aux=made.string("queue"))
        step(78, r.OBTAIN_SHARED, 210)
        step(79, r.OBTAIN_SHARED, 220)
        step(78, r.RELEASE_SHARED, 300)
        step(79, r.RELEASE_SHARED, 310)
        step(77, r.WAIT, 320)

        def check(format):
            self.assertEqual(
                self.slices("category, " + ("tid" if format == "perfetto" else "0 + row")),
                [("mutex", 100, 200, "lock_hold", 77), ("queue (wait)", 110, 210, "lock_wait", 78)]
                + [("queue", 210, 300, "lock_hold", 78), ("queue", 220, 310, "lock_hold", 79)]
                + [("queue (wait)", 320, 400, "lock_wait", 77)],
            )
            self.assertEqual(self.arguments("mutex"), {"mark": "src/demo.c:33"})
            self.assertEqual(self.arguments("queue"), {"shared": 1})

        self.in_each_format(made.finish(400), check)

    def test_gpu_zones_are_on_the_cpus_clock(self):
        made = Recording()
        made.event(r.GPU_NEW, 1000, id=3, value=50000, aux=r.float_bits(2))
        made.event(r.GPU_NAME, 1000, id=3, aux=made.string("Vulkan"))
        edges = ["pass", "draw", None, "never timed", None, None, "half timed", None]
        for query, name in enumerate(edges):
            kind, place = (r.GPU_BEGIN, made.location(name)) if name else (r.GPU_END, 0)
            made.event(kind, 1100 + query, place, value=3 << 16 | query)
        for query, ticks in (5, 50400), (1, 50100), (2, 50200), (0, 50100), (6, 50500):
            made.event(r.GPU_TIME, 3000, id=3 << 16 | query, value=ticks)

        def check(_):
            self.assertEqual(
                self.slices("depth, row"),
                [("pass", 1200, 1800, 0, "Vulkan"), ("draw", 1200, 1400, 1, "Vulkan")]
                + [("half timed", 2000, 2000, 0, "Vulkan")],
            )
            self.assertEqual(self.arguments("half timed"), {"unfinished": 1})

        self.in_each_format(made.finish(4000), check)

    def test_gaps_drops_and_repairs(self):
        made = Recording()
        made.begin("across", 100)
        made.zone("before", 110, 120)
        made.hide()
        made.zone("missed", 200, 300)
        made.show(400)
        made.end(500)
        made.end(510)
        made.event(r.DROPS, 600, value=3)

        def check(_):
            self.assertEqual(
                self.slices(where="category = 'zonecast'"),
                [("Gap", 121, 400), ("Repair", 510, 510), ("Drops", 600, 600)],
            )
            self.assertIn("2 events are missing", self.arguments("Gap")["text"])
            self.assertEqual(
                self.slices(where="name = 'across'"), [("across", 100, 121), ("across", 300, 500)]
            )

        self.in_each_format(made.finish(700), check)

    def test_blobs_objects_and_app_info(self):
        made = Recording()
        made.event(BLOB, 100, name="config", aux=1, text=b"\1\2")
        made.event(OBJECT, 200, name="mesh", value=0x40, text=made.packed([("n", INT32, 3)]))
        made.event(r.APP_INFO, name="build 7")
        data = made.finish(300)
        self.load("perfetto", data)
        values = self.rows("select display_value from raw join args using (arg_set_id)")
        self.assertLessEqual({("config",), ("0102",), ("mesh",), ("3",)}, set(values))
        labels = self.rows("select string_value from process join args using (arg_set_id)")
        self.assertIn(("build 7",), labels)

        events = r.parse(self.load("chrome", data))["traceEvents"]
        self.assertEqual(
            [(each["name"], each["args"]["snapshot"]) for each in events if each["ph"] == "O"],
            [("config", {"type": 1, "data": "0102"}), ("mesh", {"n": 3})],
        )
        self.assertIn({"labels": "build 7"}, [each.get("args") for each in events])


class Kernel(Test):
    def test_samples_have_their_stacks(self):
        made = Recording()
        made.module("/usr/bin/demo", 0x1000, 0x1000, b"\xab\xcd")
        for time, leaf in enumerate([0x1010, 0x1020, 0x1010, 0x9000], 100):
            made.event(SAMPLE, time, id=78, aux=made.stack(leaf, 0x1100))
        made.event(SAMPLE, 104, id=77)
        made.event(SAMPLES_LOST, 105, value=2)
        for address, name in (0x1010, "left"), (0x1020, "right"), (0x1100, "main"):
            made.symbol(address, name)

        def check(_):
            found = self.rows(
                f"""
                select ts - {START}, tid, leaf.name, leaf.rel_pc, caller.name, mapping.name,
                    build_id
                from perf_sample join thread using (utid)
                join stack_profile_callsite site on site.id = callsite_id
                join stack_profile_frame leaf on leaf.id = site.frame_id
                join stack_profile_mapping mapping on mapping.id = leaf.mapping
                left join stack_profile_callsite outer_site on outer_site.id = site.parent_id
                left join stack_profile_frame caller on caller.id = outer_site.frame_id
                order by ts"""
            )
            demo = ("main", "/usr/bin/demo", "abcd")
            self.assertEqual(
                found,
                [(100, 78, "left", 0x10, *demo), (101, 78, "right", 0x20, *demo)]
                + [(102, 78, "left", 0x10, *demo), (103, 78, "", 0x9000, "main", "/", "")]
                + [(104, 77, "(no stack)", 0, None, "/", "")],
            )
            self.assertEqual(self.counters()["Samples lost"], [(105, 2)])

        self.in_each_format(made.finish(200), check, ["perfetto"])

    def test_scheduling(self):
        made = Recording()
        made.thread(77, "main")
        made.thread(78, "worker")
        preempted, blocked = 0, 1
        made.event(SWITCH, 100, id=1, value=77 << 32)
        made.event(SWITCH, 200, id=1, aux=blocked, value=77 | 78 << 32)
        made.event(WAKEUP, 250, id=1, value=77 | 78 << 32)
        made.event(SWITCH, 300, id=1, aux=preempted, value=78)
        made.event(SWITCH, 400, id=1, value=77 << 32)
        made.event(SWITCH, 500, id=1, value=78 << 32)  # The switch away from 77 was lost.
        made.event(SWITCH, 600, id=1, aux=blocked, value=78)
        data = made.finish(700)

        def check(format):
            self.assertEqual(
                self.rows(
                    f"""select name, cpu, ts - {START}, dur, end_state from sched
                              join thread using (utid) where tid order by ts"""
                ),
                [("main", 1, 100, 100, "S"), ("worker", 1, 200, 100, "R")]
                + [("main", 1, 400, 100, "R"), ("worker", 1, 500, 100, "S")],
            )
            woken = self.rows(
                f"""select state, dur from thread_state join thread using (utid)
                                  where tid = 77 and ts = {START + 250}"""
            )
            self.assertEqual(woken, [("W" if format == "fxt" else "R", 150)])

        self.in_each_format(data, check, ["perfetto", "fxt"])
        self.load("fxt", data, options=["--legacy-switches"])
        check("fxt")


if __name__ == "__main__":
    harness.main()
