"""Call stacks, and the frames, symbols, machine code and source files that they lead to."""

import struct
from collections import namedtuple
from itertools import count

from .names import Query
from .records import text_of
from .rules import require

Frame = namedtuple("Frame", "function file line symbol symbol_size image inlined")

UNKNOWN = "[unknown]"
_CODE_MAX = 128 << 10


class Symbol:
    def __init__(self, frame):
        self.name = frame.function
        self.size = frame.symbol_size
        self.file = self.line = self.code = None


class Stack:
    def __init__(self, stacks, addresses):
        self._stacks = stacks
        self.addresses = addresses

    @property
    def frames(self):
        """Innermost first, with those that were inlined."""
        return [frame for address in self.addresses for frame in self._stacks.frames[address]]

    @property
    def functions(self):
        return [frame.function for frame in self.frames]


class Stacks:
    """Unlike a real viewer it has no files of its own, and disassembles nothing."""

    def __init__(self, capture):
        self._capture = capture
        self._queries = capture.queries
        self._payload = capture.new_slot("stack-payload")
        self._string2 = capture.new_slot("string2")
        self._answer = capture.new_slot("frames")
        self._thread_slots = {}
        self._requests = count()
        self.frames = {}  # By address. None until the answer has come.
        self.symbols = {}  # By address.
        self.sources = {}  # By path. None if not available.

    def take_thread_stack(self, record):
        """The stack that goes with a zone or message, if its record is of a kind that has one."""
        return self.thread_slot().take() if "Callstack" in type(record).__name__ else None

    def take_payload(self):
        return self._payload.take()

    def thread_slot(self):
        track = self._capture.tracks.current()
        if track not in self._thread_slots:
            self._thread_slots[track] = self._capture.new_slot("thread-stack")
        return self._thread_slots[track]

    def ask_frames(self, address):
        if address not in self.frames:
            self.frames[address] = None
            self._queries.ask(Query.CALLSTACK_FRAME, address, lambda f: self._learn(address, f))

    def ask_source(self, path):
        if path in self.sources:
            return
        self.sources[path] = None
        text = path.encode(errors="surrogateescape") + b"\0"
        self._queries.ask_acknowledged(Query.DATA_TRANSFER, len(text))
        for part in struct.iter_unpack("<QI", text + bytes(-len(text) % 12)):
            self._queries.ask_acknowledged(Query.DATA_TRANSFER_PART, *part)
        self._queries.ask(
            Query.SOURCE_CODE, next(self._requests), lambda data: self.sources.update({path: data})
        )

    def _learn(self, address, frames):
        self.frames[address] = frames
        for frame in frames:
            if frame.symbol and frame.symbol not in self.symbols:
                self._ask_symbol(frame)
            if self._capture.welcome.executable_time:
                self.ask_source(frame.file)

    def _ask_symbol(self, frame):
        symbol = self.symbols[frame.symbol] = Symbol(frame)

        def learn_code(code):
            require(code is None or len(code) == symbol.size, "code of another size than asked")
            symbol.code = code

        def learn(place):
            symbol.file, symbol.line = place
            if self._capture.welcome.code_transfer and 0 < symbol.size <= _CODE_MAX:
                self._queries.ask(Query.SYMBOL_CODE, frame.symbol, learn_code, symbol.size)

        self._queries.ask(Query.SYMBOL, frame.symbol, learn)

    def check_block(self):
        require(self._answer.value is None, "the frames of one address span blocks")

    def on_CallstackPayload(self, record):
        require(record.data and len(record.data) % 8 == 0, "a stack is empty, or not addresses")
        addresses = [address for (address,) in struct.iter_unpack("<Q", record.data)]
        for address in addresses:
            require(address >> 62 == address >> 60 & 3, "an address has bits that do not pack")
            self.ask_frames(address)
        self._payload.fill(Stack(self, addresses))

    def on_Callstack(self, _):
        self.thread_slot().fill(self._payload.take())

    def on_CallstackSerial(self, _):
        self._capture.serial_stack.fill(self._payload.take())

    def on_SecondStringData(self, record):
        self._string2.fill(text_of(record.data))

    def on_CallstackFrameSize(self, record):
        require(record.count, "an address has no frames")
        self._answer.fill((record, self._capture.string1.take(), []))

    def on_CallstackFrame(self, record):
        head, image, frames = answer = self._answer.take()
        inlined = len(frames) + 1 < head.count
        function, file = self._capture.string1.take(), self._string2.take()
        frames.append(Frame(function, file, *record, image, inlined))
        if inlined:
            self._answer.fill(answer)
        else:
            self._queries.answer(Query.CALLSTACK_FRAME, head.address, frames)

    def on_SymbolInformation(self, record):
        place = self._capture.string1.take(), record.line
        self._queries.answer(Query.SYMBOL, record.symbol, place)

    def on_SymbolCode(self, record):
        self._queries.answer(Query.SYMBOL_CODE, record.symbol, record.data)

    def on_AckSymbolCodeNotAvailable(self, _):
        self._queries.answer(Query.SYMBOL_CODE, None, None)

    def on_SourceCode(self, record):
        self._queries.answer(Query.SOURCE_CODE, record.request, record.data)

    def on_AckSourceCodeNotAvailable(self, record):
        self._queries.answer(Query.SOURCE_CODE, record.request, None)
