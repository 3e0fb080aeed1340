"""What a command found, and its three forms: text, JSON and a self-contained page."""

import json
import math
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import numpy as np

from ch13.maths import Array
from ch13.skill import NAME


@dataclass(frozen=True)
class Sheet:
    """A table of the report. Its first row is the header."""

    title: str
    rows: Sequence[Sequence[str | float]]
    note: str = ""

    @property
    def cells(self) -> list[list[str]]:
        return [[c if isinstance(c, str) else figure(c) for c in row] for row in self.rows]


@dataclass(frozen=True)
class Series:
    label: str
    x: Array
    y: Array
    style: Literal["line", "dashed", "points"] = "line"


@dataclass(frozen=True)
class Plot:
    title: str
    x_label: str
    y_label: str
    series: Sequence[Series]
    log: bool = False


@dataclass
class Report:
    """Each step of a command adds its findings. `data` holds the numbers, for the JSON form."""

    title: str
    verdict: str = ""
    summary: str = ""
    data: dict[str, Any] = field(default_factory=dict)
    sheets: list[Sheet] = field(default_factory=list)
    plots: list[Plot] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    assumptions: list[str] = field(default_factory=list)
    supports: list[str] = field(default_factory=list)
    needs_evidence: list[str] = field(default_factory=list)

    @property
    def lists(self) -> dict[str, list[str]]:
        lists = {
            "Assumptions": self.assumptions,
            "What the result supports": self.supports,
            "What still needs evidence": self.needs_evidence,
        }
        return {title: items for title, items in lists.items() if items}


def figure(value: float) -> str:
    return "∞" if value == math.inf else "not known" if math.isnan(value) else f"{value + 0.0:.4g}"


def percent(share: float) -> str:
    if 0 < share < 1e-6:
        return "<0.0001%"
    return f"{100 * share:,.0f}%" if 9.99 < share < 1e6 else f"{100 * share:.3g}%"


def as_text(report: Report) -> str:
    blocks = [report.title, textwrap.fill(f"{report.verdict.upper()}. {report.summary}", 100)]
    if report.warnings:
        blocks.append(_bullets("Take care", report.warnings))
    for sheet in report.sheets:
        cells = sheet.cells
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        rows = ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]
        note = textwrap.wrap(sheet.note, 100, initial_indent="  ", subsequent_indent="  ")
        blocks.append("\n".join([sheet.title, *rows, *note]))
    return "\n\n".join(blocks + [_bullets(title, items) for title, items in report.lists.items()])


def _bullets(title: str, items: list[str]) -> str:
    lines = [textwrap.fill(item, 100, initial_indent="  - ", subsequent_indent="    ") for item in items]
    return "\n".join([title, *lines])


def as_json(report: Report) -> str:
    words = {key: getattr(report, key) for key in ("warnings", "assumptions", "supports", "needs_evidence")}
    whole = {"verdict": report.verdict, "summary": report.summary, **report.data, **words}
    return json.dumps(_plain(whole), indent=2, ensure_ascii=False, allow_nan=False)


def _plain(value: Any) -> Any:
    """JSON has no infinity or NaN, so they are written as the strings "inf" and "nan"."""
    if isinstance(value, (np.ndarray, np.generic)):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [_plain(item) for item in value]
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


def as_html(report: Report) -> str:
    from jinja2 import Environment, FileSystemLoader

    from ch13.skill.plots import svg_address

    loader = FileSystemLoader(Path(__file__).parent / "templates")
    template = Environment(loader=loader, autoescape=True, trim_blocks=True).get_template("report.html")
    return template.render(report=report, svg_address=svg_address, skill=NAME)
