"""matplotlib's paths as short SVG path data in whole units, and back."""

import re
from typing import Any

import numpy as np
from matplotlib.path import Path
from numpy.typing import NDArray

_LETTERS = {int(Path.MOVETO): "m", int(Path.LINETO): "l", int(Path.CURVE3): "q", int(Path.CURVE4): "c"}
_CODES = {letter: code for code, letter in _LETTERS.items()}
_POINTS = {"m": 1, "l": 1, "q": 2, "c": 3}
_CLOSE = int(Path.CLOSEPOLY)
_COMMAND = re.compile(r"([A-Za-z])([^A-Za-z]*)")
FAR = 1_000_000
"""Browsers add up relative steps in single precision, so a path that goes this far is written absolutely."""


def path_data(points: NDArray[np.int64], codes: NDArray[Any], *, absolute: bool = False) -> str:
    """Steps are relative, so that a shape is the same text wherever it stands, and gzips to little."""
    words: list[str] = []
    x0 = y0 = start_x = start_y = pending = 0
    last = ""
    for (x, y), code in zip(points.tolist(), codes.tolist(), strict=True):
        if code == _CLOSE:
            words.append(last := "z")
            x0, y0 = start_x, start_y
            continue
        letter = _LETTERS[code]
        step = f"{x} {y}" if absolute else f"{x - x0} {y - y0}"
        words.append(" " + step if letter == last != "m" else letter + step)
        last, pending = letter, (pending or _POINTS[letter]) - 1
        if not pending:
            x0, y0 = x, y
        if letter == "m":
            start_x, start_y = x, y
    data = "".join(words).replace(" -", "-")
    return data.upper() if absolute else data


def parsed_path(data: str) -> Path:
    """The path that `path_data` wrote."""
    vertices: list[NDArray[Any]] = [np.empty((0, 2))]
    codes: list[int] = []
    here = start = np.zeros(2)
    for letter, numbers in _COMMAND.findall(data):
        kind = letter.lower()
        if kind == "z":
            vertices.append((here := start)[None])
            codes.append(_CLOSE)
            continue
        steps = np.array(numbers.replace("-", " -").split(), float).reshape(-1, _POINTS[kind], 2)
        if letter == kind:
            ends = steps[:, -1].cumsum(axis=0)
            steps = steps + (here + ends - steps[:, -1])[:, None]
        vertices.append(steps.reshape(-1, 2))
        codes += [_CODES[kind]] * len(vertices[-1])
        here = steps[-1, -1]
        if kind == "m":
            start = here
    return Path(np.concatenate(vertices), codes or None)
