"""The figures of the EPUB and the PDF. They are kept between builds, so a prose edit draws none again."""

from collections.abc import MutableMapping

from sweepbook.draw.layout import Drawing
from sweepbook.errors import BookError
from sweepbook.prose import Medium, Placed
from sweepbook.publish.assets import digest
from sweepbook.publish.export.images import valid_svg
from sweepbook.publish.export.printer import Plate
from sweepbook.publish.export.states import setting, varied


def as_warnings(ill: Placed, faults: list[str]) -> list[BookError]:
    return [
        BookError(f"In illustration '{ill.sweep.id}', {fault}", ill.where) for fault in dict.fromkeys(faults)
    ]


def _width(plate: Plate, medium: Medium) -> str:
    """The PDF's is that of its text block. An e-book's page is narrow, so there two panels are stacked."""
    if medium == "pdf":
        return "150mm"
    return "90mm" if len(plate.states) == 1 and len(plate.ill.sweep.panels) <= 2 else "120mm"


def plate_svg(
    plate: Plate, drawing: Drawing, medium: Medium, grey: bool, known: MutableMapping[str, str]
) -> tuple[bytes, list[BookError]]:
    scenes = [scene for state in plate.states for scene in drawing.scenes(state)]
    headings = [setting(drawing.sweep.grid, state, varied(plate.states)) for state in plate.states]
    arrays = [array for scene in scenes for mark in scene.arrays for array in mark]
    width, looks = _width(plate, medium), [(scene.layout, scene.words) for scene in scenes]
    key = digest(repr((width, grey, headings, looks, list(map(len, arrays)))).encode(), *map(bytes, arrays))
    if key in known:
        return known[key].encode(), []
    from sweepbook.publish.export.figures import press_for, sheet_of

    sheet = sheet_of(
        drawing, plate.states, press_for(width, 300 if medium == "pdf" else 200, grey), plate.alts
    )
    svg = valid_svg(sheet.to_bytes("svg"))
    if not sheet.faults:
        known[key] = svg.decode()
    return svg, as_warnings(plate.ill, sheet.faults)
