"""Locks: the bare calls, the wrappers of mutex.h, and contention."""

from errno import EBUSY, ETIMEDOUT

import harness
from profiled import Watched, in_all_protocols

HOLD = ["wait", "obtain", "release"]
SHARE = ["wait shared", "obtain shared", "release shared"]


def steps(capture, name):
    return [event.what for lock in capture.locks.named(name) for event in lock.events]


@in_all_protocols
class Locks(Watched):
    def assert_free(self, capture):
        for lock in capture.locks.all():
            self.assertEqual((lock.owner, lock.readers, lock.waiting), (None, set(), set()))

    def test_exclusive_and_shared_holds(self):
        self.do("thread_name", "main")
        self.do("fiber_enter", "fiber")
        self.do("lock", "plain", *HOLD)
        self.do("lock", "shareable", *SHARE, *HOLD)
        capture = self.captured()
        self.assertEqual(
            [(x.name, x.shareable, steps(capture, x.name)) for x in capture.locks.all()],
            [("plain", False, HOLD), ("shareable", True, SHARE + HOLD)],
        )
        for lock in capture.locks.all():
            self.assertTrue(lock.location.file.endswith("locks.c"))
            self.assertEqual([thread.name for thread in lock.threads], ["main"])

    def test_a_try_lock_is_given_its_wait(self):
        self.do("lock", "shareable", *HOLD[1:], *SHARE[1:])
        self.assertEqual(steps(self.captured(), "shareable"), HOLD + SHARE)

    def test_name_and_mark(self):
        self.do("lock_name", "plain", "größe")
        self.do("lock", "plain", "wait", "obtain")
        line = self.do("lock_mark", "plain")
        self.do("lock", "plain", "release")
        (lock,) = self.captured().locks.all()
        mark = lock.events[1].mark
        self.assertEqual((lock.name, mark.function, mark.line), ("größe", "lock_mark", line))

    def test_mark_on_a_lock_that_the_thread_never_took(self):
        self.do("lock", "plain", *HOLD)
        self.do("in_thread", "lock_mark", "plain")
        (lock,) = self.finish(self.program, self.viewer).locks.all()
        self.assertEqual([event.mark for event in lock.events], [None] * 3)

    def test_a_destroyed_lock_is_a_new_one_when_used_again(self):
        self.do("lock", "plain", *HOLD, "destroy", *HOLD)
        old, new = self.captured().locks.named("plain")
        self.assertEqual((len(old.events), len(new.events)), (3, 3))
        self.assertLessEqual(old.terminated_at, new.events[0].time)

    def test_wrappers(self):
        self.assertEqual(self.do("wrappers"), [0, 0, EBUSY, EBUSY, EBUSY, ETIMEDOUT] + [0] * 8)
        capture = self.captured()
        self.assertEqual(steps(capture, "mutex"), HOLD * 2)
        # A viewer cannot take one thread's second share.
        self.assertEqual(steps(capture, "rwlock"), HOLD + SHARE)
        self.assertNotIn(None, [lock.terminated_at for lock in capture.locks.all()])

    def test_recursive_holds(self):
        self.do("recursive_mutex", 3)
        self.do("recursive_mutex", 300)
        capture = self.captured()
        shallow, deep = capture.locks.named("recursive")
        self.assertEqual([e.what for e in shallow.events], HOLD[:2] * 3 + HOLD[2:] * 3)
        self.assertGreater(deep.count("obtain"), 200)
        self.assert_free(capture)

    def test_condition_variable(self):
        self.do("turns", 8)
        capture = self.captured()
        (lock,) = capture.locks.all()
        self.assertEqual(len(lock.threads), 8)
        self.assert_free(capture)

    def test_contention(self):
        self.do("contend", 4, 400)
        capture = self.captured()
        self.assertEqual(
            {x.name: (x.count("obtain"), x.count("obtain shared")) for x in capture.locks.all()},
            {"mutex": (1600, 0), "abi": (1600, 0), "rwlock": (400, 1200)},
        )
        self.assert_free(capture)

    def test_a_release_reported_after_the_next_obtain(self):
        self.do("lock", "shareable", "obtain")
        self.do("in_thread", "lock", "shareable", *SHARE)
        self.do("lock", "shareable", "release", "obtain shared")
        self.do("in_thread", "lock", "shareable", *HOLD)
        self.do("lock", "shareable", "release shared")
        capture = self.captured()
        self.assertCountEqual(steps(capture, "shareable"), (HOLD + SHARE) * 2)
        self.assert_free(capture)

    def test_200_threads(self):
        self.do("contend", 200, 4)
        capture = self.captured()
        for name, holds in ("mutex", 800), ("abi", 800), ("rwlock", 200):
            locks = capture.locks.named(name)
            self.assertEqual(sum(lock.count("obtain") for lock in locks), holds, name)
            self.assertEqual(len(set().union(*(lock.threads for lock in locks))), 200, name)
            # Nothing cancels a wait, so only the last of the viewer's locks is free of those.
            self.assertEqual({(lock.owner, len(lock.readers)) for lock in locks}, {(None, 0)})
            self.assertEqual(locks[-1].waiting, set())

    def test_200_readers_at_once(self):
        self.do("readers", 200)
        capture = self.captured()
        self.assertEqual(steps(capture, "rwlock").count("obtain shared"), 200)
        self.assert_free(capture)

    def test_stray_release(self):
        self.do("lock", "plain", *HOLD, "release", "release", *HOLD)
        self.assertEqual(steps(self.captured(repairs=2, notice='"plain"'), "plain"), HOLD * 2)

    def test_sharing_an_exclusive_lock(self):
        self.do("lock", "plain", "obtain shared", *HOLD)
        self.assertEqual(steps(self.captured(repairs=1, notice='"plain"'), "plain")[-3:], HOLD)

    def test_holds_that_cross_a_pause(self):
        self.do("lock", "plain", "wait", "obtain")
        self.do("pause")
        self.do("lock", "plain", "release")
        self.do("lock", "shareable", "wait shared", "obtain shared")
        self.do("resume")
        self.do("lock", "shareable", "release shared")
        capture = self.captured()
        self.assertEqual(steps(capture, "plain"), HOLD)
        self.assert_free(capture)

    def test_a_hold_within_a_pause_does_not_take_an_outer_one_s_release(self):
        self.do("lock", "plain", "wait", "obtain")
        self.do("pause")
        self.do("lock", "shareable", *HOLD)
        self.do("lock", "plain", "release")
        self.do("resume")
        self.do("lock", "plain", *HOLD)
        self.assertEqual(steps(self.captured(), "plain"), HOLD + HOLD)

    def test_a_cancelled_wait_holds_the_mutex_again(self):
        self.do("cancelled_wait")
        self.assertEqual(steps(self.captured(), "cancelled"), HOLD + HOLD)


if __name__ == "__main__":
    harness.main()
