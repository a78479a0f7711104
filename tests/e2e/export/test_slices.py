"""Perfetto finds the exact slices, arguments and flows in each format."""

import random

import harness
import recording as r
from exporting import *  # noqa: F403


class Zones(Test):
    def test_nest_on_their_threads(self):
        made = Recording()
        made.thread(77, "main")
        made.at(r.ZONE_BEGIN, 100, "outer", category="gfx")
        made.zone("inner", 200, 301)
        made.thread(78)
        made.zone("beside", 150, 1234567)
        made.thread(78, "named late")
        made.thread(77)
        made.end(999)
        made.event(PROCESS_NAME, id=500, aux=made.string("other"))
        made.thread(501, "guest", pid=500)
        made.zone("far", 400, 500)

        def check(_):
            self.assertEqual(
                self.slices("depth, row, tid, nullif(category, '')"),
                [
                    ("outer", 100, 999, 0, "main", 77, "gfx"),
                    ("beside", 150, 1234567, 0, "named late", 78, None),
                    ("inner", 200, 301, 1, "main", 77, None),
                    ("far", 400, 500, 0, "guest", 501, None),
                ],
            )
            self.assertEqual(
                self.rows(
                    """select tid, pid, process.name from thread join process using (upid)
                             where tid in (78, 501) order by tid"""
                ),
                [(78, 77, "demo"), (501, 500, "other")],
            )

        self.in_each_format(made.finish(2000000), check)

    def test_every_nanosecond_is_kept(self):
        made, expected = Recording(), []
        for i in range(1000):
            made.zone("zone", 10000 * i + i, 10000 * i + 2000 + i)
            made.at(COMPLETE, 10000 * i + 5000 + i, "whole", value=1000 + i)
            expected += [("zone", 10001 * i, 10001 * i + 2000)]
            expected += [("whole", 10000 * i + 4000, 10001 * i + 5000)]
        self.in_each_format(
            made.finish(10**8), lambda _: self.assertEqual(self.slices(), expected)
        )

    def test_arguments_of_every_type(self):
        made = Recording()
        made.begin("zone", 100)
        made.arguments(
            ("i32", INT32, -5), ("u32", UINT32, 2**32 - 1), ("i64", INT64, -(2**62) - 1)
        )
        made.arguments(("u64", UINT64, 2**62 + 1), ("real", DOUBLE, 0.1), ("s", STRING, 'é"\n'))
        made.zone("child", 200, 300)
        made.arguments(("p", POINTER, 0xBEEF), ("koid", KOID, 9), ("yes", BOOL, 1), ("no", BOOL, 0))
        made.arguments(("none", NULL, None), ("bytes", BYTES, b"\0\xff"), ("i32", INT32, 6))
        made.end(400)

        def check(format):
            expected = {"i32": -5, "u32": 2**32 - 1, "i64": -(2**62) - 1, "u64": 2**62 + 1}
            expected |= {"real": 0.1, "s": 'é"\n', "koid": 9, "yes": 1, "no": 0, "i32_2": 6}
            expected |= {
                "perfetto": {"p": 0xBEEF, "none": "null", "bytes": "00ff"},
                "fxt": {"p": 0xBEEF, "none": "null", "bytes": "unknown"},
                "chrome": {"p": "0xbeef", "bytes": "00ff"},
            }[format]
            self.assertEqual(self.arguments("zone"), expected)

        self.in_each_format(made.finish(500), check)

    def test_names_texts_values_colours_and_stacks(self):
        made = Recording()
        made.symbol(0x1010, "leaf")
        made.event(r.ZONE_BEGIN, 100, made.location("plain"), aux=made.stack(0x1010, 0x2020))
        made.event(r.ZONE_TEXT, text="one")
        made.event(r.ZONE_NAME, text="early")
        made.zone("child", 200, 300)
        made.event(r.ZONE_TEXT, text="two")
        made.event(r.ZONE_VALUE, value=42)
        made.event(r.ZONE_COLOR, aux=0xFF8000)
        made.end(400)
        made.begin("second", 500)
        made.zone("child", 600, 700)
        made.event(r.ZONE_NAME, text="late")
        made.end(800)

        def check(format):
            self.assertEqual(
                self.arguments("early"),
                {"text": "one", "text_2": "two", "value": 42, "color": "#ff8000"}
                | {"stack": "leaf (src/demo.c:7)\n0x2020"},
            )
            if format == "perfetto":
                where = "extract_arg(arg_set_id, 'source.file_name')"
                self.assertEqual(
                    self.slices(where, "name = 'late'"), [("late", 500, 800, "src/demo.c")]
                )
            else:
                self.assertEqual(self.arguments("second"), {"name": "late"})

        self.in_each_format(made.finish(900), check)

    def test_nothing_is_lost_of_very_many_or_very_long_arguments(self):
        made = Recording()
        made.begin("zone", 100)
        made.event(r.ZONE_TEXT, text="€" * 21000)
        for i in range(400):
            made.arguments((f"a{i}", INT32, i))
        made.end(200)

        def check(_):
            values = self.rows(
                """select int_value, string_value from slice join args
                using (arg_set_id) where key not like 'source%' order by slice.id"""
            )
            self.assertEqual(sorted(n for n, _ in values if n is not None), list(range(400)))
            self.assertEqual("".join(text or "" for _, text in values), "€" * 21000)

        self.in_each_format(made.finish(300), check)

    def test_bytes_that_are_not_utf8(self):
        bad, good = b"a\xff\0\xe2\x82", "a" + "\ufffd" * 4
        made = Recording(b"p\xc0")
        made.thread(77, bad)
        made.at(r.ZONE_BEGIN, 100, bad, category=bad)
        made.arguments((bad, STRING, bad))
        made.end(200)
        made.message(300, bad)
        made.plot(bad, 400, 1)

        def check(_):
            self.assertEqual(
                self.slices("row, category"),
                [(good, 100, 200, good, good), (good, 300, 300, good, "message")],
            )
            self.assertEqual(list(self.arguments(good).values()), [good])
            self.assertRegex(*self.counters(), "^" + good)

        self.in_each_format(made.finish(500), check)

    def test_what_never_ended_says_so(self):
        made = Recording()
        made.begin("open", 100)
        made.at(ASYNC_BEGIN, 200, "pending", value=1)

        def check(_):
            self.assertEqual(self.slices(), [("open", 100, 900), ("pending", 200, 900)])
            self.assertEqual(self.arguments("open"), {"unfinished": 1})
            self.assertEqual(self.arguments("pending"), {"unfinished": 1})

        self.in_each_format(made.finish(900), check)


class Moments(Test):
    def test_messages_and_instants(self):
        made = Recording()
        made.begin("zone", 100)
        made.message(200, "hello")
        made.message(300, "oh dear", severity=4, aux=0xFF0000)
        made.end(400)
        for scope in range(3):
            made.at(INSTANT, 500 + scope, f"scope {scope}", ("n", INT32, scope), aux=scope)
        made.event(CRASH, 600, name="SIGSEGV")

        def check(format):
            self.assertEqual(
                self.slices("depth", "name != 'zone'"),
                [("hello", 200, 200, 1), ("oh dear", 300, 300, 1)]
                + [(f"scope {i}", 500 + i, 500 + i, 0) for i in range(3)]
                + [("SIGSEGV", 600, 600, 0)],
            )
            self.assertEqual(self.arguments("oh dear"), {"severity": "error", "color": "#ff0000"})
            self.assertEqual(self.arguments("scope 2"), {"n": 2})
            tracks = self.rows(
                "select count(distinct track_id) from slice where name like 'scope%'"
            )
            self.assertEqual(tracks, [(1 if format == "fxt" else 3,)])
            if format == "perfetto":
                self.assertEqual(
                    self.rows("select msg, prio from android_logs order by ts"),
                    [("hello", 4), ("oh dear", 6), ("SIGSEGV", 7)],
                )

        self.in_each_format(made.finish(700), check)


class Spans(Test):
    def test_async_spans_need_not_nest(self):
        made = Recording()
        made.at(ASYNC_BEGIN, 100, "get", ("url", STRING, "/"), value=1)
        made.at(ASYNC_BEGIN, 150, "get", value=2)
        made.at(ASYNC_BEGIN, 160, "job", value=1)
        made.thread(78)
        made.at(ASYNC_INSTANT, 170, "get", value=1, aux=made.place("header", "cat"))
        made.at(ASYNC_END, 200, "get", ("status", INT32, 404), value=1)
        made.at(ASYNC_END, 250, "get", value=2)
        made.at(ASYNC_END, 300, "job", value=1)

        def check(_):
            self.assertEqual(
                self.slices("depth"),
                [("get", 100, 200, 0), ("get", 150, 250, 0), ("job", 160, 300, 0)]
                + [("header", 170, 170, 1)],
            )
            self.assertEqual(self.arguments("get"), {"url": "/", "status": 404})

        self.in_each_format(made.finish(400), check)

    def test_async_spans_share_few_tracks(self):
        made = Recording()
        for i in range(2004):
            if i < 2000:
                made.at(ASYNC_BEGIN, 10 * i, "get", value=i)
            if i >= 4:
                made.at(ASYNC_END, 10 * i + 5, "get", value=i - 4)
        self.load("perfetto", made.finish(10**6))
        found = self.rows(
            "select count(*), count(distinct track_id), min(dur), max(dur) from slice"
        )
        self.assertEqual(found, [(2000, 5, 45, 45)])

    def test_complete_spans_are_on_their_thread_if_they_nest(self):
        made = Recording()
        made.thread(77, "main")
        made.zone("inside", 200, 300)
        made.at(COMPLETE, 400, "around", ("n", INT32, 1), value=300)
        made.begin("zone", 500)
        made.at(COMPLETE, 600, "across", value=150)
        made.at(COMPLETE, 680, "within", value=30)
        made.end(700)

        def check(format):
            self.assertEqual(
                self.slices("depth, row"),
                [("around", 100, 400, 0, "main"), ("inside", 200, 300, 1, "main")]
                + [("across", 450, 600, 0, "Spans" if format == "perfetto" else "main: Spans")]
                + [("zone", 500, 700, 0, "main"), ("within", 650, 680, 1, "main")],
            )
            self.assertEqual(self.arguments("around"), {"n": 1})

        self.in_each_format(made.finish(800), check)

    def test_any_mix_of_zones_and_complete_spans_is_exact(self):
        chance, made, expected, stack = random.Random(9), Recording(), [], []
        for time in range(100, 3000):
            roll = chance.random()
            if roll < 0.3:
                end, length = time - chance.choice([0, 0, 1, 5]), chance.choice([0, 1, 2, 3, 9, 60])
                made.at(COMPLETE, end, f"c{time}", value=length)
                expected.append((f"c{time}", end - length, end))
            elif roll < 0.55:
                made.begin(f"z{time}", time)
                stack.append(time)
            elif roll < 0.85 and stack:
                made.end(time)
                expected.append((f"z{stack[-1]}", stack.pop(), time))
        for time, begin in enumerate(reversed(stack), 3000):
            made.end(time)
            expected.append((f"z{begin}", begin, time))
        self.in_each_format(
            made.finish(4000), lambda _: self.assertEqual(sorted(self.slices()), sorted(expected))
        )


class Flows(Test):
    def test_join_the_zones_around_their_events(self):
        made = Recording()
        made.thread(79)
        made.begin("long since waiting", 10)
        made.thread(77)
        made.begin("send", 100)
        made.zone("earlier child", 110, 120)
        made.message(130, "sending")
        made.at(FLOW_BEGIN, 150, "request", value=5)
        made.end(900)
        made.thread(78)
        made.begin("relay", 200)
        made.at(FLOW_STEP, 250, "another name", value=5)
        made.end(300)
        made.thread(79)
        made.at(FLOW_END, 350, "request", value=5)
        made.end(400)
        expected = [("send", "relay"), ("relay", "long since waiting")]
        self.in_each_format(made.finish(1000), lambda _: self.assertEqual(self.flows(), expected))

    def test_outside_a_zone_and_with_a_number_used_again(self):
        made = Recording()
        for time in 100, 300, 500, 700:
            if time == 500:
                made.at(FLOW_BEGIN, 450, "never ends", value=1)
            made.at(FLOW_BEGIN, time, "bare", value=1)
            made.begin("zone", time + 100)
            made.at(FLOW_END, time + 110, "bare", value=1)
            made.end(time + 120)
        expected = [("bare", "zone")] * 4
        self.in_each_format(made.finish(1000), lambda _: self.assertEqual(self.flows(), expected))

    def test_very_many_from_one_zone(self):
        made = Recording()
        made.begin("loop", 1)
        for i in range(1, 400):
            made.thread(77)
            made.at(FLOW_BEGIN, 10 * i, "job", value=i)
            made.thread(78)
            made.begin("run", 10 * i + 1)
            made.at(FLOW_END, 10 * i + 2, "job", value=i)
            made.end(10 * i + 3)
        self.in_each_format(made.finish(5000), lambda _: self.assertEqual(len(self.flows()), 399))

    def test_an_end_without_its_begin_is_reported(self):
        made = Recording()
        made.at(FLOW_END, 100, "lost", value=1)
        said = "zonecast: left out 1 flow end whose begin is not in the recording\n"
        self.load("perfetto", made.finish(200), stderr=said)


if __name__ == "__main__":
    harness.main()
