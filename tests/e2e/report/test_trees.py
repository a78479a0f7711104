"""The call trees of `zonecast report`, and its flame graph."""

import re
import struct
from xml.etree import ElementTree

import harness
import recording as r
import sampled as s
from sampled import MILLISECOND, Recording, paths

SVG = "{http://www.w3.org/2000/svg}"


def program(samples=True):
    capture = Recording()
    capture.begin("frame", 100)
    capture.zone("draw", 110, 140)
    capture.zone("step", 150, 160)
    capture.end(200)
    capture.zone("draw", 300, 400)
    if samples:
        capture.samples("main/a/leaf", 1 * MILLISECOND, 3)
        capture.samples("main/b/leaf", 10 * MILLISECOND, 1)
        capture.samples("main/a/a", 20 * MILLISECOND, 4, thread=2)
    return capture.finish(100 * MILLISECOND)


class Trees(s.Test):
    def test_top_down_and_bottom_up_of_samples(self):
        found = self.json(program(), "--top-down", "--bottom-up")
        self.assertEqual(found["tree_of"], "samples")
        self.assertEqual(
            list(paths(found["top_down"]).items()),
            [("main/a/a", 4), ("main/a/leaf", 3), ("main/b/leaf", 1)],
        )
        self.assert_has(found["top_down"][2], name="a", file="src/demo.c", line=5, total=7)
        callers = {"": 8, "a": 4, "a/a": 4, "a/a/main": 4, "leaf": 4, "leaf/a": 3, "leaf/b": 1}
        self.assertEqual(paths(found["bottom_up"]), callers | {"leaf/a/main": 3, "leaf/b/main": 1})

    def test_a_function_counts_recursion_once(self):
        found = {f["name"]: (f["self"], f["total"]) for f in self.json(program())["functions"]}
        self.assertEqual(found, {"a": (4, 7), "leaf": (4, 4), "main": (0, 8), "b": (0, 1)})

    def test_functions_of_equal_self_go_by_their_totals(self):
        capture = Recording()
        for i in range(8):
            capture.samples(f"main/f{i}/leaf", 10 * i * MILLISECOND + 1, count=i + 1)
        found = [f["name"] for f in self.json(capture.finish(10**9))["functions"]]
        self.assertEqual(found, ["leaf", "main", *(f"f{i}" for i in reversed(range(8)))])

    def test_zones_stand_in_for_samples(self):
        expected = {"frame": 60, "frame/draw": 30, "frame/step": 10, "draw": 100}
        for found in (
            self.json(program(samples=False), "--top-down"),
            self.json(program(), "--tree-of", "zones"),
            self.json(program(), "--top-down", "--to", "1us"),
        ):
            self.assertEqual((found["tree_of"], paths(found["top_down"])), ("zones", expected))

    def test_past_the_limit_on_paths_no_time_is_lost(self):
        capture, depth, time = Recording(), 16_000, 0
        for top in range(34):
            for level in range(depth):
                capture.begin("deeper" if level else f"top {top}", time := time + 1)
            for level in range(depth):
                capture.end(time := time + 1)
        notice = re.compile(r"zonecast: the zones have over 524,288 paths; .*\n")
        words = "--top-down", "--min-share", "2.94"
        tree = self.json(capture.finish(time), *words, stderr=notice)["top_down"]
        self.assertEqual(tree[0]["total"], 34 * (2 * depth - 1))
        self.assertIn("(other zones)", {node["name"] for node in tree})

    def test_filters(self):
        def tree(*words):
            return paths(self.json(program(), *words)["top_down"])

        self.assertEqual(tree("--thread", "2"), {"main/a/a": 4})
        self.assertEqual(tree("--name", "b"), {"main/b/leaf": 1})
        self.assertEqual(tree("--from", "2ms", "--to", "5ms"), {"main/a/leaf": 2})
        self.assertEqual(tree("--min-share", "40%"), {"main/a/a": 4})

    def test_text(self):
        text = self.run_on(program(), "report", "--min-share", "45", "--top-down", "--bottom-up")
        self.assertIn(
            """
 Share  Total   Self  Top down
100.0%      8      0  (root)
100.0%      8      0    main  demo.c:5
 87.5%      7      0      a  demo.c:5
 50.0%      4      4        a  demo.c:5

 Share   Self  Bottom up
100.0%      8  (root)
 50.0%      4    a  demo.c:5
 50.0%      4      a  demo.c:5
 50.0%      4        main  demo.c:5
 50.0%      4    leaf  demo.c:5
""",
            text,
        )

    def test_symbols_that_come_last_inlined_or_never(self):
        capture = Recording()
        module = struct.pack("<QQQII32x", 0x1000, 0x2000, 0x1000, capture.string("/lib/x.so"), 0)
        capture.event(r.MODULE, text=module)
        for leaf in 0x1010, 0x1014:
            capture.samples(capture.string(struct.pack("<3Q", leaf, 0x1234, 0x9000)), 10)
        capture.flush()
        for leaf in 0x1010, 0x1014:
            frames = s.packed("inlined", line=leaf) + s.packed("real", line=leaf)
            capture.event(r.FRAMES, value=leaf, text=frames)
        found = paths(self.json(capture.finish(100))["top_down"])
        self.assertEqual(found, {"0x9000/x.so+0x234/real/inlined": 2})


class FlameGraph(s.Test):
    def frames(self, data, *words):
        """(label, x, y, width) for each frame."""
        picture = ElementTree.fromstring(self.run_on(data, "report", "--flamegraph", "-", *words))
        return [
            (
                frame.find(f"{SVG}text").text,
                *(float(frame.get(k).rstrip("%")) for k in ("x", "y", "width")),
            )
            for frame in picture.find(f".//{SVG}g")
        ]

    def test_frames_lie_within_their_callers_in_order_of_name(self):
        frames = self.frames(program())
        self.assertEqual(
            [(name, x, width) for name, x, _, width in frames],
            [
                ("(root)", 0, 100),
                ("main", 0, 100),
                ("a", 0, 87.5),
                ("a", 0, 50),
                ("leaf", 50, 37.5),
                ("b", 87.5, 12.5),
                ("leaf", 87.5, 12.5),
            ],
        )
        levels = sorted({y for _, _, y, _ in frames})
        self.assertEqual([levels.index(y) for _, _, y, _ in frames], [0, 1, 2, 3, 3, 2, 3])

    def test_of_zones_with_any_names(self):
        capture = Recording(program="<&>")
        capture.zone("</text><script>a && b</script>]]>", 0, 30)
        capture.zone(b"\x01\xff\xef\xbf\xbf", 40, 50)
        self.assertEqual(
            [(name, width) for name, _, _, width in self.frames(capture.finish(100))[1:]],
            [(r"\x01\xff\uffff", 25), ("</text><script>a && b</script>]]>", 75)],
        )

    def test_it_refers_to_nothing_outside(self):
        picture = self.run_on(program(), "report", "--flamegraph", "-")
        self.assertNotRegex(picture, r"href|src=|url\(|@import")

    def test_nothing_is_replaced_unasked_or_left_half_made(self):
        out = self.directory / "out.svg"
        nothing = "zonecast: there are no samples or zones to draw\n"
        self.run_on(Recording().finish(1), "report", "--flamegraph", out, status=1, stderr=nothing)
        self.assertFalse(out.exists())

        out.write_text("mine")
        exists = re.compile(".* exists; --force replaces it\n")
        self.run_on(program(), "report", "--flamegraph", out, status=1, stderr=exists)
        self.assertEqual(out.read_text(), "mine")
        self.assertIn("Top down", self.run_on(program(), "report", "--flamegraph", out, "-f"))
        self.assertIn("<svg", out.read_text())

        itself = "zonecast: in.zcast is the recording itself\n"
        self.run_on(program(), "report", "-f", "--flamegraph", "in.zcast", status=1, stderr=itself)


if __name__ == "__main__":
    harness.main()
