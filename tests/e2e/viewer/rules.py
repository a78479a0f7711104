"""How a broken rule is reported."""


class Violation(AssertionError):
    """The client sent something that a real viewer would not survive, or would show wrongly."""


def require(condition, broken_rule):
    if not condition:
        raise Violation(broken_rule)


class Slot:
    """Holds what a prefix record carried, until a later record takes it."""

    def __init__(self, name):
        self.name = name
        self.value = None

    def fill(self, value):
        if self.value is not None:
            raise Violation(f"slot {self.name} was filled twice")
        self.value = value

    def take(self):
        if self.value is None:
            raise Violation(f"slot {self.name} was empty")
        value, self.value = self.value, None
        return value
