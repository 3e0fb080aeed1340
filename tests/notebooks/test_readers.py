"""Notebooks as pages, with the outputs that their files hold. Nothing runs here."""

import base64
import json
from contextlib import suppress
from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from support import write_files

from sweepbook.errors import BookError, Where
from sweepbook.notebooks import stage
from sweepbook.prose import read_manuscript
from sweepbook.prose.readers.cell_options import cell_options, split_options
from sweepbook.settings import Settings

STORED = "execute = false"
MYST = "---\nkernelspec:\n  name: python3\n---\n"
JUPYTEXT = "---\njupyter:\n  kernelspec:\n    name: python3\n---\n"


def png(color):
    Image.new("RGB", (8, 4), color).save(file := BytesIO(), "PNG")
    return base64.b64encode(file.getvalue()).decode()


def printed(text, name="stdout"):
    return {"output_type": "stream", "name": name, "text": text}


def displayed(data):
    return {"output_type": "display_data", "metadata": {}, "data": {"text/plain": "plain", **data}}


def cells_of(root, name, text):
    write_files(root, {f"content/{name}": text})
    notebook = read_manuscript(root, Settings()).pages[0].notebook
    return notebook and [(cell.line, cell.source) for cell in notebook.cells]


def test_stored_outputs_of_every_kind_are_shown(site, ipynb):
    outputs = [
        printed("\x1b[31m10%\r100% <b>\x1b[0m\n"),
        displayed({"text/latex": "$x^2$"}),
        displayed({"text/markdown": "**bold**"}),
        displayed({"text/html": '<table class="dataframe"><tr><td>$5 or $6<td>open'}),
        displayed({"image/png": png("red")}),
        displayed({"application/vnd.jupyter.widget-view+json": {"model_id": "1"}}),
        {"output_type": "error", "ename": "KeyError", "evalue": "1", "traceback": ["/home/me/x.py"]},
    ]
    built = site({"a.ipynb": ipynb("md:# Heat", {"source": "raise SystemExit", "outputs": outputs})}, STORED)
    assert built.texts("pre.cell-output") == ["100% <b>", "KeyError: 1"]
    assert built.texts(".cell-output annotation") == ["x^2"]
    assert built.texts(".cell-output strong") == ["bold"]
    assert built.texts(".cell-output td") == ["$5 or $6", "open"]
    assert "only when the notebook is run" in built.texts(".cell-notice")[0]
    image = built.main().css_first(".cell-picture img").attrs
    assert Image.open(built.out / image["src"]).size == (int(image["width"]), int(image["height"])) == (8, 4)
    assert built.holds("/home/me") == ["a.ipynb"]
    assert not built.warnings


def test_what_is_removed_is_nowhere_and_what_is_hidden_is_folded(site, ipynb):
    def cell(name, *tags, source=""):
        outputs = [
            printed(f"out{name}"),
            printed(f"err{name}", "stderr"),
            displayed({"image/png": png(name)}),
        ]
        return {"source": f"{source}in{name}", "tags": list(tags), "outputs": outputs}

    notebook = ipynb(
        cell("red", "remove-cell"),
        cell("blue", "remove_input"),
        cell("lime", "remove-output"),
        cell("gold", "remove-stderr"),
        cell("teal", source="#| include: false\n"),
        cell("plum", source="#| profile: teacher\n"),
        cell("navy", "hide-input"),
        cell("aqua", "hide-output"),
        {"source": "md:secretprose", "tags": ["remove-cell"]},
        "md:::: {.content-hidden}\nsecretdiv",
        cell("pink"),
        "md::::",
        widgets={"state": "outred"},
    )
    built = site({"a.ipynb": notebook}, STORED)
    gone = "inred outred inblue outlime errgold inteal outteal inplum outplum secretprose secretdiv inpink"
    assert {text: built.holds(text) for text in gone.split()} == {text: [] for text in gone.split()}
    for text in ("outblue", "inlime", "outgold", "innavy", "outaqua"):
        assert {"a.html", "a.ipynb"} <= set(built.holds(text))
    assert built.texts("details:not([open]) pre") == ["innavy", "outaqua", "erraqua"]
    assert len(list(built.out.glob("assets/notebooks/*.png"))) == 4
    assert built.main().css_first("a[download]").attrs["href"] == "a.ipynb"
    assert (built.root / "content/a.ipynb").read_text() == notebook


def test_attachments_and_links_between_notebooks(site, ipynb):
    attached = {
        "source": "md:![A dot](attachment:a%20b.png)",
        "attachments": {"a b.png": {"image/png": png("red")}},
    }
    files = {
        "deep/a.ipynb": ipynb(attached, "md:[On](../b.ipynb#The-End)"),
        "b.ipynb": ipynb("md:## The End"),
    }
    built = site(files)
    page = built.main("deep/a.html")
    assert Image.open(built.out / "deep" / page.css_first("img").attrs["src"]).size == (8, 4)
    assert page.css_first("p a").attrs["href"] == "../b.html#the-end"
    assert (built.out / "b.ipynb").read_text() == files["b.ipynb"]
    assert not built.warnings


def test_a_notebook_beside_a_page_of_its_name_stays_a_download(site, ipynb):
    built = site({"a.md": "# Prose\n[Get it](a.ipynb)", "a.ipynb": (text := ipynb("1 / 0"))})
    assert built.main().css_first("p a").attrs["href"] == "a.ipynb"
    assert (built.out / "a.ipynb").read_text() == text


@pytest.mark.parametrize(
    ("name", "text", "cells"),
    [
        ("a.md", "```python\n1\n```\n```{code-cell}\n2\n```", None),
        ("a.md", MYST + "```python\n1\n```\n```{code-cell} ipython3\n:tags: [a]\n\n2\n```", [(11, "2")]),
        ("a.md", MYST + "````{note}\n```{code-cell}\n---\ntags: [a]\n---\n2\n```\n````", [(10, "2")]),
        (
            "a.md",
            JUPYTEXT
            + '```python tags=["a"]\n1\n```\n<!-- #region -->\n```python\n2\n```\n<!-- #endregion -->',
            [(7, "1")],
        ),
        (
            "a.qmd",
            "```python\n1\n```\n```{python}\n#| echo: false\n2\n```\nIt is `{python} x`.",
            [(6, "2"), (8, "x")],
        ),
    ],
)
def test_which_fences_are_cells(tmp_path, name, text, cells):
    assert cells_of(tmp_path, name, text) == cells


def test_a_text_notebook_and_its_twin_lose_what_is_removed(site, ipynb):
    quarto = "---\nexecute: false\n---\n```{python}\n#| echo: false\nsecret\n```\n\n```{python}\nshown\n```\n"
    myst = MYST + '+++ {"tags": ["remove-cell"]}\nsecret\n+++\nshown'
    twin = ipynb({"source": "secret", "tags": ["remove-cell"]}, "shown")
    built = site({"a.qmd": quarto, "b.md": myst, "b.ipynb": twin})
    assert not built.holds("secret")
    assert {"a.html", "a.qmd", "b.html", "b.ipynb"} <= set(built.holds("shown"))


def test_a_notebook_of_format_3_is_read(tmp_path):
    cells = [{"cell_type": "code", "input": ["1 + 1"], "language": "python", "outputs": [], "metadata": {}}]
    saved = {
        "nbformat": 3,
        "nbformat_minor": 0,
        "metadata": {"name": ""},
        "worksheets": [{"cells": cells, "metadata": {}}],
    }
    assert cells_of(tmp_path, "a.ipynb", json.dumps(saved)) == [(100_001, "1 + 1")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not valid JSON: it is empty"),
        ('{\n"cells": [\n', "not valid JSON: .* at line 3"),
        ("{\n<<<<<<< HEAD\n", "merge conflict"),
        ("[]", "no notebook"),
        ('{"nbformat": 4, "cells": [{"cell_type": "code"}]}', "no notebook"),
    ],
)
def test_a_broken_notebook_is_named(tmp_path, text, message):
    with pytest.raises(BookError, match=f"content/a.ipynb: .*{message}"):
        cells_of(tmp_path, "a.ipynb", text)


def test_another_language_is_a_warning_and_is_not_run(site, ipynb):
    cell = {"source": "x <- 1", "outputs": [printed("[1] 1")]}
    built = site({"a.ipynb": ipynb(cell, kernelspec={"name": "ir", "language": "R"})})
    assert "content/a.ipynb: This notebook's language is R" in built.warnings
    assert built.texts("pre") == ["x <- 1", "[1] 1"]


def test_without_the_extra_the_stored_outputs_are_published(site, ipynb, monkeypatch):
    monkeypatch.setattr(stage, "_NEEDED", ("no_such_package",))
    built = site({"a.ipynb": ipynb({"source": "1 / 0", "outputs": [printed("kept")]})})
    assert built.texts("pre.cell-output") == ["kept"]
    assert "content/a.ipynb was not run" in built.notes


@given(
    st.lists(
        st.sampled_from(["#| ", "---", "\n", ":tags:", "echo: ", "false", "[", "]", " ", "x", "stops:"])
    ),
    st.booleans(),
)
def test_options_leave_the_end_of_the_cell_or_give_a_clear_error(pieces, is_directive):
    source, where = "".join(pieces), Where("a.qmd", 1)
    with suppress(BookError):
        options, code = split_options(source, where, is_directive=is_directive)
        cell_options(options, where)
        assert source.endswith(code)
