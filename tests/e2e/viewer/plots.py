"""Plots."""

import math
from collections import namedtuple

from .names import Query
from .rules import require

# The colour is as on the wire, which the GUI draws as 0xBBGGRR.
Config = namedtuple("Config", "format step fill color")


class Plot:
    def __init__(self, name):
        self.name = name
        self.config = None
        self.times = []
        self.values = []


class Plots:
    """Look one up by its name."""

    def __init__(self, capture):
        self._capture = capture
        self._by_handle = {}
        self.ignored_points = 0  # Those that were NaN or infinite.

    def by_name(self):
        result = {plot.name.text: plot for plot in self._by_handle.values()}
        # A real viewer merges them, but loses the second's configuration, and perhaps the order.
        require(len(result) == len(self._by_handle), "two plots have one name")
        return result

    def __getitem__(self, name):
        return self.by_name()[name]

    def _plot(self, handle):
        if handle not in self._by_handle:
            self._by_handle[handle] = Plot(self._capture.names.get(Query.PLOT_NAME, handle))
        return self._by_handle[handle]

    def on_PlotDataDouble(self, record):
        if not math.isfinite(record.value):
            self.ignored_points += 1  # The clock does not advance.
            return
        plot, time = self._plot(record.name), self._capture.advance("thread", record.time)
        if plot.times and self._capture.protocol in (74, 76):
            require(time >= plot.times[-1], "a plot goes back in time")
        plot.times.append(time)
        plot.values.append(record.value)

    on_PlotDataFloat = on_PlotDataInt = on_PlotDataDouble

    def on_PlotConfig(self, record):
        require(record.format <= 3 and record.step <= 1 and record.fill <= 1, "a bad plot format")
        self._plot(record.name).config = Config(*record[1:])

    def check_end(self):
        self.by_name()
