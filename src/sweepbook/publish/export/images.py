"""An author's images, in forms that every e-book reader must support."""

import re
from io import BytesIO
from pathlib import Path
from xml.dom import minidom
from xml.parsers.expat import ExpatError

from PIL import Image

_SUFFIXES = {"PNG": "png", "JPEG": "jpg", "MPO": "jpg", "GIF": "gif"}
_DOCTYPE = re.compile(rb"<!DOCTYPE[^>\[]*>")
_PATH_WITHOUT_DATA = re.compile(rb"<path(?![^>]*\sd=)\b")


def valid_svg(svg: bytes) -> bytes:
    """EPUB allows no DOCTYPE, and wants `d` even on the empty path that matplotlib draws for a space."""
    return _PATH_WITHOUT_DATA.sub(b'<path d=""', _DOCTYPE.sub(b"", svg))


def portable(path: Path) -> tuple[str, bytes] | None:
    """The suffix that the content deserves, and the content; or None if it is no image that we can read."""
    try:
        if path.suffix.lower() == ".svg":
            # Parsing settles the encoding, and the entities that Illustrator declares in its DOCTYPE.
            root = minidom.parse(str(path)).documentElement
            return ("svg", valid_svg(root.toxml("utf-8"))) if root else None
        with Image.open(path) as image:
            if image.format in _SUFFIXES:
                return _SUFFIXES[image.format], path.read_bytes()
            image.convert("RGBA").save(converted := BytesIO(), "PNG")
            return "png", converted.getvalue()
    except (OSError, ValueError, ExpatError, Image.DecompressionBombError):
        return None
