"""The mark ErrorBars."""

from numpy.typing import ArrayLike

from sweepbook.errors import BookError
from sweepbook.model.arrays import in_unit_of, read_numbers
from sweepbook.model.marks.base import Mark, on_axes, sample
from sweepbook.model.shapes import Path, Shape, Symbols
from sweepbook.model.styles import SYMBOLS, Style

WHISKER_WIDTH, CAP_SIZE = 1.5, 6


class ErrorBars(Mark):
    """Points with whiskers: `y ± error`, or from `low` to `high`."""

    __slots__ = ()
    DEFAULT = Style("errorbars", on_axes("each", x="x", y="y", low="y", high="y"), size=6)
    PATTERNS, HOVER, PADDING = SYMBOLS, "point", (0.05, 0.05)
    SAMPLE = sample(x=(0.5,), y=(0.5,), low=(0.02,), high=(0.98,))

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        error: ArrayLike | None = None,
        *,
        low: ArrayLike | None = None,
        high: ArrayLike | None = None,
        label: str = "",
        color: str | None = None,
        symbol: str | None = None,
        opacity: float | None = None,
    ) -> None:
        if (error is None) == (low is None) or (low is None) != (high is None):
            raise BookError("ErrorBars takes either `error`, or both `low` and `high`.")
        style = self.styled(color, symbol, opacity=opacity)
        if error is None:
            super().__init__(style, label, (x, y, low, high))
            return
        style, arrays = self._read(style, (x, y, y, y))
        what = "ErrorBars' error"
        given = {
            "x": arrays["x"],
            "y": arrays["y"],
            "error": read_numbers(in_unit_of(error, y, what), what).array,
        }
        places, middle, reach = self._aligned(given)
        self._keep(
            style, label, [each.tobytes() for each in (places, middle, middle - reach, middle + reach)]
        )

    @classmethod
    def shapes(cls, style: Style) -> tuple[Shape, ...]:
        ends, color, alpha = (("x", "low"), ("x", "high")), style.color, style.alpha
        return (
            Path((ends[0], ("x", "y"), ends[1]), color, "apart", WHISKER_WIDTH, opacity=alpha, grounded=True),
            *(Symbols(end, color, "cap", CAP_SIZE, WHISKER_WIDTH, alpha) for end in ends),
            Symbols(("x", "y"), color, style.pattern, style.size, opacity=alpha),
        )
