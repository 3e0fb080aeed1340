"""The whole site, as files in memory."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import quote

from sweepbook.book import Book
from sweepbook.draw.painter import Paint, paint_here
from sweepbook.errors import BookError, Where
from sweepbook.prose import PlacedIllustration, RenderedPage, Typesetter, render_book
from sweepbook.publish import live
from sweepbook.publish.assets import Assets
from sweepbook.publish.downloads import Download, downloads
from sweepbook.publish.frames import data_script
from sweepbook.publish.search import add_index
from sweepbook.publish.source import Sources, add_source, offers_code
from sweepbook.publish.templating import environment, template_errors
from sweepbook.sweep.memo import memo
from sweepbook.sweep.tables import table_text
from sweepbook.words import WORDS

HOME = "index.html"
NEARBY = 15
"""The side list names this many pages before and after the present one, so that its size has a bound."""


@dataclass(frozen=True)
class PageWeight:
    """`first` is what a browser fetches to show the page; `frames` is what its controls can ask for."""

    url: str
    illustrations: int
    states: int
    first: tuple[str, ...]
    frames: int


@dataclass(frozen=True)
class Site:
    """`notes` are warnings that never fail a build: the book's own, and what the EPUB lacks."""

    files: dict[str, bytes | Path]
    pages: tuple[PageWeight, ...]
    warnings: tuple[BookError, ...]
    notes: tuple[str, ...]


class Pages:
    """Renders a book's pages, and gathers the assets and frames that they need."""

    def __init__(
        self, book: Book, offered: Sequence[Download] = (), *, search: bool = False, paint: Paint = paint_here
    ) -> None:
        self.book, self.offered, self.search = book, offered, search
        self.env = environment(book.root, book.settings)
        self.assets = Assets(self.env)
        self._figures: dict[str, tuple[str, int]] = {}
        self._values: dict[str, str] = {}
        self._words = WORDS | book.settings.words
        self.env.globals["offers_code"] = offers_code
        with (
            memo(book.root, "formulas", cache=book.options.cache) as formulas,
            memo(book.root, "pictures", cache=book.options.cache) as svgs,
        ):
            self.env.globals["pictures"] = lambda ill: live.pictures(
                book.drawings[ill.sweep.id], ill.state, ill.id, svgs, paint
            )
            typesetter = Typesetter(book.settings.macros, formulas)
            names = [download.name for download in offered] + [f"tables/{id}.json" for id in book.drawings]
            self.rendered = render_book(
                book.manuscript, book.targets, self.env, typesetter, "web", extra_files=[HOME, *names]
            )

    @cached_property
    def chapters(self) -> list[RenderedPage]:
        return [page for page in self.rendered if page.page.url != HOME]

    @cached_property
    def style(self) -> str:
        texts = [self.book.settings.title, *(page.html for page in self.rendered)]
        return self.assets.style(set().union(*texts))

    def _styles(self, page: RenderedPage | None) -> list[str]:
        return [self.assets.maths_style, self.style] if page and page.has_maths else [self.style]

    def _figure(self, id: str) -> tuple[str, int]:
        """The index of an illustration's frames, written once however often it is placed, and their size."""
        if id not in self._figures:
            part = Assets(self.env)
            self._figures[id] = (
                live.add_figure_frames(self.book.drawings[id], part),
                sum(map(len, part.files.values())),
            )
            self.assets.files |= part.files
        return self._figures[id]

    @cached_property
    def _first_words(self) -> dict[str, str]:
        """The words that the page's own script names. The rest come with the tools."""
        script = self.assets.files[self.assets.scripts["page"]].decode()
        return {key: word for key, word in self._words.items() if f'"{key}"' in script}

    @cached_property
    def _scripts(self) -> dict[str, str]:
        """The scripts that any page may ask for: the tools, their markup, and the search index."""
        markup = data_script(
            {"html": self.env.get_template("parts/tools.html").render(), "words": self._words}
        )
        scripts = self.assets.scripts | {"markup": self.assets.add("markup.js", markup)}
        if not self.search:
            return {name: url for name, url in scripts.items() if name != "search"}
        with memo(self.book.root, "search", cache=self.book.options.cache) as known:
            return scripts | {"index": add_index(self.rendered, self.assets, known)}

    @cached_property
    def _code(self) -> dict[str, str]:
        """The URL of the source of each illustration that offers it somewhere."""
        placed = [ill for page in self.rendered for ill in page.illustrations]
        offered = {ill.sweep.id: ill for ill in placed if offers_code(ill, self.book.settings)}
        sources = Sources(self.book.root)
        with memo(self.book.root, "code", cache=self.book.options.cache) as known:
            return {id: add_source(ill, sources, self.assets, known) for id, ill in offered.items()}

    def _urls(self, ill: PlacedIllustration) -> dict[str, str]:
        id = ill.sweep.id
        if id not in self._values:
            self._values[id] = live.add_values(ill.sweep, self.assets)
        return {
            "id": ill.id,
            "text": live.add_text_frames(ill, self.assets),
            "figure": self._figure(id)[0],
            "values": self._values[id],
        } | ({"code": self._code[id]} if offers_code(ill, self.book.settings) else {})

    def _script_settings(self, page: RenderedPage | None) -> dict[str, Any]:
        """What the page's script is told. All its URLs start from the site's root."""
        placed = page.illustrations if page else ()
        drawings = [self.book.drawings[ill.sweep.id] for ill in placed if ill.sweep.panels]
        return {
            "scripts": self._scripts
            | ({"plotly": self.assets.plotly(live.plotly_bundle(drawings))} if drawings else {}),
            "illustrations": [self._urls(ill) for ill in placed],
            "words": self._first_words,
        }

    def render(
        self, template: str, url: str, page: RenderedPage | None, position: int | None = None, **more: Any
    ) -> bytes:
        """One page. `position` is its place among the chapters."""
        here = position or 0
        context = {
            "url": url,
            "base": "../" * url.count("/"),
            "page": page,
            "chapters": self.chapters,
            "nearby": self.chapters[max(here - NEARBY, 0) : here + NEARBY + 1],
            "previous": self.chapters[here - 1] if here else None,
            "following": next(iter(self.chapters[0 if position is None else here + 1 :][:1]), None),
            "downloads": self.offered,
            "styles": self._styles(page),
            "script": self._script_settings(page),
        }
        return self.env.get_template(template).render(context | more).encode()

    def weight(self, page: RenderedPage) -> PageWeight:
        sweeps = dict.fromkeys(ill.sweep for ill in page.illustrations)
        first = (page.page.url, *self._styles(page), self.assets.scripts["page"])
        frames = sum(self._figure(sweep.id)[1] for sweep in sweeps)
        return PageWeight(page.page.url, len(sweeps), sum(sweep.grid.size for sweep in sweeps), first, frames)

    def __iter__(self) -> Iterator[tuple[str, bytes]]:
        home = next((page for page in self.rendered if page.page.url == HOME), None)
        yield HOME, self.render("home.html", HOME, home)
        for position, page in enumerate(self.chapters):
            yield page.page.url, self.render("page.html", page.page.url, page, position)


def _for_hosts(pages: Pages) -> Iterator[tuple[str, bytes]]:
    """Files that a static host looks for. One of the same name in content/ takes their place."""
    url = pages.book.settings.url
    yield ".nojekyll", b""
    yield "404.html", pages.env.get_template("404.html").render().encode()
    if url:
        addresses = [url, *(url + quote(page.page.url) for page in pages.chapters)]
        yield "sitemap.xml", pages.env.get_template("sitemap.xml").render(addresses=addresses).encode()


def make_site(book: Book, offered: Sequence[Download] | None = None, paint: Paint = paint_here) -> Site:
    """The downloads are made too, unless they are given as `offered`."""
    with template_errors(book.root):
        offered, in_epub = downloads(book) if offered is None else (offered, [])
        pages = Pages(book, offered, search=True, paint=paint)
        made: dict[str, bytes | Path] = dict(pages)
        defaults = dict(_for_hosts(pages))
    made |= pages.assets.files
    made |= {f"tables/{id}.json": table_text(sweep).encode() for id, sweep in book.sweeps.items()}
    further: list[tuple[str, bytes | Path, str]] = [
        *((download.name, download.content, "pyproject.toml") for download in offered),
        *((name, book.root / "content" / name, f"content/{name}") for name in book.manuscript.files),
    ]
    for name, content, source in further:
        if made.setdefault(name, content) is not content:
            raise BookError(
                f"The site already has a file '{name}'. Give this one another name.", Where(source)
            )
    warnings = [*book.warnings, *(warning for page in pages.rendered for warning in page.warnings)]
    said = set(map(str, warnings))
    lacks = (f"In the EPUB: {text}" for text in dict.fromkeys(map(str, in_epub)) if text not in said)
    notes = (*book.notes, *lacks)
    return Site(defaults | made, tuple(map(pages.weight, pages.rendered)), tuple(warnings), notes)
