"""What the tests of `export` share: recordings of any events, and questions for Perfetto."""

import struct

import perfetto
import recording
from recording import START

FORMATS = ("perfetto", "fxt", "chrome")

# More numbers of protocol/event.h, and those of protocol/arguments.h.
CRASH, ZONE_ARGUMENTS, INSTANT, PROCESS_NAME, COUNTER_INT, COUNTER_DOUBLE = 7, 13, 14, 67, 70, 71
ASYNC_BEGIN, ASYNC_INSTANT, ASYNC_END, FLOW_BEGIN, FLOW_STEP, FLOW_END = range(72, 78)
COMPLETE, BLOB, OBJECT, SAMPLE, SAMPLES_LOST, SWITCH, WAKEUP = range(78, 85)
NULL, INT32, UINT32, INT64, UINT64, DOUBLE, STRING, POINTER, KOID, BOOL, BYTES = range(11)
OF_PROCESS, OF_THREAD, OF_NONE, OF_TRACK = range(4)
INFO = 2


def double_bits(value):
    return int.from_bytes(struct.pack("<d", value), "little")


class Recording(recording.Recording):
    def __init__(self, program="demo", pid=77, epoch=10**18):
        """`epoch` is the Unix time at which its clock read 0."""
        super().__init__(program)
        self._lines = []
        self.event(recording.PROCESS, 0, id=pid, value=epoch + START, text=program)
        self.show(0)
        self.thread(pid)

    def thread(self, id, name=None, pid=0):
        self.event(recording.THREAD, id=id)
        if name or pid:
            self.event(recording.THREAD_NAME, name=name, aux=pid)

    def place(self, name, category):
        """A location in a category."""
        if (name, category) not in self._locations:
            self._locations[name, category] = 8 + len(self._locations)
            source = struct.pack("<6I", self.string(name), 0, 0, 0, 0, self.string(category))
            self.event(recording.LOCATION, id=self._locations[name, category], text=source)
        return self._locations[name, category]

    def packed(self, arguments):
        """Each is a name, a type and a value."""
        layouts = {NULL: "0s", INT32: "i", UINT32: "I", INT64: "q", DOUBLE: "d", BOOL: "I"}
        text = b""
        for name, kind, value in arguments:
            text += struct.pack("<I", self.string(name) << 8 | kind)
            if kind in (STRING, BYTES):
                value = value.encode() if isinstance(value, str) else value
                text += struct.pack("<H", len(value)) + value
            elif kind != NULL:
                text += struct.pack("<" + layouts.get(kind, "Q"), value)
        return text

    def arguments(self, *arguments):
        self.event(ZONE_ARGUMENTS, text=self.packed(arguments))

    def at(self, kind, time, name, *arguments, category="cat", **fields):
        self.event(kind, time, self.place(name, category), text=self.packed(arguments), **fields)

    def message(self, time, text, severity=INFO, **fields):
        self.event(recording.MESSAGE, time, id=severity, text=text, **fields)

    def counter(self, name, id=0, multiplier=1, unit_name="", category="", **fields):
        """Its handle. `fields` are the rest of struct zc_counter_info."""
        names = [self.string(text) if text else 0 for text in (name, unit_name, category)]
        rest = [fields.get(key, 0) for key in ("parent", "owner", "unit", "type", "flags")]
        return self.string(struct.pack("<Qq4I4BI", id, multiplier, *names, *rest, 0))

    def count(self, counter, time, total):
        if isinstance(total, int):
            self.event(COUNTER_INT, time, counter, value=total)
        else:
            self.event(COUNTER_DOUBLE, time, counter, value=double_bits(total))

    def module(self, path, start, size, build_id):
        module = struct.pack(
            "<3Q2I32s", start, start + size, start, self.string(path), len(build_id), build_id
        )
        self.event(recording.MODULE, text=module)

    def symbol(self, address, function, file="src/demo.c", line=7):
        frame = struct.pack("<Q3I", address, line, 16, line) + f"{function}\0{file}\0\0".encode()
        self.event(recording.FRAMES, value=address, text=frame)

    def stack(self, *addresses):
        return self.string(struct.pack(f"<{len(addresses)}Q", *addresses))


class Test(recording.Test):
    def export(self, format, *inputs, options=(), **expected):
        """The bytes that come of recordings, or of other files, with these bytes."""
        names = [f"in{index}" for index in range(len(inputs))]
        for name, data in zip(names, inputs):
            (self.directory / name).write_bytes(data)
        words = ["export", "--to", format, "--force", "-o", "out", *options, *names]
        self.output_of(recording.zonecast(), *words, **expected)
        return (self.directory / "out").read_bytes()

    def load(self, format, *inputs, **options):
        trace = self.export(format, *inputs, **options)
        if format == "chrome":
            recording.parse(trace.decode())
        perfetto.processor().load(trace)
        errors = self.rows("select name, value from stats where value > 0 and severity != 'info'")
        self.assertEqual(errors, [])
        return trace

    def in_each_format(self, inputs, check, formats=FORMATS):
        """Calls `check` with each format loaded: of the inputs, and of a recording made of them."""
        perfetto.processor()
        inputs = inputs if isinstance(inputs, list) else [inputs]
        for format in formats:
            with self.subTest(format):
                self.load(format, *inputs)
                check(format)
        if len(inputs) == 1:
            with self.subTest("zcast"):
                self.load(formats[0], self.export("zcast", *inputs))
                check(formats[0])

    def rows(self, sql):
        return perfetto.processor().rows(sql)

    def slices(self, columns="", where="1"):
        """Name, begin and end, and then `columns`. `row` is what its thread or lane is called."""
        return self.rows(
            f"""
            select name, ts - {START}, ts + dur - {START} {columns and "," + columns} from (
                select slice.*, coalesce(track.name, thread.name) as row, tid
                from slice join track on track.id = track_id
                left join thread_track on thread_track.id = track_id left join thread using (utid))
            where {where} order by ts, depth, name"""
        )

    def arguments(self, name):
        """Of the slices of that name, without the prefix that Perfetto gives in some formats."""
        found = self.rows(
            f"""
            select key, coalesce(int_value, real_value, string_value) from slice
            join args using (arg_set_id) where name = '{name}' and key not like 'source%'
            and key not like 'track_event.%' and key not like 'legacy_event.%'"""
        )
        return {key.removeprefix("debug.").removeprefix("args."): value for key, value in found}

    def counters(self):
        """The times and values of each, by name."""
        found = {}
        for name, time, value in self.rows(
            f"""
                select name, ts - {START}, value from counter
                join counter_track on counter_track.id = track_id order by ts, counter.id"""
        ):
            found.setdefault(name, []).append((time, value))
        return found

    def flows(self):
        return self.rows(
            """
            select a.name, b.name from flow join slice a on a.id = slice_out
            join slice b on b.id = slice_in order by a.ts, b.ts"""
        )
