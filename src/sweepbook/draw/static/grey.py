"""Figures for a press with one ink: marks that differed by colour differ by tone, dash, symbol or hatch."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from sweepbook.draw import theme
from sweepbook.draw.scene import Scene
from sweepbook.model.marks import DASHES, SYMBOLS, Style

COLORS = {
    "ink": "#000000",
    "grey": "#8c8c8c",
    "muted": "#333333",
    "grid": "#e6e6e6",
    "paper": "#ffffff",
}
# Both run from dark to light, since a diverging map in greys would give its two ends one tone.
COLORMAPS = dict.fromkeys(theme.COLORMAPS, ("#1a1a1a", "#f7f7f7"))

_STROKES = ("stroke", DASHES)
_FAMILIES = {
    **dict.fromkeys(("line", "contour", "vrule", "hrule"), _STROKES),
    **dict.fromkeys(("points", "errorbars"), ("symbol", SYMBOLS)),
    "bars": ("bars", theme.HATCHES),
    "band": ("band", theme.HATCHES),
    "arrow": ("arrow", ("",)),
}


def _key(style: Style) -> tuple[str, str, str]:
    return _FAMILIES[style.kind][0], style.color, style.form


def in_grey(scenes: Sequence[Scene]) -> list[Scene]:
    """One panel in several states, restyled alike in all of them.

    A mark keeps its dash or symbol while a tone is free for it, because a caption may say "the dashed line".
    """
    styles = {
        _key(style): style for scene in scenes for style in scene.layout.marks if style.kind in _FAMILIES
    }
    together = [{_key(style) for style in scene.layout.marks if style.kind in _FAMILIES} for scene in scenes]
    chosen: dict[tuple[str, str, str], tuple[str, str, str]] = {}
    for key, style in sorted(styles.items(), key=lambda item: item[1].color not in ("grey", "ink")):
        family, forms = _FAMILIES[style.kind]
        tones: tuple[str, ...] = (
            ("grey", "ink") if style.color == "grey" or family == "bars" else ("ink", "grey")
        )
        unclaimed = sorted(forms, key=lambda form: any(other[::2] == (family, form) for other in styles))
        if family == "band":
            tones = ("ink",)
        offers = [(family, tone, form) for form, tone in product([style.form, *unclaimed], tones)]
        taken = {chosen.get(other) for keys in together if key in keys for other in keys}
        chosen[key] = next((offer for offer in offers if offer not in taken), offers[0])

    def restyled(style: Style) -> Style:
        if style.kind not in _FAMILIES:
            return style._replace(color="ink")
        _, tone, form = chosen[_key(style)]
        return style._replace(color=tone, form=form)

    return [
        replace(scene, layout=scene.layout._replace(marks=tuple(map(restyled, scene.layout.marks))))
        for scene in scenes
    ]
