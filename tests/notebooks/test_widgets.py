"""A notebook's widgets as illustrations."""

import pytest
from support import files_of, served, slide, write_files

from sweepbook import diff
from sweepbook.errors import BookError

IMPORTS = "from ipywidgets import *\nimport random, numpy as np, matplotlib.pyplot as plt"
WAVE = """
    @interact(k=IntSlider(2, min=0, max=3, description="Waves:"), style=["-", "o"], scale=fixed(scale))
    def wave(k, style, scale):
        print("period", scale / k)
        plt.plot(np.sin(k * np.linspace(0, 6, 30)), style)
        plt.show()
        display(Markdown(f"$k = {k}$"))
    """


@pytest.fixture(scope="module")
def widgets(tmp_path_factory, site_in, ipynb):
    first = ipynb(
        IMPORTS + "\nfrom IPython.display import Markdown\nscale, seen = 6, []",
        WAVE,
        "def scaled(x): return x * scale\ninteract(scaled, x=(1, 3));",
        "scale = 100\nbox = interactive(lambda on, word: print(on, word), on=True, word='hi')",
        "box",
        """
        a, label = IntSlider(1, min=1, max=3), Label("twice is 2")
        a.observe(lambda change: setattr(label, "value", f"twice is {2 * change.new}"), "value")
        def once(a): print(a)
        display(HBox([a, label]), interactive_output(once, {"a": a}))
        """,
        "@interact_manual(n=(1, 2))\ndef noise(n): print(np.random.rand(), random.random())",
        "@interact(n=(1, 3))\ndef grow(n): seen.append(n); print(len(seen))",
        "@interact(n=(0, 1))\ndef after(n): print(n * len(seen))",
        """
        low, high = IntSlider(0, max=2), IntSlider(2, max=2)
        high.observe(lambda change: setattr(low, "max", change.new), "value")
        @interact(low=low, high=high)
        def span(low, high): print(low, high)
        """,
        "@interact(x=(0.0, 10.0), y=(0, 1000))\ndef big(x, y=7): print(x, y)",
        "#| label: mine\n#| stops: {x: [1, 9]}\ninteract(scaled, x=(0, 10));",
        "for m in (1, 2): interact(lambda v: v * m, v=(1, 2))",
        """
        towns = {"Peru": ["Lima", "Cusco"], "Mali": ["Gao"]}
        land, town = Dropdown(options=list(towns)), Dropdown(options=towns["Peru"], value="Cusco")
        land.observe(lambda change: setattr(town, "options", towns[change.new]), "value")
        @interact(land=land, town=town)
        def visit(land, town): print(town, land)
        """,
    )
    live = ipynb(
        "%matplotlib widget\n" + IMPORTS,
        """
        fig, ax = plt.subplots()
        fig.canvas.layout.width = "50%"
        display(VBox([fig.canvas]))
        plt.show()
        (line,) = ax.plot([0, 1])
        @interact(top=(1, 3))
        def move(top):
            line.set_ydata([0, top])
            fig.canvas.draw_idle()
        """,
    )
    unseeded = ipynb(
        IMPORTS, "x = np.random.default_rng().random(); print(x)", "@interact(n=(1, 2))\ndef f(n): print(x)"
    )
    files = {"a.ipynb": first, "live.ipynb": live, "unseeded.ipynb": unseeded}
    return site_in(tmp_path_factory.mktemp("widgets"), files, "widget_states = 30")


def test_each_interaction_is_an_illustration_that_sees_its_own_cell(widgets):
    ids = [node.id for node in widgets.main().css(".illustration")]
    assert ids == [
        *(
            f"a-{name}"
            for name in ["wave", "scaled", "widget", "once", "noise", "grow", "after", "span", "big"]
        ),
        "mine",
        "a-widget_2",
        "a-widget_3",
        "a-visit",
    ]
    assert widgets.printed("a-scaled") == ["6", "12", "18"]
    assert [widgets.printed(f"a-widget_{n}") for n in (2, 3)] == [["1", "2"], ["2", "4"]]
    assert widgets.printed("mine") == ["100", "500", "900"]
    assert widgets.printed("a-once") == [f"twice is {2 * n}\n{n}" for n in (1, 2, 3)]


def test_another_widget_keeps_its_value(widgets):
    assert widgets.printed("a-widget") == ["word: hi\nFalse hi", "word: hi\nTrue hi"]
    assert "cell 5, line 1: Text 'word' keeps its value" in widgets.notes


def test_states_are_seeded_and_one_that_leaks_is_a_warning(widgets):
    assert len(widgets.printed("a-noise")) == 1
    (warning,) = widgets.warnings.splitlines()
    assert "cell 8, line 1: The result of the widget 'a-grow' depends on the states before it" in warning
    assert widgets.printed("a-after") == ["0", "1"]


def test_a_state_that_raises_or_cannot_be_set_has_no_result(widgets):
    assert "'a-wave' has no result in 2 of 8 states" in widgets.notes
    assert "At k=0, style=- it raises ZeroDivisionError" in widgets.notes
    expected = [f"{low} {high}" if low <= high else "(no result)" for low in range(3) for high in range(3)]
    assert widgets.printed("a-span") == expected


def test_a_choice_has_the_options_that_another_gives_it(widgets):
    nothing = ["(no result)"] * 3
    assert widgets.printed("a-visit") == ["Lima Peru", "Cusco Peru", *nothing, "Gao Mali"]
    assert widgets.texts("#a-visit pre") == ["Cusco Peru"]


def test_a_large_grid_is_thinned_and_listed(widgets):
    stops = widgets.stops("a-big")
    assert len(stops["x"]) * len(stops["y"]) <= 30
    assert {0, 5, 10} <= set(stops["x"])
    assert {0, 7, 1000} <= set(stops["y"])
    assert "x from 101 stops to" in widgets.notes


def test_a_figure_that_is_changed_in_place_follows_the_slider(widgets):
    page = widgets.main("live.html")
    assert len(page.css(".matplotlib-figure")) == len(page.css(".panels .matplotlib-figure")) == 1
    marks = widgets.table("live-move")["marks"].values()
    assert [1, 2, 3] in [mark["y span"]["data"] for mark in marks if "y span" in mark]


def test_widgets_agree_with_the_page_when_no_replay_does(widgets):
    assert widgets.printed("unseeded-f") == widgets.texts("pre.cell-stdout", "unseeded.html")[:1]


def test_all_that_a_widget_shows_follows_its_controls(widgets, visit):
    with served(widgets.out) as url:
        page = visit(url + "a.html")
        wave = page.locator("#a-wave")
        wave.scroll_into_view_if_needed()
        assert "Waves" in wave.locator(".controls").inner_text()

        def picture_with(text):
            wave.get_by_text(text).wait_for()
            page.wait_for_selector("#a-wave:not([aria-busy='true'])")
            return wave.locator(".panels").screenshot()

        default = picture_with("period 3.0")
        slide(page, "a-wave", "k", 3)
        assert picture_with("period 2.0") != default
        assert wave.locator(".widget-output annotation").text_content() == "k = 3"
        slide(page, "a-wave", "k", 0)
        wave.get_by_text("no result at this setting").wait_for()
        assert wave.locator(".panels svg:visible, pre").count() == 0
        slide(page, "a-wave", "k", 2)
        assert picture_with("period 3.0") == default


def test_one_replay_serves_all_of_a_notebooks_widgets(site, ipynb, tmp_path):
    log = tmp_path / "log"
    count = f"print('run', file=open({str(log)!r}, 'a'), flush=True)"
    shared = "fig, ax = plt.subplots(); slider = IntSlider(max=2)"
    widget = "interact(lambda n: n, n=slider);"
    site({"a.ipynb": ipynb(IMPORTS, count, shared, widget, widget, widget)}, jobs=1)
    assert log.read_text().split() == ["run", "run"]


def test_diff_guards_what_a_widget_draws_and_prints(tmp_path, ipynb):
    def changes(top, word, **options):
        cell = f"@interact(n=(1, 2))\ndef f(n):\n    plt.plot([0, n * {top}]); print('{word}')"
        write_files(tmp_path, {"content/a.ipynb": ipynb(IMPORTS, cell)})
        return "\n".join(map(str, diff(tmp_path, **options)))

    changes(1, "same", update=True)
    assert changes(1, "same") == ""
    changed = changes(2, "other")
    assert "printed text" in changed
    assert "line 1" in changed


def test_the_site_is_the_same_on_one_core_and_on_two(tmp_path, site_in, ipynb):
    cell = "import time\n@interact(n=(1, 8))\ndef f(n):\n    time.sleep(0.1); plt.plot(np.random.rand(n))"
    sites = [site_in(tmp_path / f"{n}/book", {"a.ipynb": ipynb(IMPORTS, cell)}, jobs=n) for n in (1, 2)]
    assert files_of(sites[0].out) == files_of(sites[1].out)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (
            "1 / (n - 1)",
            "cell 2, line 3: In its default state, the widget 'f' of cell 2 failed with ZeroDivisionError",
        ),
        ("n == 2 and __import__('os').abort()", r"At n=2, the widget 'f' ended the process .*SIGABRT"),
    ],
)
def test_a_widget_that_cannot_be_swept_is_named(site, ipynb, body, message):
    notebook = ipynb("from ipywidgets import interact", f"@interact(n=(0, 2))\ndef f(n):\n    {body}")
    with pytest.raises(BookError, match=message):
        site({"a.ipynb": notebook}, "time_limit = 3")


def test_a_state_that_never_ends_has_no_result(site, ipynb):
    cell = "@interact(n=(0, 2))\ndef f(n):\n    while n == 0: pass\n    return n"
    built = site({"a.ipynb": ipynb("from ipywidgets import interact", cell)}, "time_limit = 3")
    assert built.printed("a-f") == ["(no result)", "1", "2"]
    assert "At n=0, the widget 'a-f' was stopped after 3 seconds" in built.warnings


def test_text_between_figures_keeps_its_place(site, ipynb):
    cell = "@interact(n=(1, 2))\ndef f(n):\n    for k in (1, 7): print(k); plt.plot([0, n * k]); plt.show()"
    built = site({"a.ipynb": ipynb(IMPORTS, cell)})
    shown = built.main().css("#a-f pre, #a-f .matplotlib-figure")
    assert [node.text() if node.tag == "pre" else "figure" for node in shown] == [
        "1",
        "figure",
        "7",
        "figure",
    ]
    assert "y: 2 0 14 7" in built.printed("a-f")[1]
