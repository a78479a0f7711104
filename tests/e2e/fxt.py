"""Writes the records of an FXT file, from the format's description alone.

A string or a thread is a table index if it is an int, and is otherwise inline.
"""

import struct

MAGIC = struct.pack("<Q", 0x0016547846040010)
INSTANT, COUNTER, BEGIN, END, COMPLETE = range(5)
ASYNC_BEGIN, ASYNC_INSTANT, ASYNC_END, FLOW_BEGIN, FLOW_STEP, FLOW_END = range(5, 11)
NULL, I32, U32, I64, U64, DOUBLE, STRING, POINTER, KOID, BOOL, BLOB = range(11)
MAIN = (10, 11)


def words(*values):
    return b"".join(struct.pack("<Q", value % 2**64) for value in values)


def padded(data):
    data = data.encode() if isinstance(data, str) else data
    return data + bytes(-len(data) % 8)


def record(kind, bits, body=b""):
    return words(kind | (1 + len(body) // 8) << 4 | bits) + body


def sref(text):
    if isinstance(text, int):
        return text, b""
    text = text.encode() if isinstance(text, str) else text
    return 0x8000 | len(text) if text else 0, padded(text)


def tref(thread):
    return (thread, b"") if isinstance(thread, int) else (0, words(*thread))


def argument(name, kind, value=0):
    reference, body = sref(name)
    if kind == STRING:
        value, text = sref(value)
        body += text
    elif kind == BLOB:
        value, body = len(value), body + padded(value)
    elif kind in (I64, U64, DOUBLE, POINTER, KOID):
        value, body = 0, body + (struct.pack("<d", value) if kind == DOUBLE else words(value))
    return record(kind, reference << 16 | value % 2**32 << 32, body)


def provider(number, declare=True):
    return record(0, (1 if declare else 2) << 16 | number << 20)


def overflow():
    return record(0, 3 << 16)


def initialization(ticks_per_second):
    return record(1, 0, words(ticks_per_second))


def string(index, text):
    return record(2, index << 16 | len(text) << 32, padded(text))


def thread(index, pid, tid):
    return record(3, index << 16, words(pid, tid))


def event(kind, time, name, *tail, thread=MAIN, category="", arguments=()):
    (t, koids), (c, category), (n, name) = tref(thread), sref(category), sref(name)
    bits = kind << 16 | len(arguments) << 20 | t << 24 | c << 32 | n << 48
    body = words(time) + koids + category + name + b"".join(arguments) + words(*tail)
    return record(4, bits, body)


def blob(name, payload):
    n, name = sref(name)
    return record(5, n << 16 | len(payload) << 32 | 1 << 48, name + padded(payload))


def userspace_object(pointer, name, arguments=()):
    n, name = sref(name)
    body = words(pointer, MAIN[0]) + name + b"".join(arguments)
    return record(6, n << 24 | len(arguments) << 40, body)


def kernel_object(kind, koid, name, arguments=()):
    n, name = sref(name)
    bits = kind << 16 | n << 24 | len(arguments) << 40
    return record(7, bits, words(koid) + name + b"".join(arguments))


def thread_name(pid, tid, name):
    return kernel_object(2, tid, name, [argument("process", KOID, pid)])


def legacy_switch(time, cpu, state, outgoing, incoming):
    return record(8, cpu << 16 | state << 24, words(time, *outgoing, *incoming))


def switch(time, cpu, state, outgoing, incoming, arguments=()):
    bits = len(arguments) << 16 | cpu << 20 | state << 36 | 1 << 60
    return record(8, bits, words(time, outgoing, incoming) + b"".join(arguments))


def wakeup(time, cpu, tid, waker):
    body = words(time, tid) + argument("waker", KOID, waker)
    return record(8, 1 << 16 | cpu << 20 | 2 << 60, body)


def log(time, text):
    return record(9, len(text) << 16, words(time, *MAIN) + padded(text))


def module(number, name, build_id):
    bits = number << 28 | len(name) << 44 | len(build_id) << 52
    return record(10, bits, words(0, MAIN[0], 0) + padded(name) + padded(build_id))


def mmap(number, start, length, relative):
    return record(10, 1 << 16 | number << 28, words(0, MAIN[0], 0, start, length, relative))


def backtrace(time, addresses):
    return record(10, 2 << 16 | len(addresses) << 28, words(time, *MAIN, *addresses))


def large_blob(name, payload, time=None, arguments=()):
    n, name = sref(name)
    body = words(n << 16 | len(arguments) << 32) + name
    if time is not None:
        body += words(time, *MAIN) + b"".join(arguments)
    return record(15, (time is None) << 40, body + words(len(payload)) + padded(payload))
