"""The overhead of each case as a bar chart in SVG: varied shape, one thread."""

from html import escape

from .catalogue import ABI, MACRO_14, NATIVE, STOCK
from .overhead import Results

COLORS = {NATIVE: "#1f6fb2", ABI: "#7db4e0", STOCK: "#d9772b", MACRO_14: "#f0bd8c"}
LEFT, BARS, WIDTH, BAR, GAP = 250, 420, 740, 13, 14


def _text(x: float, y: float, text: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(text)}</text>'


def _bar(x: float, y: float, width: float, color: str) -> str:
    return f'<rect x="{x}" y="{y}" width="{width:.1f}" height="{BAR - 1}" fill="{color}"/>'


def svg(results: Results) -> str:
    parts = [_text(10, 20, "CPU ns above the clock reads. Each group has its own scale; shorter is better.")]
    for place, (contender, color) in enumerate(COLORS.items()):
        x = 10 + place * WIDTH // len(COLORS)
        parts += [_bar(x, 32, BAR, color), _text(x + BAR + 4, 42, contender.title)]

    y = 60
    for cell, by in results.items():
        totals = {each: by[each].median.total_ns for each in COLORS if each in by}
        if (cell.shape, cell.threads) != ("varied", 1) or not totals:
            continue
        parts.append(_text(LEFT - 8, y + BAR * len(totals) / 2 + 4, cell.case.title, "end"))
        for contender, total in totals.items():
            width = BARS * max(total, 0) / max(*totals.values(), 1)
            parts.append(_bar(LEFT, y, width, COLORS[contender]))
            parts.append(_text(LEFT + width + 4, y + BAR - 3, f"{total:,.0f}"))
            y += BAR
        y += GAP
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{y}" '
        'font-family="sans-serif" font-size="11">\n<rect width="100%" height="100%" fill="white"/>'
    )
    return "\n".join([head, *parts, "</svg>\n"])
