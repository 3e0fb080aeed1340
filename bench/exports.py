"""Time the chapter's exports through the command line, and its panels as SVG beside Kaleido.

Run: uv run bench/exports.py [REPEATS]
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).parents[1]


def export(kind, *options):
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-m", "sweepbook", "export", kind, ROOT, "--out", out, *options]
        started = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True)
        return time.perf_counter() - started


def ours(scenes):
    """Whole print panels, with title, legend and embedded glyphs."""
    from sweepbook.draw.static.compose import PrintOptions, StateFigure, draw_sheet

    return [draw_sheet([StateFigure("", [scene])], PrintOptions(300)).to_bytes("svg") for scene in scenes]


def as_plotly(scene):
    """The same arrays, one trace to a mark: a little less than we draw."""
    data = []
    for style, arrays, label in zip(scene.layout.marks, scene.arrays, scene.words.labels, strict=True):
        trace = {"name": label, "showlegend": bool(label), **dict(zip("xy", arrays, strict=False))}
        mode = "markers" if style.kind in ("points", "text") else "lines"
        data.append(trace | ({"type": "bar"} if style.kind == "bars" else {"type": "scatter", "mode": mode}))
    axes = {
        name: {"title": {"text": axis.label}, "type": "log" if axis.scale.kind == "log" else "linear"}
        for name, axis in (("xaxis", scene.layout.x), ("yaxis", scene.layout.y))
    }
    return {"data": data, "layout": {"title": {"text": scene.words.title}, **axes}}


def theirs(scenes):
    """Kaleido at its quickest: one browser for all the panels, and no MathJax."""
    import asyncio

    import kaleido

    async def draw():
        async with kaleido.Kaleido(mathjax=False) as browser:
            options = {"format": "svg", "width": 400, "height": 290}
            return [await browser.calc_fig(as_plotly(scene), opts=options) for scene in scenes]

    return asyncio.run(draw())


def panels(renderer):
    """Seconds in a fresh process from the swept book to the SVGs, the renderer's imports included."""
    done = subprocess.run([sys.executable, __file__, renderer], check=True, capture_output=True, text=True)
    return float(done.stdout)


def time_renderer(draw):
    from sweepbook.book import read_book

    drawings = read_book(ROOT).drawings.values()
    scenes = [scene for drawing in drawings for scene in drawing.scenes(drawing.sweep.grid.default)]
    started = time.perf_counter()
    assert sum(b"<svg" in svg for svg in draw(scenes)) == 16
    print(time.perf_counter() - started)


def main(repeats):
    def median(measure, *args):
        return statistics.median(measure(*args) for _ in range(repeats))

    print(f"Medians of {repeats}, in seconds\n{'export':10}{'no cache':>10}{'cached':>10}")
    for kind in ("figures", "epub", "pdf"):
        export(kind)
        print(f"{kind:10}{median(export, kind, '--no-cache'):10.1f}{median(export, kind):10.1f}")
    mine, peer = median(panels, "ours"), median(panels, "theirs")
    print(f"16 panels as SVG: {mine:.2f}, Kaleido {peer:.2f}, ratio {mine / peer:.2f}")


if __name__ == "__main__":
    argument = sys.argv[1] if sys.argv[1:] else "3"
    if argument.isdigit():
        main(int(argument))
    else:
        time_renderer({"ours": ours, "theirs": theirs}[argument])
