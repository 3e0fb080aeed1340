"""A figure that another library draws, as plain data taken at one moment."""

from typing import Any, NamedTuple

from numpy.typing import NDArray


class StoredFigure(NamedTuple):
    """All that is needed to draw a figure again. `kind` is "matplotlib" or "plotly".

    `parts` are named pieces of text that change independently, so that a sweep stores each distinct one
    once. `glyphs` are the outlines of the letters in a matplotlib figure, which all states share.
    """

    kind: str
    parts: tuple[tuple[str, str], ...]
    glyphs: tuple[str, ...] = ()


class Contents(NamedTuple):
    """What one piece of a figure says, for the regression table. `logs` names the arrays on a log axis."""

    texts: dict[str, str]
    arrays: dict[str, NDArray[Any]]
    logs: frozenset[str] = frozenset()


class CapturedFigure(NamedTuple):
    """`alt` is made of the figure's own words, and `warnings` are sentences for its author."""

    stored: StoredFigure
    contents: dict[str, Contents]
    alt: str
    warnings: tuple[str, ...] = ()
