"""The title page's small picture of each illustration."""

from typing import NamedTuple

from markupsafe import Markup

from sweepbook.book import Book
from sweepbook.prose import PlacedIllustration, RenderedPage
from sweepbook.prose.markup import plain_text
from sweepbook.publish.assets import Assets
from sweepbook.publish.first_picture import thumbnail


class Thumbnail(NamedTuple):
    """Marks are inline `svg`, which follows the theme. A matplotlib figure may be large, so it has a `url`."""

    ill: PlacedIllustration
    title: str
    svg: Markup
    url: str


def thumbnails(book: Book, assets: Assets, page: RenderedPage) -> list[Thumbnail]:
    found, position = [], book.manuscript.pages.index(page.page)
    for ill in page.illustrations:
        drawing = book.drawings[ill.sweep.id]
        svg = thumbnail(drawing, ill.state, f"_thumbnail-{position}-{ill.number}", assets.env)
        is_file = svg and any(scene.figures for scene in drawing.scenes(ill.state)) and "var(--" not in svg
        url = assets.add(f"{ill.id}.svg", svg.encode(), "assets/thumbnails") if is_file else ""
        found.append(Thumbnail(ill, plain_text(ill.title), Markup() if url else svg, url))
    return found
