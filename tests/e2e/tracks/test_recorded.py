"""Counters, async spans, flows and arguments are whole in a recording."""

import harness
import profiled
import recording


def built(name):
    return harness.built("tests/e2e/tracks") / name


def of_kind(events, *kinds):
    return [event for event in events if event["event"] in kinds]


def arguments(event):
    return [(each["name"], each["type"], each["value"]) for each in event.get("arguments", [])]


def fields(message):
    """A protobuf message of varints and strings, by field number."""
    found, data = {}, iter(message)

    def varint():
        value, shift = 0, 0
        while (byte := next(data)) & 0x80:
            value, shift = value | (byte & 0x7F) << shift, shift + 7
        return value | byte << shift

    for tag in data:
        value = varint()
        found[tag >> 3] = bytes(next(data) for _ in range(value)) if tag & 7 else value
    return found


class Recorded(profiled.Test):
    def setUp(self):
        super().setUp()
        self.program = self.start(
            built("tracks-program"), env={"ZONECAST_FILE": "out.zcast"}, kind=profiled.Puppet
        )
        self.do = self.program.do

    def events(self, repairs=0, drops=0):
        self.program.finish()
        output = self.output_of(recording.zonecast(), "dump", "out.zcast")
        events = [recording.parse(line) for line in output.splitlines()]
        self.assertEqual(events[-1]["repairs"], repairs)
        if drops is not None:
            self.assertEqual(events[-1]["drops"], drops)
        return events

    def totals(self, **expected):
        return [event["value"] for event in of_kind(self.events(**expected), "counter")]

    def test_arguments_of_every_type(self):
        self.do("arguments")
        begin, typed, later = of_kind(self.events(), "zone_begin", "zone_arguments")
        self.assertEqual((begin["name"], begin["category"]), ("typed", "net"))
        values = [None, -(2**31), 2**32 - 1, -(2**63), 2**64 - 1, -0.125, "größe", "0xbeef", 7]
        types = "null int32 uint32 int64 uint64 double string pointer koid bool blob".split()
        self.assertEqual(arguments(typed), [*zip(types, types, [*values, True, "00ff"])])
        self.assertEqual(arguments(later), [("Größe", "null", None)])

    def test_long_texts_are_cut_and_leave_room_for_numbers(self):
        self.do("long_arguments")
        text, blob, after = arguments(*of_kind(self.events(), "zone_arguments"))
        self.assertRegex(text[2], "^é{32000,}…$")
        self.assertEqual((blob[0], after), ("blob", ("after", "int32", 5)))

    def test_instants_flows_complete_spans_and_blobs(self):
        self.do("events")
        events = self.events()
        self.assertEqual(
            [(e["name"], e["scope"], arguments(e)) for e in of_kind(events, "instant")],
            [
                ("here", "thread", []),
                ("click", "process", [("x", "int32", 3), ("y", "int32", 4)]),
                ("vsync", "global", []),
            ],
        )
        begin, step, end = of_kind(events, "flow_begin", "flow_step", "flow_end")
        self.assertEqual({(e["id"], e["category"]) for e in (begin, step, end)}, {(9, "jobs")})
        self.assertTrue(begin["thread"] != step["thread"] == end["thread"])
        self.assertTrue(begin["time"] < step["time"] <= end["time"])
        complete = of_kind(events, "complete")
        self.assertEqual(
            [(e["name"], e["time"] - complete[2]["time"], e["duration"]) for e in complete],
            [("child", -200, 100), ("parent", -100, 300), ("later", 0, 50)],
        )
        self.assertEqual([e["data"] for e in of_kind(events, "blob")], ["616263"])

    def test_large_blobs_of_several_threads_do_not_mix(self):
        self.do("blobs", 150_000)
        blobs = [b""]
        for part in of_kind(self.events(), "blob"):
            blobs[-1] += bytes.fromhex(part["data"])
            blobs += [] if part["remaining"] else [b""]
        self.assertEqual(sorted(blobs[:-1]), [bytes([c]) * 150_000 for c in b"aaabbbcccddd"])

    def test_async_spans_overlap_and_share_an_id(self):
        self.do("overlap")
        spans = of_kind(self.events(), "async_begin", "async_instant", "async_end")
        self.assertEqual(
            [(e["event"][6:], e["name"], e["id"], [a[2] for a in arguments(e)]) for e in spans],
            [
                ("begin", "first", 1, ["/"]),
                ("begin", "second", 1, []),
                ("instant", "first", 1, [2]),
                ("end", "first", 1, [200]),
                ("begin", "third", 2**52, []),
                ("end", "third", 2**52, []),
                ("end", "second", 1, []),
            ],
        )
        self.assertEqual(spans[2]["instant"]["name"], "parsed")

    def test_a_span_that_stays_open_is_no_mistake_but_a_second_end_is(self):
        self.do("begin", 2)
        self.do("end", 1)
        self.do("end", 1)
        events = self.events(repairs=1)
        ends = [(e["id"], "implied" in e) for e in of_kind(events, "async_end")]
        self.assertEqual(ends, [(1, False), (2, True)])
        (repair,) = of_kind(events, "repair")
        self.assertRegex(repair["text"], 'async span "request" at .* not open')

    def test_a_span_ends_during_a_pause_and_with_its_category_off(self):
        self.do("begin", 1)
        self.do("zc_pause")
        self.do("switch_net", 0)
        self.do("end", 1)
        self.assertNotIn("implied", *of_kind(self.events(), "async_end"))

    def test_names_past_the_limit_on_locations(self):
        self.do("many_names", 50_000)
        name, span = of_kind(self.events(), "zone_name", "async_begin")
        self.assertEqual(name["text"], "name 49999")
        self.assertEqual(arguments(span), [("name", "string", "name 49999")])

    def test_categories(self):
        self.assertEqual(self.do("categorized"), 2)
        self.assertEqual((self.do("switch_net", 0), self.do("categorized")), (0, 1))
        self.do("switch_all", 0)
        self.assertEqual((self.do("switch_net", 1), self.do("categorized")), (1, 1))
        events = self.events()
        self.assertEqual(
            " ".join(e["name"] for e in of_kind(events, "zone_begin")),
            "send write always write always send always",
        )
        self.assertEqual([e["value"] for e in of_kind(events, "counter")], [1, 2])

    def test_all_categories_means_those_to_come_too(self):
        self.do("switch_all", 0)
        self.assertEqual(self.do("categorized"), 0)
        self.assertEqual([e["name"] for e in of_kind(self.events(), "zone_begin")], ["always"])

    def test_the_next_zone_begins_where_the_last_ends(self):
        self.do("next", 50)
        edges = of_kind(self.events(), "zone_begin", "zone_end")
        self.assertEqual([e["name"] for e in edges], (["static"] * 2 + ["dynamic"] * 2) * 50)
        gaps = [begin["time"] - end["time"] for end, begin in zip(edges[1::2], edges[2::2])]
        if harness.COUNTER_IS_TRUSTED:  # The first call, or one that wakes the loop, reads twice.
            self.assertGreater(gaps.count(1), 90)

    def test_counters_keep_every_attribute(self):
        thread = self.do("counters")
        points = [
            {key: value for key, value in e.items() if key not in ("event", "time")}
            for e in of_kind(self.events(), "counter")
        ]
        pages = dict(name="pages", id=2, parent="track", parent_name="heap", unit="bytes")
        pages |= dict(multiplier=4096, category="memory", incremental=True)
        rate = dict(name="Framerate", id=0, parent="global", unit_name="fps")
        self.assertEqual(
            points,
            [pages | {"value": value} for value in (2, 5, 4)]
            + [rate | {"value": value} for value in (59, 59.5, 60.5, 2**63 - 1)]
            + [dict(name="load", id=0, parent="process", unit_name="%", value=12.5)]
            + [dict(name="", id=0, parent="thread", thread=thread, type="thread_time", value=1000)],
        )

    def test_getters_and_descriptors_need_no_running_profiler(self):
        self.program.write_line("describe")
        tracks = [track.rsplit(",", 2) for track in self.program.read_line().split(";")[:-1]]
        self.assertEqual(self.do("start"), 0)
        self.assertEqual(
            [track[0] for track in tracks],
            [
                "Framerate,0,2,0,,0,,1,,0,0,1",
                "heap,0,0,0,,0,,1,,0,0,0",
                "pages,2,3,0,heap,3,u,4096,memory,0,1,0",
                ",0,1,7,,0,u,1,,2,0,0",
            ],
        )
        rate, heap, pages, unnamed = (fields(bytes.fromhex(track[2])) for track in tracks)
        uuids = [int(track[1], 16) for track in tracks]
        self.assertEqual(rate, {1: 0xE1340ABE531E04DA, 10: b"Framerate", 8: b""})
        self.assertEqual(heap, {1: uuids[1], 5: 0x100, 2: b"heap"})
        self.assertEqual(fields(pages.pop(8)), {2: b"memory", 3: 3, 4: 4096, 5: 1, 6: b"u"})
        self.assertEqual(pages, {1: uuids[2], 5: uuids[1], 2: b"pages"})
        uuid = 0xCBF29CE484222325 ^ 0xB1A4A67D7970839E ^ 0x107
        self.assertEqual(unnamed, {1: uuid, 5: 0x107, 8: b"\x08\x02"})

    def test_a_total_is_exact_across_threads(self):
        self.do("add", 5000)
        self.assertEqual(self.totals(), [*range(1, 20001)])

    def test_a_total_counts_what_is_added_during_a_pause(self):
        self.do("add", 1)
        self.do("zc_pause")
        self.do("add", 100)
        self.do("zc_flush")
        self.do("zc_resume")
        self.do("zc_flush")
        self.do("zc_pause")
        self.do("add", 100)
        self.assertEqual(self.totals(), [1, 2, 3, 4, 404, 804])

    def test_a_total_counts_updates_that_interrupt_others(self):
        self.skip_under("tsan", "delays signals")
        total = self.do("add_under_signals", 20)
        self.assertEqual(self.totals(drops=None)[-1], total)


class Header(harness.Test):
    def test_each_argument_is_evaluated_once_or_never(self):
        for standard in "c99", "c++11":
            self.assertEqual(self.output_of(built(f"tracks-header-{standard}")), "12 1\n")
            self.assertEqual(self.output_of(built(f"tracks-header-disabled-{standard}")), "0 0\n")


if __name__ == "__main__":
    harness.main()
