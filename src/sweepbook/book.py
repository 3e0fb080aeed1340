"""A book that has been read and swept: all that the site, the EPUB and the PDF are made from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from sweepbook.draw.layout import Drawing
from sweepbook.errors import BookError, Where
from sweepbook.folders import book_folder
from sweepbook.prose import Manuscript, read_manuscript
from sweepbook.prose.published import CONTENT
from sweepbook.settings import Settings, read_settings
from sweepbook.sweep.assemble import undefined_values
from sweepbook.sweep.batch import Options, sweep_all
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
    sweep_warnings: tuple[BookError, ...] = ()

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
        return [*self.manuscript.warnings, *self.sweep_warnings]

    @property
    def notes(self) -> list[str]:
        """Warnings about what an author may well intend, which therefore never fail a build."""
        flat = [str(warning) for drawing in self.drawings.values() for warning in drawing.warnings()]
        return flat + [note for sweep in self.sweeps.values() for note in undefined_values(sweep)]


def read_book(folder: Path | str, options: Options | None = None, profile: Sequence[str] | str = ()) -> Book:
    """Read the settings and the prose, and sweep every illustration that the prose places.

    `profile` chooses the edition, in place of the setting of that name.
    """
    root, options = book_folder(folder), options or Options()
    settings = read_settings(root, profile)
    manuscript = read_manuscript(root, settings)
    places: dict[str, Where] = {}
    for page in manuscript.pages:
        for placement in page.placements:
            places.setdefault(placement.target, placement.where)
    warnings: list[BookError] = []
    targets = sweep_all(root, places, settings.max_states, options, warnings)
    drawings = {sweep.id: Drawing(sweep) for sweep in dict.fromkeys(targets.values())}
    titled = replace(settings, title=settings.title or manuscript.pages[0].title)
    return Book(root, titled, manuscript, targets, drawings, options, tuple(warnings))
