"""The one decision on what is published: which pages of content/, and which of its other files.

Every output is made from the pages chosen here. The EPUB, the PDF and one-file pages hold only the files
that those pages show. The site also copies files that no page refers to, unless there is a doubt about them.
Paths are relative to content/.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from sweepbook.errors import BookError, Where, suggest
from sweepbook.prose.file_mentions import FileMentions
from sweepbook.prose.front_matter import split_front_matter
from sweepbook.prose.page import CONTENT, Page
from sweepbook.settings import Settings

_TRUTH = dict.fromkeys(("true", "yes", "y", "on", "1"), True) | dict.fromkeys(
    ("false", "no", "n", "off", "0"), False
)
_UNPUBLISHED_FOLDERS = {"_draft", "_drafts", "drafts", "_private", "_build", "_book", "_site", "_freeze"}
_BACKUP = re.compile(
    r"(?i).*\.(bak|backup|bk|bkp|orig|rej|old|save|sw[a-p]|te?mp|autosave)[.~-]?\d*"
    r"|.*\.(md|markdown|qmd|rmd|ipynb|bib)[.~_ -].*|~\$.*|.*___jb_\w+___|thumbs\.db|desktop\.ini"
)
_COPY = re.compile(
    r"(?i)(.+?)(?: ?\(\d+\)|[-_. ]+\(?"
    r"(?:copy|old|orig|bak|backup|sync-conflict-.*|.*conflicted copy.*)[ \d]*\)?)"
)
_WORKING_FILE = re.compile(r"(?i).*\.(bib|bibtex|ris|pem|rmd)|(_toc|_config|_quarto.*|_metadata|myst)\.ya?ml")
_MAY_REFER = (".html", ".htm", ".css", ".js", ".mjs", ".svg", ".webmanifest")
_FOR_HOSTS = {"CNAME", "robots.txt", "404.html", "favicon.ico", "_headers", "_redirects"}
MOST_FILES_NAMED = 8


class ContentFiles(NamedTuple):
    """The files that the site copies, and a note for each kind that it keeps back."""

    copied: list[str]
    notes: list[str]


def _values(meta: Mapping[str, Any], *keys: str) -> list[Any]:
    """What the front matter gives for these keys, in any letter case."""
    return [value for key, value in meta.items() if str(key).strip().lower() in keys]


def is_draft(meta: Mapping[str, Any], where: Where) -> bool:
    """Whether the front matter says `draft: true` or `published: false`, however that is spelt."""
    for key, withholds in (("draft", True), ("published", False), ("publish", False)):
        for value in _values(meta, key):
            truth = _TRUTH.get(str(value).strip().lower())
            # Other tools keep a date under `published`.
            if truth is None and key == "draft":
                given = "nothing" if value is None else f"'{value}'"
                raise BookError(f"In the front matter, 'draft' is true or false, not {given}.", where)
            if truth is withholds:
                return True
    return False


def page_profiles(meta: Mapping[str, Any], where: Where) -> set[str]:
    """The profiles that a page belongs to, casefolded. One that names none is in every edition."""
    names = set()
    for value in _values(meta, "profile", "profiles", "when-profile"):
        items = value if isinstance(value, list) else [value]
        found = [name for item in items if isinstance(item, str | int) for name in str(item).split(",")]
        if len(found) < len(items) or not found or not all(re.fullmatch(r"\s*[\w.-]+\s*", n) for n in found):
            raise BookError(
                "In the front matter, 'profile' is a name or a list of names, such as lab.", where
            )
        names |= {name.strip().casefold() for name in found}
    return names


def in_edition(meta: Mapping[str, Any], where: Where, settings: Settings) -> bool:
    named = page_profiles(meta, where)
    return not named or any(name.casefold() in named for name in settings.profile)


def check_profiles(chosen: Iterable[str], pages: Iterable[Page]) -> None:
    """A profile exists once one of these pages, or a block in it, names it."""
    known: set[str] = set()
    for page in pages:
        known |= page_profiles(page.meta, Where(page.source)) | set(page.profiles)
    for name in chosen:
        if name not in known:
            raise BookError(f"No page or block belongs to a profile '{name}'. {suggest(name, sorted(known))}")


def included_files(pages: Iterable[Page]) -> set[str]:
    """The files whose text these pages include. Those of them that are not listed are no pages themselves."""
    names = {name for page in pages for name in page.included}
    return {name.removeprefix(f"{CONTENT}/") for name in names if name.startswith(f"{CONTENT}/")}


def _folders_of(path: str) -> list[str]:
    return [folder.as_posix() for folder in PurePosixPath(path).parents[:-1]]


def _in_unpublished_folder(path: str) -> bool:
    return not _UNPUBLISHED_FOLDERS.isdisjoint(path.lower().split("/")[:-1])


def _from_outside(root: Path, paths: Iterable[str]) -> set[str]:
    """Those that lie in a folder that is linked from outside the book."""
    by_folder = defaultdict(list)
    for path in paths:
        by_folder[posixpath.dirname(path)].append(path)
    homes = root.resolve(), (root / CONTENT).resolve()
    return {
        path
        for folder, inside in by_folder.items()
        if not any(map((root / CONTENT / folder).resolve().is_relative_to, homes))
        for path in inside
    }


def _is_copy(source: str, stems: Collection[str]) -> bool:
    """Whether a page is named as a backup, or as a copy of another: `exam.bak.md`, `exam (1).md`."""
    stem = posixpath.splitext(source)[0]
    copied = _COPY.fullmatch(stem)
    return bool(_BACKUP.fullmatch(posixpath.basename(stem)) or (copied and copied[1] in stems))


def _need_naming(root: Path, sources: Collection[str]) -> set[str]:
    stems = {posixpath.splitext(source)[0] for source in sources}
    copies = (source for source in sources if _is_copy(source, stems))
    fragments = (source for source in sources if re.match(r"_(?!index\.)", posixpath.basename(source)))
    return _from_outside(root, sources).union(fragments, copies)


def _text_of(root: Path, path: str) -> str:
    return (root / CONTENT / path).read_bytes().decode(errors="replace")


def page_sources(root: Path, sources: Iterable[str], listed: Collection[str] = ()) -> list[str]:
    """The page files that may be read at all. `listed` are those that `nav` or a table of contents names.

    A page in a folder that is linked from outside the book must be listed, or named by another page. So must
    a backup, and one whose name starts with an underscore, which other tools keep for text to include.
    """
    candidates = [source for source in sources if not _in_unpublished_folder(source)]
    waiting = _need_naming(root, candidates).difference(listed)
    mentions, unread = FileMentions(waiting), [source for source in candidates if source not in waiting]
    while waiting and unread:
        source = unread.pop()
        meta, text = split_front_matter(_text_of(root, source).lstrip("\ufeff"), f"{CONTENT}/{source}")
        where = Where(f"{CONTENT}/{source}")
        if not is_draft(meta, where) and not page_profiles(meta, where):
            linked = mentions.exact(text, source) & waiting
            waiting -= linked
            unread += linked
    return [source for source in candidates if source not in waiting]


def _of_withheld_pages(files: Iterable[str], pages: Collection[str], withheld: Collection[str]) -> set[str]:
    """Files that bear a withheld page's name, or lie in a folder all of whose pages are withheld."""
    stems = {posixpath.splitext(source)[0].casefold() for source in withheld}
    folders = {folder.casefold() for source in withheld for folder in _folders_of(source)}
    folders |= stems | {f"{stem}_files" for stem in stems}
    folders -= {folder.casefold() for source in pages for folder in _folders_of(source)}
    return {
        file
        for file in files
        if posixpath.splitext(file)[0].casefold() in stems
        or not folders.isdisjoint(_folders_of(file.casefold()))
    }


def _doubts(
    root: Path,
    files: Collection[str],
    pages: Mapping[str, str],
    withheld: Collection[str],
    included: Collection[str],
    generated: Collection[str],
) -> dict[str, str]:
    """Each file that is published only if a page refers to it, with the reason."""
    mentions = FileMentions(files)
    unshown = _of_withheld_pages(files, pages, withheld)
    for source in [*pages, *withheld] if files else ():
        if named := mentions.possible(_text_of(root, source), source):
            unshown |= named - mentions.possible(pages.get(source, ""), source)
    kinds = {
        "a backup or an editor's file": [f for f in files if _BACKUP.fullmatch(posixpath.basename(f))],
        "read by the build or by another tool": [
            file for file in files if file in included or _WORKING_FILE.fullmatch(posixpath.basename(file))
        ],
        "in a folder of drafts or of another tool's output": filter(_in_unpublished_folder, files),
        "in a folder that is linked from outside the book": _from_outside(root, files),
        "written by a notebook or a model": set(generated).intersection(files),
        "part of a page or block that is not published": unshown,
    }
    doubts: dict[str, str] = {}
    for reason, found in kinds.items():
        for file in sorted(found):
            doubts.setdefault(file, reason)
    return doubts


def _listing(paths: list[str]) -> str:
    names = ", ".join(f"{CONTENT}/{path}" for path in paths[:MOST_FILES_NAMED])
    return names + (f" and {len(paths) - MOST_FILES_NAMED:,} more" if paths[MOST_FILES_NAMED:] else "")


def content_files(
    root: Path,
    files: Collection[str],
    *,
    pages: Mapping[str, str],
    withheld: Collection[str],
    included: Collection[str],
    generated: Collection[str],
    site: Mapping[str, bytes],
    site_url: str,
) -> ContentFiles:
    """Which of the files that are no pages the site copies.

    `pages` holds the HTML of each published page by its source, `withheld` the other pages' sources,
    `included` the files whose text pages include, `generated` those that the book's code wrote, and `site`
    the finished pages and style sheets by their URLs.
    """
    doubts = _doubts(
        root, [file for file in files if file not in _FOR_HOSTS], pages, withheld, included, generated
    )
    mentions = FileMentions(doubts)
    for url, content in site.items() if doubts else ():
        for file in mentions.addressed(content.decode(), url, site_url):
            doubts.pop(file, None)
    unread = [file for file in files if file not in doubts]
    while doubts and unread:
        if (file := unread.pop()).lower().endswith(_MAY_REFER):
            unread += [
                named for named in mentions.possible(_text_of(root, file), file) if doubts.pop(named, "")
            ]
    kept: dict[str, list[str]] = defaultdict(list)
    for file, reason in doubts.items():
        kept[reason].append(file)
    notes = [
        f"Not published, being {reason}: {_listing(paths)}. A link from a page would publish "
        f"{'one' if paths[1:] else 'it'}."
        for reason, paths in kept.items()
    ]
    if drafts := sorted(filter(_in_unpublished_folder, withheld)):
        notes.append(
            f"Not published, being in a folder of drafts or of another tool's output: {_listing(drafts)}."
        )
    if unnamed := sorted(_need_naming(root, [*pages, *withheld]).difference(pages, drafts, included)):
        notes.append(
            "Not published, being a backup, linked from outside the book, or named with a leading _: "
            f"{_listing(unnamed)}. To publish such a page, list it in 'nav'."
        )
    return ContentFiles([file for file in files if file not in doubts], notes)
