"""Sampled stacks, and which thread runs on which CPU."""

from collections import defaultdict, namedtuple
from dataclasses import dataclass

from .names import Query
from .records import text_of
from .rules import require

Sample = namedtuple("Sample", "time stack")

STATES = dict(enumerate("DIRSTtWXZP", 101))


@dataclass
class Slice:
    """A thread's stay on a CPU."""

    thread: int
    cpu: int
    begin: int
    woken: int = None
    end: int = None
    state: str = None  # In which it left, as `ps` has them.


class Scheduling:
    """Each table is by the thread's id."""

    def __init__(self, capture):
        self._capture = capture
        self._woken = {}
        self._last_on_cpu = {}
        self._asked = set()
        self.samples = defaultdict(list)
        self.waits = defaultdict(list)
        self.slices = defaultdict(list)
        self.hardware_samples = []
        self.pids = {}
        self.thread_names = {}
        self.process_names = {}

    def all_samples(self):
        return [sample for samples in self.samples.values() for sample in samples]

    def _sample(self, table, record):
        time = self._capture.advance("context", record.time)
        require(time > 0, "a sample's time reads as unknown")
        for earlier in self.samples.get(record.thread), self.waits.get(record.thread):
            require(not earlier or earlier[-1].time < time, "a thread's samples are out of order")
        self._capture.tracks.thread(record.thread)
        table[record.thread].append(Sample(time, self._capture.stacks.take_payload()))

    def on_CallstackSample(self, record):
        self._sample(self.samples, record)

    def on_CallstackSampleContextSwitch(self, record):
        self._sample(self.waits, record)

    def _hardware_sample(self, record):
        time = self._capture.nanoseconds(record.time)
        self.hardware_samples.append((type(record).__name__, record.address, time))

    on_HwSampleCpuCycle = on_HwSampleInstructionRetired = _hardware_sample
    on_HwSampleCacheReference = on_HwSampleCacheMiss = _hardware_sample
    on_HwSampleBranchRetired = on_HwSampleBranchMiss = _hardware_sample

    def _require_off_cpu(self, thread, time):
        last = self.slices[thread][-1] if thread in self.slices else None
        require(not last or last.end is not None, "a thread that is running comes to run")
        require(not last or last.end <= time, "a thread's switches go back in time")

    def on_ContextSwitch(self, record):
        time = self._capture.advance("context", record.time)
        last = self._last_on_cpu.get(record.cpu)
        running = last.thread if last and last.end is None else 0
        require(record.out_thread == running, "a thread leaves a CPU that it is not on")
        require(not last or time >= (last.end or last.begin), "a CPU's switches go back in time")
        if running:
            require(record.out_state in STATES, "a thread's state is none of Linux's")
            last.end, last.state = time, STATES[record.out_state]
        if thread := record.in_thread:
            self._require_off_cpu(thread, time)
            woken = self._woken.pop(thread, None)
            require(woken is None or woken <= time, "a thread runs before it is woken")
            self._last_on_cpu[record.cpu] = Slice(thread, record.cpu, time, woken)
            self.slices[thread].append(self._last_on_cpu[record.cpu])
            if thread not in self._asked:
                self._asked.add(thread)
                self._capture.queries.ask(
                    Query.EXTERNAL_NAME, thread, lambda n: self.process_names.update({thread: n})
                )

    def on_ThreadWakeup(self, record):
        time = self._capture.advance("context", record.time)
        self._require_off_cpu(record.thread, time)
        require(record.thread not in self._woken, "a thread is woken twice")
        self._woken[record.thread] = time

    def on_TidToPid(self, record):
        self.pids.setdefault(record.thread, record.pid)

    def on_ExternalThreadName(self, record):
        is_due = record.thread in self._asked and record.thread not in self.thread_names
        require(is_due, "an unasked or repeated name of a scheduled thread")
        self.thread_names[record.thread] = text_of(record.data)

    def on_ExternalName(self, record):
        require(record.thread in self.thread_names, "a process's name without its thread's")
        self._capture.queries.answer(Query.EXTERNAL_NAME, record.thread, text_of(record.data))
