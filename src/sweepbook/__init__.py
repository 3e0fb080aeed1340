"""Interactive textbooks from numpy and Markdown.

Names are imported on first use, so that the command line starts without numpy.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sweepbook.commands.build import build as build
    from sweepbook.commands.diff import diff as diff
    from sweepbook.commands.export import export_epub as export_epub
    from sweepbook.commands.export import export_figures as export_figures
    from sweepbook.commands.export import export_html as export_html
    from sweepbook.commands.export import export_pdf as export_pdf
    from sweepbook.errors import BookError as BookError
    from sweepbook.model import *  # noqa: F403
    from sweepbook.publish.export.figures import figure as figure

_HOMES = {
    "model": "Arrow Band Bars Checkbox Choice Claim Contour ErrorBars Follow Heatmap Image Line Panel "
    "Points Rule Slider Steps Symlog Table Tex Text Tolerance Value View depends_on illustration shared",
    "commands.build": "build",
    "commands.diff": "diff",
    "commands.export": "export_epub export_figures export_html export_pdf",
    "errors": "BookError",
    "publish.export.figures": "figure",
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names.split()}
# A model that says `import *` should not wait for the publishers, or lose its own `diff` or `figure`.
__all__ = _HOMES["model"].split()


def _cell_html(illustration: object) -> str:
    """What Jupyter shows for an illustration."""
    return str(import_module("sweepbook.publish.notebook").cell_html(illustration))


def __getattr__(name: str) -> Any:
    if name not in _HOME_OF:
        raise AttributeError(f"module 'sweepbook' has no attribute {name!r}")
    if name == "illustration":
        import_module("sweepbook.model.illustrations").Illustration.to_html = _cell_html
    return getattr(import_module(f"sweepbook.{_HOME_OF[name]}"), name)


def __dir__() -> list[str]:
    return list(_HOME_OF)
