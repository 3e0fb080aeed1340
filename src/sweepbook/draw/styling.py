"""Choosing the colours, patterns and sizes that an author left open."""

from functools import lru_cache

from sweepbook.draw import theme
from sweepbook.model.marks import KINDS
from sweepbook.model.styles import Style


def _with_defaults(mark: Style) -> Style:
    default = KINDS[mark.kind].DEFAULT
    return mark._replace(
        color=mark.color or default.color,
        pattern=mark.pattern or default.pattern,
        size=mark.size or default.size,
        opacity=default.opacity if mark.opacity is None else mark.opacity,
        colormap=mark.colormap or default.colormap,
    )


def _is_field(mark: Style) -> bool:
    return any(array.keep == "field" for array in mark.arrays)


@lru_cache(maxsize=64)
def styled(marks: tuple[Style, ...]) -> tuple[Style, ...]:
    """Give each series a colour, and each colour its own dash, symbol or hatch, for those who see none."""
    free = [color for color in theme.CYCLE if all(mark.color != color for mark in marks)] or list(theme.CYCLE)
    marks = tuple(map(_with_defaults, marks))
    has_backdrop = any(_is_field(mark) and mark.color == "ink" for mark in marks)
    patterns: dict[tuple[object, str], str] = {}
    result, series = [], 0
    for mark in marks:
        kind, color, pattern = KINDS[mark.kind], mark.color, mark.pattern
        if not color and has_backdrop and _is_field(mark):
            color = "ink"
        elif not color:
            color, series = free[series % len(free)], series + 1
        if not pattern and kind.PATTERNS:
            family = kind.PATTERNS, kind.LAYER
            kin = (m for m in marks if family == (KINDS[m.kind].PATTERNS, KINDS[m.kind].LAYER))
            chosen = {m.pattern for m in kin if m.pattern != KINDS[m.kind].DEFAULT.pattern}
            unused = [choice for choice in kind.PATTERNS if choice not in chosen] or kind.PATTERNS
            turn = sum(known == family for known, _ in patterns)
            # Once the colours come round again, so that no pair of colour and pattern does.
            lap = max(series - 1, 0) // len(free) if not mark.color else 0
            pattern = patterns.setdefault((family, f"{color}{lap}"), unused[(turn + lap) % len(unused)])
        result.append(mark._replace(color=color, pattern=pattern))
    return tuple(result)
