"""The machine's CPUs and their load."""

from collections import namedtuple

from .rules import require

Cpu = namedtuple("Cpu", "package die core")
Load = namedtuple("Load", "time percent")


class Machine:
    def __init__(self, capture):
        self._capture = capture
        self.cpus = {}
        self.loads = []

    def on_CpuTopology(self, record):
        require(record.cpu not in self.cpus, "a CPU is described twice")
        self.cpus[record.cpu] = Cpu(record.package, record.die, record.core)

    def on_SysTimeReport(self, record):
        load = Load(self._capture.nanoseconds(record.time), record.percent)
        require(0 <= load.percent <= 100, "a CPU load is not a percentage")
        require(not self.loads or load.time >= self.loads[-1].time, "CPU load goes back in time")
        self.loads.append(load)
