"""An illustration in a Jupyter cell: the one-file page, in a frame that takes its height."""

import math
import tempfile
from contextlib import closing
from pathlib import Path

from sweepbook.book import Book
from sweepbook.draw.layout import Drawing
from sweepbook.errors import BookError
from sweepbook.model.illustrations import Illustration
from sweepbook.prose import read_manuscript
from sweepbook.publish.pages import WebPages
from sweepbook.publish.standalone import one_file
from sweepbook.publish.templating import environment
from sweepbook.settings import Settings
from sweepbook.sweep.assemble import assemble
from sweepbook.sweep.batch import Options
from sweepbook.sweep.record import record
from sweepbook.sweep.result import Sweep
from sweepbook.sweep.run import refuse_if_too_large
from sweepbook.sweep.workers.progress import Progress
from sweepbook.sweep.workers.threads import one_thread

TARGET = "notebook:cell"


def _swept(illustration: Illustration, limit: int) -> Sweep:
    refuse_if_too_large(illustration, limit)
    blocks = []
    with one_thread(), closing(Progress()) as progress:
        progress.total = illustration.grid.size
        for block in record(illustration, 0, progress.total):
            blocks.append(block)
            progress.advance(illustration.id, block.stop - block.start)
            progress.show()
    return assemble(illustration, blocks)


def _height(sweep: Sweep) -> int:
    """A guess in pixels, which stands until the page has measured itself."""
    rows = [(len(sweep.grid.controls), 2, 80), (len(sweep.panels), 2, 380), (len(sweep.values), 4, 80)]
    return 160 + sum(math.ceil(count / across) * each for count, across, each in rows)


def cell_html(illustration: Illustration) -> str:
    """Sweep in this process, and give HTML that needs neither the kernel nor a server."""
    settings = Settings(title=illustration.id)
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        env = environment(root, settings)
        cell = env.get_template("notebook/cell.html")
        try:
            sweep = _swept(illustration, settings.max_states)
            (root / "content").mkdir()
            prose = env.get_template("notebook/page.md").render(target=TARGET, values=sweep.values)
            (root / "content" / "index.md").write_text(prose, encoding="utf-8")
            manuscript, drawings = read_manuscript(root, settings), {sweep.id: Drawing(sweep)}
            book = Book(root, settings, manuscript, {TARGET: sweep}, drawings, Options(cache=False))
            pages = WebPages(book)
            page, _ = one_file(pages, pages.rendered[0], pages.rendered[0].illustrations[0], in_cell=True)
        except BookError as error:
            return cell.render(page="", messages=[error])
        return cell.render(page=page.decode(), height=_height(sweep), messages=[*book.warnings, *book.notes])
