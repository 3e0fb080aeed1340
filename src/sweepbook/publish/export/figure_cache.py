"""The figures of the EPUB and the PDF. They are kept between builds, so a prose edit draws none again."""

from collections.abc import Mapping, MutableMapping, Sequence
from dataclasses import replace

from sweepbook.draw.layout import Drawing
from sweepbook.errors import BookError
from sweepbook.prose import PlacedIllustration
from sweepbook.publish.assets import content_hash
from sweepbook.publish.export.images import valid_svg
from sweepbook.publish.export.printer import PrintFigure
from sweepbook.publish.export.states import setting, varied


def as_warnings(ill: PlacedIllustration, faults: list[str]) -> list[BookError]:
    return [
        BookError(f"In illustration '{ill.sweep.id}', {fault}", ill.where) for fault in dict.fromkeys(faults)
    ]


def figure_svg(
    figure: PrintFigure,
    drawing: Drawing,
    widths: Sequence[str],
    dpi: int,
    grey: bool,
    macros: Mapping[str, str],
    known: MutableMapping[str, str],
) -> tuple[bytes, list[BookError]]:
    """The figure at the first of these widths that has room for every label."""
    scenes = [scene for state in figure.states for scene in drawing.scenes(state)]
    headings = [setting(drawing.sweep.grid, state, varied(figure.states)) for state in figure.states]
    key = content_hash(
        repr((widths, dpi, grey, macros, headings, figure.alts)).encode(), *(scene.key() for scene in scenes)
    )
    if key in known:
        return known[key].encode(), []
    # Only now, since it loads matplotlib.
    from sweepbook.publish.export.figures import print_options, sheet_of

    for width in widths:
        options = replace(print_options(width, dpi, grey), macros=macros)
        sheet = sheet_of(drawing, figure.states, options, figure.alts)
        if not sheet.faults:
            break
    svg = valid_svg(sheet.to_bytes("svg"))
    if not sheet.faults:
        known[key] = svg.decode()
    return svg, as_warnings(figure.ill, sheet.faults)
