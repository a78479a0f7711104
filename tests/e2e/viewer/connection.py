"""The viewer's end of the socket."""

import struct
import threading
from contextlib import contextmanager, suppress
from socket import SHUT_RDWR

from .blocks import MAX_ENCODED, Decompressor
from .capture import Capture, Welcome
from .names import Query
from .records import text_of
from .rules import Violation, require


class Refused(Exception):
    """The handshake failed. `status` is the client's byte, or None if it just closed."""

    def __init__(self, status):
        super().__init__(f"refused with status {status}")
        self.status = status


def greeting(protocol):
    return b"TracyPrf" + struct.pack("<I", protocol)


class Viewer:
    """Shakes hands on a connected socket, and then reads it on a thread of its own.

    Look at `capture` in a condition for wait_for(), or after finish() or leave(). The socket's
    timeout bounds every wait.
    """

    def __init__(self, connection, protocol):
        self._socket = connection
        self._timeout = connection.gettimeout()
        self._changed = threading.Condition()
        self._reading = threading.Event()
        self._reading.set()
        self._ended = False
        self._error = None
        self.bytes_received = 0
        self.capture = Capture(protocol, self._shake_hands(protocol))
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def wait_for(self, condition):
        """Waits until condition(capture) holds and every name has come. Returns the capture."""

        def satisfied():
            return not self.capture.queries.outstanding() and condition(self.capture)

        with self._changed:
            self._changed.wait_for(lambda: self._ended or satisfied(), self._timeout)
            if self._error:
                raise self._error
            require(satisfied(), "what the test waits for did not arrive")
        return self.capture

    def wait_for_message(self, text):
        return self.wait_for(lambda capture: text in capture.messages.texts())

    def ask(self, kind, argument, on_answer, extra=0):
        """Sends a query of the test's own. Its answer is held to the same rules as any."""
        with self._changed:
            self.capture.queries.ask(kind, argument, on_answer, extra)
            self._send(self.capture.queries.take_output())

    def ask_source(self, path):
        with self._changed:
            self.capture.stacks.ask_source(path)
            self._send(self.capture.queries.take_output())

    def edit(self, name, value):
        """Changes a parameter. Viewer 82 sends that only after the client's next block."""
        with self._changed:
            argument = self.capture.parameters.named(name).edit(value)
            self.capture.queries.ask(Query.PARAMETER, argument, lambda _: None)
            if self.capture.protocol < 82:
                self._send(self.capture.queries.take_output())

    @contextmanager
    def stalled(self):
        """Reads no more than the next block until the end of the `with`."""
        self._reading.clear()
        try:
            yield
        finally:
            self._reading.set()

    def finish(self, orderly=True):
        """Waits for the connection's end, and returns the capture."""
        self._thread.join(self._timeout)
        if self._error:
            raise self._error
        require(self._ended, f"the connection did not end: {self.capture.unfinished()}")
        if orderly:
            require(not self.capture.unfinished(), f"cut short: {self.capture.unfinished()}")
            self.capture.check()
        return self.capture

    def leave(self):
        """Hangs up as a user does who has seen enough."""
        with self._changed:
            if self._error:
                raise self._error
            self._send(Query.TERMINATE.encode())
        self.close()

    def close(self):
        """Hangs up without a word."""
        self._hang_up()
        self._reading.set()
        self._thread.join(self._timeout)
        self._socket.close()

    def _receive(self, size):
        """Exactly `size` bytes. Raises EOFError if the connection ends first."""
        data = bytearray()
        while len(data) < size:
            try:
                more = self._socket.recv(size - len(data))
            except ConnectionResetError:
                more = b""
            if not more:
                raise EOFError
            data += more
        self.bytes_received += size
        return bytes(data)

    def _send(self, data):
        # If the client has gone, what it sent before is still to be read.
        with suppress(ConnectionError):
            self._socket.sendall(data)

    def _shake_hands(self, protocol):
        self._send(greeting(protocol))
        try:
            status = self._receive(1)[0]
        except EOFError:
            raise Refused(None) from None
        if status != 1:
            require(status in (2, 3), f"the handshake's status is {status}")
            raise Refused(status)

        event_cost = "8x" if protocol < 76 else ""
        layout = struct.Struct(f"<dqq{event_cost}16xQQqB17x64s1024s")
        fields = layout.unpack(self._receive(layout.size))
        *times, written, pid, period, flags, program, host = fields
        require(0 in program and 0 in host, "a text of the welcome has no NUL")
        on_demand = bool(flags & 1)
        frames, connected_at = struct.unpack("<QQ", self._receive(16)) if on_demand else (0, 0)
        welcome = Welcome(*times, pid, on_demand, connected_at, text_of(program), text_of(host))
        welcome.tolerant, welcome.frames_before = bool(flags & 2), frames
        welcome.executable_time, welcome.code_transfer = written, bool(flags & 4)
        welcome.sampling_period = period
        return welcome

    def _read_blocks(self):
        decompressor = Decompressor()
        while self.capture.unfinished():
            self._reading.wait()
            (size,) = struct.unpack("<I", self._receive(4))
            require(0 < size <= MAX_ENCODED, f"a block has {size} bytes")
            block = decompressor.decode(self._receive(size))
            with self._changed:
                self.capture.feed(block)
                self._send(self.capture.queries.take_output())
                self._changed.notify_all()
        self._send(Query.TERMINATE.encode())

    def _hang_up(self):
        with suppress(OSError):
            self._socket.shutdown(SHUT_RDWR)

    def _run(self):
        try:
            self._read_blocks()
        except EOFError:
            pass
        except TimeoutError:
            self._error = Violation(f"the client fell silent: {self.capture.unfinished()}")
        except Exception as error:
            self._error = error
        self._hang_up()
        with self._changed:
            self._ended = True
            self._changed.notify_all()
