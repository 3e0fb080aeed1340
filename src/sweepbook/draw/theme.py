"""The colours and measures of every figure. Lengths are CSS pixels at a panel's natural size."""

from sweepbook.model.styles import COLORS

# The first six are Okabe and Ito's colour-blind-safe hues, darkened or lightened to suit each background.
LIGHT = {
    "blue": "#0668ad",
    "orange": "#cf5600",
    "green": "#008a66",
    "purple": "#b0569a",
    "gold": "#a87c00",
    "sky": "#2f97cf",
    "red": "#c4242b",
    "indigo": "#5440b8",
    "olive": "#6b7a14",
    "brown": "#7d4f2b",
    "teal": "#0b7a85",
    "pink": "#dd5585",
    "grey": "#82878e",
    "ink": "#23262b",
    "muted": "#575c64",
    "grid": "#e7e4dd",
    "paper": "#fdfcf9",
}
DARK = {
    "blue": "#62b0ee",
    "orange": "#f5914a",
    "green": "#3ec79e",
    "purple": "#e296c8",
    "gold": "#e5c24f",
    "sky": "#a5dcf5",
    "red": "#f66d6d",
    "indigo": "#a496f7",
    "olive": "#b2c45a",
    "brown": "#c29a78",
    "teal": "#45c3d1",
    "pink": "#ffb1c8",
    "grey": "#8d939c",
    "ink": "#e4e2dc",
    "muted": "#a9adb4",
    "grid": "#2e3238",
    "paper": "#17191d",
}
CYCLE = tuple(color for color in COLORS if color not in ("grey", "ink"))

COLORMAPS = {
    "sequential": ("#10234a", "#274b7e", "#2b7692", "#3a9e8f", "#7cc274", "#cfdc60", "#fbf2a9"),
    "diverging": ("#0b4a85", "#3f8ac4", "#a4c9e4", "#f4f2ee", "#f2bd94", "#dc7632", "#933500"),
    "grey": ("#000000", "#ffffff"),
}

DASH_PATTERNS: dict[str, tuple[float, ...]] = {
    "solid": (),
    "dash": (7, 4),
    "dashdot": (8, 3, 2, 3),
    "dot": (2, 3),
    "longdash": (14, 4),
    "longdashdot": (14, 3, 2, 3, 2, 3),
}

# A hatch is a square tile: its side, the path that is stroked on it, and that stroke's width.
_RISING, _FALLING = "M-1 1l2-2M0 9.9 9.9 0M8.9 10.9l2-2", "M8.9-1l2 2M0 0l9.9 9.9M-1 8.9l2 2"
HATCH_TILES = {
    "/": (9.9, _RISING, 1.4),
    "\\": (9.9, _FALLING, 1.4),
    "x": (9.9, _RISING + _FALLING, 0.74),
    ".": (7, "M3.5 3.5h0", 3.5),
    "-": (7, "M0 3.5h7", 1.4),
}

# The corners of a symbol whose radius is 1, with y downwards. They have the measures of Plotly's symbols.
# A symbol that is not here is round.
_A = 0.566
SYMBOL_OUTLINES: dict[str, tuple[tuple[float, float], ...]] = {
    "square": ((-1, -1), (1, -1), (1, 1), (-1, 1)),
    "diamond": ((0, -1.3), (1.3, 0), (0, 1.3), (-1.3, 0)),
    "triangle": ((0, -1), (1.155, 0.5), (-1.155, 0.5)),
    "cross": tuple(
        (round(_A * (x * cos - y * sin), 3), round(_A * (x * sin + y * cos), 3))
        for cos, sin in ((1, 0), (0, 1), (-1, 0), (0, -1))
        for x, y in ((1, 0), (2, 1), (1, 2))
    ),
    "cap": ((-1.4, 0), (1.4, 0)),
    "arrowhead": ((0, 0), (-1.902, 0.618), (-1.902, -0.618)),
}
STROKED_SYMBOLS = ("ring", "cap")
SYMBOL_EDGE = 0.8
HALO = 2.0
"""How much wider than a stroke its pale edge is, where it lies over a coloured field."""

WIDTH, HEIGHT = 400, 290
SWATCH_WIDTH, SWATCH_HEIGHT = 28, 12
FONT_SIZE = 13
SMALLEST_TYPE = 7
"""In points, on paper."""
