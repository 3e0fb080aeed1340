"""An illustration on the web: what its templates call, and the frames of its text and of its values."""

from sweepbook.book import Book
from sweepbook.draw.svg import percent
from sweepbook.prose import PlacedIllustration
from sweepbook.publish.assets import Assets
from sweepbook.publish.first_picture import first_pictures
from sweepbook.publish.frames import add_store
from sweepbook.sweep.result import Sweep
from sweepbook.sweep.tables import flat_values


def add_template_helpers(book: Book, assets: Assets) -> None:
    """Give the templates of the assets' environment what blocks/figure.html and parts/panel.html need."""
    assets.env.globals["percent"] = percent
    assets.env.globals["pictures"] = lambda ill: first_pictures(
        book.drawings[ill.sweep.id], ill.state, ill.id, assets
    )


def add_text_frames(placed: PlacedIllustration, assets: Assets) -> str:
    columns = {str(number): slot for number, slot in enumerate(placed.slots)}
    return add_store(f"{placed.id}-text", columns, assets)


def add_values(sweep: Sweep, assets: Assets) -> str:
    """The numbers of tables/<id>.json, for a readout's plot and for the CSV."""
    columns = {name: sweep.column(name) for name in sweep.grid.names}
    columns |= flat_values(sweep)
    return add_store(f"{sweep.id}-values", columns, assets, names=list(columns), lengths=sweep.grid.shape)
