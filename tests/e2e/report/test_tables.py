"""The filters of `zonecast report`, its CSV, and its tables of memory, tracks and threads."""

import random
import re
import struct
import subprocess
from collections import Counter

import harness
import recording as r
import sampled as s
from recording import by_name, zonecast
from sampled import Recording


def two_threads():
    """Thread 2 gets its name only after its zones."""
    capture = Recording()
    capture.thread(1, "main")
    capture.begin("outer", 100)
    capture.zone("inner", 150, 250)
    capture.zone("operator[]", 300, 320)
    capture.end(400)
    capture.thread(2)
    capture.zone("inner", 100, 107)
    capture.thread(2, "worker 1")
    capture.thread(3, "worker 10")
    capture.zone("inner", 100, 130)
    return capture.finish(1000)


class Filters(s.Test):
    def totals(self, data, *words, **expected):
        return {
            zone["name"]: zone["total"] for zone in self.json(data, *words, **expected)["zones"]
        }

    def test_threads_by_name_pattern_and_id(self):
        data = two_threads()
        self.assertEqual(self.totals(data, "--thread", "worker 1"), {"inner": 7})
        self.assertEqual(self.totals(data, "--thread", "WORKER*"), {"inner": 37})
        self.assertEqual(self.totals(data, "--thread", "3", "--thread", "2"), {"inner": 37})
        known = "1 'main', 2 'worker 1', 3 'worker 10'"
        refusal = f"zonecast: no thread or fiber of in.zcast matches 'x'; it has {known}\n"
        self.run_on(data, "report", "--thread", "x", status=1, stderr=refusal)

    def test_threads_from_a_pipe(self):
        command = [zonecast(), "report", "--json", "--thread", "worker 1", "-"]
        output = subprocess.run(command, input=two_threads(), capture_output=True, check=True)
        self.assertEqual([zone["total"] for zone in r.parse(output.stdout)["zones"]], [7])

    def test_a_zone_on_a_fiber_is_of_the_fiber_and_of_the_thread_that_began_it(self):
        capture = Recording()
        capture.zone("own", 1, 5)
        capture.event(r.FIBER_ENTER, 10, name="job")
        capture.begin("step", 20)
        capture.event(r.FIBER_LEAVE, 30)
        capture.thread(2)
        capture.event(r.FIBER_ENTER, 40, name="job")
        capture.zone("step", 50, 55)
        capture.end(60)
        capture.event(r.FIBER_LEAVE, 70)
        data = capture.finish(100)
        self.assertEqual(self.totals(data, "--thread", "job"), {"step": 40})
        self.assertEqual(self.totals(data, "--thread", "1"), {"step": 40, "own": 4})
        self.assertEqual(self.totals(data, "--thread", "2"), {"step": 5})

    def test_names(self):
        data = two_threads()
        self.assertEqual(self.totals(data, "--name", "operator[]"), {"operator[]": 20})
        self.assertEqual(self.totals(data, "--name", "*ER"), {"outer": 300, "inner": 137})
        self.assertEqual(self.json(data, "--name", "outer")["zones"][0]["self"], 180)
        hint = re.compile(r"zonecast: nothing is called 'inn'; .* '\*inn\*'\n")
        self.assertEqual(self.totals(data, "--name", "inn", stderr=hint), {})

    def test_times_cut_the_zones_that_cross_them(self):
        zones = by_name(self.json(two_threads(), "--from", "200ns", "--to", "350ns")["zones"])
        self.assert_has(zones["outer"], count=0, cut=1, total=150)
        self.assertEqual(zones["outer"]["self"], 80)
        self.assert_has(zones["inner"], count=0, cut=1, total=50)
        self.assert_has(zones["operator[]"], count=1, cut=0, total=20)
        hint = re.compile("zonecast: the recording has only the times from .*\n")
        self.assertEqual(self.totals(two_threads(), "--from", "5", stderr=hint), {})

    def test_every_table_keeps_to_the_times(self):
        capture = Recording()
        for time in range(100, 1000, 100):
            capture.event(r.FRAME_MARK, time)
            capture.plot("load", time, time)
            capture.event(r.MESSAGE, time, text="hello")
            capture.alloc(time, time, 8)
            capture.event(r.OBTAIN, time, id=capture.location("lock"), value=2)
            capture.event(r.RELEASE, time + 60, id=capture.location("lock"), value=2)
            capture.samples("f", time)
        capture.event(r.FREE, 990, value=300)
        found = self.json(capture.finish(1000), "--from", "250ns", "--to", "550ns")
        self.assertEqual([frame["number"] for frame in found["frame_sets"][0]["slowest"]], [3, 4])
        self.assert_has(found["plots"][0], count=3, min=300, max=500)
        self.assert_has(found["memory"][0], allocations=3, frees=0, live_bytes=24)
        self.assert_has(found["locks"][0], holds=4, hold_total=10 + 60 + 60 + 50)
        self.assert_has(found, messages=3, samples=3)

    def test_mistakes_are_named(self):
        for words, complaint in [
            (["--from", "2s", "--to", "1s"], "--to must be later than --from"),
            (["--json", "--csv"], "--json cannot go with --csv"),
            (["--table", "zone"], "--table takes zones, .* or bottom_up, not 'zone'"),
            (["--min-share", "lots"], "--min-share takes a percentage"),
            (["--threshold", "5"], "--threshold needs --compare"),
            (["--csv", "--top-down", "--bottom-up"], "CSV holds one table"),
            (["other.zcast"], "report takes one recording, or two as --compare OLD NEW"),
        ]:
            with self.subTest(words):
                pattern = re.compile(f"zonecast: {complaint}.*\nTry .*\n")
                self.run_on(b"", "report", *words, status=2, stderr=pattern)


class Csv(s.Test):
    def test_it_has_the_figures_of_the_json(self):
        data = two_threads()
        zones = self.json(data)["zones"]
        self.assertEqual(self.csv(data), [{k: str(v) for k, v in z.items()} for z in zones])

    def test_every_table_has_its_heading_without_rows(self):
        data = Recording().finish(10)
        tables = "zones frame_sets slowest-frames plots memory peaks leaks locks gpu_zones"
        for table in f"{tables} sections counters spans scheduling functions".split():
            with self.subTest(table):
                self.assertRegex(
                    self.run_on(data, "report", "--table", table), r"\A[a-z0-9_,]+\n\Z"
                )

    def test_text_stays_text(self):
        names = {
            'a "b", c': 'a "b", c',
            "=1+1": "'=1+1",
            " @SUM(A1)": "' @SUM(A1)",
            "two\nlines\x1b[2J": r"two\nlines\x1b[2J",
            b"caf\xe9 \xc3\xa9": "caf\\xe9 é",
        }
        capture = Recording()
        for i, name in enumerate(names):
            capture.zone(name, 100 * i + 1, 100 * i + 50 - i)
        self.assertEqual([row["name"] for row in self.csv(capture.finish(1000))], [*names.values()])


class Memory(s.Test):
    def test_the_peak_and_the_leaks_agree_with_a_model(self):
        rng = random.Random(8)
        capture, live, at_peak = Recording(), {}, {}
        for time in range(1, 2000):
            if live and rng.random() < (0.4 if time < 1000 else 0.55):
                address = rng.choice(list(live))
                capture.event(r.FREE, time, value=address)
                del live[address]
            else:
                live[16 * time] = rng.choice("abcde"), rng.randrange(1, 1000)
                capture.alloc(time, 16 * time, live[16 * time][1], f"main/{live[16 * time][0]}")
            if sum(size for _, size in live.values()) > sum(size for _, size in at_peak.values()):
                at_peak = dict(live)
        found = self.json(capture.finish(3000))
        self.assertLess(0, len(live))
        for key, blocks in ("peaks", at_peak), ("leaks", live):
            sizes = Counter()
            for name, size in blocks.values():
                sizes[f"{name} (src/demo.c:7)"] += size
            self.assertEqual([(x["stack"][0], x["bytes"]) for x in found[key]], sizes.most_common())
            self.assertEqual(sum(row["blocks"] for row in found[key]), len(blocks))

    def test_a_block_without_a_stack_goes_by_its_zone(self):
        capture = Recording()
        capture.alloc(5, 0x10, 2048, "main/load")
        capture.begin("parse", 10)
        capture.alloc(20, 0x20, 100)
        capture.end(30)
        data = capture.finish(100)
        self.assert_has(self.json(data)["leaks"][1], zone="parse", bytes=100, stack=[])
        stack = self.csv(data, "--table", "leaks")[0]["stack"]
        self.assertEqual(stack, "load (src/demo.c:7); main (src/demo.c:7)")
        text = self.run_on(data, "report")
        self.assertIn("2.00 KiB in 1 block of Default\n    load (demo.c:7)\n    main (", text)
        self.assertIn("100 B in 1 block of Default\n    no stack, in the zone parse\n", text)


class Tracks(s.Test):
    def test_counters_have_their_units_and_multipliers(self):
        capture = Recording()

        def counter(name, unit=0, multiplier=1, unit_name=0):
            fields = 0, multiplier, capture.string(name), unit_name, 0, 0, 0, unit, 0, 0, 0
            return capture.string(struct.pack("<QqIIIIBBBBI", *fields))

        for time, value in (10, 3), (20, 1):
            capture.event(s.COUNTER_INT, time, id=counter("heap", 3, 1024), value=value)
        capture.event(s.COUNTER_INT, 30, id=counter("vast", 2, 2**62), value=4)
        volts = counter("supply", unit_name=capture.string("V"))
        capture.event(s.COUNTER_DOUBLE, 30, id=volts, value=0x3FF8 << 48)
        data = capture.finish(100)
        found = by_name(self.json(data)["counters"])
        self.assert_has(found["heap"], unit="bytes", count=2, min=1024, max=3072, last=1024)
        self.assert_has(found["vast"], unit="count", last=2.0**64)
        self.assert_has(found["supply"], unit="V", mean=1.5)
        text = self.run_on(data, "report")
        self.assertRegex(text, r"heap +2 +1.00 KiB +2.00 KiB +3.00 KiB +1.00 KiB\n")
        self.assertRegex(text, r"supply +1 +1.5 V")

    def test_spans(self):
        capture = Recording()
        fetch = capture.location("fetch")
        for time, number in (10, 1), (20, 2), (90, 3):
            capture.event(s.ASYNC_BEGIN, time, id=fetch, value=number)
        capture.thread(2)
        capture.event(s.ASYNC_END, 95, id=fetch, value=2)
        capture.event(s.ASYNC_END, 95, id=fetch, value=1)
        capture.event(s.COMPLETE, 96, id=capture.location("queued"), value=30)
        data = capture.finish(100)
        found = by_name(self.json(data)["spans"])
        self.assert_has(found["fetch"], kind="async", count=2, min=75, max=85, cut=1, total=170)
        self.assert_has(found["queued"], kind="complete", count=1, total=30)
        self.assertEqual([*by_name(self.json(data, "--thread", "2")["spans"])], ["queued"])
        self.assertRegex(self.run_on(data, "report"), r"fetch +2 +1 +170ns .* async\n")

    def test_scheduling_and_lost_samples(self):
        capture = Recording()
        preempted, blocked = 0, 1
        capture.event(s.SWITCH, 100, value=7 << 32)
        capture.event(s.SWITCH, 130, aux=preempted, value=7)
        capture.event(s.SWITCH, 135, value=7 << 32)
        capture.event(s.SWITCH, 145, aux=blocked, value=7)
        capture.event(s.WAKEUP, 245, value=7)
        capture.event(s.SWITCH, 247, value=7 << 32)
        capture.samples("f", 250, thread=7)
        for lost in 2, 3:
            capture.event(s.SAMPLES_LOST, 260, value=lost)
        data = capture.finish(300)
        found = self.json(data, "--thread", "7")
        self.assert_has(found, samples=1, samples_lost=5, sample_interval=s.MILLISECOND)
        thread = found["scheduling"][0]
        self.assert_has(thread, id=7, samples=1, switches=2, running=40, preempted=7, blocked=100)
        self.assertRegex(self.run_on(data, "report"), r"Samples +1, one every 1.00ms .*; 5 lost\n")


if __name__ == "__main__":
    harness.main()
