"""Columns of numbers from a table as people save it. No row is ever dropped in silence."""

import csv
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ch13.maths import Array
from ch13.skill import BadInput
from ch13.skill.dates import are_dates, read_dates
from ch13.skill.problem import read_text

MAX_MEGABYTES = 300
_SEPARATORS = ("\t", ";", ",", "|", " ")
_SPREADSHEET_ERROR = re.compile(r'#(N/A|[A-Z¡¿/0]+[!?]|([A-Z/]+|#+)"?[,;\t|] ?"?[-+#.\d])')
_DATE_OR_CLOCK = re.compile(r"\d+([-/. ])\w+\1\d+|\d+:\d\d|[A-Za-z]{3,9}\.? \d+,? \d{4}")
_GROUPED = {mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(\{mark}\d{{3}})+") for mark in ",."}


class NoColumn(BadInput):
    """The header lacks a column that was asked for."""


@dataclass(frozen=True)
class Table:
    """The columns asked for, in that order, with the file's line for each row and any units in the header.

    If the first column held dates, it now holds the days since `origin`.
    """

    name: str
    values: Array
    lines: NDArray[np.intp]
    units: list[str]
    origin: datetime | None = None


def read_table(
    path: Path,
    wanted: Sequence[str],
    dates: bool = False,
    origin: datetime | None = None,
    date_format: str = "",
    name: str = "",
) -> Table:
    """With `dates`, the first column may hold dates, which count from `origin` or else their earliest."""
    name = name or path.name
    lines = read_text(path, MAX_MEGABYTES).split("\n")
    try:
        top, separator, header, columns = _find_header(lines, wanted, name)
        numbers = [
            n for n, line in enumerate(lines[top + 1 :], top + 2) if line[:1].isdigit() or _is_row(line)
        ]
        units = [_name_and_units(header[c])[1] for c in columns]
        first = _cells(lines[numbers[0] - 1], separator) if numbers else []
        if len(first) == len(header) and _are_units([first[c] for c in columns]):
            units, numbers = [first[c].strip("()[]") for c in columns], numbers[1:]
        if not numbers:
            raise BadInput(f"{name} has a header but no rows.")
        rows = [lines[n - 1] for n in numbers]
        cell = partial(_cell, separator=separator, column=columns[0])
        if dates and (date_format or are_dates(map(cell, rows))):
            moments = read_dates(list(map(cell, rows)), numbers, name, date_format)
            origin = origin or min(moments)
            days = [(moment - origin).total_seconds() / 86_400 for moment in moments]
            rest = _cell_by_cell(rows, numbers, separator, header, columns[1:], name)
            return Table(name, np.column_stack([days, rest]), np.array(numbers), ["days", *units[1:]], origin)
        values = _plain(rows, separator, len(header), columns)
        if values is None:
            values = _cell_by_cell(rows, numbers, separator, header, columns, name)
    except csv.Error as error:
        raise BadInput(f"{name} cannot be read as a table: {error}.") from None
    return Table(name, values, np.array(numbers), units)


def _is_row(line: str) -> bool:
    """Not blank, and no comment. A spreadsheet's #N/A or #DIV/0! only looks like one."""
    start = line.lstrip(' \t,;|"\xa0')
    return start[:1] not in "#%" or bool(_SPREADSHEET_ERROR.match(start))


def _cells(line: str, separator: str) -> list[str]:
    row = line.replace("\t", " ").strip() if separator == " " else line
    return [cell.strip() for cell in next(csv.reader([row], delimiter=separator, skipinitialspace=True), [])]


def _cell(line: str, separator: str, column: int) -> str:
    return "".join(_cells(line, separator)[column : column + 1])


def _name_and_units(cell: str) -> tuple[str, str]:
    found = re.fullmatch(r"([^(\[]+)[(\[](.*)[)\]]", cell)
    return (found[1].strip(), found[2].strip()) if found else (cell, "")


def _are_units(cells: list[str]) -> bool:
    missing = ("", "nan", "na", "n/a", "inf", "null", "none")
    return not any(re.match(r"[-+−]?[.,]?\d(?!/)", c) for c in cells) and any(
        c.lower() not in missing for c in cells
    )


def _match(header: list[str], wanted: Sequence[str]) -> dict[str, list[int]]:
    """Exact names first, so that t and T stay apart; then without units, and in any letter case."""
    found: dict[str, list[int]] = {}
    for plain in (str, lambda c: _name_and_units(c)[0], lambda c: _name_and_units(c)[0].casefold()):
        taken = {i for places in found.values() for i in places}
        for name in wanted:
            places = [i for i, cell in enumerate(header) if i not in taken and plain(cell) == plain(name)]
            if places and name not in found:
                found[name] = places
    return found


def _find_header(lines: list[str], wanted: Sequence[str], name: str) -> tuple[int, str, list[str], list[int]]:
    """The line that names every wanted column. Whatever stands above it is a title or a comment."""
    options = []
    for top, line in enumerate(lines[:200]):
        if top and line[:1].isdigit() and not any(column in line for column in wanted):
            continue
        for separator in _SEPARATORS:
            header = _cells(line[:100_000].lstrip("#% \ufeff"), separator)
            found = _match(header, wanted)
            # A title may mention the columns too, so a plain, separated, later line wins.
            spaced = separator == " "
            rank = (len(found), not spaced and len(header) > 1, line[:1] not in "#%", top if spaced else -top)
            options.append((rank, top, separator, header, found))
    _, top, separator, header, found = max(options, key=lambda option: option[0])
    if absent := [column for column in wanted if column not in found]:
        raise NoColumn(
            f"{name} has no column named {' or '.join(absent)}. The nearest to a header is line {top + 1}: "
            f"“{lines[top][:80]}”. Name the columns there, or use the table's names in the problem file."
        )
    columns = [i for column in wanted for i in found[column]]
    if len(set(columns)) != len(wanted) or len(columns) != len(wanted):
        raise BadInput(f"{name}, line {top + 1}: {', '.join(wanted)} must each name one column of its own.")
    return top, separator, header, columns


def _plain(rows: list[str], separator: str, width: int, columns: list[int]) -> Array | None:
    """The usual table, all finite numbers, at the speed of C."""
    with suppress(ValueError):
        values = np.loadtxt(rows, delimiter=separator.strip(" ") or None, ndmin=2)
        if values.shape == (len(rows), width) and np.isfinite(values[:, columns]).all():
            return values[:, columns]
    return None


def _cell_by_cell(
    rows: list[str], numbers: list[int], separator: str, header: list[str], columns: list[int], name: str
) -> Array:
    cells = []
    for line, row in zip(numbers, rows, strict=True):
        found = _cells(row.partition(" #")[0], separator)
        if any(found[len(header) :]):
            raise BadInput(
                f"{name}, line {line}: {len(found)} cells under {len(header)} column names. Give every "
                "column a name, and use semicolons between cells if the numbers have decimal commas."
            )
        cells += [found[c].replace("−", "-") if c < len(found) else "" for c in columns]
    mark = _decimal_mark(cells, separator)
    if not mark:
        i = next(i for i, cell in enumerate(cells) if "," in cell)
        raise BadInput(
            f"{name}, line {numbers[i // len(columns)]}: is the comma in “{cells[i]}” a decimal mark? "
            "Save the table with one decimal mark throughout, and no thousands separators."
        )
    values = np.array([_number(cell, mark) for cell in cells])
    if (bad := np.flatnonzero(~np.isfinite(values))).size:
        if _DATE_OR_CLOCK.match(cells[bad[0]]):
            raise BadInput(
                f"{name}, line {numbers[bad[0] // len(columns)]}: “{cells[bad[0]][:30]}” looks like a date "
                "or a time of day. Give the time elapsed as a number; discover also reads the spelling "
                "that trajectory.date_format states."
            )
        places = [
            f"line {numbers[i // len(columns)]}, {header[columns[i % len(columns)]]} is "
            + (f"“{cells[i][:30]}”" if cells[i] else "empty")
            for i in bad[:8]
        ]
        raise BadInput(
            f"{name} has {bad.size} gap(s) where a plain number is needed: {'; '.join(places)}"
            f"{'; …' * (bad.size > 8)}. Fill them in, or put # before those lines to leave them out."
        )
    return values.reshape(-1, len(columns))


def _decimal_mark(cells: list[str], separator: str) -> str:
    """The mark that the cells prove to be decimal, or "" if they leave it open or disagree."""
    marked = [
        (cell, cell[max(cell.rfind(","), cell.rfind("."))]) for cell in cells if "," in cell or "." in cell
    ]
    if not any("," in cell for cell, _ in marked):
        return "."
    proven = {mark for cell, mark in marked if not _GROUPED[mark].fullmatch(cell)}
    return proven.pop() if len(proven) == 1 else "," if separator == ";" and not proven else ""


def _number(cell: str, mark: str) -> float:
    group = "," if mark == "." else "."
    whole, point, fraction = re.sub("[ \xa0\u202f'’]", group, cell).partition(mark)
    if "_" in cell or (group in whole and not _GROUPED[group].fullmatch(whole)):
        return np.nan
    try:
        return float(whole.replace(group, "") + "." * len(point) + fraction)
    except ValueError:
        return np.nan


def sort_rows(table: Table, names: Sequence[str]) -> tuple[Array, list[str]]:
    """The rows in order of their first columns, `names`, and notes on their spacing. Repeats are refused."""
    order = np.lexsort(table.values[:, : len(names)].T[::-1])
    rows, lines = table.values.T.take(order, axis=1).T, table.lines[order]
    same = np.flatnonzero((np.diff(rows[:, : len(names)], axis=0) == 0).all(axis=1))
    if same.size:
        repeats = [f"{place(names, rows[i])} on lines {lines[i]} and {lines[i + 1]}" for i in same[:5]]
        dated = "Join any time of day to its date, with a UTC offset if the clocks changed. Or keep"
        raise BadInput(
            f"{table.name} has {same.size} repeated row(s): {'; '.join(repeats)}. "
            f"{dated if table.origin else 'Keep'} one of each, or average them; separate runs belong in "
            "separate files."
        )
    shuffled = len(names) == 1 and (np.diff(order) < 0).any()
    notes = [f"The rows of {table.name} were put in order of {names[0]}."] * bool(shuffled)
    for name, column in zip(names, rows.T, strict=False):
        notes += _spacing(np.unique(column), name, table.name)
    return rows, notes


def _spacing(axis: Array, name: str, file: str) -> list[str]:
    steps = np.diff(axis)
    if steps.size < 2 or np.ptp(steps) <= 0.02 * steps.max():
        return []
    usual = float(np.median(steps))
    regular = np.mean(np.abs(steps - usual) < 0.02 * usual) > 0.6
    padded = np.pad(steps, 1, "reflect")
    sudden = (steps > 5 * usual) & (steps > 3 * np.minimum(padded[:-2], padded[2:]))
    gaps = np.flatnonzero(steps > 1.5 * usual if regular else sudden)
    if not gaps.size:
        return [f"{file} is unevenly spaced in {name}; the true steps were used."]
    spans = ", ".join(f"{axis[i]:.8g} to {axis[i + 1]:.8g}" for i in gaps[:8]) + ", …" * (gaps.size > 8)
    return [f"{file} has {gaps.size} gap(s) in {name}, where the usual step is {usual:.3g}: {spans}."]


def place(names: Sequence[str], values: Array | Sequence[float]) -> str:
    return ", ".join(f"{name} = {value:.8g}" for name, value in zip(names, values, strict=False))


def read_matrix(path: Path) -> Table:
    """A table with one coordinate down its first column and another along its header, as rows of three."""
    lines = read_text(path, MAX_MEGABYTES).split("\n")
    numbered = [(n, line) for n, line in enumerate(lines, 1) if _is_row(line)]
    last = numbered[-1][1].strip() if numbered else ""
    separator = next((s for s in _SEPARATORS if s in last), ",")
    width = len(_cells(last, separator))
    tops = (i for i, (_, line) in enumerate(numbered) if sum(map(bool, _cells(line, separator))) >= width - 1)
    numbered = numbered[next(tops, 0) :]
    if width < 3 or len(numbered) < 3:
        raise BadInput(
            f"{path.name} needs one coordinate along its first row and the other down its first column."
        )
    numbers, rows = [n for n, _ in numbered], [line for _, line in numbered]
    rows[0] = separator.join(["0", *(f'"{cell}"' for cell in _cells(rows[0], separator)[1 - width :])])
    header = [f"column {i + 1}" for i in range(width)]
    cells = _cell_by_cell(rows, numbers, separator, header, list(range(width)), path.name)
    triples = np.stack(np.broadcast_arrays(cells[1:, :1], cells[:1, 1:], cells[1:, 1:]), axis=-1).reshape(
        -1, 3
    )
    return Table(path.name, triples, np.repeat(numbers[1:], width - 1), ["", "", ""])
