"""A matplotlib figure that saves to the same bytes, whatever the date and the user's own style."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any

from matplotlib import rc_context, rcParamsDefault
from matplotlib.figure import Figure

# matplotlib's defaults, so that neither a matplotlibrc nor a model that sets a style changes our drawings.
_SETTINGS: dict[Any, Any] = {
    **{key: value for key, value in rcParamsDefault.items() if key != "backend"},
    "lines.dash_joinstyle": "round",
    "lines.solid_joinstyle": "round",
    "path.simplify_threshold": 0.1,
    "svg.hashsalt": "sweepbook",
    "pdf.fonttype": 42,
    "ps.fonttype": 42,
    "text.hinting": "no_hinting",
    "text.parse_math": False,
    "agg.path.chunksize": 20_000,
}
_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


@contextmanager
def settled() -> Iterator[None]:
    with rc_context(_SETTINGS), warnings.catch_warnings():
        # A sheet reports the letters that it lacks once, in its own words.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


class Sheet(Figure):
    """A matplotlib Figure that saves with TrueType fonts and no date. `faults` says what it lacks."""

    faults: list[str]

    def savefig(self, fname: Any, **options: Any) -> None:
        named = Path(fname).suffix[1:].lower() if isinstance(fname, str | Path) else ""
        if metadata := _UNDATED.get(options.get("format") or named):
            options["metadata"] = {**metadata, **(options.get("metadata") or {})}
        with settled():
            super().savefig(fname, **options)

    def to_bytes(self, format: str) -> bytes:
        file = BytesIO()
        self.savefig(file, format=format)
        return file.getvalue()
