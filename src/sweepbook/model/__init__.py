"""What an author declares: plain data that imports only numpy."""

from sweepbook.model.controls import Checkbox, Choice, Slider
from sweepbook.model.illustrations import Claim, Table, illustration
from sweepbook.model.inputs import depends_on
from sweepbook.model.marks import (
    Arrow,
    Band,
    Bars,
    Contour,
    ErrorBars,
    Heatmap,
    Image,
    Line,
    Points,
    Rule,
    Steps,
    Text,
)
from sweepbook.model.scales import Symlog
from sweepbook.model.shared import shared
from sweepbook.model.values import Tex, Tolerance, Value
from sweepbook.model.views import Follow, Panel, View

__all__ = [
    "Arrow",
    "Band",
    "Bars",
    "Checkbox",
    "Choice",
    "Claim",
    "Contour",
    "ErrorBars",
    "Follow",
    "Heatmap",
    "Image",
    "Line",
    "Panel",
    "Points",
    "Rule",
    "Slider",
    "Steps",
    "Symlog",
    "Table",
    "Tex",
    "Text",
    "Tolerance",
    "Value",
    "View",
    "depends_on",
    "illustration",
    "shared",
]
