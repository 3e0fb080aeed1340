"""Exercises that the page checks: in a browser, in print, and written wrongly."""

import math
import re
import zipfile

import pytest
from playwright.sync_api import expect
from support import axe_violations, served, slide, write_files

from sweepbook import build
from sweepbook.errors import BookError

MODEL = """
import numpy as np
from sweepbook import Choice, Slider, Value, View, illustration

@illustration(
    "decay",
    t=Slider(0, 10, default=1, label="Time"),
    rate=Choice({"slow": "Slow", "fast": "Fast"}, label="Rate"),
    share=Value(format="%"),
    mass=Value(unit="kg"),
)
def decay(t, rate):
    kept = np.exp(-t * (0.1 if rate == "slow" else 0.7))
    return View(values={
        "kept": kept, "share": kept, "mass": 1250.0 * (t + 1), "steps": 1000 + t, "loss": -kept / 1000,
        "gone": bool(kept < 0.01), "stage": "late" if t > 5 else "early", "ratio": 1 / t if t else np.inf,
    })
"""
PAGE = r"""
# Decay

/// exercise | By hand
Show that it decays.
///

/// illustration | model:decay

/// work-it-out | What is kept at $t = \val{t}$?
    label: kept
    value: kept
    state: t=2, rate=fast

It is $e^{-0.7 \times \val{t}}$, or {{ kept }}.
///

/// find-a-setting | Leave under 1%, but early.
    label: gone
    goal: gone, t <= 7

By {{ t }} only {{ share }} is left.
///
///

See @kept.
""" + "".join(
    f"\n/// work-it-out | How much?\n    label: {name}\n    value: decay.{name}\n    state: t=0\n///\n"
    for name in ("share", "mass", "steps", "loss")
)


def book(root, page):
    settings = "[tool.sweepbook]\ntitle = 'Decay'\nepub = true\n"
    files = {"model.py": MODEL, "content/index.md": page, "content/plain.md": "# Plain\n\nNo exercise."}
    return write_files(root, {**files, "pyproject.toml": settings})


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return build(book(tmp_path_factory.mktemp("book"), PAGE), strict=True).out


@pytest.fixture(scope="module")
def home(site):
    with served(site) as address:
        yield address


def verdict(exercise, typed):
    exercise.get_by_role("textbox").fill(typed)
    exercise.get_by_role("textbox").press("Enter")
    expect(exercise.get_by_role("status")).not_to_be_empty(timeout=30_000)
    return exercise.get_by_role("status").inner_text()


TYPED = {
    "kept": {
        "Right": [
            "0.247",
            "0,247",
            " .2466 ",
            "2.47e-1",
            "2,47E−1",
            "24.7%",
            "24,7 %",
            "+0. 247",
            "０.２４７",
        ],
        "close": ["0.24"],
        "Not": ["24.7", "-0.247", "0", "0.247%"],
        "does not read": [
            "",
            "1/4",
            "0.2.47",
            "0.247+0",
            "alert(1)",
            "<b>1",
            "0x1",
            "NaN",
            "1e999",
            "e",
            "2²",
        ],
    },
    "share": {"Right": ["100%", "1", "100"], "Not": ["1%"]},
    "mass": {
        "Right": ["1250", "1,250", "1 250,0", "1.250,0", "1,250.0 kg", "1.25 × 10³"],
        "Not": ["1.250"],
        "does not read": ["125000%"],
    },
    "steps": {"Right": ["1000", "1e3"], "Not": ["1001"]},
    "loss": {"Right": ["−1.00 × 10⁻³", "-0,001", "-1x10^-3"], "Not": ["0.001"]},
}


def test_a_typed_answer_is_read_as_people_write_it(visit, home):
    page = visit(home)
    for label, outcomes in TYPED.items():
        exercise = page.locator(f"#{label}")
        verdict(exercise, "5")
        for words, texts in outcomes.items():
            for typed in texts:
                assert words in verdict(exercise, typed), typed
    assert page.url == home


def test_another_one_asks_in_another_state_and_progress_is_kept(visit, home):
    page = visit(home, viewport={"width": 360, "height": 740})
    exercise, times = page.locator("#kept"), []
    expect(exercise.locator(".settings")).to_have_text("Rate: Fast")
    for _ in range(6):
        times.append(int(exercise.locator(".exercise-question mn").text_content()))
        assert verdict(exercise, f"{math.exp(-0.7 * times[-1]):.3g}").startswith("Right")
        exercise.locator("summary").click()
        assert f"×{times[-1]}" in exercise.locator("details math").text_content()
        exercise.get_by_role("button", name="Another one").click()
        expect(exercise.locator(".exercise-result")).to_be_hidden()
    assert len(set(times)) == 6
    assert axe_violations(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.reload()
    exercise.scroll_into_view_if_needed()
    expect(exercise).to_contain_text("Solved 6 of 6", timeout=30_000)
    exercise.get_by_role("button", name="Start again").click()
    assert page.evaluate("Object.keys(localStorage).filter(key => key.includes('exercise'))") == []
    assert page.locator("#mass .another").count() == 0


def test_the_page_says_when_a_setting_is_reached(visit, home):
    page = visit(home)
    exercise = page.locator("#gone")
    status, progress = exercise.get_by_role("status"), exercise.locator(".exercise-progress")
    exercise.scroll_into_view_if_needed()
    expect(status).to_contain_text("Move the controls", timeout=30_000)
    exercise.locator("summary").click()
    exercise.get_by_role("link", name="Time: 7 · Rate: Fast").click()
    expect(status).to_contain_text("You have reached it")
    expect(progress).to_be_hidden()
    for stop, words in ((8, "Move the controls"), (6, "Move the controls"), (7, "You have reached it")):
        slide(page, "decay", "t", stop)
        expect(page.locator("#decay [data-setting='0']")).to_have_text(str(stop))
        expect(status).to_contain_text(words)
    expect(page.locator("#decay .tool-note")).to_contain_text("Exercise")
    page.goto(home)
    exercise.scroll_into_view_if_needed()
    expect(progress).to_contain_text("Solved", timeout=30_000)


def test_a_setting_is_noticed_while_its_exercise_is_far_off_the_screen(visit, home):
    far = (
        "addEventListener('DOMContentLoaded', () => document.getElementById('kept').style.height = '4000px')"
    )
    page = visit(home, before=lambda page: page.add_init_script(far))
    slide(page, "decay", "t", 7)
    page.get_by_label("Fast").check()
    expect(page.locator("#decay .tool-note")).to_contain_text("you have reached it", timeout=30_000)


def test_it_works_where_the_browser_keeps_nothing(visit, home):
    refuse = "Storage.prototype.setItem = Storage.prototype.getItem = () => { throw new Error('no'); }"
    page = visit(home, before=lambda page: page.add_init_script(refuse))
    assert verdict(page.locator("#steps"), "1000") == "Right: 1,000."


def test_they_count_with_plain_exercises_and_need_no_script_to_be_read(visit, home):
    page = visit(home, java_script_enabled=False)
    numbers = re.findall(r"Exercise\s([\d.]*\d)", page.locator("main").text_content())
    assert [number.split(".")[-1] for number in numbers] == list("12324567")
    page.locator("#kept summary").click()
    expect(page.locator("#kept .exercise-result")).to_have_text("0.247")
    assert page.locator("input:visible").count() == 0


def test_a_page_without_one_loads_none_of_their_script(visit, home):
    fetched = []
    page = visit(home + "plain.html", before=lambda page: page.on("request", lambda r: fetched.append(r.url)))
    page.wait_for_load_state("networkidle")
    assert not [url for url in fetched if "exercise" in url]


def test_print_has_the_questions_and_then_the_answers(site):
    with zipfile.ZipFile(site / "decay.epub") as epub:
        (chapter,) = [text for name in epub.namelist() if "What is kept" in (text := str(epub.read(name)))]
    questions, answers = chapter.split('class="answers"')
    for text in ("0.247", "One solution", "1,250"):
        assert text in answers
        assert text not in questions
    assert "<input" not in chapter


def work(*options):
    return "work-it-out | How much?", options


def find(*options):
    return "find-a-setting | Find it.", options


@pytest.mark.parametrize(
    ("block", "message"),
    [
        (work("value: kep"), "Did you mean 'kept'"),
        (work("value: deca.kept"), "Did you mean 'decay'"),
        (work("value: kept", "state: tt=2"), "Did you mean 't'"),
        (work("value: kept", "state: t=2.2"), "nearest stops are 2 and 3"),
        (work("value: ratio", "state: t=0"), "no number to type"),
        (work("value: stage", "state: default"), "no number to type"),
        (work("value: kept", "tolerance: a little"), "not a number"),
        (work("value: kept", "tolerance: 150%"), "under 100%"),
        (work("value: kept", "versions: 0"), "from 1 to 50"),
        (work("value: kept", "answer: 3"), "no option 'answer'"),
        (find("goal: kept > 2"), "No state meets"),
        (find("goal: kept => 2"), "No state meets"),
        (find("goal: kept < 0,5"), "with a point"),
        (find("goal: not gone"), "already meets"),
        (find("goal: gon"), "Did you mean 'gone'"),
        (find("goal: stage = lat"), "Did you mean 'late'"),
        (find("goal: rate = fats"), "Did you mean 'fast'"),
        (find("goal: kept"), "not true or false"),
        (find("goal: stage > 1"), "not a number"),
        (find("goal: kept < share"), "not a number"),
        (find("goal: gone or t = 3"), "not a condition"),
        (find("goal: gone", "state: t=1"), "t=7, rate=fast does"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, block, message):
    head, options = block
    lines = [
        "/// illustration | model:decay",
        "",
        f"/// {head}",
        *(f"    {o}" for o in options),
        "///",
        "///",
    ]
    with pytest.raises(BookError, match=message) as raised:
        build(write_files(tmp_path, {"model.py": MODEL, "content/index.md": "\n".join(lines)}), cache=False)
    assert raised.value.where == ("content/index.md", 3 + len(options))


def test_the_printed_answer_is_within_a_tight_tolerance(tmp_path):
    page = (
        "/// illustration | model:decay\n/// work-it-out | ?\n    value: kept\n    tolerance: 1e-6\n///\n///"
    )
    site = build(write_files(tmp_path, {"model.py": MODEL, "content/index.md": page}), cache=False).out
    assert '"exercise-result">0.904837<' in (site / "index.html").read_text(encoding="utf-8")
