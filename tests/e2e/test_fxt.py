"""FXT files, as `dump` shows them."""

import re

import fxt
import harness
import recording
from fxt import BEGIN, COMPLETE, COUNTER, END, INSTANT, MAGIC, argument, event



def of_kind(lines, kind):
    return [line for line in lines if line["event"] == kind]


def edges(lines):
    marks = {"zone_begin": "+", "zone_end": "-"}
    return [(marks[x["event"]] + x["name"], x["time"]) for x in lines if x["event"] in marks]


def everything():
    """One or more of each kind of record."""
    values = [argument("n", fxt.I32, -1), argument("s", fxt.STRING, 1), argument("b", fxt.BLOB, b"x")]
    return b"".join(
        [
            MAGIC + fxt.provider(1) + fxt.initialization(10**6),
            fxt.string(1, "one") + fxt.thread(1, *fxt.MAIN),
            fxt.kernel_object(1, 10, "app") + fxt.thread_name(10, 11, "main"),
            event(BEGIN, 1, 1, thread=1, arguments=values),
            *(event(kind, 2 + kind, "span", 7) for kind in range(fxt.ASYNC_BEGIN, fxt.FLOW_END + 1)),
            event(INSTANT, 20, "now", 2) + event(COUNTER, 21, "level", 3, arguments=values),
            event(COMPLETE, 22, "whole", 24) + event(END, 30, 1, thread=1),
            fxt.log(31, "hello") + fxt.blob("small", b"abc") + fxt.userspace_object(0x50, "thing"),
            fxt.large_blob("large", b"0123456789", 32, values) + fxt.large_blob("attached", b"z"),
            fxt.legacy_switch(33, 0, 3, fxt.MAIN, (10, 12)) + fxt.switch(34, 0, 1, 12, 11),
            fxt.wakeup(35, 1, 12, 11) + fxt.backtrace(36, [0x1010, 0x1020]),
            fxt.module(0, "libx.so", b"\1\2") + fxt.mmap(0, 0x1000, 0x100, 0) + fxt.overflow(),
        ]
    )


class Durations(recording.Test):
    def test_complete_durations_nest_in_whatever_order_they_come(self):
        lines = self.dump(
            MAGIC
            + event(COMPLETE, 110, "late", 120)
            + event(COMPLETE, 100, "child", 105)
            + event(COMPLETE, 100, "parent", 120)
            + event(COMPLETE, 90, "first", 95)
        )
        self.assertEqual(
            edges(lines),
            [("+first", 0), ("-first", 5), ("+parent", 10), ("+child", 11), ("-child", 15)]
            + [("+late", 20), ("-late", 30), ("-parent", 31)],
        )
        self.assert_has(lines[-1], repairs=0, complete=True)

    def test_a_begin_may_be_written_after_its_end(self):
        lines = self.dump(
            MAGIC + event(END, 50, "") + event(COMPLETE, 20, "inner", 30) + event(BEGIN, 10, "outer")
        )
        self.assertEqual(edges(lines), [("+outer", 0), ("+inner", 10), ("-inner", 20), ("-outer", 40)])

    def test_one_that_cannot_nest_keeps_its_times(self):
        lines = self.dump(MAGIC + event(COMPLETE, 10, "a", 30) + event(COMPLETE, 20, "b", 50))
        self.assertEqual(edges(lines), [("+a", 0), ("-a", 20)])
        self.assertEqual([line["name"] for line in of_kind(lines, "complete")], ["b"])

    def test_ends_without_a_begin_and_backward_durations_are_repairs(self):
        lines = self.dump(
            MAGIC + event(END, 5, "stray") + event(BEGIN, 6, "open") + event(COMPLETE, 9, "back", 8)
        )
        self.assertEqual([name for name, _ in edges(lines)], ["+open", "-open"])
        self.assert_has(lines[-1], repairs=2)

    def test_more_names_than_there_are_locations(self):
        count = 66000
        data = MAGIC + b"".join(event(COMPLETE, 9 * n, f"z{n}", 9 * n + 5) for n in range(count))
        (self.directory / "in.fxt").write_bytes(data)
        lines = self.output_of(recording.zonecast(), "dump", "in.fxt").splitlines()
        self.assertEqual(sum('"zone_begin"' in line for line in lines), count)
        self.assertIn(f'"z{count - 1}"', "".join(lines[-4:]))


class Records(recording.Test):
    def test_every_kind_of_record(self):
        lines = self.dump(MAGIC + everything())
        self.assert_has(lines[0], program="app", pid=10, started=None)
        self.assertEqual(edges(lines), [("+one", 0), ("+whole", 21000), ("-whole", 23000), ("-one", 29000)])
        for kind in "async_begin async_instant async_end flow_begin flow_step flow_end".split():
            self.assert_has(*of_kind(lines, kind), id=7, name="span", thread_name="main")
        self.assert_has(of_kind(lines, "instant")[0], name="now", scope="global")
        self.assert_has(*of_kind(lines, "counter"), name="level:n", id=3, value=-1)
        self.assert_has(*of_kind(lines, "message"), text="hello", time=30000)
        self.assert_has(*of_kind(lines, "object"), name="thing", address="0x50")
        self.assertEqual(
            {line["name"]: bytes.fromhex(line["data"]) for line in of_kind(lines, "blob")},
            {"small": b"abc", "large": b"0123456789", "attached": b"z"},
        )
        self.assertEqual(
            [(line["from"], line["to"], line["state"]) for line in of_kind(lines, "switch")],
            [(11, 12, "blocked"), (12, 11, "preempted")],
        )
        self.assert_has(*of_kind(lines, "wakeup"), cpu=1, thread=12, waker=11)
        (sample,) = of_kind(lines, "sample")
        self.assertEqual([frame["module"] for frame in sample["stack"]], ["libx.so"] * 2)
        self.assert_has(lines[-1], drops=1, repairs=0, complete=True)

    def test_every_type_of_argument_and_those_of_both_edges(self):
        given = [
            (fxt.NULL, 0, None),
            (fxt.I32, -5, -5),
            (fxt.U32, 2**32 - 1, 2**32 - 1),
            (fxt.I64, -(2**63), -(2**63)),
            (fxt.U64, 2**64 - 1, 2**64 - 1),
            (fxt.DOUBLE, 0.1, 0.1),
            (fxt.STRING, b"a\xffb", "a\ufffdb"),
            (fxt.POINTER, 0xABC, "0xabc"),
            (fxt.KOID, 9, 9),
            (fxt.BOOL, 1, True),
            (fxt.BLOB, b"\0\1\2", "000102"),
        ]
        packed = [argument(f"a{kind}", kind, value) for kind, value, _ in given]
        unknown = argument("later", 14)
        lines = self.dump(
            MAGIC
            + event(BEGIN, 1, "zone", arguments=[unknown, *packed[:6]])
            + event(END, 5, "", arguments=packed[6:])
        )
        (found,) = of_kind(lines, "zone_arguments")
        self.assertEqual([each["value"] for each in found["arguments"]], [x[2] for x in given])

    def test_each_provider_has_its_own_tables_and_clock(self):
        lines = self.dump(
            MAGIC
            + (fxt.provider(1) + fxt.string(1, "first") + event(INSTANT, 1000, 1))
            + (fxt.provider(2) + fxt.initialization(1000) + fxt.string(1, "second"))
            + (event(INSTANT, 2, 1) + fxt.string(1, "replaced") + event(INSTANT, 3, 1))
            + (fxt.provider(1, declare=False) + event(INSTANT, 4000000, 1))
            + event(INSTANT, 5000000, 2)
        )
        self.assertEqual(
            [(line["name"], line["time"] + 1000) for line in of_kind(lines, "instant")],
            [("first", 1000), ("second", 2000000), ("replaced", 3000000), ("first", 4000000)]
            + [("(undefined)", 5000000)],
        )

    def test_threads_stay_apart_whatever_their_numbers(self):
        threads = [(1, 5), (2, 5), (1, 0), (2, 0), (1, 2**32 + 5), (1, 2**63)]
        lines = self.dump(
            MAGIC + b"".join(event(INSTANT, 1, "x", thread=thread) for thread in threads * 2)
        )
        found = [line["thread"] for line in of_kind(lines, "instant")]
        self.assertEqual((len(set(found)), found[:6]), (6, found[6:]))

    def test_a_payload_of_megabytes(self):
        payload = bytes(range(251)) * 9000
        lines = self.dump(MAGIC + fxt.large_blob("big", payload) + event(INSTANT, 1, "after"))
        parts = of_kind(lines, "blob")
        self.assertEqual(b"".join(bytes.fromhex(part["data"]) for part in parts), payload)
        self.assertEqual((parts[-1]["remaining"], len(of_kind(lines, "instant"))), (0, 1))

    def test_from_a_pipe_a_byte_at_a_time(self):
        process = self.start(recording.zonecast(), "dump", "-")
        for byte in everything():
            process.popen.stdin.write(bytes([byte]))
        self.assertEqual(process.finish(), self.run_on(everything(), "dump"))


class BadInput(recording.Test):
    def test_unknown_records_padding_and_surplus_words_are_skipped(self):
        unknown = fxt.record(13, 0, bytes(16)) + fxt.record(15, 5 << 36, bytes(2 << 20))
        lines = self.dump(MAGIC + unknown + bytes(24) + event(INSTANT, 1, "kept", 0, 99))
        self.assertEqual([line["name"] for line in of_kind(lines, "instant")], ["kept"])

    def test_a_file_that_is_cut_short_keeps_its_whole_records(self):
        data = MAGIC + event(INSTANT, 1, "kept") + event(INSTANT, 2, "lost")[:-3]
        lines = self.dump(data, stderr=re.compile(".* is incomplete: .*\n"))
        self.assertEqual([line["name"] for line in of_kind(lines, "instant")], ["kept"])

    def test_a_record_that_is_too_short_for_its_fields_is_named(self):
        short = fxt.record(4, 0x8040 << 48, fxt.words(1, 10, 11))
        message = re.compile(".* is damaged: 1 of its FXT records .* at byte 8\n")
        lines = self.dump(MAGIC + short + event(INSTANT, 2, "kept"), status=1, stderr=message)
        self.assertEqual([line["name"] for line in of_kind(lines, "instant")], ["kept"])

    def test_a_record_without_a_size_ends_the_file(self):
        data = MAGIC + event(INSTANT, 1, "kept") + fxt.words(4) + event(INSTANT, 2, "lost")
        lines = self.dump(data, status=1, stderr=re.compile(".* at byte 48 has no size.*\n"))
        self.assertEqual([line["name"] for line in of_kind(lines, "instant")], ["kept"])


if __name__ == "__main__":
    harness.main()
