"""The colours and measures of every figure. Lengths are CSS pixels at a panel's natural size."""

# Okabe and Ito's colour-blind-safe hues, darkened or lightened to stand out from each background.
LIGHT = {
    "blue": "#0668ad",
    "orange": "#cf5600",
    "green": "#008a66",
    "purple": "#b0569a",
    "gold": "#a87c00",
    "sky": "#2f97cf",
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
    "grey": "#8d939c",
    "ink": "#e4e2dc",
    "muted": "#a9adb4",
    "grid": "#2e3238",
    "paper": "#17191d",
}
CYCLE = ("blue", "orange", "green", "purple", "gold", "sky")

COLORMAPS = {
    "sequential": ("#10234a", "#274b7e", "#2b7692", "#3a9e8f", "#7cc274", "#cfdc60", "#fbf2a9"),
    "diverging": ("#0b4a85", "#3f8ac4", "#a4c9e4", "#f4f2ee", "#f2bd94", "#dc7632", "#933500"),
}

DASH_PATTERNS: dict[str, tuple[float, ...]] = {
    "solid": (),
    "dash": (7, 4),
    "dashdot": (8, 3, 2, 3),
    "dot": (2, 3),
    "longdash": (14, 4),
    "longdashdot": (14, 3, 2, 3, 2, 3),
}
HATCHES = ("", "/", "\\", "x", ".", "-")

WIDTH, HEIGHT = 400, 290
MARGIN_TOP, MARGIN_RIGHT, MARGIN_BOTTOM = 8, 14, 46
COLORBAR_MARGIN = 70
FONT_SIZE = 13
SMALLEST_TYPE = 7
"""In points, on paper."""
BAND_OPACITY = 0.2
SIZES = {
    "line": 2.2,
    "points": 7,
    "errorbars": 6,
    "bars": 0.8,
    "arrow": 1.5,
    "contour": 1.2,
    "vrule": 1.2,
    "hrule": 1.2,
}
