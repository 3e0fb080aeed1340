"""A book that has been read and swept: all that the site, the EPUB and the PDF are made from."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from sweepbook.draw.layout import Drawing
from sweepbook.errors import BookError, Where
from sweepbook.folders import book_folder
from sweepbook.prose import Manuscript, read_manuscript
from sweepbook.prose.page import CONTENT
from sweepbook.prose.published import check_profiles
from sweepbook.settings import Settings, read_settings
from sweepbook.sweep.assemble import undefined_values
from sweepbook.sweep.batch import Options, sweep_all
from sweepbook.sweep.blame import defined_at
from sweepbook.sweep.cache.store import Store
from sweepbook.sweep.memo import memo, memo_store
from sweepbook.sweep.result import Sweep


@dataclass(frozen=True)
class Book:
    """`targets` is keyed as the prose names an illustration (`heat:cooling`), and `drawings` by its id."""

    root: Path
    settings: Settings
    manuscript: Manuscript
    targets: Mapping[str, Sweep]
    drawings: Mapping[str, Drawing]
    options: Options
    store: Store | None = None
    """Where memos are kept between builds, unless the cache is off."""
    run_warnings: tuple[BookError, ...] = ()
    run_notes: tuple[str, ...] = ()
    written: frozenset[Path] = frozenset()
    """The files that its notebooks wrote."""
    is_complete: bool = True
    """False while some widget waits for its sweep."""

    @property
    def sweeps(self) -> dict[str, Sweep]:
        """By id, in reading order."""
        return {id: drawing.sweep for id, drawing in self.drawings.items()}

    def read_file(self, name: str) -> bytes | None:
        """A file that a page may show, by its address in the site; or None if there is none."""
        if name in self.manuscript.made:
            return self.manuscript.made[name]
        return (self.root / CONTENT / name).read_bytes() if name in self.manuscript.files else None

    @property
    def warnings(self) -> list[BookError]:
        of_figures = [
            BookError(f"In illustration '{id}', {text}", defined_at(sweep.illustration.function))
            for id, sweep in self.sweeps.items()
            for panel in sweep.panels
            for text in (panel.figures.warnings if panel.figures else ())
        ]
        return [*self.manuscript.warnings, *self.run_warnings, *of_figures]

    @property
    def notes(self) -> list[str]:
        """Warnings about what an author may well intend, which therefore never fail a build."""
        flat = [str(warning) for drawing in self.drawings.values() for warning in drawing.warnings()]
        undefined = [note for sweep in self.sweeps.values() for note in undefined_values(sweep)]
        return [*flat, *undefined, *self.run_notes]


def _places(manuscript: Manuscript) -> dict[str, Where]:
    """Each target, in reading order, with where it is first placed."""
    places: dict[str, Where] = {}
    for page in manuscript.pages:
        for placement in page.placements:
            places.setdefault(placement.target, placement.where)
    return places


def _read_pages(root: Path, settings: Settings, options: Options, sweep_widgets: bool) -> Book:
    """The book with its notebooks run, before the illustrations of its modules are swept."""
    store = memo_store(root) if options.cache else None
    with memo(store, "trees") as trees:
        manuscript = read_manuscript(root, settings, trees if store else None)
    check_profiles(settings.profile, [*manuscript.pages, *manuscript.other_editions])
    settings = replace(settings, title=settings.title or manuscript.pages[0].title)
    if not any(page.notebook for page in manuscript.pages):
        return Book(root, settings, manuscript, {}, {}, options, store)
    # This loads the figures' code and a pool of processes, which other books can do without.
    from sweepbook.notebooks import run_notebooks

    ran = run_notebooks(manuscript, options, sweep=sweep_widgets)
    messages = tuple(ran.warnings), tuple(ran.notes)
    return Book(
        root,
        settings,
        ran.manuscript,
        ran.sweeps,
        {},
        options,
        store,
        *messages,
        ran.written,
        ran.is_complete,
    )


def _with_sweeps(book: Book, sweeps: Mapping[str, Sweep], drawn: Iterable[Drawing] = ()) -> Book:
    """The book with these sweeps beside those of its widgets. Drawings in `drawn` are not made again."""
    places, known = _places(book.manuscript), {drawing.sweep: drawing for drawing in drawn}
    targets = {target: book.targets.get(target) or sweeps[target] for target in places}
    owners: dict[str, str] = {}
    for target, sweep in targets.items():
        if targets[other := owners.setdefault(sweep.id.lower(), target)] is not sweep:
            message = (
                f"The id '{sweep.id}' is taken by the illustration at {places[other]}. Change one of them."
            )
            raise BookError(message, places[target])
    drawings = {sweep.id: known.get(sweep) or Drawing(sweep) for sweep in dict.fromkeys(targets.values())}
    return replace(book, targets=targets, drawings=drawings)


def read_book(
    folder: Path | str,
    options: Options | None = None,
    profile: Sequence[str] | str = (),
    *,
    sweep_widgets: bool = True,
) -> Book:
    """Read the settings and the pages, run the notebooks, and sweep every illustration that is placed.

    `profile` chooses the edition, in place of the setting of that name. Without `sweep_widgets`, a widget
    that the cache does not hold stands at its default state.
    """
    root, options = book_folder(folder), options or Options()
    book = _read_pages(root, read_settings(root, profile), options, sweep_widgets)
    places = {
        target: where for target, where in _places(book.manuscript).items() if target not in book.targets
    }
    warnings, notes = list(book.run_warnings), list(book.run_notes)
    sweeps = sweep_all(root, places, book.settings.max_states, options, warnings, notes)
    return _with_sweeps(replace(book, run_warnings=tuple(warnings), run_notes=tuple(notes)), sweeps)


def with_new_prose(book: Book) -> Book | None:
    """The pages read again around the sweeps in hand, or None if they place others. No model is imported."""
    new = _read_pages(book.root, book.manuscript.settings, book.options, sweep_widgets=False)
    if _places(new.manuscript).keys() != book.targets.keys():
        return None
    new = replace(new, run_warnings=book.run_warnings, run_notes=book.run_notes)
    return _with_sweeps(new, book.targets, book.drawings.values())
