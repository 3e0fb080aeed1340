"""The reader of Markdown files."""

from sweepbook.prose.front_matter import split_front_matter
from sweepbook.prose.readers.document import Document
from sweepbook.prose.syntax.jekyll import without_liquid
from sweepbook.prose.syntax.tree import PageParser
from sweepbook.settings import Settings


def read(text: str, file: str, settings: Settings) -> Document:
    meta, body = split_front_matter(text, file)
    parser = PageParser(file, settings.language)
    return Document(meta, parser, lambda: parser.page(without_liquid(body, bool(meta))))
