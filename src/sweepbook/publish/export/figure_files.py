"""`export figures`: each illustration as files, with a manifest that says what each shows."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sweepbook.book import Book
from sweepbook.draw.static.compose import PrintOptions
from sweepbook.errors import BookError, suggest
from sweepbook.model.grid import State
from sweepbook.prose import Page, PlacedIllustration
from sweepbook.prose.markup import plain_text
from sweepbook.publish.assets import digest
from sweepbook.publish.export import states
from sweepbook.publish.export.edition import rendered_for
from sweepbook.publish.export.figures import MM, sheet_of
from sweepbook.publish.export.plates import as_warnings
from sweepbook.publish.export.printer import Printer
from sweepbook.publish.export.usage import UsageError
from sweepbook.publish.templating import template_errors

FORMATS = ("svg", "pdf", "png")
MANIFEST = "manifest.json"
MANIFEST_FORMAT = 1

Entry = dict[str, Any]


@dataclass(frozen=True)
class Order:
    """`stops` moves controls from the print state, as in `t=0.1, mode=2`. `states` lists those of a strip."""

    press: PrintOptions
    formats: Sequence[str] = FORMATS
    only: Sequence[str] = ()
    stops: str = ""
    strip: bool = False
    states: str | None = None


def formats_named(names: Sequence[str]) -> list[str]:
    wanted = list(dict.fromkeys(name.lower().lstrip(".") for name in names))
    for name in wanted:
        if name not in FORMATS:
            raise BookError(f"There is no format '{name}'. {suggest(name, FORMATS)}")
    return wanted or list(FORMATS)


def _chosen(book: Book, only: Sequence[str]) -> list[tuple[Page, PlacedIllustration]]:
    """Each illustration's first placing; `only` may also name a later one, as `cooling-2`."""
    with template_errors(book.root):
        _, pages = rendered_for(book, "epub", Printer(book))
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


def _states(ill: PlacedIllustration, order: Order) -> list[State]:
    grid = ill.sweep.grid
    try:
        base = grid.parse(order.stops, ill.state)
        if order.states is not None:
            return states.parse_states(grid, order.states, base)
        if not order.strip:
            return [base]
        named = [grid.parse(order.stops, state) for state in ill.print_states]
        return states.checked_strip(states.strip_states(grid, base, named))
    except BookError as error:
        hint = "" if order.only else " To export one illustration, name it with --only."
        raise UsageError(f"In illustration '{ill.id}': {error.message}{hint}") from None


def _stem(ill: PlacedIllustration, shown: list[State], order: Order) -> str:
    """A name that LaTeX can include, and that no other state of the illustration has."""
    controls, strip = ill.sweep.grid.controls, order.strip or order.states is not None
    moved = states.varied([ill.state, *shown]) if order.stops or order.states else []
    parts = [ill.id, *(["strip"] if strip else [])]
    parts += [
        "-".join([controls[axis].name, *(controls[axis].slugs[state[axis]] for state in shown)])
        for axis in moved
    ]
    stem = "_".join(parts)
    if len(stem) > 100 or not re.fullmatch(r"[a-z0-9._-]*", stem.removeprefix(ill.id)):
        stem = f"{re.sub(r'[^A-Za-z0-9._-]+', '-', stem)[:80]}_{digest(stem.encode())[:6]}"
    return stem + ("_grey" if order.press.grey else "")


def _described(book: Book, page: Page, ill: PlacedIllustration, state: State) -> dict[str, Any]:
    grid = ill.sweep.grid
    return {
        "state": grid.arguments(state),
        "caption": ill.caption_at(state),
        "alt": Printer(book).alt(ill, state),
        "link": states.link_to(book.settings.url, page.url, ill.id, grid, state),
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


def earlier_entries(folder: Path) -> list[Entry]:
    """What the manifest in this folder says of the figures that are still there."""
    if not (path := folder / MANIFEST).exists():
        return []
    try:
        return _keeping(json.loads(path.read_bytes())["figures"], lambda name: (folder / name).exists())
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        raise BookError(
            f"{path} is in the way, and is no manifest of ours. Move it, or choose another --out."
        ) from None


def make_figures(book: Book, order: Order, earlier: list[Entry]) -> tuple[dict[str, bytes], list[BookError]]:
    """The files by name, with the manifest last, and the warnings."""
    wanted = [(page, ill, _states(ill, order)) for page, ill in _chosen(book, order.only)]
    files: dict[str, bytes] = {}
    entries, warnings = [], []
    for page, ill, shown in wanted:
        stem, described = _stem(ill, shown, order), [_described(book, page, ill, state) for state in shown]
        sheet = sheet_of(book.drawings[ill.sweep.id], shown, order.press, [each["alt"] for each in described])
        files |= {f"{stem}.{format}": sheet.to_bytes(format) for format in order.formats}
        warnings += as_warnings(ill, sheet.faults)
        width, height = (round(inches * 72 / MM, 1) for inches in sheet.get_size_inches().tolist())
        entry = {
            "name": stem,
            "id": ill.id,
            "number": ill.figure,
            "title": plain_text(ill.title),
            "files": {format: f"{stem}.{format}" for format in order.formats},
            "width_mm": width,
            "height_mm": height,
            "dpi": order.press.dpi,
            "grey": order.press.grey,
            **described[0],
            **({"strip": described} if len(shown) > 1 else {}),
        }
        entries.append(entry)
    left = _keeping(earlier, lambda name: name not in files)
    manifest = {"format": MANIFEST_FORMAT, "figures": _merged(left + entries)}
    return files | {MANIFEST: (json.dumps(manifest, indent=2, ensure_ascii=False) + "\n").encode()}, warnings
