"""Joining the PDFs that Chromium printed into one, with its links, its tags and bookmarks."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from io import BytesIO
from itertools import chain, count
from operator import itemgetter
from typing import Any, NamedTuple

from pikepdf import Array, Dictionary, Name, ObjectStreamMode, OutlineItem, Pdf

from sweepbook.publish.export.print_book import Entry
from sweepbook.settings import Settings

CREATOR = "Sweepbook"


class Place(NamedTuple):
    """`page` counts from 0."""

    page: int
    top: float


def places(pdf: Pdf) -> dict[str, Place]:
    """Where every element that is linked to stands, by its address."""
    pages = {page.obj.objgen: number for number, page in enumerate(pdf.pages)}
    targets: Any = pdf.Root.get("/Dests", {})
    return {f"#{name[1:]}": Place(pages[to[0].objgen], float(to[3])) for name, to in targets.items()}


def _listed(one_or_more: Any) -> list[Any]:
    return list(one_or_more) if isinstance(one_or_more, Array) else [one_or_more]


def _renumber_ids(tag: Any, new_ids: defaultdict[str, str]) -> Iterator[tuple[str, Any]]:
    """Each tag that has an id, by which a table's cells name their headers, under its new one.

    Chromium's own ids differ from run to run, and are unique only within one of its files.
    """
    if "/ID" in tag:
        tag.ID = id = new_ids[str(tag.ID)]
        yield id, tag
    for attributes in _listed(tag.A) if "/A" in tag else ():
        if "/Headers" in attributes:
            attributes.Headers = Array([new_ids[str(id)] for id in attributes.Headers])
    for kid in _listed(tag.K) if "/K" in tag else ():
        if isinstance(kid, Dictionary) and "/S" in kid:
            yield from _renumber_ids(kid, new_ids)


def _id_tree(named: list[tuple[str, Any]]) -> Dictionary:
    named = sorted(named, key=itemgetter(0))
    leaf = Dictionary(Limits=Array([named[0][0], named[-1][0]]), Names=Array(chain(*named)))
    return Dictionary(Kids=Array([leaf]))


def _append(book: Pdf, pdf: Pdf) -> Any:
    """Add a file's pages, with their targets and tags, and return the copy of its outermost tag."""
    tree: Any = book.Root.StructTreeRoot
    # Pages and links find their tags by numbers, which start from 0 in each file.
    shift = int(tree.ParentTreeNextKey)
    for source in pdf.pages:
        page: Any = source.obj
        links = ((link, "/StructParent") for link in page.get("/Annots", ()))
        for holder, key in [(page, "/StructParents"), *links]:
            if key in holder:
                holder[key] += shift
        book.pages.append(source)
    if "/Dests" in pdf.Root:
        for name, place in book.copy_foreign(pdf.Root.Dests).items():
            book.Root.Dests[name] = place

    more: Any = book.copy_foreign(pdf.Root.StructTreeRoot)
    document, added = tree.K, _listed(more.K.K)
    for kid in added:
        kid.P = document
    document.K = Array(_listed(document.K) + added)
    numbered = list(more.ParentTree.Nums)
    for number, tags in zip(numbered[::2], numbered[1::2], strict=True):
        tree.ParentTree.Nums.extend([number + shift, tags])
    tree.ParentTreeNextKey = shift + more.ParentTreeNextKey
    return more.K


def _bookmarks(entries: list[Entry], book: Pdf) -> list[OutlineItem]:
    found, pages = places(book), [page.obj for page in book.pages]

    def items(entries: list[Entry]) -> Iterator[OutlineItem]:
        for entry in entries:
            if place := found.get(entry.address):
                item = OutlineItem(entry.text, Array([pages[place.page], Name.XYZ, 0, place.top, None]))
                item.children.extend(items(entry.children))
                yield item

    return list(items(entries))


def merged(pdfs: Sequence[Pdf], settings: Settings, contents: list[Entry]) -> bytes:
    """The first file with the others added, and the book's title and authors in place of Chromium's facts."""
    book, numbers = pdfs[0], map(str, count())
    tree: Any = book.Root.StructTreeRoot
    if "/Dests" not in book.Root:
        book.Root.Dests = Dictionary()
    named: list[tuple[str, Any]] = []
    for pdf in pdfs:
        if has_ids := "/IDTree" in pdf.Root.StructTreeRoot:
            del pdf.Root.StructTreeRoot.IDTree
        tag = tree.K if pdf is book else _append(book, pdf)
        if has_ids:
            named += _renumber_ids(tag, defaultdict(numbers.__next__))
    if named:
        tree.IDTree = _id_tree(named)
    with book.open_outline() as outline:
        outline.root.extend(_bookmarks(contents, book))
    book.Root.PageMode = Name.UseOutlines
    facts = {
        "/Title": settings.title,
        "/Author": ", ".join(settings.authors),
        "/Subject": settings.description,
    }
    given = {key: text for key, text in facts.items() if text}
    book.trailer.Info = book.make_indirect(Dictionary(given | {"/Creator": CREATOR}))
    book.save(file := BytesIO(), deterministic_id=True, object_stream_mode=ObjectStreamMode.generate)
    return file.getvalue()
