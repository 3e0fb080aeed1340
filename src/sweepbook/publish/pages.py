"""A book's pages for the web, which the site and one-file pages are both made from."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import cache, cached_property, partial
from typing import Any, NamedTuple

from sweepbook.book import Book
from sweepbook.prose import Medium, PlacedIllustration, RenderedPage
from sweepbook.publish import live
from sweepbook.publish.assets import STYLES, Assets, zipped_sizes
from sweepbook.publish.contents import by_part, numbered
from sweepbook.publish.downloads import Download
from sweepbook.publish.figure_frames import add_figure_frames
from sweepbook.publish.first_picture import has_axes
from sweepbook.publish.frames import control_settings, data_script, small_tiles
from sweepbook.publish.labels import labels_of
from sweepbook.publish.rendering import HOME, render_pages
from sweepbook.publish.search import add_index, index_entries
from sweepbook.publish.source import Sources, add_source, offers_code
from sweepbook.publish.templating import environment
from sweepbook.publish.thumbnails import thumbnails
from sweepbook.publish.writer import PageWeight
from sweepbook.sweep.memo import memo
from sweepbook.words import WORDS

WEB = Medium("web", interactive=True)
NEARBY = 15
"""The side list names this many pages before and after the present one, so that its size has a bound."""

FIRST_FILES = 5
"""A browser opens six connections to a host, and the page's script has one."""


class Store(NamedTuple):
    """The URL of an index of frames, and the size of each of its files."""

    url: str
    sizes: dict[str, int]


class WebPages:
    """Renders a book's pages, and gathers the assets and frames that they need."""

    def __init__(self, book: Book, offered: Sequence[Download] = (), *, search: bool = False) -> None:
        self.book, self.offered, self.search = book, offered, search
        self.env = environment(book.root, book.settings)
        self.assets = Assets(self.env)
        self._stores: dict[Hashable, Store] = {}
        self._add_figure_frames = partial(add_figure_frames, book=book)
        self._words = WORDS | book.settings.words
        self.env.globals |= {
            "once": cache(lambda macro, *arguments: macro(*arguments)),
            "offers_code": offers_code,
            "by_part": partial(by_part, book.settings),
            "thumbnails": partial(thumbnails, book, self.assets),
            "numbered": partial(numbered, book.settings),
        }
        live.add_template_helpers(book, self.assets)
        self._entries: list[Any] = []
        with memo(book.store, "search") as known:

            def index(page: RenderedPage) -> None:
                self._entries += index_entries(page, known) if search else ()

            self.rendered = render_pages(book, self.env, WEB, on_page=index)

    @cached_property
    def chapters(self) -> list[RenderedPage]:
        return [page for page in self.rendered if page.page.url != HOME]

    @cached_property
    def style(self) -> str:
        texts = [self.book.settings.title.encode(), *(page.encoded for page in self.rendered)]
        return self.assets.style("book.css", sorted(STYLES.glob("*.css")), texts)

    def _styles(self, page: RenderedPage | None) -> list[str]:
        labelled = labels_of(self.env).with_maths
        has_maths = page and (page.has_maths or any(ill.sweep.id in labelled for ill in page.illustrations))
        return [self.assets.maths_style, self.style] if has_maths else [self.style]

    def _store(self, add: Callable[[Any, Assets], str], subject: Hashable) -> Store:
        """Frames that `add` writes, once however often they are asked for."""
        if (add, subject) not in self._stores:
            part = Assets(self.env)
            url = add(subject, part)
            self._stores[add, subject] = Store(url, {name: len(data) for name, data in part.files.items()})
            self.assets.files |= part.files
        return self._stores[add, subject]

    def _frames(self, ill: PlacedIllustration) -> dict[str, Store]:
        return {
            "text": self._store(live.add_text_frames, ill),
            "figure": self._store(self._add_figure_frames, self.book.drawings[ill.sweep.id]),
            "values": self._store(live.add_values, ill.sweep),
        }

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
        return scripts | {"index": add_index(self._entries, self.assets)}

    @cached_property
    def _code(self) -> dict[str, str]:
        """The URL of the source of each illustration that offers it somewhere."""
        placed = [ill for page in self.rendered for ill in page.illustrations]
        offered = {ill.sweep.id: ill for ill in placed if offers_code(ill, self.book.settings)}
        sources = Sources(self.book.root)
        with memo(self.book.store, "code") as known:
            return {id: add_source(ill, sources, self.assets, known) for id, ill in offered.items()}

    def _illustration_settings(self, ill: PlacedIllustration) -> dict[str, Any]:
        return {
            "id": ill.id,
            "controls": control_settings(ill.sweep.grid),
            **{kind: store.url for kind, store in self._frames(ill).items()},
            **({"code": self._code[ill.sweep.id]} if offers_code(ill, self.book.settings) else {}),
        }

    def _script_settings(self, page: RenderedPage | None) -> dict[str, Any]:
        """What the page's script is told. All its URLs start from the site's root."""
        placed = page.illustrations if page else ()
        has_marks = any(has_axes(panel) for ill in placed for panel in ill.sweep.panels)
        return {
            "scripts": self._scripts | ({"plotly": self.assets.plotly} if has_marks else {}),
            "illustrations": [self._illustration_settings(ill) for ill in placed],
            "words": self._first_words,
        }

    def _first_files(self, page: RenderedPage | None) -> list[str]:
        """What the first illustration needs before it can move, which the page asks for early."""
        if not (page and page.illustrations):
            return []
        ill = page.illustrations[0]
        kinds, scripts = ["text"], []
        if ill.sweep.panels:
            kinds, scripts = ["text", "figure"], [self.assets.scripts["figure"]]
        indexes = [self._frames(ill)[kind].url for kind in kinds]
        tiles = [url for index in indexes for url in small_tiles(self.assets.files[index], ill.state)]
        return [*scripts, *indexes, *tiles][:FIRST_FILES]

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
            "first_files": self._first_files(page),
        }
        return self.env.get_template(template).render(context | more).encode()

    def weights(self, files: Mapping[str, bytes]) -> Iterator[PageWeight]:
        """Each page's states and bytes, given the site's files."""
        first = [(page.page.url, *self._styles(page), self.assets.scripts["page"]) for page in self.rendered]
        with memo(self.book.store, "sizes") as known:
            zipped = zipped_sizes({url: files[url] for urls in first for url in urls}, known)
        for page, urls in zip(self.rendered, first, strict=True):
            sweeps = dict.fromkeys(ill.sweep for ill in page.illustrations)
            stores = [store for ill in page.illustrations for store in self._frames(ill).values()]
            frames = sum({name: size for store in stores for name, size in store.sizes.items()}.values())
            states = sum(sweep.grid.size for sweep in sweeps)
            yield PageWeight(page.page.url, len(sweeps), states, sum(zipped[url] for url in urls), frames)

    def __iter__(self) -> Iterator[tuple[str, bytes]]:
        home = next((page for page in self.rendered if page.page.url == HOME), None)
        yield HOME, self.render("home.html", HOME, home)
        for position, page in enumerate(self.chapters):
            yield page.page.url, self.render("page.html", page.page.url, page, position)
