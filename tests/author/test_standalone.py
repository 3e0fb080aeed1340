import pytest
from drawn_lines import drawn_lines
from support import HEAT, axe_violations, heat_book, served, settle, slide

from sweepbook import BookError, export_html
from sweepbook.book import read_book
from sweepbook.cli import main
from sweepbook.publish.standalone import StandaloneWriter

PAGE = r"""
# Heat

$\newcommand{\rate}{\lambda}$ Outside words.[^other]

/// illustration | heat:cooling
    title: A rod &lt;/script> cools
    code: true
At t = {{ t }} it keeps {{ kept:.1% }},[^own] at rate $\rate$ [@fourier]. See [the sequel](next.md).

![A dot](dot.svg)

/// predict | Colder later?
    options: Yes | No
    answer: Yes
    state: t=0.4
It is.
///
///

[^other]: Another note.
[^own]: Its own note.
"""
FILES = {
    "heat.py": HEAT.replace('"now"', '"</script><!-- now"'),
    "content/index.md": PAGE,
    "content/next.md": "# Next",
    "content/dot.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><circle r="9"/></svg>',
    "content/a.bib": "@book{fourier, author={Fourier, J.}, title={Chaleur}, year=1822}",
}


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    book = heat_book(tmp_path_factory.mktemp("book"), **FILES)
    assert main(["export", "html", str(book), "--strict"]) == 0
    (written,) = (book / "exports/html").iterdir()
    return written


def drawn_peak(frame):
    """How many pixels the curve's middle stands over its end."""
    end, middle, _ = drawn_lines(frame, "cooling")[0]["heights"]
    return middle - end


def works(frame):
    """Move the slider far enough to need another tile, and check words and curve."""
    settle(frame, "cooling")
    peaks = []
    for index, text in ((0, "100.0%"), (100, "0.7%")):
        slide(frame, "cooling", "t", index)
        frame.locator(".sentence").get_by_text(text).wait_for()
        peaks.append(drawn_peak(frame))
    assert peaks[1] / peaks[0] == pytest.approx(0.00719, abs=0.002)


def test_the_file_holds_all_it_needs_and_nothing_else(file, visit):
    requests = []
    page = visit(file.as_uri(), before=lambda page: page.on("request", lambda r: requests.append(r.url)))
    works(page)
    text = page.locator("body").inner_text()
    for words in ("A rod </script> cools", "</script><!-- now", "Its own note.", "Chaleur", "λ"):
        assert words in text
    assert "Outside" not in text
    assert "Another note" not in text
    assert page.title() == "A rod </script> cools"
    assert page.locator("img").evaluate("image => image.naturalWidth") == 9
    assert page.get_by_text("the sequel", exact=True).get_attribute("href") is None
    fonts = page.evaluate("[...document.fonts].filter(f => f.status === 'loaded').map(f => f.family)")
    assert {"KaTeX_Math", "Source Serif 4", "Source Sans 3"} <= {name.strip('"') for name in fonts}
    assert axe_violations(page) == []
    assert [url for url in requests if not url.startswith(("data:", "blob:"))] == [file.as_uri()]

    page.goto(file.as_uri() + "?cooling.t=0.1")
    page.locator(".sentence").get_by_text("37.3%").wait_for()


def test_it_works_in_a_sandboxed_frame_and_reports_its_height(file, visit):
    listener = "<script>onmessage = (event) => (window.said = JSON.parse(event.data))</script>"
    frame = f'<iframe sandbox="allow-scripts" width=800 height=300 src="{file.name}"></iframe>'
    (file.parent / "host.html").write_text(f'<link rel="icon" href="data:,">{listener}{frame}')
    with served(file.parent) as url:
        page = visit(url + "host.html")
        works(page.frames[1])
        height = page.frames[1].evaluate("document.documentElement.scrollHeight")
        page.wait_for_function("height => Math.abs(window.said?.height - height) <= 1", arg=height)


def test_the_readers_tools_work_in_a_sandboxed_frame_with_no_request(file, visit):
    frame = (
        f'<iframe sandbox="allow-scripts allow-downloads" width=900 height=850 src="{file.name}"></iframe>'
    )
    (host := file.with_name("tools.html")).write_text(frame)
    requests = []
    page = visit(host.as_uri(), before=lambda page: page.on("request", lambda r: requests.append(r.url)))
    inner = page.frames[1]
    settle(inner, "cooling")
    inner.locator(".pin").click()
    slide(inner, "cooling", "t", 0)
    inner.locator(".pinned-note").wait_for()

    def use(tool):
        inner.locator(".more").click()
        inner.locator(f"[data-tool='download.{tool}']").click()

    for tool, start in (("values", "\ufefft,mode,kept\r\n0,1,1\r\n".encode()), ("image", b"\x89PNG")):
        with page.expect_download() as download:
            use(tool)
        assert download.value.path().read_bytes().startswith(start)
    for tool, words in (("code", "def cooling"), ("table", "0.995")):
        use(tool)
        inner.locator("dialog.sheet", has_text=words).locator(".close").click()
    inner.locator(".play").click()
    inner.wait_for_function("document.querySelector('[name=t]').value > 2")
    assert [url for url in requests if not url.startswith(("data:", "blob:"))] == [
        host.as_uri(),
        file.as_uri(),
    ]


def test_links_lead_to_the_published_book_and_what_is_left_out_is_named(tmp_path):
    settings = '[tool.sweepbook]\nurl = "https://example.org/book"'
    page = PAGE.replace("dot.svg", "https://example.org/dot.svg")
    book = read_book(heat_book(tmp_path, **FILES | {"pyproject.toml": settings, "content/index.md": page}))
    output = StandaloneWriter(["cooling"]).make(book)
    files, warnings = output.files, output.warnings
    assert b'<a href="https://example.org/book/next.html" target="_blank"' in files["cooling.html"]
    assert list(map(str, warnings)) == [
        "content/index.md:5: 'https://example.org/dot.svg' is not in content/, "
        "so cooling.html does not hold it."
    ]
    assert StandaloneWriter().make(book).files == files
    with pytest.raises(BookError, match="Did you mean 'cooling'"):
        StandaloneWriter(["coling"]).make(book)


def displayed(*cells):
    """What a real kernel sends a notebook as the HTML of each cell's result."""
    from jupyter_client.manager import run_kernel

    results = []
    with run_kernel(kernel_name="python3") as kernel:
        for cell in cells:
            messages = []
            kernel.execute_interactive(cell, output_hook=messages.append, timeout=120)
            results += [m["content"]["data"]["text/html"] for m in messages if "data" in m["content"]]
    return results


def test_a_notebook_cell_shows_the_live_figure_at_its_own_height(tmp_path, visit):
    broken = HEAT.replace("kept <= 1", "kept < 1")
    good, bad = displayed(HEAT + "cooling", broken + "cooling")
    assert "at t=0, mode=1: the claim &#34;The rod never heats up&#34; is false" in bad

    (tmp_path / "notebook.html").write_text(
        '<meta charset="utf-8"><body data-jp-theme-light="false">' + good * 2, encoding="utf-8"
    )
    page = visit((tmp_path / "notebook.html").as_uri())
    first, second = page.frames[1:]
    settle(first, "cooling")
    before = drawn_peak(first)
    slide(first, "cooling", "t", 20)
    first.locator(".readout").get_by_text("0.373").wait_for()
    assert drawn_peak(first) / before == pytest.approx(0.3727 / 0.1389, rel=0.02)
    assert second.locator(".readout dd").inner_text() == "0.139"
    assert first.evaluate("getComputedStyle(document.documentElement).colorScheme") == "dark"
    fits = "Math.abs(innerHeight - document.body.offsetHeight) <= 1 && innerHeight > 400"
    first.wait_for_function(fits)
    first.locator(".checks summary").click()
    first.wait_for_function(fits)


def test_a_plotly_figure_brings_its_own_plotly(tmp_path, visit):
    model = """
        import plotly.graph_objects as go
        from sweepbook import Panel, Slider, View, illustration

        @illustration("pie", k=Slider(1, 3))
        def pie(k):
            return View(Panel(go.Figure(go.Pie(labels=["a", "b"], values=[k, 1])), alt="A pie"))
    """
    book = heat_book(tmp_path, **{"pie.py": model, "content/index.md": "/// illustration | pie:pie\n///"})
    (path,) = export_html(book, strict=True).paths
    page = visit(path.as_uri())
    slide(page, "pie", "k", 2)
    page.locator(".pielayer").get_by_text("75%").wait_for()
