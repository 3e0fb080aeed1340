"""A book's cover. Lengths are in points, from the lower left corner."""

from collections.abc import Sequence

from matplotlib.lines import Line2D
from matplotlib.transforms import Affine2D, Bbox, TransformedBbox

from sweepbook.draw import theme
from sweepbook.draw.box import Box
from sweepbook.draw.geometry import path_points
from sweepbook.draw.scene import Scene
from sweepbook.draw.static.lettering import Type
from sweepbook.draw.static.sheet import Sheet, settled

WIDTH, HEIGHT, MARGIN = 400, 600, 36
ART = Bbox.from_bounds(0, 70, WIDTH, 230)
BACKGROUND = theme.COLORMAPS["sequential"][0]


def _fitted(text: str, size: float, weight: int, room: float) -> tuple[str, Type]:
    """The text in the largest type, up to `size`, in which it is at most `room` high."""
    while True:
        type = Type(size, weight)
        wrapped = type.wrap(text, WIDTH - 2 * MARGIN, split_words=size < 24)
        if size <= 7 or (type.height(wrapped) <= room and type.width(wrapped) <= WIDTH - 2 * MARGIN):
            # The narrowest measure that takes no more lines evens them out.
            narrower = (
                type.wrap(text, measure, split_words=False) for measure in range(100, WIDTH - 2 * MARGIN, 12)
            )
            return next((each for each in narrower if each.count("\n") == wrapped.count("\n")), wrapped), type
        size -= 1


def draw_cover(title: str, description: str, authors: str, scenes: Sequence[Scene]) -> Sheet:
    """The words, and the lines of these scenes one over another."""
    with settled():
        sheet = Sheet(figsize=(WIDTH / 72, HEIGHT / 72), dpi=216, facecolor=BACKGROUND)
        points = Affine2D().scale(1 / 72) + sheet.dpi_scale_trans
        for number, scene in enumerate(scenes):
            box = Box(scene.layout, ART.width, ART.height)
            for mark, curve in scene.layout.curves():
                x, y = (path_points(curve, scene.named(mark), box) + ART.min).T
                color = theme.DARK["orange" if number == len(scenes) // 3 else "blue"]
                line = Line2D(x, y, color=color, alpha=0.75, linewidth=0.9, transform=points)
                sheet.add_artist(line).set_clip_box(TransformedBbox(ART, points))
        y = HEIGHT - 1.6 * MARGIN
        for words, size, weight, room, color in (
            (title, 38, 600, 160, "white"),
            (description, 15, 400, 66, "#c9d6ea"),
        ):
            text, type = _fitted(words, size, weight, room)
            sheet.text(MARGIN, y, text, va="top", color=color, transform=points, **type.style(text))
            y -= type.height(text) + 10
        text, type = _fitted(authors, 17, 600, 46)
        sheet.text(MARGIN, MARGIN, text, va="center", color="white", transform=points, **type.style(text))
        return sheet
