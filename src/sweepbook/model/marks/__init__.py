"""The kinds of mark, one to a module. `base.Mark` says what a kind must provide."""

from sweepbook.model.marks.arrow import Arrow
from sweepbook.model.marks.band import Band
from sweepbook.model.marks.bars import Bars
from sweepbook.model.marks.base import KINDS, Mark
from sweepbook.model.marks.contour import Contour
from sweepbook.model.marks.errorbars import ErrorBars
from sweepbook.model.marks.heatmap import Heatmap
from sweepbook.model.marks.image import Image
from sweepbook.model.marks.line import Line
from sweepbook.model.marks.points import Points
from sweepbook.model.marks.rule import Rule
from sweepbook.model.marks.steps import Steps
from sweepbook.model.marks.text import Text

__all__ = [
    "KINDS",
    "Arrow",
    "Band",
    "Bars",
    "Contour",
    "ErrorBars",
    "Heatmap",
    "Image",
    "Line",
    "Mark",
    "Points",
    "Rule",
    "Steps",
    "Text",
]
