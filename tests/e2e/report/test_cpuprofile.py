"""Reading .cpuprofile files, and exporting them."""

import itertools
import json
import re
import subprocess
import unittest
from collections import Counter
from pathlib import Path

import harness
import recording as r
import sampled as s
from recording import zonecast
from sampled import MILLISECOND, Recording, paths

HERE = Path(__file__).resolve().parent
DEVTOOLS = HERE.parents[2] / "build/devtools/node_modules/@paulirish/trace_engine"
SAMPLED_ZONES = r"zonecast: .* no samples, so zones were sampled every .*\n"


def node(id, name, **more):
    return {"id": id, "callFrame": {"functionName": name, "url": "a.js", "lineNumber": 2}, **more}


def flat(**changes):
    nodes = [node(1, "(root)", children=[7, 4]), node(7, "f", children=[3]), node(3, "")]
    times = {"samples": [7, 3, 4, 3], "timeDeltas": [500] * 4, "startTime": 0, "endTime": 2500}
    return {"nodes": [*nodes, node(4, "(idle)")], **times, **changes}


def encoded(profile):
    return json.dumps(profile).encode()


def samples_by_path(profile):
    """Read from the file alone, as a check on our reader and our writer."""
    names = {profile["nodes"][0]["id"]: ""}
    nodes = {each["id"]: each for each in profile["nodes"]}
    waiting = list(names)
    while waiting:
        parent = waiting.pop()
        for child in nodes[parent].get("children", []):
            name = nodes[child]["callFrame"]["functionName"] or "(anonymous)"
            names[child] = f"{names[parent]}/{name}".lstrip("/")
            waiting.append(child)
    return Counter(names[id] for id in profile["samples"] if names[id] != "(idle)")


class Reading(s.Test):
    def assert_is_the_usual(self, data):
        found = self.json(data)
        self.assertEqual(paths(found["top_down"]), {"f": 1, "f/(anonymous)": 2})
        self.assert_has(found["top_down"][1], file="a.js", line=3)
        self.assert_has(found, sample_interval=500_000, complete=True)

    def test_each_form(self):
        self.assert_is_the_usual(encoded(flat()))
        self.assert_is_the_usual(encoded({"profile": flat(samples=[7.0, 3, 4, 3])}))
        nodes = [node(3, "", parent=7), node(7, "f", parent=1), node(4, "(idle)", parent=1)]
        self.assert_is_the_usual(encoded(flat(nodes=[node(1, "(root)"), *nodes])))

        def old(id, name, *children):
            return dict(id=id, functionName=name, url="a.js", lineNumber=3, children=children)

        head = old(1, "(root)", old(7, "f", old(3, "")), old(4, "(idle)"))
        times = {"timestamps": [9_000_000 + 500 * i for i in range(5)], "samples": [7, 3, 4, 3]}
        self.assert_is_the_usual(encoded({"head": head, "startTime": 9, "endTime": 9, **times}))

    def test_hits_without_samples(self):
        profile = flat(samples=[], timeDeltas=[], endTime=2000)
        for each, hits in zip(profile["nodes"], [0, 1, 2, 1]):
            each["hitCount"] = hits
        self.assert_is_the_usual(encoded(profile))

    def test_as_editors_save_it(self):
        text = json.dumps(flat(), indent=2).replace("\n", "\r\n")
        for lead, encoding in itertools.product(
            ["", " \r\n\t" * 5], ["utf-8", "utf-8-sig", "utf-16"]
        ):
            with self.subTest(lead=lead, encoding=encoding):
                self.assert_is_the_usual((lead + text).encode(encoding))

    def test_what_is_wrong_is_named(self):
        root, f = node(1, "(root)", children=[7]), node(7, "f")
        loop = [node(1, "(root)"), node(7, "f", parent=3), node(3, "g", parent=7)]
        for data, complaint in [
            (encoded(flat())[:-9], "is JSON that is cut short"),
            (b'{"nodes": \x1b[2J}', "is not valid JSON: invalid token, at line 1, column 11"),
            (b'{"traceEvents": []}', "is a Chrome trace, not a .cpuprofile or a recording"),
            (b"{}", "is JSON without nodes, not a .cpuprofile or a recording"),
            (b'{"head":' + b'{"children":[' * 100_000, "nests its JSON more than 2048 deep"),
            (encoded(flat(nodes=[root])), "has a child with the id 7, which no node has"),
            (encoded(flat(nodes=[root, f])), "has a sample with the id 3, which no node has"),
            (encoded(flat(nodes=[root, f, f])), "has two nodes with the id 7"),
            (encoded(flat(nodes=loop)), "is no tree: node [37] is its own caller"),
            (encoded(flat(timeDeltas=[1])), "has 4 samples but 1 times"),
            (encoded(flat(startTime=1e300)), "has a time of .* out of range"),
        ]:
            with self.subTest(complaint):
                pattern = re.compile(f"zonecast: in.zcast {complaint}\n")
                self.run_on(data, "report", status=1, stderr=pattern)

    def test_a_profile_by_node(self):
        script = "function spin(n) { return n < 2 ? n : spin(n - 1) + spin(n - 2); } spin(33);"
        (self.directory / "spin.js").write_text(script)
        self.output_of(harness.installed("node"), "--cpu-prof", "--cpu-prof-name=out", "spin.js")
        data = (self.directory / "out").read_bytes()
        expected = samples_by_path(json.loads(data))
        self.assertEqual(paths(self.json(data)["top_down"]), expected)
        self.assertTrue(any(path.endswith("spin/spin") for path in expected))


class Exporting(s.Test):
    def export(self, data, out="out.cpuprofile", *words, **expected):
        self.run_on(data, "export", "--to", "cpuprofile", "-o", out, *words, **expected)
        return {path.name: r.parse(path.read_text()) for path in self.directory.glob("out*")}

    def sampled(self):
        capture = Recording()
        capture.samples("main/a", 5 * MILLISECOND, 30)
        capture.samples("main/b", 100 * MILLISECOND, 10)
        capture.samples("main", 110 * MILLISECOND, 2)
        return capture

    def zoned(self):
        capture = Recording()
        capture.begin("frame", 1000)
        capture.zone("draw", 11_000, 41_000)
        capture.event(r.FIBER_ENTER, 50_000, name="job")
        capture.begin("load", 50_000 - 1)
        capture.event(r.FIBER_LEAVE, 70_500)
        capture.end(101_000)
        capture.event(r.FIBER_ENTER, 200_000, name="job")
        capture.end(205_000)
        capture.event(r.FIBER_LEAVE, 205_001)
        return capture

    def test_samples_with_idle_time_between(self):
        (profile,) = self.export(self.sampled().finish(200 * MILLISECOND)).values()
        self.assertEqual(samples_by_path(profile), {"main/a": 30, "main/b": 10, "main": 2})
        hits = {each["id"]: each["hitCount"] for each in profile["nodes"] if each["hitCount"]}
        self.assertEqual(hits, Counter(profile["samples"]))
        self.assertEqual(sum(profile["timeDeltas"]), profile["endTime"] - profile["startTime"])
        self.assertEqual(set(profile["timeDeltas"][1:-1]), {1000})
        self.assert_has(profile["nodes"][1]["callFrame"], url="src/demo.c", lineNumber=4)
        self.assertEqual(paths(self.json(encoded(profile))["top_down"]), samples_by_path(profile))

    def test_zones_where_there_are_no_samples(self):
        data = self.zoned().finish(300_000)
        (profile,) = self.export(data, stderr=re.compile(SAMPLED_ZONES)).values()
        self.assertEqual(samples_by_path(profile), {"frame": 49, "frame/draw": 30, "job/load": 25})

    def test_a_file_for_each_thread(self):
        capture = self.sampled()
        capture.thread(2, "../audio mix")
        capture.zone("mix", 1000, 5000)
        capture.thread(3, "does nothing")
        data = capture.finish(200 * MILLISECOND)
        names = ["out.1.cpuprofile", "out.2-___audio_mix.cpuprofile"]

        def ending(last):
            return re.compile(SAMPLED_ZONES + last)

        self.export(data, "-", status=1, stderr=ending(".* so -o must name a file\n"))
        (self.directory / names[1]).write_text("1")
        found = self.export(data, status=1, stderr=ending(".* exists; --force replaces it\n"))
        self.assertEqual(found, {names[1]: 1})
        found = self.export(data, "out.cpuprofile", "--force", stderr=ending("(.* wrote .*\n){2}"))
        self.assertEqual(sorted(found), names)
        self.assertEqual(samples_by_path(found[names[1]]), {"mix": 4})

    def test_devtools_finds_the_same_totals(self):
        if not DEVTOOLS.exists():
            raise unittest.SkipTest(f"{DEVTOOLS} is not installed")
        for data, words, tick_ms, stderr in [
            (self.sampled().finish(200 * MILLISECOND), [], 1, ""),
            (self.zoned().finish(300_000), ["--force"], 0.001, re.compile(SAMPLED_ZONES)),
        ]:
            (profile,) = self.export(data, "out.cpuprofile", *words, stderr=stderr).values()
            command = harness.installed("node"), HERE / "devtools.mjs", DEVTOOLS, "out.cpuprofile"
            for source, times in r.parse(self.output_of(*command)).items():
                with self.subTest(source):
                    ticks = {path: round(ms / tick_ms, 2) for path, ms in times.items()}
                    del ticks["(idle)"]
                    self.assertEqual(ticks, samples_by_path(profile))


class Deep(s.Test):
    DEPTH = 100_000

    def run_in_little_stack(self, *words):
        # Not output_of(), whose deadline is too short for this much text under a sanitizer.
        command = "prlimit", f"--stack={512 << 10}", zonecast(), *words
        result = subprocess.run(command, cwd=self.directory, capture_output=True, text=True)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        return result.stdout

    def test_every_path_through_a_tree_of_100_000_frames(self):
        nodes = [{"id": 0}] + [
            {"id": i, "parent": i - 1, "functionName": f"f{i % 3}"}
            for i in range(1, self.DEPTH + 1)
        ]
        sampled = [self.DEPTH, 256, 257, 320, 321, self.DEPTH // 2, self.DEPTH]
        profile = {"nodes": nodes, "samples": sampled, "timeDeltas": [1000] * len(sampled)}
        (self.directory / "in").write_bytes(encoded(profile))
        self.run_in_little_stack("export", "--to", "cpuprofile", "-o", "again", "in")

        rows = self.run_in_little_stack("report", "--table", "top_down", "again").splitlines()[1:]
        cells = [row.split(",") for row in rows]
        self.assertEqual({int(x[2]): int(x[-1]) for x in cells if x[-1] != "0"}, Counter(sampled))
        self.assertEqual([x[3] for x in cells[1:]], [f'"{x["functionName"]}"' for x in nodes[1:]])

        text = self.run_in_little_stack(
            "report", "--top-down", "--bottom-up", "--flamegraph", "svg", "in"
        )
        self.assertEqual(text.count(f"[{self.DEPTH}] f1\n"), 2)
        self.assertIn("Only 2000 of 100000 levels", (self.directory / "svg").read_text())


if __name__ == "__main__":
    harness.main()
