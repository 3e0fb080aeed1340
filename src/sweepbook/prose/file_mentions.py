"""Finding which files a text names, whether it is Markdown, HTML, CSS or code."""

import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from html import unescape
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser

LONGEST_ADDRESS = 600
_ADDRESS_ATTRIBUTES = ("href", "src", "srcset", "poster", "data", "data-src", "content", "style")


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()


def _ends_with_path(text: str, path: str, joiners: str) -> bool:
    """Whether `text` ends with `path`, and that is not just the end of a longer one."""
    before = text[-len(path) - 1 : -len(path)]
    return text.endswith(path) and not (before and (before.isalnum() or before in joiners))


class FileMentions:
    """Looks for these files in texts. All paths start from one folder, and letter case does not count."""

    def __init__(self, files: Iterable[str]) -> None:
        self._by_name: dict[str, list[str]] = defaultdict(list)
        endings = set()
        for file in files:
            name = posixpath.basename(file)
            self._by_name[_folded(name)].append(file)
            endings.add(posixpath.splitext(name)[1] or name)
        self._lengths = sorted(set(map(len, self._by_name)), reverse=True)
        choices = "|".join(map(re.escape, sorted(endings)))
        self._ending = re.compile(rf"(?:{choices})(?![\w-]|\.\w)", re.IGNORECASE)

    def _mentions(self, text: str) -> Iterator[tuple[list[str], str]]:
        """For each mention, the files of that name and the decoded text that ends with it."""
        for ending in self._ending.finditer(text) if self._by_name else ():
            typed = text[max(ending.end() - LONGEST_ADDRESS, 0) : ending.end()]
            plain = _folded(re.sub(r"\\(?=[ _()])", "", unquote(unescape(typed)))).replace("\\", "/")
            for name in (plain[-length:] for length in self._lengths):
                # A name with no suffix may be a mere word, unless it is written as an address.
                is_address = "." in name or plain.removesuffix(name).endswith(("(", "/", '"', "'", "<"))
                if name in self._by_name and is_address and _ends_with_path(plain, name, "_-"):
                    yield self._by_name[name], plain
                    break

    @staticmethod
    def _reached(files: list[str], text: str, path: str) -> list[str]:
        """Those of `files` to which the address at the end of `text` leads from the file `path`."""

        def ways(file: str) -> tuple[str, ...]:
            relative = posixpath.relpath(f"/{file}", f"/{posixpath.dirname(path)}")
            return relative, f"./{relative}", f"/{file}"

        return [f for f in files if any(_ends_with_path(text, _folded(way), "_-./") for way in ways(f))]

    def exact(self, text: str, path: str) -> set[str]:
        """The files whose addresses stand in the text of the file `path`."""
        return {file for files, plain in self._mentions(text) for file in self._reached(files, plain, path)}

    def possible(self, text: str, path: str) -> set[str]:
        """As `exact`, but a name that leads nowhere may mean any file that bears it."""
        mentions = self._mentions(text)
        return {file for files, plain in mentions for file in self._reached(files, plain, path) or files}

    def addressed(self, text: str, url: str, site_url: str) -> set[str]:
        """The files that a finished page or style sheet links to or loads, not those it only speaks of."""
        if not self._ending.search(text):
            return set()
        if url.endswith(".html"):
            tree = LexborHTMLParser(text)
            addresses = [node.text() for node in tree.css("script:not([type$=json]), style")]
            for name in _ADDRESS_ATTRIBUTES:
                addresses += [f'"{node.attrs[name]}"' for node in tree.css(f"[{name}]")]
            text = "\n".join(addresses)
        return self.exact(text.replace(site_url, "/") if site_url else text, url)
