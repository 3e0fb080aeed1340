"""Formulas as KaTeX's markup, set at build time and kept."""

import hashlib
import re
from collections.abc import Callable, Iterable, Mapping, MutableMapping
from functools import cached_property
from typing import Any

import orjson

from sweepbook.errors import BookError, Where, suggest
from sweepbook.prose.katex_engine import KatexEngine, katex_source
from sweepbook.prose.line_breaks import may_be_long, with_line_breaks
from sweepbook.prose.tex import define, preamble

MAX_LENGTH = 50_000
_MISSES_OF_AN_EDIT = 30

# Commands that LaTeX or MathJax has and KaTeX lacks.
_STAND_INS = {
    "mbox": r"\text{#1}",
    "textsc": r"\text{#1}",
    "textsl": r"\textit{#1}",
    "ensuremath": "#1",
    "mathds": r"\mathbb{#1}",
    "mathbbm": r"\mathbb{#1}",
    "eqalign": r"\begin{aligned}#1\end{aligned}",
    "displaylines": r"\begin{gathered}#1\end{gathered}",
    "cancelto": r"\cancel{#2}^{#1}",
    "nicefrac": r"{}^{#1}\!/\!{}_{#2}",
    "qed": r"\square",
    "qedhere": r"\quad\square",
    "hfill": r"\quad",
    "strut": r"\mathstrut",
    "*": "*",
}
_IGNORED = ("label", "require", "vspace")


def _job(tex: str, macros: Mapping[str, str], display: bool, mathml_only: bool) -> str:
    output = "mathml" if mathml_only else "htmlAndMathml"
    return orjson.dumps([tex, preamble(tex, macros), display, output]).decode()


class Typesetter:
    """Sets formulas, and starts KaTeX only for one that is not in `known`."""

    def __init__(self, macros: Mapping[str, str], known: MutableMapping[str, str]) -> None:
        named = {"\\" + name.removeprefix("\\"): body for name, body in {**_STAND_INS, **macros}.items()}
        self.macros = {rf"\{name}": define(rf"\{name}", "", 1) for name in _IGNORED}
        self.macros |= {name: define(name, body) for name, body in named.items()}
        self.known = known
        self._misses = 0
        self._expected: Callable[[], None] | None = None

    @cached_property
    def _engine(self) -> KatexEngine:
        return KatexEngine()

    @cached_property
    def _version(self) -> str:
        return hashlib.sha256(katex_source().encode()).hexdigest()

    def _key(self, job: str) -> str:
        return hashlib.sha256((self._version + job).encode()).hexdigest()[:32]

    def prefetch(
        self,
        formulas: Iterable[tuple[str, bool]],
        macros: Mapping[str, str] | None = None,
        *,
        mathml_only: bool = False,
    ) -> None:
        """Start on the `(tex, display)` that are likely to be asked for. A wrong guess only wastes time.

        `macros` may grow while `formulas` is read, as the definitions in force do.
        """
        in_force = self.macros if macros is None else macros
        jobs = (
            _job(tex, in_force, display, mathml_only) for tex, display in formulas if len(tex) <= MAX_LENGTH
        )
        self._engine.start([job for job in dict.fromkeys(jobs) if self.known.get(self._key(job)) is None])

    def when_many_are_new(self, prefetch: Callable[[], None]) -> None:
        """Have `prefetch` called once it is clear that `known` lacks more than an edit or two would add."""
        self._misses, self._expected = 0, prefetch

    def typeset(
        self,
        tex: str,
        *,
        display: bool = False,
        mathml_only: bool = False,
        macros: Mapping[str, str] | None = None,
        where: Where | None = None,
    ) -> str:
        """KaTeX's markup. `macros` are the definitions in force, if pages have added to the book's."""
        if len(tex) > MAX_LENGTH:
            raise BookError(f"This formula is over {MAX_LENGTH:,} characters long. Is it closed?", where)
        macros = self.macros if macros is None else macros
        job = _job(tex, macros, display, mathml_only)
        key = self._key(job)
        if (html := self.known.get(key)) is None:
            self._misses += 1
            if self._expected and (self._misses > _MISSES_OF_AN_EDIT or not self.known):
                prefetch, self._expected = self._expected, None
                prefetch()
            result = self._engine.result(job)
            if "error" in result:
                raise _explained(result, tex, macros, where)
            html = result["html"]
            html = with_line_breaks(html) if display and not mathml_only and may_be_long(tex, html) else html
            self.known[key] = html
        return str(html)


def _explained(result: dict[str, Any], tex: str, macros: Mapping[str, str], where: Where | None) -> BookError:
    reason, position, hint = result["error"].rstrip("."), result.get("position") or 0, ""
    if unknown := re.fullmatch(r"Undefined control sequence: (\\.*)", reason):
        built_in = re.findall(r'"\\(\\[A-Za-z]+)"', katex_source())
        names = sorted({*built_in, *macros, r"\val", r"\eqref"})
        close = suggest(unknown[1], names)
        hint = f" {close}" if close.startswith("Did") else ""
        hint += " Your own commands need a \\newcommand or the 'macros' setting."
        if not tex.startswith(unknown[1], position):
            position = max(tex.find(unknown[1]), 0)
    lines = tex.split("\n")
    position = min(max(position, len(tex) - len(tex.lstrip())), len(tex.rstrip()))
    row = tex.count("\n", 0, position)
    shown = re.sub(r"\{\\htmlData\{sweep=\d+\}\{\d+\}\}", r"\\val{…}", lines[row].strip())[:120]
    place = Where(where.file, where.line + row) if where and where.line else where
    return BookError(" ".join(f"The formula '{shown}' cannot be typeset: {reason}.{hint}".split()), place)
