"""What the print templates call as `printer`: it notes the figures to draw and holds the answers back."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import count
from typing import NamedTuple

from jinja2 import Environment
from markupsafe import Markup

from sweepbook.book import Book
from sweepbook.draw.labels import without_tex
from sweepbook.errors import BookError
from sweepbook.model.grid import State
from sweepbook.prose import Page, PlacedIllustration
from sweepbook.prose.markup import parse_html
from sweepbook.publish.export import states
from sweepbook.publish.labels import labels_of
from sweepbook.words import WORDS


class PrintFigure(NamedTuple):
    """A figure that a page shows, as the file `name`."""

    name: str
    ill: PlacedIllustration
    states: tuple[State, ...]
    alts: tuple[str, ...]


class Answer(NamedTuple):
    """`setting` and `link` name the state that shows it, if the author gave one."""

    number: int
    question: Markup
    choice: Markup
    body: Markup
    setting: str
    link: str


class ReadoutTable(NamedTuple):
    """`controls` are the positions of those that differ between the rows, and `names` those of the values."""

    controls: list[int]
    names: Sequence[str]
    rows: list[State]


def _copy(html: str) -> Markup:
    """Words that the page has shown once already, and whose ids are therefore taken."""
    body = parse_html(html)
    for node in body.css("[id]"):
        del node.attrs["id"]
    return Markup(body.inner_html or "")


class Printer:
    """`across` is how many states a strip has room for."""

    def __init__(self, book: Book, env: Environment, across: int = 3) -> None:
        self.book, self.env, self.across = book, env, across
        self.words = WORDS | book.settings.words
        self.figures: list[PrintFigure] = []
        self.qr_codes: dict[str, str] = {}
        self.answers: dict[str, list[Answer]] = defaultdict(list)
        self._numbers = count(1)
        self._compared: set[PlacedIllustration] = set()

    def figure(self, ill: PlacedIllustration, shown: Sequence[State]) -> str:
        """The file that will hold a figure of these states."""
        name = f"figure-{len(self.figures) + 1}.svg"
        self.figures.append(
            PrintFigure(name, ill, tuple(shown), tuple(self.alt(ill, state) for state in shown))
        )
        return name

    def alt(self, ill: PlacedIllustration, state: State) -> str:
        """The author's alt text, or else what the panels say of themselves."""
        parts = []
        for scene in () if ill.alt_at(state) else self.book.drawings[ill.sweep.id].scenes(state):
            x, y, words = without_tex(scene.layout.x.label), without_tex(scene.layout.y.label), scene.words
            of_both = self.words["plot_of"].replace("{y}", y).replace("{x}", x)
            kind = [of_both] if x and y else [self.words["plot"], y or x]
            parts += [words.title, *([words.alt] if words.alt else kind), *scene.in_words()]
        return ill.alt_at(state) or " ".join(f"{without_tex(part).rstrip('.')}." for part in parts if part)

    def other_settings(self, ill: PlacedIllustration) -> tuple[ReadoutTable | None, list[list[State]]]:
        """A table of readouts, and strips of the states that the author named; once to an illustration."""
        if ill in self._compared:
            return None, []
        self._compared.add(ill)
        sweep, named = ill.sweep, sorted(set(ill.print_states))
        names = [name for name in dict.fromkeys(ill.readouts) if not sweep.is_table(name)]
        rows = states.table_states(sweep.grid, ill.state, named)
        table = ReadoutTable(states.varied(rows), names, rows) if names and len(rows) > 1 else None
        try:
            strips = (
                math.ceil(len(states.checked_strip(named)) / self.across) if named[1:] and sweep.panels else 0
            )
        except BookError as error:
            raise error.at(ill.where) from None
        return table, [
            named[len(named) * n // strips : len(named) * (n + 1) // strips] for n in range(strips)
        ]

    def cell(self, ill: PlacedIllustration, name: str, state: State, inline: Callable[[str], Markup]) -> str:
        text = ill.sweep.text(name).at(state)
        return inline(rf"\({' '.join(text.split())}\)") if text and ill.sweep.is_tex(name) else text

    def setting(self, ill: PlacedIllustration, state: State) -> Markup:
        return self.common_setting(ill, [state])

    def setting_as_text(self, ill: PlacedIllustration, state: State) -> str:
        return states.setting(ill.sweep.grid, state, range(len(state)), shown=without_tex)

    def common_setting(self, ill: PlacedIllustration, shown: Sequence[State]) -> Markup:
        """The controls that these states agree on."""
        still = sorted(set(range(len(shown[0]))) - set(states.varied(shown)))
        return Markup(states.setting(ill.sweep.grid, shown[0], still, shown=labels_of(self.env)))

    def link(self, page: Page, ill: PlacedIllustration, state: State) -> str:
        """Where the site shows this state, or "" if the book has no URL."""
        site = self.book.settings.url
        return site and states.link_to(site, page.url, ill.id, ill.sweep.grid, state)

    def qr_code(self, link: str) -> str:
        """The file that will hold a QR code."""
        return self.qr_codes.setdefault(link, f"code-{len(self.qr_codes) + 1}.svg")

    def answer(
        self,
        page: Page,
        ill: PlacedIllustration | None,
        question: str,
        choice: str,
        body: Markup,
        state: State | None = None,
    ) -> int:
        """Keep an answer for the end of its chapter, and return its number."""
        shown = (self.setting(ill, state), self.link(page, ill, state)) if ill and state else ("", "")
        answer = Answer(next(self._numbers), _copy(question), _copy(choice), body, *shown)
        self.answers[page.url].append(answer)
        return answer.number
