"""Running a notebook's cells."""

import wave
import zipfile

import pytest
from matplotlib.animation import FuncAnimation
from matplotlib.figure import Figure
from support import files_of

from sweepbook.errors import BookError
from sweepbook.notebooks.outputs import html_output

COUNT = "import os; _ = os.write(os.open({log!r}, os.O_WRONLY | os.O_APPEND | os.O_CREAT), b'{mark}')"


@pytest.fixture(scope="module")
def outputs(tmp_path_factory, site_in, ipynb):
    notebook = ipynb(
        "md:# Outputs",
        """
        %matplotlib qt
        %config InlineBackend.figure_format = 'retina'
        %load_ext autoreload
        %autoreload 2
        %pip install no-such-package
        !pip install -q no-such-package
        import os, sys
        !{sys.executable} -m pip install no-such-package
        os.system("pip install no-such-package")
        """,
        "import helper, warnings; print(helper.WORD); warnings.warn('careful'); object()",
        "import matplotlib.pyplot as plt\nplt.plot([1, 2]); plt.title('Rising'); plt.gcf()",
        "import pandas as pd; pd.DataFrame({'zebra': [1.5]})",
        "from IPython.display import *",
        "display(Math('a^2'), Markdown('*aside*'), Audio([0, 1, 0], rate=8000))",
        "import plotly.graph_objects as go; go.Figure(go.Bar(y=[3, 4])).show('browser')",
        "print('gone'); clear_output(); handle = display('old', display_id=True); handle.update('new')",
        {"source": "1 / 0", "tags": ["raises-exception"]},
        {
            "source": "{}['k']",
            "outputs": [{"output_type": "error", "ename": "KeyError", "evalue": "", "traceback": []}],
        },
        {"source": "1 / 0", "tags": ["skip-execution"]},
        "plt.plot([1]); plt.savefig('shown.png'); plt.savefig('scratch.png'); plt.close()",
        "md:![Saved](shown.png)",
    )
    quarto = """
        ```{python}
        #| label: fig-line
        #| fig-cap: A *line*.
        import matplotlib.pyplot as plt, numpy as np
        name, x = "rod", np.float64(2.5)
        plt.plot([0, 1]);
        ```
        The `{python} name` is `{python} x` long in @fig-line.
        """
    files = {"deep/a.ipynb": notebook, "deep/helper.py": "WORD = 'beside'", "b.qmd": quarto}
    return site_in(tmp_path_factory.mktemp("outputs"), files, "epub = true", strict=True)


def test_cells_show_their_text(outputs):
    assert outputs.texts("pre.cell-output", "deep/a.html") == [
        "beside",
        "UserWarning: careful",
        "<object>",
        "'new'",
        "ZeroDivisionError: division by zero",
        "KeyError: 'k'",
    ]


def test_cells_show_rich_outputs(outputs):
    page = outputs.main("deep/a.html")
    (figure,) = page.css(".matplotlib-figure img")
    assert "Rising" in figure.attrs["alt"]
    assert (outputs.out / "deep" / figure.attrs["src"]).read_text().startswith("<svg")
    assert outputs.texts(".dataframe th, .cell-output em", "deep/a.html") == ["", "zebra", "0", "aside"]
    assert "a^2" in page.css_first(".cell-output annotation").text()
    with wave.open(str(outputs.out / "deep" / page.css_first("audio source").attrs["src"])) as sound:
        assert sound.getnframes() == 3
    assert page.css_first(".illustration#deep-a-plot .panels")


def test_an_animation_asks_no_other_host_for_its_buttons():
    (figure := Figure(figsize=(1, 1))).add_subplot()
    (output,) = html_output(FuncAnimation(figure, lambda _: (), frames=2).to_jshtml(), files := {})
    assert [content[:4] for content in files.values()] == [b"\x89PNG"]
    assert "https://" not in output.text
    assert "▸" in output.text
    assert "•" not in output.text


def test_installs_are_skipped_with_a_note(outputs):
    assert outputs.notes.count("content/deep/a.ipynb, cell 2, line 1: Skipped") == 4
    assert "runs it again" not in outputs.notes


def test_a_written_file_is_published_only_if_the_page_shows_it(outputs):
    assert [path.name for path in outputs.out.glob("deep/*.png")] == ["shown.png"]


def test_quarto_captions_and_expressions(outputs):
    assert outputs.texts("#fig-line figcaption em", "b.html") == ["line"]
    assert any(text.startswith("The rod is 2.5 long in Figure") for text in outputs.texts("p", "b.html"))


def test_outputs_reach_the_epub_and_search(outputs):
    with zipfile.ZipFile(next(outputs.out.glob("*.epub"))) as epub:
        text = "".join(epub.read(name).decode() for name in epub.namelist() if name.endswith(".xhtml"))
        assert sum(name.endswith(".svg") for name in epub.namelist()) >= 2
    assert "zebra" in text
    assert "UserWarning: careful" in text
    assert any(name.endswith(".js") for name in outputs.holds("careful"))


def test_a_failure_names_the_notebook_the_cell_and_the_line(site, ipynb):
    notebook = ipynb("md:# A", "def f():\n    return 1 / 0", "#| echo: true\nx = 1\nf()")
    with pytest.raises(BookError) as caught:
        site({"a.ipynb": notebook})
    assert str(caught.value).startswith(
        "content/a.ipynb, cell 2, line 2: Cell 3 failed with ZeroDivisionError: division by zero"
        "\n    return 1 / 0"
    )
    assert "execute = false" in str(caught.value)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("x = 1\nx +", r"a.qmd:3: Cell 1 failed with SyntaxError"),
        ("while True: pass", r"a.qmd:2: Cell 1 was stopped, since it ran for more than 3 seconds"),
        ("import os; os._exit(3)", r"a.qmd:2: Cell 1 ended the process that ran it \(exit code 3\)"),
    ],
)
def test_a_cell_that_cannot_finish_is_named(site, code, message):
    with pytest.raises(BookError, match=message):
        site({"a.qmd": f"```{{python}}\n{code}\n```"}, "time_limit = 3")


def test_only_what_changed_runs_again(site, ipynb, tmp_path):
    log = tmp_path / "log"

    def book(prose="A", last="2", data="1"):
        widget = f"""
            from ipywidgets import interact
            @interact(n=(1, 5))
            def f(n):
                if n == 2:
                    {COUNT.format(log=str(log), mark="w")}
                print(n)
            """
        first = f"{COUNT.format(log=str(log), mark='a')}\nopen('own.txt', 'w').write(open('data.txt').read())"
        other = COUNT.format(log=str(log), mark="b")
        log.write_text("")
        built = site(
            {
                "a.ipynb": ipynb(f"md:# {prose}", first, widget, last),
                "b.ipynb": ipynb(other),
                "data.txt": data,
            }
        )
        return built, set(log.read_text())

    cold, ran = book()
    before = files_of(cold.out)
    assert ran == set("abw")
    warm, ran = book()
    assert (ran, files_of(warm.out), warm.notes) == (set(), before, cold.notes)
    assert book(prose="Edited")[1] == set()
    built, ran = book(last="3")
    assert (ran, built.texts("pre.cell-text")[-1]) == ({"a"}, "3")
    built, ran = book(data="four")
    assert ("w" in ran, built.texts("pre.cell-text")[0]) == (True, "4")


def test_each_notebook_starts_afresh_but_may_read_an_earlier_ones_file(site, ipynb):
    def book(word):
        first = f"""
            import time, matplotlib
            matplotlib.rcParams['lines.linewidth'] = 9
            time.sleep(1)
            open('x.txt', 'w').write('{word}');
            """
        second = "import matplotlib; print(matplotlib.rcParams['lines.linewidth'], open('x.txt').read())"
        return site({"a.ipynb": ipynb(first), "b.ipynb": ipynb(second)}, jobs=2).texts(
            "pre.cell-output", "b.html"
        )

    assert book("one") == ["1.5 one"]
    assert book("two") == ["1.5 two"]
