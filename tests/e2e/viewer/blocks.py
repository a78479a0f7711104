"""Undoes the stream's LZ4 blocks."""

import ctypes

from .rules import require

MAX_ENCODED = 263188
MAX_DECODED = 262144
_WINDOW = 65536

_decompress = ctypes.CDLL("liblz4.so.1").LZ4_decompress_safe_usingDict
_decompress.argtypes = [ctypes.c_char_p] * 2 + [ctypes.c_int] * 2 + [ctypes.c_char_p, ctypes.c_int]


class Decompressor:
    """For the blocks of one connection, in which a match may reach back into earlier blocks."""

    def __init__(self):
        self._history = b""
        self._output = ctypes.create_string_buffer(MAX_DECODED)

    def decode(self, block):
        history = self._history
        size = _decompress(block, self._output, len(block), MAX_DECODED, history, len(history))
        require(size >= 0, "a block is not LZ4, or decodes to too much")
        data = ctypes.string_at(self._output, size)
        self._history = (history + data)[-_WINDOW:]
        return data
