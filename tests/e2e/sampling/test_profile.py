"""The CPU profile object."""

import json
import re
from collections import Counter, namedtuple
from pathlib import Path

import harness
import recording
import sampled

SAMPLES, THIS_THREAD, BY_HAND = 1, 2, 4

Node = namedtuple("Node", "function file line parent first_child next_sibling self total")


def nodes(profile):
    return [Node(*fields) for fields in profile["nodes"]]


def total(profile, function):
    return sum(node.total for node in nodes(profile) if node.function == function)


@sampled.by_each_mechanism
class Sampled:
    def test_the_tree_its_samples_and_its_rate(self):
        (profile,) = self.profiles("light=30", f"profile={SAMPLES}", "split=400", "close_profile")
        tree = nodes(profile)
        self.assertEqual((profile["title"], profile["period"]), ("profile 0", 10**6))
        self.assert_about(profile["ticks"] + profile["lost"], 400)
        self.assertAlmostEqual(100 * total(profile, "heavy") / total(profile, "split"), 75, delta=4)

        (heavy,) = [node for node in tree if node.function == "heavy"]
        source = (Path(__file__).parent / "main.c").read_text().splitlines()
        self.assertIn("void heavy(", source[heavy.line - 1])
        self.assertEqual((Path(heavy.file).name, tree[heavy.parent].function), ("main.c", "split"))

        times = [time for time, _ in profile["samples"]]
        self.assertEqual(times, sorted(times))
        self.assertTrue(profile["start"] <= times[0] and times[-1] <= profile["end"])
        ticked = {i: node.self for i, node in enumerate(tree) if node.self}
        self.assertEqual(Counter(node for _, node in profile["samples"]), ticked)
        self.assertEqual({tree[0].total, len(times)}, {profile["ticks"]})
        milliseconds = (profile["end"] - profile["start"]) / 1e6
        self.assertAlmostEqual(profile["rate"], profile["ticks"] / milliseconds, places=5)
        self.assertAlmostEqual(profile["rate"] * profile["scale"], 1, places=5)

    def test_several_at_once(self):
        steps = ["profile", "heavy=100", "profile", "light=100", "close_profile", "burn=50"]
        inner, outer = self.profiles(*steps, "close_profile", "no_handlers")
        self.assertEqual((total(inner, "heavy"), inner["samples"]), (0, []))
        self.assert_about(total(inner, "light"), 95)
        # A timer's sample counts for up to 20 earlier periods, which may be from before the start.
        slack = 21 if self.with_timers else 5
        self.assertAlmostEqual(total(outer, "light"), total(inner, "light"), delta=slack)
        self.assert_about(total(outer, "heavy"), 100)

    def test_within_dlopen_and_dlclose(self):
        loading, unloading = self.profiles("self_profiling_plug_in")
        self.assert_about(loading, 95)
        self.assert_about(unloading, 95)

    def test_one_thread_or_all(self):
        steps = [
            "make_threads=2",
            "profile",
            f"profile={THIS_THREAD}",
            "run_threads=50",
            "heavy=50",
        ]
        own, every = self.profiles(*steps, "join_threads", "close_profile", "close_profile")
        self.assertEqual(total(own, "unmarked_thread"), 0)
        self.assertGreater(total(own, "heavy"), 0)
        self.assert_about(total(every, "unmarked_thread"), 95)


class SameTree(sampled.Test):
    def test_as_report_has_for_the_recording(self):
        steps = ["sampling=1", "profile", "split=80", "close_profile"]
        self.profiles(*steps, ZONECAST_FILE="out.zcast")
        report = self.output_of(recording.zonecast(), "report", "out.zcast")

        def heavy_line(text):
            return re.search(r" (\d+) +\d+( +heavy  \S+)\n", text).groups()

        self.assertEqual(
            heavy_line((self.directory / "profile.txt").read_text())[1], heavy_line(report)[1]
        )


class ByHand(harness.Test):
    def profile(self, *steps, program="sampling_program"):
        argv = sampled.program(program), f"profile={SAMPLES | BY_HAND}", *steps, "close_profile"
        return json.loads(self.output_of("sh", "-c", 'ulimit -s 256 && exec "$@"', "sh", *argv))

    def test_paths(self):
        profile = self.profile("add_paths", "burn=10")
        self.assertEqual(
            nodes(profile),
            [
                ("(root)", "", 0, 0, 1, 0, 1, 5),
                ("top", "script.lua", 1, 0, 2, 0, 0, 4),
                ("step", "script.lua", 2, 1, 3, 4, 1, 3),
                ("leaf", "script.lua", 3, 2, 0, 0, 2, 2),
                ("step", "script.lua", 9, 1, 0, 0, 1, 1),
            ],
        )
        self.assertEqual([node for _, node in profile["samples"]], [3, 2, 3, 4, 0])
        self.assertEqual(profile["period"], 0)

        printed = (self.directory / "profile.txt").read_text().splitlines()
        self.assertEqual(printed[0], "[Top down]:")
        self.assertRegex(printed[5], r" 2 +2 +leaf  script.lua:3$")
        saved = json.loads((self.directory / "profile.cpuprofile").read_text())
        hits = {node["callFrame"]["lineNumber"]: node["hitCount"] for node in saved["nodes"][1:5]}
        self.assertEqual(hits, {0: 0, 1: 1, 2: 2, 8: 1})

    def test_a_path_100000_deep(self):
        tree = nodes(self.profile("add_deep_path=100000"))
        self.assertEqual((len(tree), tree[0].total, tree[-1].self), (100_001, 1, 1))

    def test_an_empty_one(self):
        profile = self.profile()
        self.assertEqual((profile["ticks"], profile["rate"], profile["scale"]), (0, 0, 1))

    def test_misuse(self):
        self.output_of(sampled.program(), "misuse_profiles", env={"ZONECAST_SAMPLE_HZ": None})

    def test_disabled(self):
        self.assertEqual(self.profile("add_paths", program="sampling_disabled")["nodes"], [])
        self.assertFalse((self.directory / "profile.cpuprofile").exists())


if __name__ == "__main__":
    harness.main()
