"""The labels of figures and controls as markup, with their TeX set at build time."""

from collections.abc import Iterator

from jinja2 import Environment
from markupsafe import Markup, escape

from sweepbook.book import Book
from sweepbook.dollars import split_formulas
from sweepbook.draw.labels import has_tex, without_tex
from sweepbook.errors import BookError
from sweepbook.prose import Medium, Typesetter
from sweepbook.sweep.result import Sweep


def _labels(sweep: Sweep) -> Iterator[str]:
    yield from map(sweep.label, (*sweep.grid.names, *sweep.values))
    for control in sweep.grid.controls:
        yield from map(control.text, range(len(control.stops) if control.kind == "choice" else 0))
    for panel in sweep.panels:
        for spec in panel.spec.pool:
            for axis in (spec.x, spec.y):
                yield from (axis.label, *(text for _, text in axis.ticks))
            yield from (name for mark in spec.marks for names in mark.categories for name in names)
        for words in panel.words.pool:
            yield from (words.title, *words.labels, *(text for texts in words.texts for text in texts))


class Labels:
    """Call it with a label for its markup. A label whose TeX does not parse stays as typed."""

    def __init__(self, typesetter: Typesetter, *, mathml_only: bool = False) -> None:
        self.typesetter, self.mathml_only = typesetter, mathml_only
        self.notes: list[str] = []
        self.with_maths: set[str] = set()
        """The ids of the illustrations that have a formula in some label."""
        self._set: dict[str, Markup] = {}
        self._faults: dict[str, str] = {}

    def __call__(self, text: str) -> Markup:
        if not has_tex(text):
            return escape(text)
        if text not in self._set:
            try:
                self._set[text] = Markup().join(map(self._part, enumerate(split_formulas(text))))
            except BookError as error:
                self._set[text], self._faults[text] = escape(text), str(error)
        return self._set[text]

    def _part(self, numbered: tuple[int, str]) -> str:
        index, text = numbered
        return Markup(self.typesetter.typeset(text, mathml_only=self.mathml_only)) if index % 2 else text

    def prepare(self, sweep: Sweep) -> None:
        """Set all of an illustration's labels, in every state, and note the first that fails."""
        texts = list(dict.fromkeys(filter(has_tex, _labels(sweep))))
        formulas = ((tex, False) for text in texts for tex in split_formulas(text)[1::2])
        if texts:
            self.with_maths.add(sweep.id)
            self.typesetter.prefetch(formulas, mathml_only=self.mathml_only)
        for text in texts:
            self(text)
        for text in [text for text in texts if text in self._faults][:1]:
            self.notes.append(
                f"In illustration '{sweep.id}', the label '{text}' is shown as typed. {self._faults[text]}"
            )


def add_labels(env: Environment, book: Book, typesetter: Typesetter, medium: Medium) -> None:
    """Give templates `label`, for a label's markup, and `without_tex`, for where markup cannot stand."""
    labels = Labels(typesetter, mathml_only=medium.mathml_only)
    for sweep in book.sweeps.values():
        labels.prepare(sweep)
    env.globals |= {"label": labels, "without_tex": without_tex}


def labels_of(env: Environment) -> Labels:
    labels = env.globals["label"]
    assert isinstance(labels, Labels)
    return labels
