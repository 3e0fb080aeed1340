"""What a reader is told, in the states where it would be easiest to say something false."""

import json

from playwright.sync_api import expect
from support import slide

SENTENCES = [
    ("c13-d01", {"t": 0}, "nothing has dropped"),
    ("c13-d02", {"candidate": "zero", "w0": 0}, "The loss is 0, and yet the candidate is wrong"),
    ("c13-d02", {"candidate": "offset", "w0": 10}, "fails two tests"),
    ("c13-d02", {"candidate": "offset", "w0": 0}, "the loss of 0.0400 counts only the ends"),
    ("c13-d03", {"grid": 11}, "is 0.571, although none of the 11 grid points lies there"),
    ("c13-d03", {"grid": 21}, "is 0.571; one of the 21 grid points lies there"),
    ("c13-d04", {"lam": 0, "noise": 0}, "both true terms at full size and nothing else"),
    ("c13-d04", {"lam": 0.06, "noise": 0.5}, "keeps 3 terms where the true law has two"),
    ("c13-d04", {"lam": 0.7, "noise": 0}, "shrinks them from 1 to 0.0101"),
    ("c13-d04", {"lam": 0.72, "noise": 0.1}, "erased one of the two true terms"),
    ("c13-d04", {"lam": 0.71, "noise": 0}, "erased every term"),
    ("c13-d05", {"k_max": 4, "kernel": "identity"}, "from 5 upwards at full strength"),
    ("c13-d05", {"k_max": 25, "kernel": "identity"}, "the bound tells us nothing"),
    ("c13-d06", {"t": 0}, "a logarithmic axis has no zero"),
    ("c13-d06", {"t": 25000}, "the fine wave, which has reached 0.988"),
    ("c13-d06", {"t": 30000}, "all three waves are over 99% learned"),
    ("c13-d07", {"forcing": "ramp"}, "no gap, but that is automatic"),
    ("c13-d07", {"forcing": "sine"}, "shows a real error"),
    ("c13-d08", {"p": 10}, "needs more shapes"),
    ("c13-d08", {"p": 11}, "comes within 5%"),
    ("c13-d08", {"p": 24, "width": 0.15}, "stops at that floor"),
]
PARTS = [
    ".kicker",
    ".subtitle",
    "p > strong",
    ".predict",
    "input",
    "figure",
    ".sentence",
    ".readouts",
    ".checked-exercise",
    "h3:text('language models')",
    "details.fold:has-text('The calculation')",
    "h3:text('The equations') ~ dl",
    "h3:text('Where this applies')",
    ".question",
    "p.source",
]


def test_each_sentence_is_true_of_the_awkward_states(visit, chapter_site):
    page = visit((chapter_site / "chapter-13.html").as_uri())
    for name, state, words in SENTENCES:
        table = json.loads((chapter_site / "tables" / f"{name}.json").read_text(encoding="utf-8"))
        for control in table["controls"]:
            index = control["values"].index(state.get(control["name"], control["default"]))
            inputs = page.locator(f"#{name} input[name='{control['name']}']")
            if inputs.count() > 1:
                inputs.nth(index).dispatch_event("click")
            else:
                slide(page, name, control["name"], index)
        expect(page.locator(f"#{name} .sentence")).to_contain_text(words, use_inner_text=True, timeout=30_000)


def test_an_error_under_the_floor_is_given_as_a_bound(visit, chapter_site):
    page = visit((chapter_site / "chapter-13.html").as_uri() + "?c13-d08.p=20&c13-d08.width=0.15#c13-d08")
    error = page.locator("#c13-d08 .readouts [data-value=relative_error]")
    expect(error).to_contain_text("less than 1.00 × 10⁻⁷%", timeout=30_000)
    page.get_by_text("The calculation").last.click()
    assert page.locator("#c13-d08 [data-value=miss_norm]:visible").count() == 0


def test_every_illustration_has_its_parts_in_order(visit, chapter_site):
    page = visit((chapter_site / "chapter-13.html").as_uri())
    for number in range(1, 9):
        root = page.locator(f"#c13-d0{number}")
        tops = [root.locator(part).first.bounding_box()["y"] for part in PARTS]
        assert tops == sorted(tops), number
        assert (root.locator(".panel").count(), root.locator(".readout").count()) == (2, 4)
        kind = "Identity" if number == 7 else "Illustration"
        assert f"C13-D0{number}, {kind}." in root.locator("p.source").inner_text()
