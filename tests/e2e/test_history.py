"""Viewers that come late, come one after another, or cannot keep up."""

import os
import re
import socket
import struct
from pathlib import Path

import harness
from profiled import DIALECTS, in_each_dialect, notices, serials

# Zones of the puppet's `noise`: 4 MiB, and more than sockets and a backlog in memory hold.
MUCH = 1024
FLOOD = 12 * 1024


def begin_lasting_things(puppet):
    for command in [
        ("thread_name", "main"),
        ("app_info", "version 1"),
        ("plot_config", "plot", 1, 1, 0, 0x113311),
        ("frame_start", "long frame"),
        ("begin", "outer"),
        ("begin", "inner"),
        ("fiber_enter", "parked"),
        ("begin", "waiting"),
        ("fiber_enter", "running"),
        ("begin", "working"),
    ]:
        puppet.do(*command)


def end_lasting_things(puppet):
    for command in [
        ("end",),
        ("fiber_enter", "parked"),
        ("zone", "woken"),
        ("end",),
        ("fiber_leave",),
        ("zone", "last"),
        ("end",),
        ("end",),
        ("frame_end", "long frame"),
        ("plot", "plot", 5),
    ]:
        puppet.do(*command)


def files_in_use(process):
    """The paths that it has open or mapped, as one text."""
    directory = Path(f"/proc/{process.popen.pid}")
    opened = [os.path.realpath(link) for link in (directory / "fd").iterdir()]
    return "\n".join([*opened, (directory / "maps").read_text()])


@in_each_dialect
class History:
    def assert_lasting_things(self, capture):
        self.assertEqual(
            {(z.track.name, z.path) for z in capture.zones if not z.name.startswith("zonecast: ")},
            {
                ("main", "outer"),
                ("main", "outer/inner"),
                ("main", "outer/inner/last"),
                ("parked", "waiting"),
                ("parked", "waiting/woken"),
                ("running", "working"),
                ("running", "working/noise"),
            },
        )
        self.assertEqual(capture.app_info, ["version 1"])
        plot = capture.plots["plot"]
        self.assertEqual((plot.config, plot.values), ((1, 1, 0, 0x113311), [5]))
        self.assertGreaterEqual(capture.frames["long frame"].spans[-1][1], capture.zones[-1].end)

    def test_a_late_viewer_gets_the_history_and_then_the_live_stream(self):
        puppet = self.puppet()
        begin_lasting_things(puppet)
        puppet.do("noise", MUCH)
        puppet.do("flush")
        viewer = self.attach()
        viewer.wait_for(lambda capture: len(serials(capture, "noise")) == MUCH)
        puppet.do("noise", 10)
        end_lasting_things(puppet)
        capture = self.finish(puppet, viewer)
        self.assertEqual(serials(capture, "noise"), [*range(MUCH + 10)])
        self.assertEqual(notices(capture), [])
        self.assert_lasting_things(capture)

    def test_after_eviction_it_gets_the_newest_events_and_all_that_lasts(self):
        puppet = self.puppet(ZONECAST_HISTORY="1M")
        begin_lasting_things(puppet)
        puppet.do("noise", MUCH)
        puppet.do("flush")
        viewer = self.attach()
        end_lasting_things(puppet)
        stats = puppet.stats()
        capture = self.finish(puppet, viewer)

        kept = serials(capture, "noise")
        self.assertIn(len(kept), range(1, MUCH // 2))
        self.assertEqual(kept, [*range(MUCH - len(kept), MUCH)])
        self.assert_lasting_things(capture)
        self.assertEqual((stats.repairs, stats.drops), (0, 0))
        (notice,) = notices(capture)
        self.assertIn("discarded", notice)
        self.assert_counts(notice, MUCH - len(kept), others=10)

    def test_the_history_is_never_much_smaller_than_asked(self):
        puppet = self.puppet(ZONECAST_HISTORY="1M")
        puppet.do("noise", MUCH)
        for _ in range(32):
            puppet.do("noise", 8)
            self.assertIn(puppet.stats().history_bytes, range(2**20 // 3, 2**20 + 1))
        puppet.finish()

    def assert_counts(self, notice, lost_zones, others=0):
        """A zone of noise is four events. One at each edge of the loss may be there in part."""
        count = int(re.search(r"\d+", notice)[0])
        self.assertIn(count, range(4 * lost_zones - 4, 4 * lost_zones + 4 + others), notice)

    def test_without_a_history_it_records_only_while_watched(self):
        puppet = self.puppet(ZONECAST_HISTORY="0")
        puppet.do("thread_name", "main")
        puppet.do("app_info", "version 1")
        puppet.do("plot_config", "plot", 1, 1, 0, 0x113311)
        for visit in range(2):
            puppet.do("begin", "unwatched")
            puppet.do("message", "unwatched")
            puppet.do("plot", "plot", -1)
            self.assertEqual(puppet.stats().history_bytes, 0)
            viewer = self.attach()
            puppet.wait_for_connected()
            puppet.do("zone", "watched")
            puppet.do("zone_text", "unwatched")
            puppet.do("end")
            puppet.do("plot", "plot", visit)
            capture = viewer.wait_for(lambda c: c.zones and visit in c.plots["plot"].values)
            viewer.leave()
            puppet.wait_for_connected(False)

            self.assertEqual([(z.track.name, z.path) for z in capture.zones], [("main", "watched")])
            self.assertEqual(capture.app_info, ["version 1"])
            self.assertEqual(capture.messages.texts(), notices(capture))
            plot = capture.plots["plot"]
            self.assertEqual((plot.config, plot.values), ((1, 1, 0, 0x113311), [visit]))
        self.assertEqual(puppet.stats().repairs, 0)
        puppet.finish()

    def test_viewers_come_one_after_another(self):
        puppet = self.puppet()
        begin_lasting_things(puppet)
        visits = 12
        for visit in range(visits):
            viewer = self.attach(protocol=DIALECTS[(DIALECTS.index(self.protocol) + visit) % 2])
            puppet.do("noise", 1)
            puppet.do("message", visit)
            capture = viewer.wait_for_message(str(visit))
            self.assertEqual(serials(capture, "noise"), [*range(visit + 1)])
            if visit % 3:
                viewer.leave()
            else:
                viewer.close()
        viewer = self.attach()
        end_lasting_things(puppet)
        capture = self.finish(puppet, viewer)
        self.assertEqual(capture.messages.texts(), [str(visit) for visit in range(visits)])
        self.assert_lasting_things(capture)

    def test_a_viewer_that_is_killed_in_mid_stream_makes_way_for_the_next(self):
        puppet = self.puppet()
        puppet.do("noise", 2 * MUCH)
        for _ in range(3):
            connection = self.deaf_viewer()
            # The kernel resets the connection of a process that dies with data unread.
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            connection.close()
        capture = self.finish(puppet, self.attach())
        self.assertEqual(serials(capture, "noise"), [*range(2 * MUCH)])

    def flood_a_stalled_viewer(self, **env):
        puppet, viewer = self.watched_puppet(ZONECAST_HISTORY="1M", TMPDIR=self.directory, **env)
        begin_lasting_things(puppet)
        puppet.do("message", "before")
        viewer.wait_for_message("before")
        with viewer.stalled():
            puppet.do("noise", FLOOD)
            harness.wait_until(lambda: str(self.directory) in files_in_use(puppet), "a spill file")
            self.assertEqual([*self.directory.iterdir()], [], "the spill file has a name")
        puppet.do("message", "after")
        viewer.wait_for_message("after")
        end_lasting_things(puppet)
        stats = puppet.stats()
        capture = self.finish(puppet, viewer)
        self.assertEqual((stats.repairs, stats.drops), (0, 0))
        self.assert_lasting_things(capture)
        return capture

    def test_a_stalled_viewer_loses_nothing(self):
        capture = self.flood_a_stalled_viewer()
        self.assertEqual(serials(capture, "noise"), [*range(FLOOD)])
        self.assertEqual(notices(capture), [])

    def test_past_the_spill_cap_it_gets_a_marked_gap(self):
        capture = self.flood_a_stalled_viewer(ZONECAST_SPILL="2M")
        kept = serials(capture, "noise")
        gaps = [b - a - 1 for a, b in zip([-1, *kept], kept) if b != a + 1]
        self.assertEqual((kept[-1], kept), (FLOOD - 1, sorted(set(kept))))
        self.assertTrue(gaps)
        self.assertEqual(len(notices(capture)), len(gaps), notices(capture))
        for notice, gap in zip(notices(capture), gaps):
            self.assert_counts(notice, gap)


if __name__ == "__main__":
    harness.main()
