"""Draws client CPU per request as an SVG bar chart."""

from html import escape
from statistics import median

from report import TITLES, Results, cost, number

PANELS = ["http1", "http2", "single"]
WIDTH, LEFT, RIGHT, PITCH = 760, 210, 70, 22


def text(x: float, y: float, words: str, attributes: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {attributes}>{escape(words)}</text>'


def draw(results: Results) -> str:
    panels = {row: results[row] for row in PANELS if row in results}
    longest = max((cost(run) for row in panels.values() for runs in row.values() for run in runs), default=1)
    scale = (WIDTH - LEFT - RIGHT) / longest
    shapes = [text(16, 28, "Client CPU per 192-byte GET, in microseconds", 'font-size="16" font-weight="bold"'),
              text(16, 47, "Shorter is better. Bars are medians; lines span the runs.", 'fill="#57606a"')]
    y = 58.0
    for row, contenders in panels.items():
        shapes.append(text(16, y + 22, TITLES[row], 'font-weight="bold"'))
        y += 32
        for name, runs in contenders.items():
            costs = sorted(map(cost, runs))
            low, high = LEFT + costs[0] * scale, LEFT + costs[-1] * scale
            colour = "#e8590c" if name.startswith("Endpoints") else "#adb5bd"
            shapes += [
                text(LEFT - 8, y + 12, name, 'text-anchor="end"'),
                f'<rect x="{LEFT}" y="{y}" width="{median(costs) * scale:.1f}" height="16" fill="{colour}"/>',
                f'<path d="M{low:.1f} {y + 8}H{high:.1f}" stroke="#1f2328"/>',
                text(high + 6, y + 12, number(median(costs))),
            ]
            y += PITCH
    height = round(y + 12)
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        f'viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="12" fill="#1f2328">',
        '<rect width="100%" height="100%" fill="white"/>', *shapes, "</svg>\n"])
