"""A cell's options, from Jupyter's tags and metadata, MyST's option lines, and Quarto's `#|` comments."""

import re
from collections.abc import Mapping
from typing import Any

from sweepbook.errors import BookError, Where
from sweepbook.prose.notebook import CellOptions, Visibility

_COMMENTS = re.compile(r"\n*(?:#[ ]?\|.*(?:\n|$))+")
_COLON_LINES = re.compile(r"\n*(?::[\w-]+:.*(?:\n|$)(?::?[ \t]+\S.*(?:\n|$))*)+")
_YAML_BLOCK = re.compile(r"\n*---[ \t]*\n((?:.*\n)*?)---[ \t]*(?:\n|$)")
_NO = ("false", "no", "off")
_CONDITIONS = ("profile", "when-profile", "unless-profile")
_PAGE_OPTIONS = ("echo", "output", "include", "eval", "error", "warning", "code-fold", "code-summary")


def within(tree: Any, *keys: str) -> Any:
    """What nested mappings hold under these keys, or None."""
    for key in keys:
        tree = tree.get(key) if isinstance(tree, Mapping) else None
    return tree


def table(tree: Any, *keys: str) -> dict[str, Any]:
    found = within(tree, *keys)
    return dict(found) if isinstance(found, Mapping) else {}


def is_off(value: object) -> bool:
    return str(value).lower() in _NO


def _is_on(value: object) -> bool:
    return bool(value) and not is_off(value)


def _loaded(text: str, where: Where) -> dict[str, Any]:
    import yaml

    try:
        given = yaml.safe_load(text) or {}
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        problem = getattr(error, "problem", error)
        raise BookError(
            f"This cell's options are not valid YAML: {problem}. Quote any text that holds a colon.",
            where,
        ) from None
    if not isinstance(given, dict):
        raise BookError("Write this cell's options as 'name: value', with a space after the colon.", where)
    return given


def split_options(source: str, where: Where, *, is_directive: bool = False) -> tuple[dict[str, Any], str]:
    """The options at the top of a cell, and the code after them. Only a MyST directive takes MyST's."""
    given: dict[str, Any] = {}
    if is_directive and (found := _YAML_BLOCK.match(source)):
        given, source = _loaded(found[1], where), source[found.end() :]
    elif is_directive and (found := _COLON_LINES.match(source)):
        # A caption on such a line is plain text, which need not be YAML.
        text = re.sub(r"(?m)^(caption|alt): +(.*)", r"\1: |-\n  \2", re.sub(r"(?m)^:", "", found[0]))
        given, source = _loaded(text, where), source[found.end() :]
    if found := _COMMENTS.match(source):
        text = re.sub(r"(?m)^# ?\| ?", "", found[0])
        # nbdev writes words without a colon, such as `#| hide`.
        text = re.sub(r"(?m)^(\w+)(?: [\w. ]*)?$", r"\1: true", text)
        given, source = given | _loaded(text, where), source[found.end() :]
    return given, source.lstrip("\n")


def page_options(meta: Mapping[str, Any]) -> dict[str, Any]:
    """The options that front matter gives to every cell of its page."""
    given = {**meta, **table(meta, "format", "html"), **table(meta, "execute")}
    myst = table(meta, "mystnb")
    options = {key: given[key] for key in _PAGE_OPTIONS if key in given and not isinstance(given[key], dict)}
    options |= {key: myst[key] for key in ("remove_code_source", "remove_code_outputs") if key in myst}
    options |= {"error": True} if myst.get("execution_allow_errors") else {}
    return options | ({"widget_states": meta["widget_states"]} if "widget_states" in meta else {})


def page_executes(meta: Mapping[str, Any]) -> bool | None:
    """Whether the front matter says that the page's cells run, or None if it does not say."""
    given = within(meta, "execute", "enabled") if table(meta, "execute") else meta.get("execute")
    if is_off(within(meta, "mystnb", "execution_mode")) or within(meta, "nbsphinx", "execute") == "never":
        return False
    return None if given is None else not is_off(given)


def _texts(value: object) -> list[str]:
    return [str(each) for each in value] if isinstance(value, list) else [str(value)] if value else []


def _visibility(removed: object, hidden: object) -> Visibility:
    return "removed" if removed else "hidden" if hidden else "shown"


def cell_options(given: Mapping[str, Any], where: Where) -> CellOptions:
    """`given` is the cell's metadata together with its option lines."""
    given = {**given, **table(given, "mystnb"), **table(given, "sweepbook")}
    given = {str(key).lower().replace("_", "-"): value for key, value in given.items()}
    listed = ",".join(_texts(given.get("tags"))).lower().replace("_", "-")
    tags = {tag.removesuffix("s") for tag in re.split(r"[\s,]+", listed)}

    def on(*keys: str) -> bool:
        return any(_is_on(given.get(key)) for key in keys)

    def off(key: str) -> bool:
        return is_off(given.get(key))

    def text(*keys: str) -> str:
        return next((str(given[key]) for key in keys if given.get(key)), "")

    stops, states = given.get("stops", {}), given.get("widget-states", 0)
    if not isinstance(stops, dict):
        raise BookError("'stops' names controls and their stops, as in '#| stops: {n: [1, 2, 5]}'.", where)
    if "widget-states" in given and (type(states) is not int or states < 1):
        raise BookError(f"'widget_states' is a whole number from 1 up, not '{states}'.", where)
    is_folded = (
        (on("code-fold") and given["code-fold"] != "show")
        or on("hide-input")
        or within(given, "jupyter", "source_hidden")
        or given.get("cellview") == "form"
    )
    return CellOptions(
        whole=_visibility(
            "remove-cell" in tags or off("include") or on("hide") or given.get("nbsphinx") == "hidden",
            "hide-cell" in tags,
        ),
        input=_visibility(
            "remove-input" in tags or off("echo") or on("remove-code-source"),
            "hide-input" in tags or is_folded,
        ),
        output=_visibility(
            "remove-output" in tags or off("output") or on("remove-code-outputs"),
            "hide-output" in tags or within(given, "jupyter", "outputs_hidden"),
        ),
        removed_streams=frozenset(
            stream
            for stream in ("stdout", "stderr")
            if f"remove-{stream}" in tags or (stream == "stderr" and off("warning"))
        ),
        runs=not ("skip-execution" in tags or off("eval")),
        may_fail="raises-exception" in tags or on("error"),
        prints_markdown=given.get("output") == "asis",
        fold_title=text("code-summary", "code-prompt-show"),
        label=text("label", "name") or str(within(given, "figure", "name") or ""),
        captions=tuple(
            _texts(given.get("fig-cap") or given.get("caption") or within(given, "figure", "caption"))
        ),
        table_caption=text("tbl-cap"),
        alt=text("fig-alt", "alt") or str(within(given, "image", "alt") or ""),
        stops={str(name): value for name, value in stops.items()},
        widget_states=states,
        conditions={key: ", ".join(_texts(given[key])) for key in _CONDITIONS if key in given},
    )
