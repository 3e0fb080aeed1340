import json

import pytest
from playwright.sync_api import expect

TARGETS = {"pinn": 0.001, "frequencies": 0.02, "fno": 0.005, "deeponet": 0.015, "darcy": 0.005}
PARTS = [".subtitle", ".predict", "input", "figure", ".sentence", ".readouts"]
PARTS += [
    "details.fold:has-text('The calculation')",
    "h3:text('The equations') ~ dl",
    ".question",
    "p.source",
]


@pytest.mark.parametrize("name", TARGETS)
def test_training_takes_each_network_from_nothing_to_its_target(lab_site, name):
    table = json.loads((lab_site / "tables" / f"lab-{name}.json").read_text(encoding="utf-8"))
    errors, steps = table["values"]["error"]["data"], table["controls"][0]["values"]
    assert steps[0] == 0
    assert min(errors[: len(errors) // len(steps)]) > 0.5
    assert min(errors) < TARGETS[name]


def test_every_illustration_has_its_parts_in_order(visit, lab_site):
    page = visit((lab_site / "lab.html").as_uri())
    for name in TARGETS:
        root = page.locator(f"#lab-{name}")
        tops = [root.locator(part).first.bounding_box()["y"] for part in PARTS]
        assert (tops, root.locator(".readout").count()) == (sorted(tops), 4), name


def test_a_tiny_loss_is_not_called_a_right_answer(visit, lab_site):
    page = visit((lab_site / "lab.html").as_uri() + "?lab-pinn.step=500&lab-pinn.w0=0#lab-pinn")
    sentence = page.locator("#lab-pinn .sentence")
    expect(sentence).to_contain_text("and yet the error is 100", use_inner_text=True, timeout=30_000)


def test_the_pages_link_to_each_other_only_in_the_labs_edition(lab_site, chapter_site):
    assert 'href="chapter-13.html' in (lab_site / "lab.html").read_text(encoding="utf-8")
    assert 'href="lab.html">the lab' in (lab_site / "chapter-13.html").read_text(encoding="utf-8")
    assert "lab.html" not in (chapter_site / "chapter-13.html").read_text(encoding="utf-8")
    assert not (chapter_site / "lab.html").exists()
