"""The figures of the EPUB and the PDF. They are kept between builds, so a prose edit draws none again."""

from collections.abc import MutableMapping

from sweepbook.draw.layout import Drawing
from sweepbook.errors import BookError
from sweepbook.prose import Medium, PlacedIllustration
from sweepbook.publish.assets import digest
from sweepbook.publish.export.images import valid_svg
from sweepbook.publish.export.printer import Plate
from sweepbook.publish.export.states import setting, varied


def as_warnings(ill: PlacedIllustration, faults: list[str]) -> list[BookError]:
    return [
        BookError(f"In illustration '{ill.sweep.id}', {fault}", ill.where) for fault in dict.fromkeys(faults)
    ]


def _widths(plate: Plate, medium: Medium) -> list[str]:
    """The PDF's is that of its text block. An e-book's page is narrow, so it takes the least that fits."""
    if medium == "pdf":
        return ["150mm"]
    is_small = len(plate.states) == 1 and len(plate.ill.sweep.panels) <= 2
    return ["90mm", "120mm", "150mm"] if is_small else ["120mm", "150mm"]


def plate_svg(
    plate: Plate, drawing: Drawing, medium: Medium, grey: bool, known: MutableMapping[str, str]
) -> tuple[bytes, list[BookError]]:
    scenes = [scene for state in plate.states for scene in drawing.scenes(state)]
    headings = [setting(drawing.sweep.grid, state, varied(plate.states)) for state in plate.states]
    arrays = [array for scene in scenes for mark in scene.arrays for array in mark]
    widths, looks = _widths(plate, medium), [(scene.layout, scene.words) for scene in scenes]
    key = digest(repr((widths, grey, headings, looks, list(map(len, arrays)))).encode(), *map(bytes, arrays))
    if key in known:
        return known[key].encode(), []
    from sweepbook.publish.export.figures import press_for, sheet_of

    for width in widths:
        press = press_for(width, 300 if medium == "pdf" else 200, grey)
        if not (sheet := sheet_of(drawing, plate.states, press, plate.alts)).faults:
            break
    svg = valid_svg(sheet.to_bytes("svg"))
    if not sheet.faults:
        known[key] = svg.decode()
    return svg, as_warnings(plate.ill, sheet.faults)
