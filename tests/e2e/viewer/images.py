"""Frame images."""

import struct
from dataclasses import dataclass

from .rules import require

_BC1_INDICES = (1, 3, 2, 0)


def _color(rgb565):
    return (rgb565 >> 11) * 255 // 31, (rgb565 >> 5 & 63) * 255 // 63, (rgb565 & 31) * 255 // 31


@dataclass
class Image:
    width: int
    height: int
    bottom_up: bool
    data: bytes  # BC1, except that its indices run evenly from the second colour to the first.

    def pixel(self, x, y):
        """Red, green and blue, with y counted from the first row of the data."""
        at = 8 * (y // 4 * (self.width // 4) + x // 4)
        first, second, indices = struct.unpack_from("<HHI", self.data, at)
        index = _BC1_INDICES[indices >> 2 * (y % 4 * 4 + x % 4) & 3]
        require(first > second or index != 3, "an image is not opaque")
        weight = (0, 1, 1 / 3, 2 / 3)[index] if first > second else (0, 1, 1 / 2)[index]
        return tuple(round(a + (b - a) * weight) for a, b in zip(_color(first), _color(second)))


class Images(dict):
    """By the number of default marks that this viewer got before the image's frame."""

    def __init__(self, capture):
        self._welcome = capture.welcome
        self._data = capture.new_slot("image")

    def on_FrameImageData(self, record):
        self._data.fill(record.data)

    def on_FrameImage(self, record):
        image = Image(record.width, record.height, bool(record.flip), self._data.take())
        require(image.data, "an image is empty")
        require(image.width % 4 == image.height % 4 == 0, "an image is not made of whole blocks")
        require(len(image.data) == image.width * image.height // 2, "an image's data is cut")
        entry = record.frame - self._welcome.frames_before + 1
        if entry < 1:
            return  # Only on demand, where the viewer drops it.
        frame = entry - (2 if self._welcome.on_demand else 1)
        require(frame not in self, "two images for one frame")
        self[frame] = image
