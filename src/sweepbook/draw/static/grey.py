"""Figures for a press with one ink: marks that differed by colour differ by tone, dash, symbol or hatch."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from sweepbook.draw import theme
from sweepbook.draw.scene import Scene
from sweepbook.model.marks import KINDS
from sweepbook.model.styles import HATCHES, Style

COLORS = {
    "ink": "#000000",
    "grey": "#8c8c8c",
    "muted": "#333333",
    "grid": "#e6e6e6",
    "paper": "#ffffff",
}
# All run from dark to light, since a diverging map in greys would give its two ends one tone.
COLORMAPS = {**dict.fromkeys(theme.COLORMAPS, ("#1a1a1a", "#f7f7f7")), "grey": theme.COLORMAPS["grey"]}

_Family = tuple[tuple[str, ...], bool]
"""Marks that could be taken for one another: the patterns that they can have, and whether they are faint."""
_Look = tuple[_Family, str, str]


def _look(style: Style) -> _Look:
    return (KINDS[style.kind].PATTERNS, style.alpha < 0.5), style.color, style.pattern


def _has_swatch(style: Style) -> bool:
    return bool(KINDS[style.kind].SAMPLE)


def in_grey(scenes: Sequence[Scene]) -> list[Scene]:
    """One panel in several states, restyled alike in all of them.

    A mark keeps its dash or symbol while a tone is free for it, because a caption may say "the dashed line".
    """
    together = [[_look(style) for style in scene.layout.marks if _has_swatch(style)] for scene in scenes]
    looks = list(dict.fromkeys(look for own in together for look in own))
    chosen: dict[_Look, _Look] = {}
    for look in sorted(looks, key=lambda look: look[1] not in ("grey", "ink")):
        family, color, pattern = look
        patterns, faint = family
        tones = (
            ["ink"]
            if faint
            else ["grey", "ink"]
            if color == "grey" or patterns == HATCHES
            else ["ink", "grey"]
        )
        unclaimed = sorted(patterns, key=lambda each: any(other[::2] == (family, each) for other in looks))
        offers = [(family, tone, each) for each, tone in product([pattern, *unclaimed], tones)]
        taken = {chosen.get(other) for own in together if look in own for other in own}
        chosen[look] = next((offer for offer in offers if offer not in taken), offers[0])

    def restyled(style: Style) -> Style:
        _, tone, pattern = chosen[_look(style)] if _has_swatch(style) else (None, "ink", style.pattern)
        return style._replace(color=tone, pattern=pattern)

    return [
        replace(scene, layout=scene.layout._replace(marks=tuple(map(restyled, scene.layout.marks))))
        for scene in scenes
    ]
