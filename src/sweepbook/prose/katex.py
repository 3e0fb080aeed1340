"""KaTeX, run at build time in an embedded JavaScript engine."""

import hashlib
import json
import re
from collections.abc import Mapping, MutableMapping
from functools import cached_property
from pathlib import Path
from typing import Any

from sweepbook.errors import BookError, Where, suggest
from sweepbook.prose.tex import define, preamble

SCRIPT = Path(__file__).parents[1] / "vendor" / "katex" / "katex.min.js"
MAX_LENGTH = 50_000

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

# The result goes through JSON because the engine cannot hand back a string that it holds in pieces.
_TYPESET = """(job) => {
  const [tex, preamble, displayMode, output] = JSON.parse(job);
  const trust = (use) => use.command.startsWith("html", 1) || /^http/.test(use.protocol);
  const options = {macros: {}, strict: false, maxExpand: 10000, trust};
  try {
    if (preamble) katex.__parse(preamble, {...options, globalGroup: true});
    return JSON.stringify({html: katex.renderToString(tex, {...options, displayMode, output})});
  } catch (error) {
    return JSON.stringify({error: error.rawMessage ?? error.message, position: error.position});
  }
}"""


class Typesetter:
    """Sets formulas, and starts KaTeX only for one that is not in `known`."""

    def __init__(self, macros: Mapping[str, str], known: MutableMapping[str, str]) -> None:
        named = {"\\" + name.removeprefix("\\"): body for name, body in {**_STAND_INS, **macros}.items()}
        self.macros = {rf"\{name}": define(rf"\{name}", "", 1) for name in _IGNORED}
        self.macros |= {name: define(name, body) for name, body in named.items()}
        self.known = known

    @cached_property
    def _edition(self) -> str:
        return hashlib.sha256(SCRIPT.read_bytes() + _TYPESET.encode()).hexdigest()

    @cached_property
    def _engine(self) -> tuple[Any, Any]:
        import quickjs

        context = quickjs.Context()
        context.set_max_stack_size(4 << 20)
        context.eval(SCRIPT.read_text(encoding="utf-8"))
        return context, context.eval(_TYPESET)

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
        job = json.dumps([tex, preamble(tex, macros), display, "mathml" if mathml_only else "htmlAndMathml"])
        key = hashlib.sha256((self._edition + job).encode()).hexdigest()[:32]
        if (html := self.known.get(key)) is None:
            result = json.loads(self._engine[1](job))
            if "error" in result:
                raise _explained(result, tex, macros, where)
            html = self.known[key] = result["html"]
        return str(html)


def _explained(result: dict[str, Any], tex: str, macros: Mapping[str, str], where: Where | None) -> BookError:
    reason, position, hint = result["error"].rstrip("."), result.get("position") or 0, ""
    if unknown := re.fullmatch(r"Undefined control sequence: (\\.*)", reason):
        built_in = re.findall(r'"\\(\\[A-Za-z]+)"', SCRIPT.read_text(encoding="utf-8"))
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
