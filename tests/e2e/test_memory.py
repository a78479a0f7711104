"""Allocations, frees and pools."""

from collections import Counter

import harness
import profiled
from profiled import Watched, in_all_protocols, notices, program


def blocks(pool):
    return [(a.address, a.size, a.freed_at is not None) for a in pool.allocations]


@in_all_protocols
class Memory(Watched):
    def test_allocations_and_frees(self):
        for size, address in enumerate((0x1000, 0x2000, 0)):
            self.do("alloc", address, size)
        self.do("free", 0x1000)
        self.do("free", 0)
        self.do("alloc", 0x1000, 2**40 + 5)
        self.do("alloc", 2**63 + 8, 2**64 - 1)
        *usual, huge = blocks(self.captured().memory[""])
        self.assertEqual(usual, [(0x1000, 0, True), (0x2000, 1, False), (0x1000, 2**40 + 5, False)])
        self.assertEqual(huge, (2**63 + 8, 2**47 - 1, False))

    def test_pools_are_named_by_content_and_kept_apart(self):
        self.do("alloc", 16, 1)
        self.do("alloc", 16, 2, "first")
        self.do("alloc", 16, 3, "größe")
        self.do("free", "0x10", "first")
        self.assertEqual(
            {name: blocks(pool) for name, pool in self.captured().memory.by_name().items()},
            {"": [(16, 1, False)], "first": [(16, 2, True)], "größe": [(16, 3, False)]},
        )

    def test_discard(self):
        self.do("discard", "never used")
        for address in 16, 32:
            self.do("alloc", address, 1)
            self.do("alloc", address, 2, "arena")
            self.do("alloc", address, 3, "other")
        self.do("discard", "arena")
        self.do("alloc", 16, 4, "arena")
        self.do("discard")
        memory = self.captured().memory
        self.assertEqual(blocks(memory["arena"]), [(16, 2, True), (32, 2, True), (16, 4, False)])
        self.assertEqual([len(memory[name].live) for name in ("", "other")], [0, 2])
        self.assertEqual(memory["arena"].discards, self.protocol > 69)

    def test_stacks(self):
        self.do("memory_with_stacks")
        self.do("memory_with_stacks", "pool")
        for name, pool in self.captured().memory.by_name().items():
            freed, discarded = pool.allocations
            self.assertTrue(freed.stack and freed.free_stack and discarded.stack, name)
            self.assertTrue(discarded.free_stack or self.protocol == 69, name)

    def test_free_on_another_thread_and_not_on_a_fiber(self):
        self.do("thread_name", "main")
        self.do("fiber_enter", "fiber")
        self.do("alloc", 16, 1)
        self.do("in_thread", "thread_name", "helper", ";", "free", 16)
        (allocation,) = self.captured().memory[""].allocations
        self.assertEqual((allocation.thread.name, allocation.freed_by.name), ("main", "helper"))

    def test_address_is_reused_before_a_realloc_reports_its_free(self):
        self.do("alloc", 16, 1)
        self.do("in_thread", "alloc", 16, 2)
        self.do("free", 16)
        self.do("alloc", 32, 3)
        self.assertEqual(
            blocks(self.captured().memory[""]), [(16, 1, True), (16, 2, False), (32, 3, False)]
        )

    def test_realloc_on_several_threads(self):
        self.do("reallocs", 4, 2000)
        memory = self.captured().memory
        self.assertEqual((len(memory[""].allocations), memory[""].live), (8000, {}))
        self.assertEqual(memory.ignored_frees, 0)

    def test_double_allocation(self):
        for size in range(4):
            self.do("alloc", 16, size, "culprit")
        pool = self.captured(repairs=3, notice='"culprit"').memory["culprit"]
        self.assertEqual(blocks(pool), [(16, size, size < 3) for size in range(4)])

    def test_stray_free(self):
        self.do("alloc", 16, 1, "culprit")
        for _ in range(4):
            self.do("free", 16, "culprit")
        memory = self.captured(repairs=3, notice='"culprit"').memory
        self.assertEqual((blocks(memory["culprit"]), memory.ignored_frees), ([(16, 1, True)], 0))

    def test_what_is_freed_or_allocated_in_a_pause_is_no_mistake_afterwards(self):
        self.do("alloc", 16, 1)
        self.do("pause")
        self.do("free", 16)
        self.do("alloc", 32, 2)
        self.do("resume")
        self.do("free", 32)
        self.do("alloc", 16, 3)
        live = self.captured().memory[""].live
        self.assertEqual({address: a.size for address, a in live.items()}, {16: 3})


class OwnMalloc(profiled.Test):
    def test_every_phase_of_a_program_that_replaces_malloc(self):
        if not program("own-malloc").exists():
            self.skipTest("a sanitizer has replaced malloc")
        process = self.start(program("own-malloc"))
        self.assertEqual(process.read_line(), "repairs=0")
        capture = self.finish(process, self.attach())
        ours = [a for a in capture.memory[""].allocations if 70001 <= a.size <= 70005]
        self.assertEqual(
            Counter((a.size - 70000, a.freed_at is not None, bool(a.stack)) for a in ours),
            {
                (1, True, False): 1,
                (2, True, False): 8,
                (3, True, False): 8,
                (4, True, True): 8,
                (5, True, False): 1,
            },
        )
        self.assertEqual(notices(capture), [])


if __name__ == "__main__":
    harness.main()
