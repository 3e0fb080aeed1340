"""Blocks that belong to a profile or to a medium, and front matter as people type it."""

import pytest

from sweepbook.errors import BookError
from sweepbook.prose.front_matter import split_front_matter

TEACHERS = [
    "/// profile | teacher\nsecret\n///",
    "/// profile | Lab, TEACHER\n## secret\n///",
    "/// solution\n    profile: teacher\nsecret\n///",
    "/// unheard-of | secret\n    profile: teacher\n///",
    "/// html | div.x\n    profile: teacher\nsecret\n///",
    "/// tab | A\na\n///\n/// tab | secret\n    profile: teacher\n///",
    "![](p.png)\n/// caption\n    profile: teacher\nsecret\n///",
    '::: {.content-visible when-profile="teacher"}\nsecret[^a]\n:::\n\n[^a]: secret too',
    "::: {.content-hidden unless-profile=teacher}\n::: {#thm-secret}\n:::\n:::",
    '::: {.callout-note .content-visible when-profile="teacher"}\n## secret\n:::',
    'A [*very* [secret]{.x} word]{.content-visible when-profile="teacher"}.',
    '/// note | A [secret]{.content-visible when-profile="teacher"}\n///',
    '![secret](p.png){#fig-a .content-visible when-profile="teacher"}',
    '```{.python .content-visible when-profile="teacher"}\nsecret\n```',
    "## Hints {profile=teacher}\ntext\n### More\nsecret\n## After",
    "secret\n{.x profile=teacher}",
    "```{only} teacher\nsecret\n```",
    "```{note}\n:profile: teacher\nsecret\n```",
    "- item\n\n  /// profile | teacher\n  secret\n  ///",
]


@pytest.mark.parametrize("text", TEACHERS)
def test_what_is_for_teachers_leaves_no_trace_for_others(book, text):
    files = {"index.md": f"# Home\n\n{text}\n\n## End\nlast", "p.png": b""}
    for medium in ("web", "epub"):
        (students,) = book(files, medium)
        assert "secret" not in f"{students.html}{students.headings}"
        assert "last" in students.html
        assert students.warnings == ()
    assert "teacher" in students.page.parser.profiles
    (teachers,) = book(files, profile=["teacher"])
    assert "secret" in teachers.html
    assert "teacher" not in teachers.html


@pytest.mark.parametrize(
    "text",
    [
        "::: {.content-hidden}\nsecret\n:::",
        ":::: content-hidden ::::\nsecret\n::::",
        "::: {.hidden}\n<div>secret</div>\n:::",
        '::: {.content-visible when-format="revealjs"}\nsecret\n:::',
        "```{todo}\nsecret\n```\n% secret",
        "```{solution} a\n:hidden:\nsecret\n```",
        "<div>a <!-- secret --></div>",
    ],
)
def test_what_is_hidden_is_in_no_edition(page, text):
    rendered = page(text)
    assert ("secret" in rendered.html, rendered.warnings) == (False, ())


def test_a_hidden_div_still_defines_its_macros(said):
    assert said("::: {.content-hidden}\n$$\\def\\q{7} 9$$\n:::\n$\\q$") == "7"


def test_an_edition_numbers_and_places_only_what_it_holds(book, said):
    text = "/// profile | lab\n/// illustration | heat:cooling\n///\n/// theorem\n///\n///\n"
    (rendered,) = book({"index.md": text + "/// profile | not lab\n/// theorem\n///\n///"})
    assert (said(rendered), rendered.page.placements) == ("Theorem 1.", ())
    assert rendered.page.parser.other_targets == {"heat:cooling"}


def test_a_block_may_be_for_some_media(page, said):
    text = '::: {.content-visible when-format="pdf"}\npaper\n:::\n```{only} html\nscreen\n```\n'
    text += '::: {.content-hidden when-format="html:js"}\nstill\n:::'
    shown = [said(page(text, medium)) for medium in ("web", "epub", "pdf")]
    assert shown == ["screen", "screen still", "paper still"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("/// profile\n///", ":1: '' does not name profiles"),
        ("/// profil | teacher\n///", ":1: There is no block 'profil'"),
        ("/// solution\n    profiel: teacher\n///", ":2: The block 'solution' has no option 'profiel'"),
        ("/// solution\nprofile: teacher\n///", ":2: Indent the option 'profile'"),
        ("/// html | div\n\n    profile: teacher\n///", ":3: Indent the option 'profile'"),
        ("```{note}\n:profiles: teacher\n```", "Did you mean 'profile'"),
        ('::: {.content-visible when-profil="a"}\n:::', "Did you mean 'when-profile'"),
        ('::: {.content-visible when-profile = "a"}\n:::', ":1: This div cannot be read"),
        ('::: {.content-visible when_profile="a"}\n:::', "Did you mean 'when-profile'"),
        ("/// solution | Hi {profile=teacher}\nsecret\n///", ":1: '{profile=teacher}' cannot apply here"),
        ("secret\n{profile=teacher}", ":1: '{profile=teacher}' cannot apply here"),
        ("/// profile | a\n::: x\n///\nsecret\n:::", ":2: The block 'div' is not closed"),
    ],
)
def test_a_slip_that_would_publish_it_stops_the_build(error, text, expected):
    assert expected in error(text)


@pytest.mark.parametrize(
    "head",
    [
        "---\nDraft: true\n---",
        "\n\n---  \nlast edited: today\ndraft: true\n...",
        "<!-- not\nready -->\n---\ndraft: true\n---",
        "{% comment %}x{% endcomment %}\n---\ndraft: true\n---",
        "# not ready\n---\ntitle: A\ndraft: true\n---",
        "----\n  draft: true\n----",
        "---\n{draft: true}\n---",
        "+++\nDraft = true\n+++",
    ],
)
def test_front_matter_is_found_and_lines_keep_their_numbers(head):
    meta, body = split_front_matter(f"{head}\nText", "a.md")
    assert meta["draft"] is True
    assert body == "\n" * (head.count("\n") + 1) + "Text"


@pytest.mark.parametrize(
    "head",
    [
        "---\ndraft:true\n---",
        "---\ndraft = true\n---",
        "---\ndraft: true",
        "+++\ndraft: true\n+++",
        '{\n  "title": "Exam",\n  "draft": true\n}',
        '{"draft": true}',
        "draft: true",
    ],
)
def test_front_matter_that_cannot_be_read_is_an_error(head):
    with pytest.raises(BookError, match=r"a\.md:\d: .*front matter"):
        split_front_matter(f"{head}\n\nText", "a.md")


@pytest.mark.parametrize(
    "text",
    ["---\nA quotation.\n---\n", "# A\n\n---\nNote: this\n---\n", "+++\n\nA cell\n\n+++\n", "Title: a\n"],
)
def test_rules_and_breaks_are_no_front_matter(text):
    assert split_front_matter(text, "a.md") == ({}, text)
