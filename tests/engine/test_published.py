"""What reaches a reader, and what is kept back."""

import io
import zipfile
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import COOLING, HEAT, files_of, heat_book, write_files

from sweepbook import BookError, build, export_figures, export_html
from sweepbook.cli import main
from sweepbook.prose.file_mentions import FileMentions

EPUB = '[tool.sweepbook]\ntitle = "Book"\nepub = true\n'


def published(root, files, **options):
    built = build(write_files(root, {"content/index.md": "# Home", **files}), **options)
    return files_of(built.out), "\n".join(built.notes)


def holding(site, secret):
    """The files in which a word stands, those inside the EPUB included."""
    files = dict(site)
    for name in [name for name in site if name.endswith(".epub")]:
        archive = zipfile.ZipFile(io.BytesIO(site[name]))
        files |= {f"{name}/{inner}": archive.read(inner) for inner in archive.namelist()}
    return [
        name
        for name, content in files.items()
        if secret in name.lower() or secret.encode() in content.lower()
    ]


def test_every_spelling_of_a_draft_is_left_out_of_the_site_its_search_and_its_epub(tmp_path):
    heads = ['draft: "true"', "Draft: true", "draft: 1", "DRAFT: Yes", "published: 'no'", "publish: false"]
    drafts = {f"content/{n}.md": f"---\n{head}\n---\n# Zebra" for n, head in enumerate(heads)}
    drafts |= {
        "content/_drafts/a.md": "# Zebra",
        "content/one/Drafts/a.md": "# Zebra",
        "pyproject.toml": EPUB,
    }
    kept = "---\ndraft: 'false'\npublished: 2020-01-01\n---\n# Horse"
    site, notes = published(tmp_path, drafts | {"content/kept.md": kept})
    assert holding(site, "zebra") == []
    assert {"kept.html", "book.epub/book/chapter-2.xhtml"} <= set(holding(site, "horse"))
    assert "content/_drafts/a.md" in notes


def test_copies_of_a_page_are_left_out_with_a_note(tmp_path):
    copies = [
        "exam.bak",
        "exam.old2",
        "exam (1)",
        "exam copy 2",
        "exam - Copy",
        "exam (Ann's conflicted copy)",
    ]
    pages = {f"content/{name}.md": "# Zebra" for name in copies}
    pages |= {
        "content/exam.md": "---\ndraft: true\n---",
        "content/the-old.md": "# A",
        "content/a.part1.md": "# B",
    }
    site, notes = published(tmp_path, pages)
    assert holding(site, "zebra") == []
    assert {"the-old.html", "a.part1.html"} <= set(site)
    assert [name for name in copies if f"content/{name}.md" not in notes] == []


def test_a_draft_flag_that_is_neither_true_nor_false_is_an_error(tmp_path):
    with pytest.raises(BookError, match=r"content/a\.md.*'draft' is true or false, not 'ture'"):
        published(tmp_path, {"content/a.md": "---\ndraft: ture\n---\n# A"})


def test_backups_and_working_files_are_kept_back_unless_a_page_links_to_them(tmp_path):
    kept = ["exam.md.bak", "exam.md.orig", "exam.md.save.1", "exam.swp", "a.TMP", "exam.md.2024", "~$a.docx"]
    kept += ["works.bib", "_config.yml", "_drafts/fig.png"]
    copied = ["CNAME", "robots.txt", "data/table.csv", "linked.bib", "run.old"]
    page = "# Home\n\n[Works](linked.bib), <a href='run.old'>a run</a>, and (works.bib) or `works.bib`."
    site, notes = published(
        tmp_path, {f"content/{name}": "" for name in kept + copied} | {"content/index.md": page}
    )
    assert [name for name in kept + copied if name in site] == copied
    assert [name for name in kept if f"content/{name}" not in notes] == []


def test_a_file_that_only_unpublished_text_names_is_kept_back(tmp_path):
    draft = "---\ndraft: true\n---\n![](img/the%20key.png) ![](img/both.png) <img src='/logo.png'> [a](CNAME)"
    page = "# Home\n\n![a](img/both.png) ![b](plot.png)\n\n::: {.content-hidden}\n![c](img/plot.png)\n:::\n"
    kept = ["img/the key.png", "img/plot.png", "exam.pdf", "exam_files/a.png", "staff/marks.csv"]
    copied = ["img/both.png", "plot.png", "logo.png", "CNAME", "other/the key.png"]
    files = {
        **{f"content/{name}": "" for name in kept + copied},
        "content/exam.md": draft,
        "content/staff/index.md": "---\ndraft: true\n---\n",
        "content/index.md": page,
        "templates/custom.css": "h1 { background: url(../logo.png) }",
    }
    site, _ = published(tmp_path, files)
    assert [name for name in kept + copied if name in site] == copied


def test_a_folder_linked_from_outside_is_published_as_far_as_pages_refer_to_it(tmp_path):
    outside = {
        "shown.png": "",
        "secret.csv": "",
        "diary.md": "# Zebra",
        "named.md": "# Named",
        "listed.md": "# In",
    }
    write_files(tmp_path / "research", outside | {"app.html": '<script src="app.js"></script>', "app.js": ""})
    (tmp_path / "book/content").mkdir(parents=True)
    (tmp_path / "book/content/far").symlink_to(tmp_path / "research")
    files = {
        "content/index.md": "# Home\n\n![a](far/shown.png) [b](far/named.md) [c](far/app.html)",
        "content/draft.md": "---\ndraft: true\n---\n[d](far/diary.md)",
        "pyproject.toml": '[tool.sweepbook]\nnav = ["far/listed.md"]',
    }
    site, notes = published(tmp_path / "book", files, strict=True)
    assert {name[4:] for name in site if name.startswith("far/")} == {
        *("shown.png", "named.html", "listed.html", "app.html", "app.js")
    }
    assert "content/far/secret.csv" in notes
    assert "content/far/diary.md" in notes


TEACHERS = {
    "pyproject.toml": EPUB + 'url = "https://example.org/"',
    "zebra.py": HEAT.replace("cooling", "zebra"),
    "content/index.md": f"""# Heat
{COOLING}
/// profile | teacher
## Zebra
Zebra,[^z] as in [@zebra] and [the key](zebra.md). ![A key](zebra.svg)
{COOLING.replace("heat:cooling", "zebra:zebra")}
[^z]: Zebra.
///

::: {{.content-visible when-profile="teacher"}}
{{{{< include _zebra.md >}}}}
:::
""",
    "content/zebra.md": "---\nProfile: [Teacher, tutor]\n---\n# Zebra\n\n[Marks](marks.csv)",
    "content/_zebra.md": "Zebra.",
    "content/marks.csv": "zebra",
    "content/zebra.svg": '<svg xmlns="http://www.w3.org/2000/svg"/>',
    "content/works.bib": "@book{zebra, author={Zebra, A.}, title={Stripes}, year=1900}",
}


def test_the_students_edition_holds_no_trace_of_the_teachers_even_in_the_same_folder(tmp_path):
    book = heat_book(tmp_path, **TEACHERS)
    for make, options, only_teachers in [
        (
            build,
            {},
            {"zebra.html", "zebra.svg", "marks.csv", "tables/zebra.json", "book.epub/book/nav.xhtml"},
        ),
        (export_html, {}, {"zebra.html"}),
        (export_figures, {"formats": "svg"}, {"zebra.svg", "manifest.json"}),
    ]:
        teachers = make(book, profile="TEACHER", strict=True, **options).out
        assert only_teachers <= set(holding(files_of(teachers), "zebra"))
        students = files_of(make(book, strict=True, **options).out)
        assert holding(students, "zebra") == []
        assert holding(students, "cooling")


@pytest.mark.parametrize("command", [["build"], ["diff"], ["export", "epub"], ["export", "html"]])
def test_an_unknown_profile_names_the_nearest(tmp_path, capsys, command):
    assert main([*command, str(heat_book(tmp_path, **TEACHERS)), "--profile", "techer"]) == 1
    assert "Did you mean 'teacher'? Choose from: teacher, tutor." in capsys.readouterr().err


NAMES = st.text("aAé _-1(&", min_size=1, max_size=4).filter(lambda name: name == name.strip())
PATHS = st.lists(NAMES, min_size=1, max_size=3).map(lambda parts: "/".join(parts) + ".png")


@given(st.lists(PATHS, min_size=1, max_size=6, unique_by=str.casefold), st.data())
def test_a_link_names_its_own_file_and_no_other(files, data):
    file = data.draw(st.sampled_from(files))
    start = data.draw(st.sampled_from(["../", "/"]))
    link = data.draw(st.sampled_from(['<img src="{}">', "![a]({})", "[a]: {}#top"])).format(
        quote(start + file)
    )
    assert FileMentions(files).exact(f"Words. {link} More.", "folder/page.md") == {file}
