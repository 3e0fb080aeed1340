"""`export figures`: each illustration as files, with a manifest that says what each shows."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sweepbook.book import Book
from sweepbook.draw.static.compose import PrintOptions
from sweepbook.errors import BookError, UsageError, suggest
from sweepbook.model.grid import State
from sweepbook.prose import Page, PlacedIllustration, RenderedPage
from sweepbook.prose.markup import plain_text
from sweepbook.publish.assets import content_hash
from sweepbook.publish.export import states
from sweepbook.publish.export.epub import EpubBook
from sweepbook.publish.export.figure_cache import as_warnings
from sweepbook.publish.export.figures import MM, sheet_of
from sweepbook.publish.export.print_book import rendered_for
from sweepbook.publish.export.printer import Printer
from sweepbook.publish.output import Files, is_inside, save_files
from sweepbook.publish.writer import Output, Writer

FORMATS = ("svg", "pdf", "png")
MANIFEST = "manifest.json"
MANIFEST_FORMAT = 1

Entry = dict[str, Any]


def formats_named(names: Sequence[str]) -> list[str]:
    wanted = list(dict.fromkeys(name.lower().lstrip(".") for name in names))
    for name in wanted:
        if name not in FORMATS:
            raise BookError(f"There is no format '{name}'. {suggest(name, FORMATS)}")
    return wanted or list(FORMATS)


def _chosen(
    book: Book, pages: Sequence[RenderedPage], only: Sequence[str]
) -> list[tuple[Page, PlacedIllustration]]:
    """Each illustration's first placing; `only` may also name a later one, as `cooling-2`."""
    placings: dict[str, tuple[Page, PlacedIllustration]] = {}
    for page in pages:
        for ill in page.illustrations:
            if ill.sweep.panels:
                placings.setdefault(ill.id, (page.page, ill))
    for id in only:
        if id not in placings:
            raise UsageError(f"No illustration with a figure has the id '{id}'. {suggest(id, placings)}")
    if not placings:
        raise BookError("This book places no illustration that has a figure.")
    return [placings[id] for id in dict.fromkeys(only or book.drawings) if id in placings]


def _described(printer: Printer, page: Page, ill: PlacedIllustration, state: State) -> dict[str, Any]:
    grid = ill.sweep.grid
    return {
        "state": grid.arguments(state),
        "caption": ill.caption_at(state),
        "alt": printer.alt(ill, state),
        "link": states.link_to(printer.book.settings.url, page.url, ill.id, grid, state),
    }


def _keeping(entries: list[Entry], wanted: Callable[[str], bool]) -> list[Entry]:
    """The entries with only these files, less those that have none left."""
    kept = (e | {"files": {f: name for f, name in e["files"].items() if wanted(name)}} for e in entries)
    return [entry for entry in kept if entry["files"]]


def _merged(entries: list[Entry]) -> list[Entry]:
    """Files share an entry if all that it says is true of each."""
    merged: dict[str, Entry] = {}
    for entry in entries:
        merged.setdefault(json.dumps(entry | {"files": {}}), entry)["files"] |= entry["files"]
    return list(merged.values())


def _earlier_entries(folder: Path) -> list[Entry]:
    """What the manifest in this folder says of the figures that are still there."""
    if not (path := folder / MANIFEST).exists():
        return []
    try:
        return _keeping(
            json.loads(path.read_bytes())["figures"],
            lambda name: is_inside(name) and (folder / name).exists(),
        )
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        raise BookError(
            f"{path} is in the way, and is no manifest of ours. Move it, or choose another --out."
        ) from None


@dataclass(frozen=True)
class FigureWriter(Writer):
    """`stops` moves controls from the print state, as in `t=0.1, mode=2`. `states` lists those of a strip.

    The manifest that is in `folder` is added to. Figures of another edition are removed from both.
    """

    folder: Path
    options: PrintOptions
    formats: Sequence[str] = FORMATS
    only: Sequence[str] = ()
    stops: str = ""
    strip: bool = False
    states: str | None = None

    default_folder = "exports/figures"

    def _states(self, ill: PlacedIllustration) -> list[State]:
        grid = ill.sweep.grid
        try:
            base = grid.parse(self.stops, ill.state)
            if self.states is not None:
                return states.parse_states(grid, self.states, base)
            if not self.strip:
                return [base]
            named = [grid.parse(self.stops, state) for state in ill.print_states]
            return states.checked_strip(states.strip_states(grid, base, named))
        except BookError as error:
            hint = "" if self.only else " To export one illustration, name it with --only."
            raise UsageError(f"In illustration '{ill.id}': {error.message}{hint}") from None

    def _stem(self, ill: PlacedIllustration, shown: list[State]) -> str:
        """A name that LaTeX can include, and that no other state of the illustration has."""
        controls, strip = ill.sweep.grid.controls, self.strip or self.states is not None
        moved = states.varied([ill.state, *shown]) if self.stops or self.states else []
        parts = [ill.id, *(["strip"] if strip else [])]
        parts += [
            "-".join([controls[axis].name, *(controls[axis].slugs[state[axis]] for state in shown)])
            for axis in moved
        ]
        stem = "_".join(parts)
        if len(stem) > 100 or not re.fullmatch(r"[a-z0-9._-]*", stem.removeprefix(ill.id)):
            stem = f"{re.sub(r'[^A-Za-z0-9._-]+', '-', stem)[:80]}_{content_hash(stem.encode())[:6]}"
        return stem + ("_grey" if self.options.grey else "")

    def make(self, book: Book) -> Output:
        earlier, edition = _earlier_entries(self.folder), book.settings.profile
        printer, pages = rendered_for(book, EpubBook.medium, EpubBook.states_across)
        wanted = [(page, ill, self._states(ill)) for page, ill in _chosen(book, pages, self.only)]
        files: dict[str, bytes] = {}
        entries, warnings = [], [warning for page in pages for warning in page.warnings]
        for page, ill, shown in wanted:
            stem, described = (
                self._stem(ill, shown),
                [_described(printer, page, ill, state) for state in shown],
            )
            options = replace(self.options, macros=book.settings.macros)
            sheet = sheet_of(book.drawings[ill.sweep.id], shown, options, [each["alt"] for each in described])
            files |= {f"{stem}.{format}": sheet.to_bytes(format) for format in self.formats}
            warnings += as_warnings(ill, sheet.faults)
            width, height = (round(inches * 72 / MM, 1) for inches in sheet.get_size_inches().tolist())
            entry = {
                "name": stem,
                "id": ill.id,
                "number": ill.figure,
                "title": plain_text(ill.title),
                "files": {format: f"{stem}.{format}" for format in self.formats},
                "width_mm": width,
                "height_mm": height,
                "dpi": self.options.dpi,
                "grey": self.options.grey,
                **described[0],
                **({"strip": described} if len(shown) > 1 else {}),
                **({"profile": edition} if edition else {}),
            }
            entries.append(entry)
        left = _keeping(
            [e for e in earlier if e.get("profile", []) == edition], lambda name: name not in files
        )
        manifest = {"format": MANIFEST_FORMAT, "figures": _merged(left + entries)}
        files[MANIFEST] = (json.dumps(manifest, indent=2, ensure_ascii=False) + "\n").encode()
        return Output(files, tuple(warnings))

    def save(self, book: Book, folder: Path, files: Files) -> None:
        earlier = {
            name: entry.get("profile", [])
            for entry in _earlier_entries(folder)
            for name in entry["files"].values()
        }
        stale = {name for name, edition in earlier.items() if edition != book.settings.profile}
        save_files(folder, files, is_ours={*earlier, MANIFEST}.__contains__, stale=stale.difference(files))
