"""Splits a decoded block into records, by the table in records.txt."""

import struct
from collections import namedtuple
from functools import cache
from pathlib import Path

from .rules import Violation, require

PROTOCOLS = (69, 74, 76, 82)


def _little_endian(data):
    return int.from_bytes(data, "little")


# A type is a code of the struct module, and what to do to the number that it gives.
_TYPES = {
    "u8": ("B", None),
    "u16": ("H", None),
    "u32": ("I", None),
    "u48": ("6s", _little_endian),
    "u64": ("Q", None),
    "i8": ("b", None),
    "i32": ("i", None),
    "i64": ("q", None),
    "f32": ("f", None),
    "f64": ("d", None),
    "rgb": ("3s", _little_endian),
    # Each form of a packed difference starts where the narrower one ends.
    "packed16": ("H", None),
    "packed32": ("I", lambda field: field + 2**16),
    "packed64": ("q", lambda field: field if field < 0 else field + 2**16 + 2**32),
    # The length of `data`, which follows the fixed fields.
    "len8": ("B", None),
    "len16": ("H", None),
    "len16+256": ("H", lambda field: field + 256),
    "len32": ("I", None),
}


class Layout:
    """One row of the table."""

    def __init__(self, name, fields):
        names = [field.split(":")[0] for field in fields]
        types = [_TYPES[field.split(":")[1]] for field in fields]
        self.name = name
        self.fixed = struct.Struct("<" + "".join(code for code, _ in types))
        self._conversions = [(i, convert) for i, (_, convert) in enumerate(types) if convert]
        self.has_data = "data" in names
        self._make = namedtuple(name, names)._make

    def read(self, block, offset):
        """Returns the record whose fields start at `offset`, and the offset of the next."""
        end = offset + self.fixed.size
        require(end <= len(block), "a record spans blocks")
        values = list(self.fixed.unpack_from(block, offset))
        for i, convert in self._conversions:
            values[i] = convert(values[i])
        if self.has_data:
            start, end = end, end + values[-1]
            require(end <= len(block), "a record spans blocks")
            values[-1] = block[start:end]
        return self._make(values), end


@cache
def layouts(protocol):
    """The protocol's records, by id."""
    result = []
    for line in Path(__file__).with_suffix(".txt").read_text().splitlines():
        if line and not line.startswith("#"):
            name, protocols, *fields = line.split()
            first, last = protocols.replace("all", "-").split("-")
            if int(first or protocol) <= protocol <= int(last or protocol):
                result.append(Layout(name, fields))
    return result


def split(protocol, block):
    """Yields the layout and the fields of each record."""
    table = layouts(protocol)
    offset = 0
    while offset < len(block):
        if block[offset] >= len(table):
            raise Violation(f"protocol {protocol} has no record {block[offset]}")
        layout = table[block[offset]]
        record, offset = layout.read(block, offset + 1)
        yield layout, record


def text_of(data):
    """As a viewer shows it: up to the first NUL. Bytes that are not UTF-8 stay distinguishable."""
    return data.partition(b"\0")[0].decode(errors="surrogateescape")
