"""GPU contexts and their zones."""

from collections import defaultdict

from .rules import require

_LAST_API = {69: 5, 74: 8, 76: 9, 82: 10}


class GpuZone:
    def __init__(self, location, parent, thread, begin, stack):
        self.location = location
        self.parent = parent
        self.thread = thread  # An id.
        self.begin, self.end = begin, None
        self.stack = stack
        self.ticks = []  # The GPU's start and end, as they arrive.

    @property
    def name(self):
        return self.location.name or self.location.function

    @property
    def path(self):
        return f"{self.parent.path}/{self.name}" if self.parent else self.name


class Gpu:
    def __init__(self, record, time):
        self.name = None
        self.api = record.api
        self.period = record.period
        self.calibrated = bool(record.flags & 1)
        self.thread = record.thread  # Unless it is 0, there is one stack of zones for all threads.
        self.time, self.ticks = time, record.gpu_time
        self.calibrations = []  # GPU ticks and elapsed nanoseconds.
        self.syncs = []  # GPU ticks.
        self.zones = []
        self.open_zones = defaultdict(list)
        self.outstanding = {}  # Zones by query.

    def await_time(self, query, zone):
        require(query not in self.outstanding, "a GPU query is used while outstanding")
        self.outstanding[query] = zone


class Gpus(dict):
    """By their numbers."""

    def __init__(self, capture):
        self._capture = capture

    def named(self, name):
        (gpu,) = (gpu for gpu in self.values() if gpu.name == name)
        return gpu

    def _gpu(self, record):
        require(record.gpu in self, "a GPU context is used before it is made")
        return self[record.gpu]

    def _time(self, record):
        clock = "serial" if "Serial" in type(record).__name__ else "thread"
        return self._capture.advance(clock, record.time)

    def on_GpuNewContext(self, record):
        require(record.gpu not in self, "a GPU context is made twice")
        require(1 <= record.api <= _LAST_API[self._capture.protocol], "an unknown GPU API")
        # It may predate the origin: the viewer only subtracts it.
        welcome = self._capture.welcome
        time = int((record.time - welcome.origin) * welcome.nanoseconds_per_tick)
        self[record.gpu] = Gpu(record, time)

    def on_GpuContextName(self, record):
        self._gpu(record).name = self._capture.string1.take()

    def on_GpuCalibration(self, record):
        gpu = self._gpu(record)
        require(gpu.calibrated, "a GPU calibration that was not promised")
        gpu.calibrations.append((record.gpu_time, record.elapsed_ns))

    def on_GpuTimeSync(self, record):
        self._gpu(record).syncs.append(record.gpu_time)

    def on_GpuZoneBegin(self, record):
        capture, gpu, form = self._capture, self._gpu(record), type(record).__name__
        if "AllocSrcLoc" in form:
            location = capture.locations.take_payload()
        else:
            location = capture.locations.by_handle(record.srcloc)
        stack = None
        if "Callstack" in form:
            slot = capture.serial_stack if "Serial" in form else capture.stacks.thread_slot()
            stack = slot.take()
        open_zones = gpu.open_zones[0 if gpu.thread else record.thread]
        parent = open_zones[-1] if open_zones else None
        zone = GpuZone(location, parent, record.thread, self._time(record), stack)
        gpu.await_time(record.query, zone)
        gpu.zones.append(zone)
        open_zones.append(zone)

    def on_GpuZoneEnd(self, record):
        gpu = self._gpu(record)
        require(gpu.open_zones[record.thread], "a GPU zone's end without a begin")
        zone = gpu.open_zones[record.thread].pop()
        zone.end = self._time(record)
        require(zone.end >= zone.begin, "a GPU zone ends before it begins")
        gpu.await_time(record.query, zone)

    def on_GpuTime(self, record):
        gpu = self._gpu(record)
        require(record.query in gpu.outstanding, "a GPU time for no outstanding query")
        self._capture.clocks["gpu"] += record.gpu_time
        gpu.outstanding.pop(record.query).ticks.append(self._capture.clocks["gpu"])

    on_GpuZoneBeginCallstack = on_GpuZoneBeginSerial = on_GpuZoneBegin
    on_GpuZoneBeginCallstackSerial = on_GpuZoneBeginAllocSrcLoc = on_GpuZoneBegin
    on_GpuZoneBeginAllocSrcLocCallstack = on_GpuZoneBeginAllocSrcLocSerial = on_GpuZoneBegin
    on_GpuZoneBeginAllocSrcLocCallstackSerial = on_GpuZoneBegin
    on_GpuZoneEndSerial = on_GpuZoneEnd
