"""The reader of Markdown files, which is also that of Quarto's, MyST's and jupytext's notebooks."""

from sweepbook.prose.front_matter import split_front_matter
from sweepbook.prose.readers import text_notebook
from sweepbook.prose.readers.document import Body, Document, NewParser
from sweepbook.prose.syntax.jekyll import without_liquid


def read(text: str, file: str, new_parser: NewParser) -> Document:
    meta, body = split_front_matter(text, file)
    if dialect := text_notebook.dialect_of(meta, file):
        parser = new_parser(dialect)
        return Document(meta, parser, lambda: text_notebook.parse(text, body, meta, parser, dialect))
    parser = new_parser(None)
    return Document(meta, parser, lambda: Body(parser.page(without_liquid(body, bool(meta)))))
