"""A model of Tracy's viewer, which shares nothing with zonecast's encoder.

It asks what the real one asks, and is stricter: whatever would stop, abort, hang or mislead a real
viewer raises Violation.

    connection.py   the socket, the handshake, and the thread that reads
    blocks.py       LZ4 blocks
    records.py      the layout of records, from records.txt
    capture.py      what all subjects share: clocks, prefix slots, the end
    names.py        queries and their answers
    tracks.py, locations.py, zones.py, messages.py, plots.py, frames.py, images.py,
    memory.py, locks.py, gpus.py, sections.py, parameters.py, machine.py, crash.py, stacks.py
                    one subject each

A subject is a class with a method on_NAME for each record that it takes, which Capture lists. A
record that no subject takes is a Violation, so nothing passes unchecked.
"""

from .capture import Capture, Welcome
from .connection import Refused, Viewer, greeting
from .names import Query
from .records import PROTOCOLS
from .rules import Violation

__all__ = ["Capture", "PROTOCOLS", "Query", "Refused", "Viewer", "Violation", "Welcome", "greeting"]
