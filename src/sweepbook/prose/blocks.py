"""Which `///` blocks there are, which options each takes, and who writes it."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from markupsafe import Markup

from sweepbook.errors import BookError, suggest
from sweepbook.prose import cases, illustrations
from sweepbook.prose.live import Scope
from sweepbook.prose.syntax.containers import ADMONITIONS
from sweepbook.prose.syntax.nodes import Node

if TYPE_CHECKING:
    from jinja2 import Environment

    from sweepbook.prose.renderer import PageRenderer

_ADMONITION_OPTIONS = ("type", "open", "titled", "attrs")
_OPTIONS = {
    "illustration": ("title", "print", "code", "alt", "level"),
    "predict": ("state", "expect", "options", "answer"),
    "figure": ("alt",),
    "fold": ("open",),
    **dict.fromkeys((*ADMONITIONS, "admonition", "details"), _ADMONITION_OPTIONS),
}
_INNER: dict[str, Callable[[PageRenderer, Node, Scope], str]] = {
    "case": cases.case,
    "figure": illustrations.figure,
    "readouts": illustrations.readouts,
    "checks": illustrations.checks,
    "controls": lambda renderer, node, scope: renderer.fill_block(node, scope),
    "sentence": lambda renderer, node, scope: renderer.fill_block(node, scope),
    "alt": lambda renderer, node, scope: "",
}
_MISPLACED = {
    "when": "stands right inside a '/// case'",
    "otherwise": "stands right inside a '/// case'",
    "caption": "follows the image or table that it describes",
}
_READS_OPTION = re.compile(r"""(\bill\.)?\boptions(?:\.get\(\s*["']|\[\s*["']|\.)([\w-]+)""")
_TESTS_OPTION = re.compile(r"""["']([\w-]+)["']\s+(?:not\s+)?in\s+(ill\.)?options\b""")
_BLOCK_TEMPLATE = re.compile(r"(?:^|/)blocks/([^/]+)\.html$")


class Catalogue:
    """The blocks that the templates define. A block takes any option that its template reads."""

    def __init__(self, env: Environment) -> None:
        self.env = env

    @cached_property
    def _templates(self) -> list[str]:
        return self.env.list_templates(extensions=["html"])

    @cached_property
    def names(self) -> set[str]:
        found = (_BLOCK_TEMPLATE.search(template) for template in self._templates)
        return {name[1] for name in found if name and not name[1].startswith("_")}

    @cached_property
    def _read(self) -> dict[str, set[str]]:
        """The options read for each block; under "", those in templates that any block may include."""
        assert self.env.loader
        read: dict[str, set[str]] = {}
        for template in self._templates:
            source, block = (
                self.env.loader.get_source(self.env, template)[0],
                _BLOCK_TEMPLATE.search(template),
            )
            uses = [*_READS_OPTION.findall(source), *(use[::-1] for use in _TESTS_OPTION.findall(source))]
            for of_illustration, option in uses:
                read.setdefault("illustration" if of_illustration else block[1] if block else "", set()).add(
                    option
                )
        return read

    def owner(self, option: str, name: str) -> str:
        """Whose option the template of this block reads: its own, its illustration's, or nobody's."""
        return next((each for each in (name, "illustration") if option in self._read.get(each, ())), "")

    def check(self, renderer: PageRenderer, node: Node) -> None:
        valid = list(_OPTIONS.get(node.name, ()))
        if node.attrs.keys() - valid:
            valid += sorted({*self._read.get(node.name, ()), *self._read.get("", ())} - set(valid))
        # A template that loops over its options takes them all.
        for option in () if {"items", "keys"} & set(valid) else node.attrs:
            if option not in valid:
                message = f"The block '{node.name}' has no option '{option}'. {suggest(option, valid)}"
                raise BookError(message, renderer.where(node.line_of(option)))
        for first in node.children[:1]:
            words = first.children[0].text if first.kind == "paragraph" and first.children else ""
            if first.line == node.line + len(node.attrs) + 1 and (key := words.partition(": ")[0]) in valid:
                raise BookError(f"Indent the option '{key}' by four spaces.", renderer.where(first.line))


def _admonition(renderer: PageRenderer, node: Node, scope: Scope | None) -> str:
    kinds = node.attrs.get("type") or (node.name if node.name in ADMONITIONS else "note")
    kind, title = kinds.split()[0], renderer.inline(node.text, node.line, scope)
    if not title and renderer.is_true(node, "titled", True):
        word = "details" if node.name == "details" and "type" not in node.attrs else kind
        title = Markup.escape(renderer.word(word) if word in (*ADMONITIONS, "details") else word.capitalize())
    folded, is_open = node.name == "details", renderer.is_true(node, "open")
    return renderer.fill_block(
        replace(node, name="admonition"), scope, title=title, kind=kinds, folded=folded, open=is_open
    )


def _foreign(renderer: PageRenderer, node: Node, scope: Scope | None, known: list[str]) -> str:
    """A kind that only another site's configuration knows is a note, as an unknown `!!!` kind is."""
    from difflib import get_close_matches

    meant = get_close_matches(node.name, known, n=1, cutoff=0.8)
    message = f"There is no block '{node.name}'."
    own = f"A block of your own needs templates/blocks/{node.name}.html."
    # Here a slip of the pen would lose a figure, or show an answer or a branch that should be hidden.
    if scope or meant == ["illustration"] or re.fullmatch(r"[\w.]+:[^\W\d]\w*", node.text):
        raise BookError(f"{message} {suggest(node.name, known)} {own}")
    if meant:
        renderer.warn(f"{message} Did you mean '{meant[0]}'? It is shown as a note. {own}", node.line)
    name = "details" if node.name.startswith("details-") else "admonition"
    attrs = {"type": node.name.removeprefix("details-")} | node.attrs
    return _admonition(renderer, replace(node, name=name, attrs=attrs), scope)


def block(renderer: PageRenderer, node: Node, scope: Scope | None) -> str:
    catalogue, name = renderer.book.catalogue, node.name
    if name in _MISPLACED:
        raise BookError(f"'/// {name}' {_MISPLACED[name]}. Is a '///' above it missing, or one too many?")
    built_in = [*_OPTIONS, *_INNER, *_MISPLACED, "tab"]
    if name not in catalogue.names and name not in built_in:
        return _foreign(renderer, node, scope, sorted({*catalogue.names, *built_in}))
    catalogue.check(renderer, node)
    if name == "illustration":
        return illustrations.illustration(renderer, node)
    if name == "predict":
        return illustrations.predict(renderer, node, scope)
    if name in _INNER:
        if not scope:
            raise BookError(
                f"'/// {name}' stands inside an illustration. Is there one '///' too many above it?"
            )
        return _INNER[name](renderer, node, scope)
    if name in ("admonition", "details") or name not in catalogue.names:
        return _admonition(renderer, node, scope)
    return renderer.fill_block(node, scope, open=name == "fold" and renderer.is_true(node, "open"))


def tabs(renderer: PageRenderer, node: Node, scope: Scope | None) -> str:
    selected = next((tab for tab in node.children if renderer.is_true(tab, "select")), node.children[0])
    written = [
        (
            renderer.inline(tab.text, tab.line, scope),
            Markup(renderer.html(tab.children, scope)),
            tab is selected,
        )
        for tab in node.children
    ]
    return renderer.fill("_tabs", scope, id=renderer.book.label_index.ids[node], tabs=written)
