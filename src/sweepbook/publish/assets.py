"""The files that pages refer to, named by their content so that no browser pairs a new page with old data."""

import hashlib
import json
import re
import zlib
from collections.abc import Iterable, Mapping, MutableMapping
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property
from pathlib import Path

from jinja2 import Environment

PACKAGE = Path(__file__).parents[1]
VENDOR = PACKAGE / "vendor"
SCRIPTS = VENDOR / "script"
STYLES = PACKAGE / "assets" / "style"
PRINT_ASSETS = PACKAGE / "assets" / "print"
FAMILIES = {"serif": "Source Serif 4", "sans": "Source Sans 3"}
_FONT_FILE = re.compile(r".*?-\d-(?P<script>.+)-(?P<weight>\d00)-(?P<style>\w+)\.woff2")
_KATEX_FONT = re.compile(r"src:url\(fonts/([\w-]+\.woff2)\)[^;}]*")
_ASCII = bytes(range(128))
_COMMENT = re.compile(r"^\s*/\*(?:(?!\*/).)*\*/\s*?$|^[ \t]+", re.MULTILINE | re.DOTALL)


def content_hash(*parts: bytes) -> str:
    """A short hash of some bytes, for a file's name or a memo's key."""
    hashed = hashlib.sha256()
    for part in parts:
        hashed.update(part)
    return hashed.hexdigest()[:12]


def zipped_sizes(files: Mapping[str, bytes], known: MutableMapping[str, str]) -> dict[str, int]:
    """Each file's size under gzip. `known` keeps sizes between builds."""
    keys = {name: content_hash(content) for name, content in files.items()}
    new = {key: files[name] for name, key in keys.items() if key not in known}
    with ThreadPoolExecutor() as threads:
        known.update(
            zip(new, threads.map(lambda data: str(len(zlib.compress(data))), new.values()), strict=True)
        )
    return {name: int(known[key]) for name, key in keys.items()}


def _joined(files: Iterable[Path]) -> str:
    """Our own styles as one text, less indentation and the comments that fill whole lines."""
    return _COMMENT.sub("", "\n".join(file.read_text(encoding="utf-8") for file in files))


def script_text(folder: str) -> str:
    """One folder of assets/script as one script. Modules would not load from file://."""
    return (SCRIPTS / f"{folder}.js").read_text(encoding="utf-8")


@cache
def _ranges(family: str) -> dict[str, str]:
    ranges: dict[str, str] = json.loads((VENDOR / family / "unicode.json").read_bytes())
    # The fonts have ¹²³ but no ⁴⁵⁶, and an exponent should not mix two faces.
    return {**ranges, "latin": ranges["latin"].replace("U+0000-00FF", "U+0000-00B1,U+00B4-00B8,U+00BA-00FF")}


def _covers(ranges: str, characters: set[str]) -> bool:
    spans = [[int(end, 16) for end in span[2:].split("-")] for span in ranges.split(",")]
    return any(span[0] <= ord(character) <= span[-1] for character in characters for span in spans)


class Assets:
    """Collects a site's shared files. A method adds what it needs and returns a URL from the root."""

    def __init__(self, env: Environment) -> None:
        self.env = env
        self.files: dict[str, bytes] = {}

    def add(self, name: str, content: bytes, folder: str = "assets") -> str:
        stem, _, suffix = name.rpartition(".")
        url = f"{folder}/{stem}.{content_hash(content)}.{suffix}"
        self.files[url] = content
        return url

    def _beside(self, file: Path) -> str:
        """Add a font, and its licence, for a style sheet in the same folder."""
        self.files[f"assets/licences/{file.parent.name}.txt"] = next(
            file.parent.glob("LICENSE*")
        ).read_bytes()
        return self.add(file.name, file.read_bytes()).removeprefix("assets/")

    @cached_property
    def scripts(self) -> dict[str, str]:
        """By folder: `page`, which every page loads, and those that it loads when they are needed."""
        folders = sorted(file.stem for file in SCRIPTS.glob("*.js"))
        return {name: self.add(f"{name}.js", script_text(name).encode()) for name in folders}

    @cached_property
    def plotly(self) -> str:
        """The part of Plotly that draws marks."""
        return self.add("plotly-marks.js", (VENDOR / "plotly-marks" / "plotly-marks.min.js").read_bytes())

    @cached_property
    def maths_style(self) -> str:
        def source(found: re.Match[str]) -> str:
            return f'font-display:swap;src:url({self._beside(VENDOR / "katex" / found[1])}) format("woff2")'

        css = (
            (VENDOR / "katex" / "katex.min.css")
            .read_text(encoding="utf-8")
            .replace("font-display:block;", "")
        )
        return self.add("maths.css", _KATEX_FONT.sub(source, css).encode())

    def style(self, template: str, sheets: Iterable[Path], texts: Iterable[bytes], **context: object) -> str:
        """A template around our own `sheets`, with the fonts for the scripts of `texts`, in UTF-8."""
        characters = set(b"".join(text.translate(None, _ASCII) for text in texts).decode())
        faces = []
        for family, name in FAMILIES.items():
            for file in sorted((VENDOR / family).glob("*.woff2")):
                face = next(_FONT_FILE.finditer(file.name)).groupdict()
                ranges = _ranges(family)[face["script"]]
                if face["script"] == "latin" or _covers(ranges, characters):
                    faces.append({**face, "family": name, "ranges": ranges, "url": self._beside(file)})
        css = self.env.get_template(template).render(context, faces=faces, sheets=_joined(sheets))
        return self.add("book.css", css.encode())
