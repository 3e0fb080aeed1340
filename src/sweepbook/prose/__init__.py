"""Markdown to HTML: maths, blocks, live values and links.

`read_manuscript` parses the pages, and `render_book` writes them for one medium.
"""

from sweepbook.prose.katex import Typesetter
from sweepbook.prose.live import PlacedIllustration
from sweepbook.prose.manuscript import Manuscript, Page, Placement, read_manuscript
from sweepbook.prose.medium import Medium
from sweepbook.prose.render import render_book
from sweepbook.prose.renderer import Heading, RenderedPage
from sweepbook.prose.structure import Division, Part

__all__ = [
    "Division",
    "Heading",
    "Manuscript",
    "Medium",
    "Page",
    "Part",
    "PlacedIllustration",
    "Placement",
    "RenderedPage",
    "Typesetter",
    "read_manuscript",
    "render_book",
]
