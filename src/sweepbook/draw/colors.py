"""Colours as the page and the printer need them, and numbers as the colours of a colour map."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

Pixels = NDArray[np.uint8]
LEVELS = 255
"""The colours of a colour map. One more index stands for a gap."""
LUMINANCE = np.array([0.2126, 0.7152, 0.0722])
_DARKEST_ON_DARK = 110


def rgb(color: str) -> list[int]:
    return list(bytes.fromhex(color[1:]))


def hex_code(channels: ArrayLike) -> str:
    return "#" + bytes(np.rint(channels).astype(np.uint8)[:3]).hex()


@cache
def css(color: str) -> str:
    """A mark's colour on the page. One that would be lost in the dark theme is lightened there."""
    if not color.startswith("#"):
        return f"var(--{color})"
    channels = np.array(rgb(color))
    brightness = channels @ LUMINANCE
    if brightness >= _DARKEST_ON_DARK:
        return color
    lifted = channels + (255 - channels) * (_DARKEST_ON_DARK - brightness) / (255 - brightness)
    return f"light-dark({color},{hex_code(lifted)})"


@cache
def color_table(stops: tuple[str, ...]) -> Pixels:
    """RGBA for each level of a colour map, and then clear."""
    channels = np.array([[*rgb(color), 255] for color in stops]).T
    levels = np.linspace(0, len(stops) - 1, LEVELS)
    table = np.column_stack([np.interp(levels, np.arange(len(stops)), channel) for channel in channels])
    return np.vstack([table.round(), np.zeros(4)]).astype(np.uint8)


def levels_of(shares: ArrayLike) -> Pixels:
    """Indices into a colour table, for shares of the colour axis."""
    return np.asarray(np.nan_to_num(np.clip(shares, 0, 1) * (LEVELS - 1), nan=LEVELS).round(), np.uint8)


def mapped(shares: ArrayLike, stops: Sequence[str]) -> list[str]:
    """The colour map's colour at each share of its axis."""
    return list(map(hex_code, color_table(tuple(stops))[levels_of(shares)]))
