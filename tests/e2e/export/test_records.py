"""The FXT records that Perfetto passes over, read from the format's description alone."""

import collections
import os
import struct
import unittest
from pathlib import Path

import fxt
import harness
import perfetto
import recording as r
from exporting import *  # noqa: F403

METADATA, INITIALIZATION, STRING_RECORD, THREAD_RECORD, EVENT, BLOB_RECORD = range(6)
USERSPACE_OBJECT, KERNEL_OBJECT, SCHEDULER, LOG, PROFILER, LARGE = *range(6, 11), 15


class Record:
    def __init__(self, data):
        self.data = data
        self.words = struct.unpack(f"<{len(data) // 8}Q", data)
        self.kind = self.bits(0, 3)

    def bits(self, low, high, word=0):
        return self.words[word] >> low & (1 << high - low + 1) - 1

    def text(self, word, size):
        return self.data[8 * word : 8 * word + size]


class Trace:
    def __init__(self, data):
        self.records, at = [], 0
        while at < len(data):
            size = 8 * (int.from_bytes(data[at : at + 2], "little") >> 4)
            assert size and at + size <= len(data)
            self.records.append(Record(data[at : at + size]))
            at += size
        self.strings = {
            each.bits(16, 30): each.text(1, each.bits(32, 46)) for each in self.of(STRING_RECORD)
        }
        self.threads = {each.bits(16, 23): each.words[1:] for each in self.of(THREAD_RECORD)}

    def of(self, kind):
        return [each for each in self.records if each.kind == kind]

    def census(self):
        """Events by their type, and other records that are no definitions by their kind."""
        others = (BLOB_RECORD, USERSPACE_OBJECT, SCHEDULER, LOG, PROFILER, LARGE)
        return collections.Counter(
            [("event", each.bits(16, 19)) for each in self.of(EVENT)]
            + [each.kind for each in self.records if each.kind in others]
        )


class Records(Test):
    def trace(self, made, **options):
        return Trace(self.export("fxt", made.finish(10**6), **options))

    def test_the_opening_and_an_overflow(self):
        made = Recording()
        made.event(r.DROPS, 100, value=1)
        trace = self.trace(made)
        provider = fxt.record(METADATA, 1 << 16 | 1 << 20 | 8 << 52, b"zonecast")
        self.assertEqual(
            [each.data for each in trace.records[:4]],
            [fxt.MAGIC, provider, fxt.provider(1, declare=False), fxt.initialization(10**9)],
        )
        self.assertEqual(trace.of(METADATA)[-1].words, (1 << 4 | 3 << 16 | 1 << 20,))

    def test_logs_are_split_between_characters(self):
        made = Recording()
        made.message(100, "€" * 20000)
        trace = self.trace(made)
        logs = trace.of(LOG)
        self.assertEqual(
            "".join(log.text(2, log.bits(16, 30)).decode() for log in logs), "€" * 20000
        )
        self.assertEqual(
            [(log.words[1], trace.threads[log.bits(32, 39)]) for log in logs],
            [(START + 100, (77, 77))] * 2,
        )

    def test_blobs_small_and_large(self):
        payload = bytes(range(256)) * 300
        made = Recording()
        made.event(BLOB, 100, name="dump", aux=2, value=len(payload) - 60000, text=payload[:60000])
        made.event(BLOB, 100, name="dump", aux=2, text=payload[60000:])
        made.event(BLOB, 200, name="note", text=b"hello")
        trace = self.trace(made)
        parts = trace.of(BLOB_RECORD)
        self.assertEqual(b"".join(part.text(1, part.bits(32, 46)) for part in parts), payload)
        self.assertEqual(
            {(trace.strings[part.bits(16, 31)], part.bits(48, 55)) for part in parts},
            {(b"dump", 2)},
        )
        (large,) = trace.of(LARGE)
        self.assertEqual(trace.strings[large.bits(16, 31, word=1)], b"note")
        self.assertEqual((large.words[2], large.text(4, large.words[3])), (START + 200, b"hello"))

    def test_objects(self):
        made = Recording()
        made.event(OBJECT, 100, name="mesh", value=0x40, text=made.packed([("n", INT32, 3)]))
        made.event(OBJECT, 100, name="channel", aux=4, value=9)
        trace = self.trace(made)
        (mesh,) = trace.of(USERSPACE_OBJECT)
        self.assertEqual(trace.strings[mesh.bits(24, 39)], b"mesh")
        self.assertEqual(
            (mesh.words[1:3], mesh.bits(40, 43), mesh.words[3] >> 32), ((0x40, 77), 1, 3)
        )
        self.assertEqual(
            [(each.bits(16, 23), each.words[1]) for each in trace.of(KERNEL_OBJECT)],
            [(1, 77), (2, 77), (4, 9)],
        )

    def test_samples_and_their_modules(self):
        generation = 5 << 48
        made = Recording()
        made.module("/lib/libx.so", generation | 0x1000, 0x800, b"\xab\xcd")
        made.event(SAMPLE, 100, id=78, aux=made.stack(generation | 0x1010, generation | 0x1100))
        trace = self.trace(made)
        backtrace, module, mapping = trace.of(PROFILER)
        self.assertEqual([each.bits(16, 19) for each in trace.of(PROFILER)], [2, 0, 1])
        self.assertEqual(trace.threads[backtrace.bits(20, 27)], (77, 78))
        self.assertEqual(
            (backtrace.bits(28, 35), *backtrace.words[1:]), (2, START + 100, 0x1010, 0x1100)
        )
        self.assertEqual(module.text(4, module.bits(44, 51)), b"/lib/libx.so")
        self.assertEqual(module.text(6, module.bits(52, 59)), b"\xab\xcd")
        self.assertEqual(mapping.words[2:], (77, 0, 0x1000, 0x800, 0))
        self.assertEqual(mapping.bits(28, 43), module.bits(28, 43))

    def test_both_forms_of_switch_are_read_back(self):
        made = Recording()
        made.event(SWITCH, 100, id=2, value=77 << 32)
        made.event(SWITCH, 200, id=2, aux=3, value=77 | 78 << 32)
        for options, form in ([], 1), (["--legacy-switches"], 0):
            data = self.export("fxt", made.finish(300), options=options)
            self.assertEqual([each.bits(60, 63) for each in Trace(data).of(SCHEDULER)], [form] * 2)
            switches = [line for line in self.dump(data) if line["event"] == "switch"]
            self.assert_has(switches[1], cpu=2, to=78, state="suspended", **{"from": 77})

    def test_more_strings_and_threads_than_the_tables_hold(self):
        made = Recording()
        for i in range(2200):
            made.thread(1000 + i % 300)
            made.at(INSTANT, 100 + i, f"i{i}", *((f"a{i}x{j}", INT32, j) for j in range(15)))
        trace = Trace(self.load("fxt", made.finish(10**4)))
        self.assertEqual((len(trace.strings), len(trace.threads)), (32767, 255))
        self.assertEqual(len(trace.of(STRING_RECORD)), 32767)
        self.assertEqual(self.slices("tid", "name = 'i2099'"), [("i2099", 2199, 2199, 1299)])
        self.assertEqual(self.arguments("i2199"), {f"a2199x{j}": j for j in range(15)})


class OtherToolsFiles(Test):
    """The .fxt files in the folder that ZONECAST_SAMPLES names."""

    def counts(self, format):
        tables = ["slice", "counter", "flow"] + ["sched"] * (format != "chrome")
        return {table: self.rows(f"select count(*) from {table}") for table in tables}

    def test_keep_their_counts(self):
        folder = os.environ.get("ZONECAST_SAMPLES")
        files = sorted(Path(folder).glob("*.fxt")) if folder else []
        if not files:
            raise unittest.SkipTest("ZONECAST_SAMPLES names no folder of FXT files")
        for file in files:
            perfetto.processor().load(file.read_bytes())
            expected = {format: self.counts(format) for format in FORMATS}
            self.in_each_format(
                file.read_bytes(),
                lambda format: self.assertEqual(
                    self.counts(format), expected[format]
                ),  # noqa: B023
            )


class RoundTrip(Test):
    def test_each_type_of_event_comes_back(self):
        made = Recording()
        made.begin("zone", 100)
        made.message(110, "hello")
        made.at(INSTANT, 120, "moment", aux=2)
        made.plot("plot", 130, 5)
        for kind in range(ASYNC_BEGIN, FLOW_END + 1):
            made.at(kind, 100 + kind, "name", value=9)
        made.end(200)
        made.at(COMPLETE, 300, "across", value=150)
        made.event(BLOB, 300, name="blob", aux=1, text=b"x")
        made.event(OBJECT, 300, name="object", value=8)
        made.event(SAMPLE, 300, id=77, aux=made.stack(0x1010))
        made.event(WAKEUP, 300, value=77)
        first = self.export("fxt", made.finish(400))
        expected = Trace(first).census()
        self.assertEqual({key[1] for key in expected if isinstance(key, tuple)}, set(range(11)))

        # The reader makes a zone of a complete span that nests.
        expected.update(
            {("event", fxt.COMPLETE): -1, ("event", fxt.BEGIN): 1, ("event", fxt.END): 1}
        )
        self.assertEqual(Trace(self.export("fxt", first)).census(), +expected)


if __name__ == "__main__":
    harness.main()
