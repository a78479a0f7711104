"""Zones and their annotations."""

from .rules import require


class Zone:
    def __init__(self, location, track, begin):
        self.location = location
        self.track = track
        self.parent = track.open_zones[-1] if track.open_zones else None
        self.begin = begin
        self.end = None
        self.stack = None
        self.label = None  # The name of this one zone, if it was given one.
        self.color = None  # Likewise.
        self.lines = []  # Its texts and, as integers, its values.
        self.token = track.token

    @property
    def name(self):
        """What the timeline shows."""
        if self.label is not None:
            return self.label
        return self.location.name or self.location.function

    @property
    def path(self):
        """Such as "outer/inner"."""
        return f"{self.parent.path}/{self.name}" if self.parent else self.name


class Zones(list):
    """In the order of their arrival."""

    def __init__(self, capture):
        self._capture = capture

    def named(self, name):
        return [zone for zone in self if zone.name == name]

    def paths(self):
        return [zone.path for zone in self]

    def _edge(self, track, record):
        # That covers ends before begins, overlapping siblings, and children outside their parent.
        time = self._capture.advance("thread", record.time)
        require(time >= track.last_edge, "the zones of a thread or fiber go back in time")
        track.last_edge = time
        return time

    def _begin(self, record, location):
        track = self._capture.tracks.current()
        zone = Zone(location, track, self._edge(track, record))
        zone.stack = self._capture.stacks.take_thread_stack(record)
        track.token = 0
        track.open_zones.append(zone)
        self.append(zone)

    def _innermost(self):
        track = self._capture.tracks.current()
        require(track.open_zones, "an end or annotation without an open zone")
        zone = track.open_zones[-1]
        require(zone.token == track.token, "an end or annotation with another zone's token")
        track.token = 0
        return zone

    def on_ZoneValidation(self, record):
        self._capture.tracks.current().token = record.token

    def on_ZoneBegin(self, record):
        self._begin(record, self._capture.locations.by_handle(record.srcloc))

    def on_ZoneBeginAllocSrcLoc(self, record):
        self._begin(record, self._capture.locations.take_payload())

    on_ZoneBeginCallstack = on_ZoneBegin
    on_ZoneBeginAllocSrcLocCallstack = on_ZoneBeginAllocSrcLoc

    def on_ZoneEnd(self, record):
        zone = self._innermost()
        zone.end = self._edge(zone.track, record)
        zone.track.open_zones.pop()

    def on_ZoneText(self, _):
        self._innermost().lines.append(self._capture.string1.take())

    def on_ZoneValue(self, record):
        self._innermost().lines.append(record.value)

    def on_ZoneName(self, _):
        self._innermost().label = self._capture.string1.take()

    def on_ZoneColor(self, record):
        self._innermost().color = record.color
