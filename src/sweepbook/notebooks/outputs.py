"""What a cell or a widget shows, as plain data: from Jupyter's bundles of MIME types, live or stored."""

import base64
import binascii
import json
import mimetypes
import re
import zlib
from collections.abc import Iterable, Iterator, Mapping
from io import BytesIO
from itertools import groupby
from typing import Any, Literal, NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from sweepbook.prose.notebook import made_url

Files = dict[str, bytes]
"""The pictures and sounds that outputs name, by their URL."""

MOST_CHARACTERS = 100_000
"""A longer text is cut in the middle, since a page must stay light enough for a phone."""
PLOTLY = "application/vnd.plotly.v1+json"
MARKUP_TYPES = ("text/html", "text/markdown", "text/latex", PLOTLY)
_WIDGET = "application/vnd.jupyter.widget-view+json"
IMAGE_SUFFIXES = {
    "image/svg+xml": ".svg",
    "image/png": ".png",
    "image/jpeg": ".jpg",
    "image/gif": ".gif",
    "image/webp": ".webp",
}
_TEXTS: dict[str, "Kind"] = {"text/markdown": "markdown", "text/latex": "latex"}
_SOUNDS = {"audio/wav": ".wav", "audio/x-wav": ".wav", "audio/mp3": ".mp3"}
_ESCAPES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff]")
_ADDRESS = re.compile(r" at 0x[0-9A-Fa-f]{6,}(?=[>;,])")
_DATA_URL = re.compile(r"data:([\w/+.-]+)[^,]*;base64,(.*)", re.DOTALL)
_STYLED_TABLE = re.compile(r'<table id="(T_[0-9a-f]{5})"')
_ICONS = {
    "minus": "−",
    "fast-backward": "|◂◂",
    "step-backward": "|◂",
    "play fa-flip-horizontal": "◂",
    "pause": "‖",
    "play": "▸",
    "step-forward": "▸|",
    "fast-forward": "▸▸|",
    "plus": "+",
}
_FIRST_FRAME = re.compile(r'frames\[0\] = "(data:[^"]*)"')
_DRAWN = "img, svg, canvas, audio, video, iframe, embed, object, hr, div[id]"

Kind = Literal[
    "stdout",
    "stderr",
    "text",
    "error",
    "html",
    "markdown",
    "latex",
    "image",
    "figure",
    "plotly",
    "widget",
    "word",
]


class Output(NamedTuple):
    """One thing shown.

    The `text` of an image is its URL, and so is that of a figure, which matplotlib drew; `size` is then in
    CSS pixels. That of a widget is its position among the notebook's, and that of a word is a key of `WORDS`.
    """

    kind: Kind
    text: str
    alt: str = ""
    size: tuple[int, ...] = ()


def add_file(files: Files, content: bytes, suffix: str) -> str:
    files[url := made_url(content, suffix)] = content
    return url


def _as_on_a_terminal(text: str) -> str:
    """Text without colour codes, in which a carriage return starts its line again."""
    lines = _ESCAPES.sub("", text).split("\n")
    text = "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in lines).rstrip()
    if len(text) <= MOST_CHARACTERS:
        return text
    half = MOST_CHARACTERS // 2
    return f"{text[:half].rsplit(chr(10), 1)[0]}\n⋮\n{text[-half:].split(chr(10), 1)[-1]}"


def tidied(outputs: Iterable[Output]) -> list[Output]:
    """Each stream's pieces joined, and text without what changes from run to run or only a terminal reads."""
    joined = []
    for kind, group in groupby(outputs, key=lambda output: output.kind):
        run = list(group)
        pieces = [Output(kind, "".join(o.text for o in run))] if kind in ("stdout", "stderr") else run
        for output in pieces:
            if kind not in ("stdout", "stderr", "text", "error"):
                joined.append(output)
            elif text := _as_on_a_terminal(_ADDRESS.sub("", output.text)):
                joined.append(Output(kind, text))
    return joined


def _mend_animation(body: LexborNode, first_frame: str) -> None:
    """matplotlib's player has no picture until its script runs, and fetches its icons from another host."""
    for node in body.css(".animation > img"):
        node.attrs["src"], node.attrs["alt"] = first_frame.replace("\\\n", ""), ""
    for node in body.css("link[href*='font-awesome']"):
        node.decompose()
    for node in body.css(".anim-buttons i.fa"):
        node.replace_with(_ICONS.get((node.attrs["class"] or "").removeprefix("fa fa-"), "•"))


def html_output(html: str, files: Files) -> list[Output]:
    """Balanced HTML whose style stays within outputs, and whose embedded media are files of their own."""
    if styled := _STYLED_TABLE.search(html):
        # pandas draws this id at random.
        html = html.replace(styled[1], f"T_{zlib.crc32(html.replace(styled[1], '').encode()):08x}")
    body = LexborHTMLParser(f"<body>{html}").body
    assert body
    if frame := _FIRST_FRAME.search(html):
        _mend_animation(body, frame[1])
    for node in body.css("[src^='data:']"):
        if found := _DATA_URL.fullmatch(node.attrs["src"] or ""):
            suffix = _SOUNDS.get(found[1]) or mimetypes.guess_extension(found[1]) or ""
            try:
                node.attrs["src"] = "/" + add_file(files, base64.b64decode(found[2]), suffix)
            except binascii.Error:
                node.decompose()
    for node in body.css("audio"):
        node.attrs["preload"] = "metadata"
    for node in body.css("table.dataframe[border]"):
        del node.attrs["border"]
    for node in body.css("style"):
        if "<svg" not in html:
            node.inner_html = f".html-output {{{node.text()}}}"
    cleaned, is_drawn = (body.inner_html or "").strip(), bool(body.css_first(_DRAWN))
    body.strip_tags(["script", "style"])
    # Style or script alone is meant for Jupyter's own page.
    return [Output("html", cleaned)] if is_drawn or body.text().strip() else []


def _image(mime: str, data: str | bytes, bundle: Mapping[str, Any], metadata: Any, files: Files) -> Output:
    if mime == "image/svg+xml":
        content, natural = data.encode() if isinstance(data, str) else data, None
    else:
        from PIL import Image  # Most notebooks show no image of this kind.

        content = base64.b64decode(data) if isinstance(data, str) else data
        with Image.open(BytesIO(content)) as image:
            natural = image.size
    given = {**metadata, **metadata.get(mime, {})}
    width, height = (int(given[key]) if str(given.get(key)).isdigit() else 0 for key in ("width", "height"))
    size: tuple[int, ...] = ()
    if natural:
        scale = width / natural[0] or height / natural[1] or 1
        size = round(natural[0] * scale), round(natural[1] * scale)
    is_figure = re.match(r"<(?:matplotlib\.figure\.)?Figure\b", str(bundle.get("text/plain")))
    url = add_file(files, content, IMAGE_SUFFIXES[mime])
    return Output("figure" if is_figure else "image", url, str(given.get("alt") or ""), size)


def from_bundle(bundle: Mapping[str, Any], metadata: Mapping[str, Any], files: Files) -> list[Output]:
    """The richest form that a static page can show."""
    if PLOTLY in bundle:
        return [Output("plotly", json.dumps(bundle[PLOTLY]))]
    if _WIDGET not in bundle:
        if "text/html" in bundle:
            return html_output(bundle["text/html"], files)
        for mime, kind in _TEXTS.items():
            if mime in bundle:
                return [Output(kind, bundle[mime])]
    for mime in IMAGE_SUFFIXES:
        if mime in bundle:
            return [_image(mime, bundle[mime], bundle, metadata, files)]
    if _WIDGET in bundle:
        return [Output("word", "widget_not_run")]
    if "application/json" in bundle:
        return [Output("text", json.dumps(bundle["application/json"], indent=2, ensure_ascii=False))]
    if "application/javascript" in bundle or "text/plain" not in bundle:
        return []
    return [Output("text", bundle["text/plain"])]


def plotly_figure(output: Output) -> dict[str, Any]:
    figure = json.loads(output.text)
    return {"data": [], **{key: figure[key] for key in ("data", "layout", "frames") if key in figure}}


def from_stored(stored: Iterable[Mapping[str, Any]], files: Files) -> Iterator[Output]:
    """The outputs that nbformat describes. Of an error, the traceback is left out: it names private paths."""
    for output in stored:
        if output["output_type"] == "stream":
            yield Output("stderr" if output.get("name") == "stderr" else "stdout", output["text"])
        elif output["output_type"] == "error":
            yield Output("error", f"{output['ename']}: {output['evalue']}".removesuffix(": "))
        else:
            yield from from_bundle(output["data"], output.get("metadata") or {}, files)


def printed_text(outputs: Iterable[Output]) -> str:
    """What outputs say, for the regression table. It has no pictures, sounds or error stream."""
    texts = []
    for kind, text, *_ in outputs:
        if kind == "html":
            page = LexborHTMLParser(text)
            page.strip_tags(["script", "style", "audio", "video"])
            texts.append(" ".join(page.text(separator=" ").split()))
        elif kind == "word":
            texts.append(f"({text.replace('_', ' ')})")
        elif kind in ("stdout", "text", "error", "markdown", "latex"):
            texts.append(text)
    return "\n".join(filter(None, texts))
