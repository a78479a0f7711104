"""Whatever a program did, each export is valid. The events are random, and seeded."""

import random
import re

import harness
import recording as r
from exporting import *  # noqa: F403

KINDS = [*range(15), *range(16, 27), *range(32, 41), *range(48, 55), *range(56, 61)]
KINDS += [*range(64, 69), *range(70, 87), r.DROPS]
FREQUENT = [r.ZONE_BEGIN, r.ZONE_END, r.THREAD, FLOW_BEGIN, ASYNC_BEGIN, r.GPU_BEGIN]
LOCATED = {r.ZONE_BEGIN, INSTANT, r.GPU_BEGIN, *range(32, 41), *range(ASYNC_BEGIN, COMPLETE + 1)}
NAMED = {CRASH, r.THREAD_NAME, r.FIBER_ENTER, *range(16, 27), r.SECTION_BEGIN, BLOB, OBJECT}
UNPAIRED = re.compile("(zonecast: left out .* flow end.*\n)*")


def anything(seed):
    chance, made, time, hidden = random.Random(seed), Recording(), 100, False
    names = [made.string(name) for name in ("a", "b:c", b"\xff", "")]
    places = [made.place(name, "cat") for name in "xyz"]
    counters = [made.counter("n", owner=owner, parent=1, flags=owner & 1) for owner in range(4)]
    for _ in range(1500):
        time += chance.choice([0, 1, 2, 30])
        kind = chance.choice(KINDS + FREQUENT * 5)
        fields = {key: chance.randrange(4) for key in ("id", "aux", "value")}
        if kind in LOCATED:
            fields["id"] = chance.choice(places)
        elif kind in NAMED:
            fields["id"] = chance.choice(names)
        elif kind in (COUNTER_INT, COUNTER_DOUBLE):
            fields["id"] = chance.choice(counters)
        elif kind == r.ZONE_END:
            fields["id"] = 0
        elif kind in (SWITCH, WAKEUP):
            fields["value"] |= chance.randrange(4) << 32
        if kind == r.THREAD_NAME:
            fields["aux"] = 0
        elif kind in (BLOB, OBJECT):
            fields["aux"] = chance.choice([0, 4])
        text = chance.choice([b"", b"text", made.packed([("k", STRING, "v")] * 2)])
        made.event(kind, time, text=text, **fields)
        if chance.random() < (0.1 if hidden else 0.003):
            made.show(time) if hidden else made.hide()
            hidden = not hidden
    if hidden:
        made.show(time)
    return made.finish(time)


class Anything(Test):
    def test_is_valid_and_the_same_in_each_format(self):
        for seed in range(0, 8, 2):
            inputs, counts = [anything(seed), anything(seed + 1)], set()
            for format in FORMATS:
                with self.subTest(format, seed=seed):
                    self.load(format, *inputs, stderr=UNPAIRED)
                    self.assertEqual(self.slices(where="dur < 0"), [])
                    counts |= set(self.rows("select count(*) from slice where dur > 0"))
            self.assertEqual(len(counts), 1, counts)

    def test_a_merge_needs_no_repair_of_its_own(self):
        for seed in range(0, 8, 2):
            inputs = [anything(seed), anything(seed + 1)]
            parts = [self.dump(each)[-1] for each in inputs]
            whole = self.dump(self.export("zcast", *inputs))[-1]
            for total in "repairs", "drops", "missed":
                self.assertEqual(whole[total], sum(part[total] for part in parts), (seed, total))


if __name__ == "__main__":
    harness.main()
