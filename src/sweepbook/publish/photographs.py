"""An image with more pixels than a panel can show, as a small picture for each state.

A move needs only that picture, which is made as the first picture is. The exact pixels go in files of
their own, which assets/script/figure/state.js fetches and draws once the controls rest.
"""

import hashlib
import os
from collections.abc import Callable, MutableMapping, Sequence
from functools import partial
from typing import Any

from sweepbook.draw.scene import Layout
from sweepbook.draw.svg import SvgImage, elements
from sweepbook.draw.web_axes import natural_box
from sweepbook.model.marks import KINDS
from sweepbook.model.shapes import Raster
from sweepbook.sweep.column import Column
from sweepbook.sweep.packing import unpack, unpack_bytes

FEWEST_PIXELS = 640 * 480
"""With fewer in view, a reader may make out single pixels, and so is shown the exact ones."""
LIGHT_BYTES = 100_000
"""Pixels that pack into fewer are sent as they are."""
DOTS = 1024
LEAST_SAVING = 2
"""A drawing in flat colours, which a JPEG would blur, is about as small when it is exact."""
MOST_THREADS = 4
PIXELS = 2
"""The place of an image's pixels among its arrays, after x and y."""

_Case = tuple[Layout, tuple[str, ...], tuple[str, ...]]
"""A layout, a mark's packed arrays, and those computed from them."""


def _shape(layout: Layout, number: int) -> Raster | None:
    """The mark's shape, if it is nothing but one raster of red, green and blue."""
    match layout.shapes[number] if number < len(layout.marks) else ():
        case (Raster(rgb=True) as shape,):
            return shape
    return None


def _unlettered(layout: Layout) -> Layout:
    x, y = (axis._replace(label="", ticks=()) for axis in (layout.x, layout.y))
    return layout._replace(x=x, y=y, colors=None)


def _picture(number: int, case: _Case) -> str:
    """Its left, top, width, height and URL, parted by spaces; or "" if the exact pixels should be drawn."""
    layout, own, computed = case
    if not (shape := _shape(layout, number)):
        return ""
    mark = layout.marks[number]
    specs = *mark.arrays, *KINDS[mark.kind].computed(mark)
    texts = *own[: len(mark.arrays)], *computed
    packed = {spec.name: text for spec, text in zip(specs, texts, strict=False)}
    arrays: dict[str, Any] = {name: unpack(text) for name, text in packed.items() if name != shape.values}
    x, y = layout.x.share(arrays["x"]), layout.y.share(arrays["y"])
    if ((x >= 0) & (x <= 1)).sum() * ((y >= 0) & (y <= 1)).sum() <= FEWEST_PIXELS:
        return ""
    arrays[shape.values] = unpack_bytes(packed[shape.values])
    (image,) = elements([shape], arrays, natural_box(layout), dots=DOTS)
    assert isinstance(image, SvgImage)
    is_worth = LEAST_SAVING * len(image.url) < len(packed[shape.values])
    return " ".join([*image.place, image.url]) if is_worth else ""


def _key(case: _Case) -> str:
    layout, own, computed = case
    return hashlib.sha256("\n".join([repr(layout), *own, *computed]).encode()).hexdigest()


def _pictures(number: int, cases: Sequence[_Case], known: MutableMapping[str, str]) -> list[str]:
    """Made side by side, since zlib, numpy and Pillow all let other threads run."""
    from concurrent.futures import ThreadPoolExecutor  # Only books with an image pay for loading it.

    with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS)) as threads:
        keys = [f"{number} {key}" for key in threads.map(_key, cases)]
        new = {key: case for key, case in zip(keys, cases, strict=True) if key not in known}
        known.update(zip(new, threads.map(partial(_picture, number), new.values()), strict=True))
    return [known[key] for key in keys]


def photograph_columns(
    layouts: Column[Layout],
    number: int,
    arrays: tuple[Sequence[Column[str]], Sequence[Column[str]]],
    known: MutableMapping[str, str],
    add_file: Callable[[str], str],
) -> dict[str, Column[str]]:
    """A mark's `picture`, and in place of its pixels the URL that `add_file` gives them, where it has one.

    `arrays` are the mark's own, and those computed from them. `known` keeps pictures between builds.
    """
    if not any(_shape(layout, number) for layout in layouts.pool):
        return {}
    pixels = arrays[0][PIXELS]
    if max(map(len, pixels.pool)) < LIGHT_BYTES:
        return {}
    cases = Column.zip(layouts.map(_unlettered), *(Column.zip(*columns) for columns in arrays))
    # A still image on moving axes is sent once, where its picture would be sent for each state.
    if len(cases.pool) > LEAST_SAVING * len(pixels.pool):
        return {}
    pictures = Column(_pictures(number, cases.pool, known), cases.codes).map(str)
    sent = Column.zip(pixels, pictures).map(lambda pair: add_file(pair[0]) if pair[1] else pair[0])
    return {"picture": pictures, str(PIXELS): sent} if any(pictures.pool) else {}
