"""The type in a print figure: its fonts, and how much room a string takes. Lengths are in points."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from matplotlib import get_data_path
from matplotlib.font_manager import FontEntry, FontProperties, fontManager, get_font
from matplotlib.text import Text
from matplotlib.textpath import text_to_path

from sweepbook.dollars import split_formulas
from sweepbook.draw.labels import has_tex
from sweepbook.draw.static.mathtext import mathtext

FONTS = Path(__file__).parents[2] / "vendor" / "figures"
FACES = {400: "SourceSans3-Regular.ttf", 600: "SourceSans3-Semibold.ttf"}
LEADING = 1.33
# A name of our own, so that another version of Source Sans on the machine cannot change the bytes.
_FAMILY = "Sweepbook Sans"
_KEPT = "\0"
"""Stands for a space at which no line may break."""


@cache
def _letters(file: str) -> frozenset[int]:
    return frozenset(get_font(file).get_charmap())


@cache
def _own_fonts() -> dict[str, str]:
    # matplotlib falls back from font to font only among those in its list.
    for weight, file in FACES.items():
        fontManager.ttflist.append(FontEntry(str(FONTS / file), name=_FAMILY, weight=weight))
    spare = Path(get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")
    return {_FAMILY: str(FONTS / FACES[400]), "DejaVu Sans": str(spare)}


@cache
def family_of(letter: str) -> str | None:
    """The first font that has this letter: ours, then matplotlib's, then the machine's."""
    installed = [(font.name, font.fname) for font in fontManager.ttflist if "Last Resort" not in font.name]
    for name, file in [*_own_fonts().items(), *sorted(installed, key=lambda f: ("Sans" not in f[0], f))]:
        if letter == "\n" or (Path(file).is_file() and ord(letter) in _letters(file)):
            return name
    return None


@cache
def _font(families: tuple[str, ...], size: float, weight: int) -> FontProperties:
    return FontProperties(
        family=list(families),
        style="normal",
        weight=weight,
        stretch="normal",
        size=size,
        math_fontfamily="cm",
    )


@cache
def _width(line: str, font: FontProperties) -> float:
    shown = mathtext(line).text if has_tex(line) else line
    return float(text_to_path.get_text_width_height_descent(shown, font, ismath=has_tex(line))[0])


def set_formulas(text: Text) -> tuple[str, ...]:
    """Have matplotlib set the TeX in a text. Returns the formulas that it cannot set."""
    if not has_tex(text.get_text()):
        return ()
    shown, unset = mathtext(text.get_text())
    text.set(text=shown, parse_math=True)
    return unset


def _words(paragraph: str) -> list[str]:
    """Each word with the spaces after it. A formula is never broken."""
    parts = split_formulas(paragraph) if has_tex(paragraph) else [paragraph]
    whole = "".join(
        r"\(" + part.replace(" ", _KEPT) + r"\)" if n % 2 else part for n, part in enumerate(parts)
    )
    return [word.replace(_KEPT, " ") for word in re.findall(r"[^ ]+ *", whole)]


@dataclass(frozen=True)
class Type:
    """A size and weight of the figures' typeface."""

    size: float
    weight: int = 400

    def font(self, text: str) -> FontProperties:
        families = dict.fromkeys(filter(None, map(family_of, f"x{text}")))
        return _font(tuple(families), self.size, self.weight if len(families) == 1 else 400)

    def style(self, text: str) -> dict[str, Any]:
        """What a matplotlib Text needs in order to show `text` as typed, until `set_formulas`."""
        return {"fontproperties": self.font(text), "parse_math": False, "usetex": False}

    def width(self, text: str) -> float:
        return max((_width(line, self.font(text)) for line in text.splitlines() if line), default=0)

    def height(self, text: str) -> float:
        return LEADING * self.size * len(text.splitlines())

    def wrap(self, text: str, room: float, *, split_words: bool = True) -> str:
        """`text` on as many lines as it needs."""
        if self.width(text) <= room:
            return text
        lines: list[str] = []
        for paragraph in text.splitlines():
            lines.append("")
            for word in _words(paragraph):
                is_broken = split_words and not has_tex(word) and self.width(word.rstrip()) > room
                for part in word if is_broken else [word]:
                    if lines[-1] and self.width((lines[-1] + part).rstrip()) > room:
                        lines.append("")
                    lines[-1] += part
        return "\n".join(line.strip() for line in lines)
