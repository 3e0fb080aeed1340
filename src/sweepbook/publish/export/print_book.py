"""A book's pages rendered for print, with every file that they show. The EPUB and the PDF start here."""

import posixpath
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import ClassVar, NamedTuple
from urllib.parse import quote, unquote

from markupsafe import Markup
from selectolax.lexbor import LexborNode

from sweepbook.book import Book
from sweepbook.errors import BookError, Where
from sweepbook.prose import Medium, Page, RenderedPage
from sweepbook.prose.markup import parse_html
from sweepbook.prose.normalize_html import without_control_characters
from sweepbook.prose.structure import Kind, Part
from sweepbook.publish.assets import PRINT_ASSETS, Assets
from sweepbook.publish.contents import numbered
from sweepbook.publish.export.figure_cache import figure_svg
from sweepbook.publish.export.images import portable
from sweepbook.publish.export.printer import Printer, PrintFigure
from sweepbook.publish.export.static_html import Addresses, make_static
from sweepbook.publish.html_tree import new_element
from sweepbook.publish.labels import labels_of
from sweepbook.publish.rendering import render_pages
from sweepbook.publish.templating import environment
from sweepbook.sweep.memo import memo

# Addresses that the prose has resolved start with these until `static_html` knows what each is used for.
_PAGE, _FILE = "sweepbook-page:", "sweepbook-file:"
_WEB = re.compile(r"(?i)(?:https?|mailto|ftp|tel|doi):")


class Entry(NamedTuple):
    """A line of the contents."""

    text: str
    html: Markup
    address: str
    children: list["Entry"]
    is_part: bool = False

    def walk(self) -> Iterator["Entry"]:
        yield self
        for child in self.children:
            yield from child.walk()


class Chapter(NamedTuple):
    """A page of the book, or one that print adds, which has no `page`. `name` is its file in the EPUB."""

    name: str
    id: str
    html: Markup
    entry: Entry
    page: Page | None = None
    kind: Kind = "unnumbered"
    part: Part | None = None

    @property
    def title(self) -> str:
        return self.entry.text


def rendered_for(book: Book, medium: Medium, states_across: int) -> tuple[Printer, tuple[RenderedPage, ...]]:
    env = environment(book.root, book.settings)
    printer = Printer(book, env, states_across)
    env.globals |= {"printer": printer, "medium": medium.name, "output": medium}
    urls = {page.url for page in book.manuscript.pages}

    def link(_: str, url: str, fragment: str) -> str:
        return f"{_PAGE if url in urls else _FILE}{quote(url)}#{quote(fragment)}"

    return printer, render_pages(book, env, medium, link)


class PrintBook(ABC):
    """`files` holds the figures, images, fonts and style sheets, by their addresses from any chapter."""

    medium: ClassVar[Medium]
    states_across: ClassVar[int]
    """How many states a strip has room for."""
    dpi: ClassVar[int]
    """Of a heatmap."""

    def __init__(self, book: Book, grey: bool = False) -> None:
        self.book = book
        self.files: dict[str, bytes] = {}
        self._images: dict[str, str] = {}
        self.positions = {page.url: number for number, page in enumerate(book.manuscript.pages, 1)}
        self.printer, self.pages = rendered_for(book, self.medium, self.states_across)
        self.env = self.printer.env
        self.has_maths = any(page.has_maths for page in self.pages) or bool(labels_of(self.env).with_maths)
        self.warnings = [warning for page in self.pages for warning in page.warnings]
        self._draw(grey)
        self.chapters = self.with_answers(list(self._chapters()))
        self.styles = self._styles()

    @abstractmethod
    def figure_widths(self, figure: PrintFigure) -> Sequence[str]:
        """The widths to try. The first that has room for every label is taken."""

    @abstractmethod
    def element_id(self, url: str, fragment: str) -> str:
        """What an id on the page `url` becomes. With no fragment, it is the chapter's own."""

    @abstractmethod
    def address(self, url: str, fragment: str) -> str:
        """The address of that element from anywhere in the book."""

    @abstractmethod
    def serialized(self, body: LexborNode) -> str:
        """A part of a page, as the finished file holds it."""

    @abstractmethod
    def with_answers(self, chapters: list[Chapter]) -> list[Chapter]:
        """The chapters, with the answers to their questions put somewhere."""

    def file_name(self, url: str) -> str:
        return f"chapter-{self.positions[url]}.xhtml"

    def _draw(self, grey: bool) -> None:
        with memo(self.book.store, "print-figures") as known:
            for figure in self.printer.figures:
                drawing, widths = self.book.drawings[figure.ill.sweep.id], self.figure_widths(figure)
                self.files[figure.name], faults = figure_svg(
                    figure, drawing, widths, self.dpi, grey, self.book.settings.macros, known
                )
                self.warnings += faults

    def _link(self, page: Page, href: str) -> str:
        path, _, fragment = href.partition("#")
        site = self.book.settings.url
        if not path:
            return self.address(page.url, unquote(fragment)) if href else ""
        if path.startswith(_PAGE):
            url, _, query = path.removeprefix(_PAGE).partition("?")
            # Only the site can show the state that a query names.
            if not (query and site):
                return self.address(unquote(url), unquote(fragment))
            href = site + href.removeprefix(_PAGE).removesuffix("#")
        if _WEB.match(href):
            return quote(href, safe="%/:=&?~#+!$,;'@()*")
        if not site or ":" in path.removeprefix(_FILE):
            return ""
        on_site = path.removeprefix(_FILE).partition("?")[0] if _FILE in path else quote(_beside(page, path))
        return site + on_site + (f"#{fragment}" if fragment else "")

    def _image(self, page: Page, source: str) -> str:
        if (
            source in self.files
            or source in self.printer.qr_codes.values()
            or source.startswith("data:image/")
        ):
            return source
        marked = source.partition("#")[0]
        file = unquote(marked.removeprefix(_FILE)) if marked.startswith(_FILE) else _beside(page, marked)
        if file not in self._images:
            content = self.book.read_file(file)
            if image := content and portable(file, content):
                self._images[file] = name = f"image-{len(self._images) + 1}.{image[0]}"
                self.files[name] = image[1]
            else:
                self._images[file] = ""
                shown, cure = (file, "Save it as PNG, JPEG or SVG.")
                if content is None:
                    shown, cure = source, "Keep a copy of it in content/."
                message = f"The image '{shown}' is printed as its alt text. {cure}"
                self.warnings.append(BookError(message, Where(page.source)))
        return self._images[file]

    def _static(self, page: Page, html: str) -> LexborNode:
        body = parse_html(html)
        make_static(
            body,
            Addresses(
                partial(self.element_id, page.url), partial(self._link, page), partial(self._image, page)
            ),
        )
        return body

    def answers(self, page: Page, heading: str) -> Markup:
        template = self.env.get_template("print/answers.html")
        answers = self.printer.answers[page.url]
        html = template.render(answers=answers, heading=heading)
        return Markup(self.serialized(self._static(page, html)))

    def _numbered(self, body: LexborNode, title: str, kind: Kind, prefix: str) -> str:
        """Put the number before the heading, and return the title that the contents give."""
        is_part = kind == "part"
        number = numbered(self.book.settings, kind, prefix) if is_part else prefix
        if prefix and (heading := body.css_first("h1")) and (words := heading.first_child):
            label = new_element(
                body, "span", {"class": "part-number" if is_part else "chapter-number"}, number
            )
            words.insert_before(label)
            words.insert_before(" ")
        return f"{number}{':' * is_part} {title}" if prefix else title

    def _chapter(self, rendered: RenderedPage) -> Chapter:
        page, division = rendered.page, rendered.division
        # On the site, a home page with no heading stands under the book's title.
        untitled = not any(heading.level == 1 for heading in rendered.headings)
        title = self.printer.words["introduction"] if untitled else page.title
        template = self.env.get_template("print/chapter.html")
        body = self._static(page, template.render(page=rendered, title=title, untitled=untitled))
        entry = self._entry(rendered, self._numbered(body, title, division.kind, division.prefix))
        html, name, id = (
            Markup(self.serialized(body)),
            self.file_name(page.url),
            self.element_id(page.url, ""),
        )
        return Chapter(name, id, html, entry, page, division.kind, division.part)

    def _part_page(self, part: Part, key: str) -> Chapter:
        """A page for a part that has none of its own. `key` stands for its URL."""
        self.positions[key] = len(self.positions) + 1
        body = parse_html(Markup("<h1>{}</h1>").format(part.title))
        title = self._numbered(body, part.title, "part", part.prefix)
        entry = Entry(title, Markup.escape(title), self.address(key, ""), [], is_part=True)
        html = Markup(self.serialized(body))
        return Chapter(self.file_name(key), self.element_id(key, ""), html, entry, None, "part", part)

    def _chapters(self) -> Iterator[Chapter]:
        for part, run in groupby(self.pages, lambda page: page.division.part):
            if part and not part.url:
                yield self._part_page(part, f"#part-{len(self.positions)}")
            yield from map(self._chapter, run)

    def _entry(self, rendered: RenderedPage, title: str) -> Entry:
        """A chapter with its sections and illustrations, nested as their headings are."""
        page, headings = rendered.page, list(rendered.headings)
        own = headings.pop(0) if headings and headings[0].text == page.title else None
        number = title.removesuffix(page.title) if rendered.division.prefix else ""
        html = own.html if own else Markup.escape(title.removeprefix(number))
        html = Markup('<span class="entry-number">{}</span>').format(number) + html if number else html
        above = [(0, Entry(title, html, self.address(page.url, ""), [], rendered.division.kind == "part"))]
        for heading in headings:
            if heading.level <= 3 and heading.text:
                above = [pair for pair in above if pair[0] < heading.level]
                entry = Entry(heading.text, heading.html, self.address(page.url, heading.id), [])
                above[-1][1].children.append(entry)
                above.append((heading.level, entry))
        return above[0][1]

    def _styles(self) -> list[str]:
        assets, settings = Assets(self.env), self.book.settings
        texts = [settings.title, settings.description, *settings.authors, *settings.words.values()]
        texts += [chapter.html for chapter in self.chapters]
        sheets = [*sorted(PRINT_ASSETS.glob("shared/*.css")), PRINT_ASSETS / f"{self.medium.name}.css"]
        styles = [assets.style("print/book.css", sheets, map(str.encode, texts))]
        if self.has_maths and not self.medium.mathml_only:
            styles.insert(0, assets.maths_style)
        self.files |= assets.files
        return styles

    def contents(self) -> list[Entry]:
        """The chapters with their sections, each under its part."""
        entries = []
        for part, run in groupby(self.chapters, lambda chapter: chapter.part):
            first, *rest = (chapter.entry for chapter in run)
            entries += [first._replace(children=[*first.children, *rest])] if part else [first, *rest]
        return entries

    def render(self, template: str, **context: object) -> bytes:
        common = {"chapters": self.chapters, "styles": self.styles}
        text = self.env.get_template(f"print/{template}").render(common | context)
        return without_control_characters(text).encode()


def escaped_id(fragment: str) -> str:
    """An id that XML, an address and a PDF's names can all hold."""
    return re.sub(r"[^A-Za-z0-9-]", lambda found: f"_{ord(found[0]):x}_", fragment)


def _beside(page: Page, path: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(page.url), unquote(path)))
