"""Everything at once on 8 threads, by the model's count. See also test_tracy_tools.py."""

from collections import Counter

import harness
from profiled import Watched, in_all_protocols, sections

ROUNDS = 200
ALL = 8 * ROUNDS
FRAMES = ROUNDS // 50


@in_all_protocols
class Stress(Watched):
    def test_counts_are_exact(self):
        self.do("stress", ROUNDS)
        capture = self.captured()

        zones = Counter((zone.name, bool(zone.stack)) for zone in capture.zones)
        self.assertEqual([zones["round", True], zones["work", False]], [ALL, ALL])
        self.assertEqual(zones["step", False], ALL)
        self.assertEqual(Counter(capture.messages.texts()), {"done": 8, "frame": FRAMES})
        self.assertEqual(len(capture.plots["round"].values), ALL)
        self.assertEqual([*capture.images], [*range(FRAMES)])
        self.assertEqual([s.name for s in sections(capture) if s.end], ["shift"] * 8)

        self.assertEqual(
            {name: (len(p.allocations), p.live) for name, p in capture.memory.by_name().items()},
            {"": (ALL, {})} | {f"arena {i}": (ROUNDS, {}) for i in range(8)},
        )
        heap = capture.memory[""].allocations
        self.assertEqual(sum(bool(block.stack) for block in heap), ALL // 2)
        self.assertGreaterEqual(sum(block.freed_by != block.thread for block in heap), 8)
        self.assertEqual(capture.memory.ignored_frees, 0)

        self.assertEqual(
            {x.name: (len(x.events), x.count("release")) for x in capture.locks.all()},
            {"mutex": (3 * ALL, ALL), "abi": (3 * ALL, ALL), "rwlock": (3 * ALL, ALL // 5)},
        )
        gpu = capture.gpus.named("gpu")
        self.assertEqual([zone.ticks[1] - zone.ticks[0] for zone in gpu.zones], [500] * ALL)


if __name__ == "__main__":
    harness.main()
