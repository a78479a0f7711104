"""`zonecast report --compare`, whose exit status gates a job."""

import re
import struct

import harness
import recording as r
import sampled as s
from recording import by_name
from sampled import MILLISECOND, Recording

COMPARE = "--compare", "old.zcast"


def timed(line=10, **zones):
    """Each zone has a list of durations."""
    capture, time = Recording(), 1
    for name, durations in zones.items():
        for duration in durations:
            capture.zone(name, time, time + duration, line)
            time += duration + 1
    return capture.finish(time)


class Compare(s.Test):
    def verdicts(self, old, new, *words, **expected):
        (self.directory / "old.zcast").write_bytes(old)
        rows = self.json(new, *COMPARE, *words, **expected)["rows"]
        return {row["name"] + row["file"]: row["verdict"] for row in rows}

    def test_each_verdict_though_the_lines_have_moved(self):
        old = timed(slower=[100], faster=[100], level=[100], dropped=[5])
        new = timed(line=99, fresh=[5], level=[110], faster=[50], slower=[111])
        self.assertEqual(
            list(self.verdicts(old, new, status=3).items()),
            [
                ("slower", "worse"),
                ("faster", "better"),
                ("fresh", "added"),
                ("dropped", "gone"),
                ("level", "same"),
            ],
        )
        text = self.run_on(new, "report", *COMPARE, status=3)
        self.assertIn("At a threshold of 10%: 1 worse, 1 better, 1 added, 1 gone, 1 same\n", text)
        self.assertRegex(text, r"slower +zone mean +100ns +111ns +\+11.0% +WORSE\n")
        row = by_name(self.csv(new, *COMPARE, status=3))["slower"]
        self.assert_has(row, old="100", new="111", change="0.11", metric="mean")

    def test_what_lets_a_rise_pass(self):
        old, new = timed(a=[100] * 3, b=[900]), timed(a=[100, 100, 160], b=[900])
        self.assertEqual(self.verdicts(old, new, status=3)["a"], "worse")
        for words in ["--threshold", "20%"], ["--metric", "p50"], ["--ignore-below", "400ns"]:
            self.assertEqual(self.verdicts(old, new, *words)["a"], "same")
        self.assertEqual(self.verdicts(old, new, "--name", "b"), {"b": "same"})

    def test_top_hides_nothing_that_is_worse(self):
        found = self.verdicts(
            timed(a=[1], b=[1], c=[1]), timed(a=[9], b=[9]), "--top", "1", status=3
        )
        self.assertEqual(found, {"a": "worse", "b": "worse"})

    def test_one_name_in_two_files(self):
        def recording(first, second):
            capture = Recording()
            for id, file, begin, length in (20, "x/a.c", 1, first), (21, "x/b.c", 1000, second):
                names = capture.string("run"), 0, capture.string(file)
                capture.event(r.LOCATION, id=id, text=struct.pack("<5I", *names, 1, 0))
                capture.event(r.ZONE_BEGIN, begin, id=id)
                capture.end(begin + length)
            return capture.finish(2000)

        found = self.verdicts(recording(100, 200), recording(200, 100), status=3)
        self.assertEqual(found, {"runa.c": "worse", "runb.c": "better"})

    def test_frames_and_peak_memory(self):
        def recording(scale):
            capture = Recording()
            capture.alloc(1, 16, 100 * scale)
            for frame in range(1, 4):
                capture.event(r.FRAME_MARK, 100 * scale * frame)
            return capture.finish(1000)

        found = self.verdicts(recording(1), recording(2), status=3)
        self.assertEqual(found, {"Frame": "worse", "Default": "worse"})

    def test_samples_must_differ_by_more_than_chance(self):
        def recording(rare, common):
            capture = Recording()
            capture.samples("rare", 1, rare)
            capture.samples("common", 100 * MILLISECOND, common)
            return capture.finish(1000 * MILLISECOND)

        found = self.verdicts(recording(2, 200), recording(6, 300), status=3)
        self.assertEqual(found, {"common": "worse", "rare": "same"})

    def test_a_gate_does_not_pass_for_want_of_data(self):
        nothing = "zonecast: the two recordings have nothing in common that can be compared\n"
        self.verdicts(timed(a=[1]), timed(b=[1]), status=1, stderr=nothing)
        good = timed(a=[1])
        damaged = r.HEADER + b"junk" + good[len(r.HEADER) :]
        self.verdicts(good, damaged, status=1, stderr=re.compile(".* is damaged: .*\n"))


if __name__ == "__main__":
    harness.main()
