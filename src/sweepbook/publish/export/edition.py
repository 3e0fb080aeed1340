"""A book's pages rendered for binding, with every file that they show. The EPUB and the PDF start here."""

import posixpath
import re
from functools import partial
from io import BytesIO
from typing import NamedTuple
from urllib.parse import quote, unquote

import jinja2
from markupsafe import Markup

from sweepbook.book import Book
from sweepbook.errors import BookError, Where
from sweepbook.prose import Medium, Page, RenderedPage, Typesetter, render_book
from sweepbook.prose.normalize_html import normalized_html, without_control_characters
from sweepbook.publish.assets import PACKAGE, Assets
from sweepbook.publish.compiled import TEMPLATES
from sweepbook.publish.export.images import portable
from sweepbook.publish.export.inert import Addresses, inert, with_addresses
from sweepbook.publish.export.plates import plate_svg
from sweepbook.publish.export.printer import Printer
from sweepbook.publish.templating import environment
from sweepbook.sweep.memo import memo

# Addresses that the prose has resolved carry these marks until `inert` knows what each is used for.
_PAGE, _FILE = "sweepbook-page:", "sweepbook-file:"
_WEB = re.compile(r"(?i)(?:https?|mailto|ftp|tel|doi):")
_NUMBER = Markup('<span class="chapter-number">{}</span> ')
RIGHT_TO_LEFT = ("ar", "fa", "he", "ur")


class Entry(NamedTuple):
    """A line of the contents."""

    text: str
    html: Markup
    address: str
    children: list["Entry"]


class Chapter(NamedTuple):
    name: str
    id: str
    title: str
    html: Markup


def file_stem(book: Book) -> str:
    """The name of the book's EPUB or PDF, less its suffix."""
    return re.sub(r"\W+", "-", book.settings.title.lower()).strip("-") or "book"


def rendered_for(
    book: Book, medium: Medium, printer: Printer
) -> tuple[jinja2.Environment, tuple[RenderedPage, ...]]:
    env = environment(book.root, book.settings)
    env.globals["printer"] = printer
    urls = {page.url for page in book.manuscript.pages}

    def link(_: str, url: str, fragment: str) -> str:
        return f"{_PAGE if url in urls else _FILE}{quote(url)}#{quote(fragment)}"

    on_site = [
        "index.html",
        f"{file_stem(book)}.epub",
        *book.settings.downloads,
        *(f"tables/{id}.json" for id in book.drawings),
    ]
    with memo(book.root, "formulas", cache=book.options.cache) as formulas:
        typesetter = Typesetter(book.settings.macros, formulas)
        return env, render_book(book.manuscript, book.targets, env, typesetter, medium, link, on_site)


class Edition:
    """`files` holds the figures, images, fonts and style sheets, by their addresses from any chapter."""

    def __init__(self, book: Book, medium: Medium, grey: bool = False) -> None:
        self.book, self.medium = book, medium
        self.files: dict[str, bytes] = {}
        self._images: dict[str, str] = {}
        self._numbers = {page.url: number for number, page in enumerate(book.manuscript.pages, 1)}
        self.printer = Printer(book, across=4 if medium == "pdf" else 3)
        self.env, self.pages = rendered_for(book, medium, self.printer)
        self.warnings = [warning for page in self.pages for warning in page.warnings]
        self._draw(grey)
        self.chapters = [self._chapter(page) for page in self.pages]
        self.chapters += self._appendix()
        self.styles = self._styles()

    def _draw(self, grey: bool) -> None:
        with memo(self.book.root, "plates", cache=self.book.options.cache) as known:
            for plate in self.printer.plates:
                drawing = self.book.drawings[plate.ill.sweep.id]
                self.files[plate.name], faults = plate_svg(plate, drawing, self.medium, grey, known)
                self.warnings += faults
        for link, name in self.printer.codes.items():
            import segno

            segno.make_qr(link, error="m").save(svg := BytesIO(), "svg", border=0, omitsize=True)
            self.files[name] = svg.getvalue()

    def _id(self, url: str, fragment: str) -> str:
        """The PDF is one document, so its ids name their chapter."""
        safe = re.sub(r"[^A-Za-z0-9-]", lambda found: f"_{ord(found[0]):x}_", fragment)
        return f"p{self._numbers[url]}.{safe}" if self.medium == "pdf" or not safe else safe

    def _name(self, url: str) -> str:
        return f"chapter-{self._numbers[url]}.xhtml"

    def _address(self, url: str, fragment: str) -> str:
        if self.medium == "pdf":
            return f"#{self._id(url, fragment)}"
        return self._name(url) + (f"#{self._id(url, fragment)}" if fragment else "")

    def _link(self, page: Page, href: str) -> str:
        path, _, fragment = href.partition("#")
        site = self.book.settings.url
        if not path:
            return self._address(page.url, unquote(fragment)) if href else ""
        if path.startswith(_PAGE):
            url, _, query = path.removeprefix(_PAGE).partition("?")
            # Only the site can show the state that a query names.
            if not (query and site):
                return self._address(unquote(url), unquote(fragment))
            href = site + href.removeprefix(_PAGE).removesuffix("#")
        if _WEB.match(href):
            return quote(href, safe="%/:=&?~#+!$,;'@()*")
        if not site or ":" in path.removeprefix(_FILE):
            return ""
        on_site = path.removeprefix(_FILE).partition("?")[0] if _FILE in path else quote(_beside(page, path))
        return site + on_site + (f"#{fragment}" if fragment else "")

    def _image(self, page: Page, source: str) -> str:
        if source in self.files or source.startswith("data:image/"):
            return source
        marked = source.partition("#")[0]
        file = unquote(marked.removeprefix(_FILE)) if marked.startswith(_FILE) else _beside(page, marked)
        if file not in self._images:
            is_ours = file in self.book.manuscript.files
            if image := portable(self.book.root / "content" / file) if is_ours else None:
                self._images[file] = name = f"image-{len(self._images) + 1}.{image[0]}"
                self.files[name] = image[1]
            else:
                self._images[file] = ""
                cure = "Save it as PNG, JPEG or SVG." if is_ours else "Keep a copy of it in content/."
                message = f"The image '{file if is_ours else source}' is printed as its alt text. {cure}"
                self.warnings.append(BookError(message, Where(page.source)))
        return self._images[file]

    def _bindable(self, page: Page, html: str) -> Markup:
        addresses = Addresses(
            partial(self._id, page.url), partial(self._link, page), partial(self._image, page)
        )
        html = inert(normalized_html(without_control_characters(html), strict=True), addresses)
        return Markup(with_addresses(html) if self.medium == "pdf" else html)

    def _answers(self, page: Page, heading: str) -> Markup:
        if not (answers := self.printer.answers[page.url]):
            return Markup()
        template = self.env.get_template("print/answers.html")
        return self._bindable(page, template.render(answers=answers, heading=heading, medium=self.medium))

    def _chapter(self, rendered: RenderedPage) -> Chapter:
        page, words = rendered.page, self.printer.words
        # On the site, a home page with no heading stands under the book's title.
        untitled = "<h1" not in rendered.html
        title = words["introduction"] if untitled else page.title
        template = self.env.get_template("print/chapter.html")
        html = self._bindable(page, template.render(page=rendered, title=title, untitled=untitled))
        if number := _number(rendered, title):
            html = Markup(
                re.sub(r"<h1\b[^>]*>", lambda tag: tag[0] + str(_NUMBER.format(number)), html, count=1)
            )
            title = f"{number} {title}"
        if self.medium == "epub":
            html += self._answers(page, words["answers"])
        return Chapter(self._name(page.url), self._id(page.url, ""), title, html)

    def _appendix(self) -> list[Chapter]:
        """On paper all answers stand at the back, where none shows beside its question or is left alone."""
        pairs = zip(self.pages, self.chapters, strict=True)
        asking = [(each.page, chapter) for each, chapter in pairs if self.printer.answers[each.page.url]]
        if self.medium != "pdf" or not asking:
            return []
        title = self.printer.words["answers"]
        parts = (self._answers(page, chapter.title if asking[1:] else "") for page, chapter in asking)
        heading = self.env.get_template("print/chapter.html").render(page=None, title=title, untitled=True)
        return [Chapter("", "answers", title, Markup(heading) + Markup().join(parts))]

    def _styles(self) -> list[str]:
        # Assets renders whichever book.css it finds first, with the fonts that these letters need.
        folders = [self.book.root / "templates" / "print", TEMPLATES / "print", PACKAGE / "assets" / "print"]
        assert self.env.loader
        env = self.env.overlay(
            loader=jinja2.ChoiceLoader([jinja2.FileSystemLoader(folders, "utf-8-sig"), self.env.loader])
        )
        env.globals = {**env.globals, "medium": self.medium}
        assets, settings = Assets(env), self.book.settings
        texts = [settings.title, settings.description, *settings.authors, *settings.words.values()]
        styles = [assets.style(set().union(*texts, *(chapter.html for chapter in self.chapters)))]
        if self.medium == "pdf" and any(page.has_maths for page in self.pages):
            styles.insert(0, assets.maths_style)
        self.files |= assets.files
        return styles

    def contents(self) -> list[Entry]:
        """Each chapter with its sections, illustrations and answers, nested as their headings are."""
        chapters = []
        for rendered, (_, _, title, _) in zip(self.pages, self.chapters, strict=False):
            page, headings = rendered.page, list(rendered.headings)
            own = headings.pop(0) if headings and headings[0].text == page.title else None
            html = Markup.escape(title.removesuffix(own.text)) + own.html if own else Markup.escape(title)
            chapters.append(chapter := Entry(title, html, self._address(page.url, ""), []))
            above = [(0, chapter)]
            for heading in headings:
                if heading.level <= 3 and heading.text:
                    above = [pair for pair in above if pair[0] < heading.level]
                    entry = Entry(heading.text, heading.html, self._address(page.url, heading.id), [])
                    above[-1][1].children.append(entry)
                    above.append((heading.level, entry))
            if self.medium == "epub" and self.printer.answers[page.url]:
                word = self.printer.words["answers"]
                chapter.children.append(
                    Entry(word, Markup.escape(word), self._address(page.url, "_answers"), [])
                )
        back = self.chapters[len(self.pages) :]
        return chapters + [Entry(each.title, Markup.escape(each.title), f"#{each.id}", []) for each in back]

    def render(self, template: str, **context: object) -> bytes:
        language = self.book.settings.language.partition("-")[0].lower()
        common = {
            "medium": self.medium,
            "chapters": self.chapters,
            "styles": self.styles,
            "right_to_left": language in RIGHT_TO_LEFT,
        }
        text = self.env.get_template(f"print/{template}").render(common | context)
        return without_control_characters(text).encode()


def _number(rendered: RenderedPage, title: str) -> str:
    """The number that the chapter's figures carry, unless its title says it already."""
    said = re.match(rf"(?:\w+\s+)?0*{re.escape(rendered.chapter)}\b", title)
    return "" if said else rendered.chapter


def _beside(page: Page, path: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(page.url), unquote(path)))
