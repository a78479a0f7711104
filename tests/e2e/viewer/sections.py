"""Sections, which only protocol 82 has."""

from dataclasses import dataclass

from .rules import require


@dataclass
class Section:
    name: str
    category: int
    begin: int
    end: int = None


class Sections(list):
    """In the order of their arrival."""

    def __init__(self, capture):
        self._capture = capture
        self._open = {}
        self.categories = {}

    def on_SectionEnter(self, record):
        require(record.section, "a section's id is 0")
        require(record.section not in self._open, "a section's id is in use")
        time = self._capture.advance("thread", record.time)
        self._open[record.section] = Section(self._capture.string1.take(), record.category, time)
        self.append(self._open[record.section])

    def on_SectionLeave(self, record):
        # The real viewer allows it, and then waits for an enter. Our streams are in order.
        require(record.section in self._open, "a section is left before it is entered")
        section = self._open.pop(record.section)
        section.end = self._capture.advance("thread", record.time)
        require(section.end >= section.begin, "a section ends before it begins")

    def on_SectionSetup(self, record):
        self.categories[record.category] = self._capture.string1.take()
