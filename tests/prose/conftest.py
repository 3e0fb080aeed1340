"""Renders small books in memory, with plain stand-ins for the templates that draw."""

import math
import textwrap
from xml.etree import ElementTree

import jinja2
import pytest

from sweepbook import Checkbox, Choice, Slider, Tex, Value, View, illustration
from sweepbook.errors import BookError
from sweepbook.prose import Typesetter, read_manuscript, render_book
from sweepbook.prose.markup import plain_text
from sweepbook.prose.normalize_html import normalized_html
from sweepbook.publish.export.epub import EpubBook
from sweepbook.publish.export.pdf import PdfBook
from sweepbook.publish.pages import WEB
from sweepbook.publish.templating import environment
from sweepbook.settings import Settings
from sweepbook.sweep.run import sweep

MEDIA = {"web": WEB, "epub": EpubBook.medium, "pdf": PdfBook.medium}
PLAIN = {
    "controls": '<form class="controls"></form>',
    "figure": '<figure>{{ body }}<div class="alt" title="{{ alt_text }}">{{ alt }}</div></figure>',
}


@illustration(
    "cooling",
    t=Slider(0, 0.4, step=0.1, default=0.2),
    mode=Choice({1: "slow", 2: "fast"}),
    loud=Checkbox(),
    drop=Value("Drop <b> & fall", unit="K"),
)
def cooling(t, mode, loud):
    kept = math.exp(-((mode * math.pi) ** 2) * t)
    values = {
        "kept": kept,
        "drop": kept - 1,
        "regime": "start" if t == 0 else "warm" if kept > 0.1 else "cold",
        "cooled": t > 0,
        "law": Tex("x" if mode == 1 else "x + y^2"),
        "risky": Tex(r"\frac{1}{t}" if t else r"\frac{"),
        "note": "a < b & c_1 </script> $\\x{",
    }
    return View(values=values, claims={"Never <hot>": kept <= 1, "Cools": kept < 1 if t else None})


@pytest.fixture(scope="session")
def sweeps():
    return {"heat:cooling": sweep(cooling)}


@pytest.fixture(scope="session")
def typesetter():
    return Typesetter({"RR": r"\mathbb{R}", r"\norm": r"\lVert #1\rVert"}, {})


@pytest.fixture
def book(tmp_path_factory, sweeps, typesetter):
    """Files under content/ (or beside it, with ../) to rendered pages."""

    def render(files, medium="web", link=None, **settings):
        root = tmp_path_factory.mktemp("book")
        (root / "content").mkdir()
        for name, text in files.items():
            path = (root / "content" / name).resolve()
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).lstrip("\n").encode())
        env = environment(root, Settings(**settings))
        plain = {
            f"{folder}blocks/{name}.html": text for name, text in PLAIN.items() for folder in ("", "print/")
        }
        for name in ("fold", "predict", "question", "readouts"):
            plain[f"print/blocks/{name}.html"] = f'{{% include "blocks/{name}.html" %}}'
        env.loader = jinja2.ChoiceLoader([jinja2.DictLoader(plain), env.loader])
        return render_book(
            read_manuscript(root, Settings(**settings)), sweeps, env, typesetter, MEDIA[medium], link
        )

    return render


@pytest.fixture
def page(book):
    return lambda text, medium="web": book({"index.md": text}, medium)[0]


@pytest.fixture
def dom(page):
    """A page, or the Markdown of one, as elements."""

    def parsed(given, medium="web"):
        html = (page(given, medium) if isinstance(given, str) else given).html
        html = normalized_html(str(html), strict=True).replace(
            ' xmlns="http://www.w3.org/1998/Math/MathML"', ""
        )
        return ElementTree.fromstring(f"<main>{html}</main>")

    return parsed


@pytest.fixture
def formulas(dom):
    """The TeX of each formula on a page."""
    return lambda text: [each.text.strip() for each in dom(text).iter("annotation")]


@pytest.fixture
def said(page):
    """The words of a page, or of the Markdown of one that gives no warning."""

    def words(given):
        if isinstance(given, str):
            given = page(given)
            assert list(map(str, given.warnings)) == []
        return plain_text(given.html).replace("\u00a0", " ")

    return words


@pytest.fixture
def error(book):
    def message(files, **settings):
        with pytest.raises(BookError) as caught:
            book({"index.md": files} if isinstance(files, str | bytes) else files, **settings)
        return str(caught.value)

    return message
