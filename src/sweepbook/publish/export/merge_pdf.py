"""Joining the PDFs that Chromium printed into one, with its links, its tags and bookmarks."""

import logging
from collections.abc import Sequence
from io import BytesIO
from itertools import chain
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


def _named_tags(tree: Any) -> list[tuple[Any, Any]]:
    names = (
        [item for leaf in tree["/IDTree"]["/Kids"] for item in leaf["/Names"]] if "/IDTree" in tree else []
    )
    return list(zip(names[::2], names[1::2], strict=True))


def _prefix_ids(tag: Any, prefix: str) -> None:
    """A table's cells name their headers by ids, which are unique only within one of Chromium's files."""
    if "/ID" in tag:
        tag[NameObject("/ID")] = TextStringObject(prefix + tag["/ID"])
    attributes = tag.get("/A", [])
    for each in attributes if isinstance(attributes, list) else [attributes]:
        if "/Headers" in each:
            each["/Headers"][:] = [TextStringObject(prefix + id) for id in each["/Headers"]]
    for kid in _kids(tag) if "/K" in tag else ():
        if isinstance(inner := kid.get_object(), DictionaryObject) and "/S" in inner:
            _prefix_ids(inner, prefix)


def _append(writer: PdfWriter, pdf: PdfReader, prefix: str) -> None:
    """pypdf's own `append` drops the tags, and the links to pages that are yet to come."""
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
    if "/IDTree" in more:
        _prefix_ids(more["/K"], prefix)
    document, added = tree["/K"], _kids(more["/K"])
    for kid in added:
        kid.get_object()[NameObject("/P")] = tree.raw_get("/K")
    document[NameObject("/K")] = ArrayObject(_kids(document) + added)
    numbered = more["/ParentTree"]["/Nums"]
    for number, tags in zip(numbered[::2], numbered[1::2], strict=True):
        tree["/ParentTree"]["/Nums"].extend([NumberObject(number + shift), tags])
    tree[NameObject("/ParentTreeNextKey")] = NumberObject(shift + more["/ParentTreeNextKey"])
    if named := sorted(
        ({tag.get_object()["/ID"]: tag for _, tag in _named_tags(more)} | dict(_named_tags(tree))).items()
    ):
        leaf = {"/Limits": [named[0][0], named[-1][0]], "/Names": chain(*named)}
        kid = DictionaryObject({NameObject(key): ArrayObject(items) for key, items in leaf.items()})
        tree[NameObject("/IDTree")] = DictionaryObject({NameObject("/Kids"): ArrayObject([kid])})


def merged(pdfs: Sequence[PdfReader], settings: Settings, contents: list[Entry]) -> bytes:
    """One file, with the book's title and authors in place of Chromium's name and the time."""
    # pypdf would warn on stderr whenever its copy has more objects than the original, which does no harm.
    logging.getLogger("pypdf").setLevel(logging.ERROR)
    writer, found = PdfWriter(clone_from=pdfs[0]), places(pdfs)
    for number, pdf in enumerate(pdfs[1:], 1):
        _append(writer, pdf, f"{number}-")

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
