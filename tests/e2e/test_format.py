"""A recording of each format version, with every kind of event. Neither file may ever be remade."""

import hashlib
from pathlib import Path

import harness
import recording

DATA = Path(__file__).resolve().parents[1] / "data"


def recorded(lines):
    """What the file itself says: no event that the reader implies, and none of our own wording."""
    for line in lines:
        if line["event"] in ("repair", "drops", "gap"):
            del line["text"]
        if len(line.get("text", "")) > 1000:
            line["text"] = hashlib.sha256(line["text"].encode()).hexdigest()
        if not line.get("implied"):
            yield line


class Versions(recording.Test):
    def test_each_opens_whole(self):
        files = sorted(DATA.glob("format-*.zcast"))
        self.assertEqual(files[-1].read_bytes()[:12], recording.HEADER)
        for file in files:
            expected = file.with_suffix(".jsonl").read_text().splitlines()
            found = recorded(self.dump(file.read_bytes()))
            for line, text in zip(found, expected, strict=True):
                self.assert_has(line, **recording.parse(text))

    def test_each_can_be_reported_and_exported(self):
        for file in DATA.glob("format-*.zcast"):
            zones = recording.by_name(self.report(file.read_bytes())["zones"])
            self.assertEqual(zones["tick"]["count"], 12)
            for to in "perfetto", "fxt", "chrome", "zcast":
                self.assertIn("tick", self.run_on(file.read_bytes(), "export", "--to", to, "-o", "-"))


if __name__ == "__main__":
    harness.main()
