"""The controls of the connection panel."""

from .names import Query
from .rules import require


class Parameter:
    def __init__(self, index, name, kind, value):
        self.index = index
        self.kind = kind
        self.value = value
        self._name = name

    @property
    def name(self):
        return self._name.text

    def edit(self, value):
        """The argument of the query that sets it."""
        return self.index << 32 | value % 2**32


class Parameters(list):
    """In the order of their arrival."""

    def __init__(self, capture):
        self._capture = capture

    def named(self, name):
        (parameter,) = (parameter for parameter in self if parameter.name == name)
        return parameter

    def on_ParamSetup(self, record):
        require(record.kind <= (2 if self._capture.protocol >= 82 else 1), "a bad kind of control")
        require(all(old.index != record.index for old in self), "a control is shown twice")
        name = self._capture.names.get(Query.STRING, record.name)
        self.append(Parameter(record.index, name, record.kind, record.value))
