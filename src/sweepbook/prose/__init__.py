"""Markdown to HTML: maths, blocks, live values and links.

`read_manuscript` parses the pages, and `render_book` writes them for one medium.
"""

from sweepbook.prose.katex import Typesetter
from sweepbook.prose.live import Placed
from sweepbook.prose.manuscript import Manuscript, Page, Placement, read_manuscript
from sweepbook.prose.render import render_book
from sweepbook.prose.writer import Heading, Medium, Rendered

__all__ = [
    "Heading",
    "Manuscript",
    "Medium",
    "Page",
    "Placed",
    "Placement",
    "Rendered",
    "Typesetter",
    "read_manuscript",
    "render_book",
]
