"""An e-book's cover: the title over the book's first curve, drawn at many settings of its first control."""

from base64 import b64decode, b64encode
from collections.abc import MutableMapping

from sweepbook.book import Book
from sweepbook.draw.scene import Scene
from sweepbook.publish.assets import content_hash
from sweepbook.publish.export.states import along

CURVES = 28


def _scenes(book: Book) -> list[Scene]:
    for drawing in book.drawings.values():
        grid = drawing.sweep.grid
        walk = along(grid, grid.default, grid.shape.index(max(grid.shape)), CURVES) if grid.shape else [()]
        for panel in zip(*map(drawing.scenes, walk), strict=True):
            if any(scene.layout.curves() for scene in panel):
                return list(panel)
    return []


def cover_png(book: Book, known: MutableMapping[str, str]) -> bytes:
    settings, scenes = book.settings, _scenes(book)
    words = settings.title, settings.description, ", ".join(settings.authors)
    key = content_hash(repr(words).encode(), *(scene.key() for scene in scenes))
    if key not in known:
        from sweepbook.draw.static.cover import draw_cover

        known[key] = b64encode(draw_cover(*words, scenes).to_bytes("png")).decode()
    return b64decode(known[key])
