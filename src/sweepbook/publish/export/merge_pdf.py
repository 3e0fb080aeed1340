"""Joining the PDFs that Chromium printed into one, with its links, its tags and bookmarks."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from io import BytesIO
from itertools import chain, count
from operator import itemgetter
from typing import Any, NamedTuple

from pypdf import PdfReader, PdfWriter
from pypdf.generic import ArrayObject, DictionaryObject, Fit, NameObject, NumberObject, TextStringObject

from sweepbook.publish.export.print_book import Entry
from sweepbook.settings import Settings

CREATOR = "Sweepbook"


class Place(NamedTuple):
    """`page` counts from 0."""

    page: int
    top: float | None


def places(pdfs: Sequence[PdfReader]) -> dict[str, Place]:
    """Where every element that is linked to stands, by its address."""
    found, before = {}, 0
    for pdf in pdfs:
        pages = {page.indirect_reference: number for number, page in enumerate(pdf.pages, before)}
        for name, place in pdf.named_destinations.items():
            found[f"#{name.lstrip('/')}"] = Place(pages[place.raw_get("/Page")], place.top)
        before += len(pages)
    return found


def _kids(element: Any) -> list[Any]:
    return list(element["/K"]) if isinstance(element["/K"], list) else [element.raw_get("/K")]


def _renumber_ids(tag: Any, new_ids: defaultdict[str, str]) -> Iterator[tuple[Any, Any]]:
    """Each tag that has an id, by which a table's cells name their headers, under its new one.

    Chromium's own ids differ from run to run, and are unique only within one of its files.
    """
    if "/ID" in tag:
        tag[NameObject("/ID")] = TextStringObject(new_ids[tag["/ID"]])
        yield tag["/ID"], tag.indirect_reference
    attributes = tag.get("/A", [])
    for each in attributes if isinstance(attributes, list) else [attributes]:
        if "/Headers" in each:
            each["/Headers"][:] = [TextStringObject(new_ids[id]) for id in each["/Headers"]]
    for kid in _kids(tag) if "/K" in tag else ():
        if isinstance(inner := kid.get_object(), DictionaryObject) and "/S" in inner:
            yield from _renumber_ids(inner, new_ids)


def _id_tree(named: list[tuple[Any, Any]]) -> DictionaryObject:
    named = sorted(named, key=itemgetter(0))
    leaf = {"/Limits": [named[0][0], named[-1][0]], "/Names": chain(*named)}
    kid = DictionaryObject({NameObject(key): ArrayObject(items) for key, items in leaf.items()})
    return DictionaryObject({NameObject("/Kids"): ArrayObject([kid])})


def _append(writer: PdfWriter, pdf: PdfReader) -> Any:
    """Add a file's pages, and return the copy of its outermost tag.

    pypdf's own `append` drops the tags, and the links to pages that are yet to come.
    """
    catalog: Any = writer.root_object
    tree = catalog["/StructTreeRoot"]
    # Pages and links find their tags by numbers, which start from 0 in each file.
    shift = tree["/ParentTreeNextKey"]
    for source in pdf.pages:
        page: Any = writer.add_page(source)
        links = [link.get_object() for link in page.get("/Annots", ())]
        for key, old, new in [("/StructParents", source, page), *(("/StructParent", a, a) for a in links)]:
            if key in old:
                new[NameObject(key)] = NumberObject(old[key] + shift)
    given: Any = pdf.root_object
    if "/Dests" in given:
        catalog.setdefault(NameObject("/Dests"), DictionaryObject())
        catalog["/Dests"].update(given["/Dests"].clone(writer))

    more = given["/StructTreeRoot"].clone(writer)
    document, added = tree["/K"], _kids(more["/K"])
    for kid in added:
        kid.get_object()[NameObject("/P")] = tree.raw_get("/K")
    document[NameObject("/K")] = ArrayObject(_kids(document) + added)
    numbered = more["/ParentTree"]["/Nums"]
    for number, tags in zip(numbered[::2], numbered[1::2], strict=True):
        tree["/ParentTree"]["/Nums"].extend([NumberObject(number + shift), tags])
    tree[NameObject("/ParentTreeNextKey")] = NumberObject(shift + more["/ParentTreeNextKey"])
    return more["/K"]


def merged(pdfs: Sequence[PdfReader], settings: Settings, contents: list[Entry]) -> bytes:
    """One file, with the book's title and authors in place of Chromium's name and the time."""
    # pypdf would warn on stderr whenever its copy has more objects than the original, which does no harm.
    logging.getLogger("pypdf").setLevel(logging.ERROR)
    trees: list[Any] = [pdf.root_object["/StructTreeRoot"] for pdf in pdfs]
    has_ids = [bool(tree.pop("/IDTree", None)) for tree in trees]
    writer, found = PdfWriter(clone_from=pdfs[0]), places(pdfs)
    tree: Any = writer.root_object["/StructTreeRoot"]
    numbers = map(str, count())
    named: list[tuple[Any, Any]] = []
    for pdf, with_ids in zip(pdfs, has_ids, strict=True):
        tag = tree["/K"] if pdf is pdfs[0] else _append(writer, pdf)
        if with_ids:
            named += _renumber_ids(tag, defaultdict(numbers.__next__))
    if named:
        tree[NameObject("/IDTree")] = _id_tree(named)

    def mark(entries: list[Entry], parent: Any) -> None:
        for entry in entries:
            if place := found.get(entry.address):
                item = writer.add_outline_item(
                    title=entry.text, page_number=place.page, parent=parent, fit=Fit.xyz(0, place.top)
                )
                mark(entry.children, item)

    mark(contents, None)
    writer.pdf_header = pdfs[0].pdf_header
    writer.page_mode = "/UseOutlines"
    metadata = {
        "/Title": settings.title,
        "/Author": ", ".join(settings.authors),
        "/Subject": settings.description,
    }
    writer.metadata = {key: text for key, text in metadata.items() if text} | {"/Creator": CREATOR}
    writer.write(file := BytesIO())
    return file.getvalue()
