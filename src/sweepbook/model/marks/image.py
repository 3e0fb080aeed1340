"""The mark Image."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sweepbook.errors import BookError
from sweepbook.model.arrays import ArraySpec
from sweepbook.model.marks.field import GRID, Cells
from sweepbook.model.scales import Floats
from sweepbook.model.shapes import Raster, Shape
from sweepbook.model.styles import COLORMAPS, Style, choice


def _centres(count: int, start: float, end: float) -> Floats:
    return start + (np.arange(count) + 0.5) * (end - start) / count


def _rgb(pixels: NDArray[Any]) -> NDArray[np.uint8]:
    """Three bytes for each pixel. What is partly clear is laid over white."""
    if pixels.dtype == np.uint8 and pixels.shape[2] == 3:
        return pixels
    full = 65535 if pixels.dtype == np.uint16 else 255 if pixels.dtype.kind in "iu" else 1
    shares = np.nan_to_num(pixels / full, nan=1)
    # A filter overshoots a little, but floats that run to 255 would come out all white.
    if shares.max() > 2:
        raise BookError(
            f"Image's colours are floats from 0 to 1, or whole numbers from 0 to 255, but these reach "
            f"{pixels.max():g}. Divide them by 255, or use .astype(int)."
        )
    shares = shares.clip(0, 1)
    if shares.shape[2] == 4:
        shares = 1 + (shares[..., :3] - 1) * shares[..., 3:]
    return np.asarray(np.rint(255 * shares), np.uint8)


class Image(Cells):
    """A picture, with its first row at the top: `pixels[row, column]` is a grey, or red, green and blue.

    The axes count its pixels, unless `extent` gives its (left, right, bottom, top).
    """

    __slots__ = ()
    DEFAULT = Style("image", GRID, "ink", colormap="grey")

    def __init__(
        self,
        pixels: ArrayLike,
        *,
        extent: Sequence[float] | None = None,
        label: str = "",
        colors: str | None = None,
        opacity: float | None = None,
    ) -> None:
        if getattr(pixels, "mode", None) in ("P", "PA", "LA", "CMYK", "YCbCr", "HSV"):
            pixels = pixels.convert("RGBA")  # type: ignore[union-attr]
        array = np.asanyarray(pixels)
        array = array[..., 0] if array.shape[2:] == (1,) else array
        is_shaped = array.ndim == 2 or array.shape[2:] in ((3,), (4,))
        if not (is_shaped and array.size and array.dtype.kind in "fiub"):
            raise BookError(
                "Image needs numbers of shape (rows, columns), or (rows, columns, 3) for red, green and "
                f"blue, but got {array.dtype} of shape {array.shape}."
            )
        height, width = array.shape[:2]
        ends = (-0.5, width - 0.5, height - 0.5, -0.5) if extent is None else tuple(extent)
        if len(ends) != 4 or not all(map(math.isfinite, ends)) or ends[0] == ends[1] or ends[2] == ends[3]:
            raise BookError(f"Image's extent must be (left, right, bottom, top), not {extent}.")
        left, right, bottom, top = ends
        hints = {"equal": True, "y_reversed": bottom > top, "no_color_bar": not label}
        style = self.styled(opacity=opacity)._replace(
            colormap=choice("colour map", colors, COLORMAPS),
            options=tuple(hint for hint, wanted in hints.items() if wanted),
        )
        x, y = _centres(width, left, right), _centres(height, top, bottom)
        if array.ndim == 2:
            super().__init__(style, label, (x, y, array))
        else:
            specs = (*GRID[:2], ArraySpec("rgb", "", "field", (width, 3), dtype="u1"))
            self._keep(style._replace(arrays=specs), label, [each.tobytes() for each in (x, y, _rgb(array))])

    @classmethod
    def shapes(cls, style: Style) -> tuple[Shape, ...]:
        name = style.arrays[2].name
        return (Raster(name, name == "rgb", style.alpha),)

    @classmethod
    def axis_hints(cls, style: Style) -> frozenset[str]:
        return frozenset(style.options)
