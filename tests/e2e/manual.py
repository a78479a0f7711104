"""The pages of the manual, and the examples in them."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def examples(language):
    """Yields the page, the line and the code of each."""
    for page in PAGES:
        text = page.read_text()
        for found in re.finditer(rf"(?ms)^```{language}\n(.*?)^```$", text):
            yield page, text.count("\n", 0, found.start(1)) + 1, found[1]
