"""An author's images, in forms that every e-book reader must support."""

import re
from io import BytesIO
from xml.dom import minidom
from xml.parsers.expat import ExpatError

from PIL import Image

_SUFFIXES = {"PNG": "png", "JPEG": "jpg", "MPO": "jpg", "GIF": "gif"}
_DOCTYPE = re.compile(rb"<!DOCTYPE[^>\[]*>")
_PATH_WITHOUT_DATA = re.compile(rb"<path(?![^>]*\sd=)\b")


def valid_svg(svg: bytes) -> bytes:
    """EPUB allows no DOCTYPE, and wants `d` even on the empty path that matplotlib draws for a space."""
    return _PATH_WITHOUT_DATA.sub(b'<path d=""', _DOCTYPE.sub(b"", svg))


def portable(name: str, content: bytes) -> tuple[str, bytes] | None:
    """The suffix that the content deserves, and the content; or None if it is no image that we can read."""
    try:
        if name.lower().endswith(".svg"):
            # Parsing settles the encoding, and the entities that Illustrator declares in its DOCTYPE.
            root = minidom.parseString(content).documentElement
            return ("svg", valid_svg(root.toxml("utf-8"))) if root else None
        with Image.open(BytesIO(content)) as image:
            if image.format in _SUFFIXES:
                return _SUFFIXES[image.format], content
            image.convert("RGBA").save(converted := BytesIO(), "PNG")
            return "png", converted.getvalue()
    except (OSError, ValueError, ExpatError, Image.DecompressionBombError):
        return None
