"""KaTeX's MathML, adapted to e-book readers and read out as plain text."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from html import escape
from itertools import pairwise, takewhile, zip_longest
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from selectolax.lexbor import LexborHTMLParser, LexborNode

_NAMESPACE = "http://www.w3.org/1998/Math/MathML"
_TOKENS = ("mi", "mn", "mo", "mtext")
_RELATIONS = set("=≈<>≤≥≠≡∼≃→⇒⇔⟹⟺")
_BRACKETS = dict.fromkeys("([{⟨", 1) | dict.fromkeys(")]}⟩", -1)
_FITS_A_LINE = 20  # Characters.
_SCRIPTS = {
    "^": dict(zip("0123456789+−()n′", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿ′", strict=True)),
    "_": dict(zip("0123456789+−()", "₀₁₂₃₄₅₆₇₈₉₊₋₍₎", strict=True)),
}


def _edited(html: str, selector: str, edit: Callable[[LexborNode], object]) -> str:
    body = LexborHTMLParser(html).body
    assert body
    for node in body.css(selector):
        edit(node)
    return body.inner_html or ""


def without_source(html: str) -> str:
    """A typeset formula less the TeX that KaTeX attaches to it."""
    return _edited(html, "annotation", LexborNode.decompose)


def with_row_numbers(html: str, numbers: Sequence[str]) -> str:
    """Fill the cells that KaTeX leaves empty for a style sheet to number."""
    waiting = iter(numbers)

    def fill(cell: LexborNode) -> None:
        del cell.attrs["class"]
        cell.inner_html = f"<mtext>{escape(next(waiting, ''))}</mtext>"

    return _edited(html, "mtd.mml-eqn-num", fill)


def _styled(letter: str, variant: str) -> str:
    """The Unicode letter that a `mathvariant` stands for."""
    name = re.sub(r"^(LATIN|GREEK) | LETTER", "", unicodedata.name(letter, ""))
    style = variant.upper().replace("BOLD-SANS-SERIF", "SANS-SERIF-BOLD").replace("-ITALIC", " ITALIC")
    style = style.replace("-BOLD", " BOLD").replace("BOLD-", "BOLD ")
    # A few letters were encoded before the rest of their alphabets, under older names.
    for candidate in (f"MATHEMATICAL {style} {name}", f"{style.replace('FRAKTUR', 'BLACK-LETTER')} {name}"):
        try:
            return unicodedata.lookup(candidate)
        except KeyError:
            continue
    return letter


def _as_element(node: LexborNode) -> Element:
    element = Element(node.tag or "", {key: value or "" for key, value in node.attributes.items()})
    element.extend([_as_element(child) for child in node.iter()])
    element.text = node.text(deep=False) or None
    return element


def _parsed(html: str) -> Element:
    """The first `<math>` in some HTML."""
    found = LexborHTMLParser(html).css_first("math")
    return _as_element(found) if found else Element("math")


def _space(parent: Element) -> None:
    """Readers would set |k| as "| k |", and sin πx as "sinπx"."""
    for sign, following in zip_longest(parent, parent[1:]):
        if sign.tag == "mo" and sign.text in ("∣", "∥") and sign.get("stretchy") == "false":
            sign.attrib |= {"lspace": "0em", "rspace": "0em"}
        elif sign.text == "\u2061" and following is not None and following.tag != "mo":
            sign.set("rspace", "0.1667em")


def _lower_primes(element: Element) -> None:
    """A font's prime is small and raised already, and few readers undo that when it is a superscript."""
    if element.tag not in ("msup", "msubsup"):
        return
    base, *below, above = element
    signs = list(above) if above.tag == "mrow" else [above]
    if not (count := len(list(takewhile(lambda sign: sign.text == "′", signs)))):
        return
    primed, rest = Element("mrow"), Element("mrow")
    primed.append(base)
    SubElement(primed, "mo", lspace="0em", rspace="0em").text = {2: "″", 3: "‴"}.get(count, "′" * count)
    rest.extend(signs[count:])
    if not len(rest):
        element.tag = "msub" if below else "mrow"
    element[:] = [primed, *below, *([rest] if len(rest) else [])]


def _breaks(row: Element) -> list[int]:
    """Where a display may break: after a `\\quad`, and before each relation but a statement's first."""
    places, depth, has_relation = [], 0, False
    for place, (before, part) in enumerate(pairwise(row), 1):
        depth += _BRACKETS.get(before.text or "", 0)
        is_relation = part.tag == "mo" and part.text in _RELATIONS and not depth
        if before.tag == "mspace" and before.get("width") in ("1em", "2em") and not depth:
            places.append(place)
            has_relation = False
        elif is_relation and has_relation and before.text not in _RELATIONS:
            places.append(place)
        has_relation |= is_relation
    return places


def _pieces(root: Element) -> list[Element]:
    """A long display as several formulas, which wrap as words do, since readers break no MathML."""
    row = root.find("semantics/mrow")
    if root.get("display") != "block" or row is None or len("".join(row.itertext())) <= _FITS_A_LINE:
        return [root]
    if not (places := _breaks(row)):
        return [root]
    pieces = []
    for start, end in pairwise([0, *places, len(row)]):
        pieces.append(piece := Element("math", displaystyle="true"))
        piece.extend(row[start:end])
        piece[0].attrib |= {"form": "infix"} if piece[0].text in _RELATIONS else {}
    return pieces


def for_readers(html: str) -> str:
    """The `<math>` element alone, valid for EPUB, with styled letters that need no `mathvariant`."""
    root = _parsed(html)
    pieces = _pieces(root)
    written = "".join(map(_for_readers, pieces))
    return f'<span class="formula-pieces">{written}</span>' if len(pieces) > 1 else written


def _for_readers(root: Element) -> str:
    root.set("alttext", _read(root).strip() or " ")
    for element in list(root.iter()):
        element[:] = [child for child in element if child.get("class") != "mtr-glue"]
        _space(element)
        _lower_primes(element)
        variant = element.get("mathvariant", "normal")
        if element.tag in _TOKENS and len(element):
            element.tag = "mrow"
            element.attrib.clear()
        elif element.tag == "mtd":
            element.attrib.pop("width", None)
        elif element.tag == "mtable" and not element.get("columnalign", "-"):
            del element.attrib["columnalign"]
        elif element.tag in _TOKENS and variant != "normal" and element.text:
            element.text = "".join(_styled(letter, variant) for letter in element.text)
            del element.attrib["mathvariant"]
    root.set("xmlns", _NAMESPACE)
    return ElementTree.tostring(root, encoding="unicode")


def _grouped(text: str) -> str:
    return text if re.fullmatch(r"[\w.]*|.|\([^()]*\)", text) else f"({text})"


def _script(sign: str, text: str) -> str:
    small = _SCRIPTS[sign]
    if all(letter in small for letter in text):
        return "".join(small[letter] for letter in text)
    return sign + (text if len(text) == 1 or text.isalpha() else f"({text})")


def _read(element: Element) -> str:
    if element.tag in ("annotation", "mphantom"):
        return ""
    parts = [_read(child) for child in element]
    match element.tag, parts:
        case "mo", [] if element.text and element.text in "=≈<>≤≥≠→×":
            return f" {element.text} "
        case "mfrac", [above, below]:
            return f"{_grouped(above)}/{_grouped(below)}"
        case "msqrt", _:
            return "√" + _grouped("".join(parts))
        case "mroot", [inner, degree]:
            return f"{_script('^', degree)}√{_grouped(inner)}"
        case "mover", [base, accent] if element.get("accent"):
            return base + {"^": "\u0302", "˙": "\u0307", "ˉ": "\u0304", "~": "\u0303"}.get(accent, accent)
        case "msup" | "mover", [base, above]:
            return base + _script("^", above)
        case "msub" | "munder", [base, below]:
            return base + _script("_", below)
        case "msubsup" | "munderover", [base, below, above]:
            return base + _script("_", below) + _script("^", above)
        case "mtable", _:
            return "; ".join(parts)
        case "mtr", _:
            return " ".join(parts)
        case "mspace", _:
            return " "
    return (element.text or "").replace("\u2061", " ") + "".join(parts)


def as_text(html: str) -> str:
    """A typeset formula on one line: `e^(−π²t) ≈ 0.139`."""
    return " ".join(_read(_parsed(html)).split())


def math_as_text(math: LexborNode) -> str:
    """The same for a `<math>` element."""
    return " ".join(_read(_as_element(math)).split())
