"""The title page's small picture of each illustration."""

from typing import NamedTuple

from markupsafe import Markup

from sweepbook.book import Book
from sweepbook.prose import PlacedIllustration, RenderedPage
from sweepbook.prose.markup import plain_text
from sweepbook.publish.assets import Assets
from sweepbook.publish.first_picture import thumbnail


class Thumbnail(NamedTuple):
    """Marks are inline `svg`, to follow the theme. A matplotlib figure is a whole document, at a `url`."""

    ill: PlacedIllustration
    title: str
    svg: Markup
    url: str


def thumbnails(book: Book, assets: Assets, page: RenderedPage) -> list[Thumbnail]:
    found, position = [], book.manuscript.pages.index(page.page)
    for ill in page.illustrations:
        prefix = f"_thumbnail-{position}-{ill.number}"
        svg = thumbnail(book.drawings[ill.sweep.id], ill.state, prefix, assets.env)
        is_file = svg.startswith("<svg xmlns=")
        url = assets.add(f"{ill.id}.svg", svg.encode(), "assets/thumbnails") if is_file else ""
        found.append(Thumbnail(ill, plain_text(ill.title), Markup() if url else svg, url))
    return found
