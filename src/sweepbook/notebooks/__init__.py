"""Running the pages that are notebooks, and putting their outputs and their widgets into them."""

from sweepbook.notebooks.stage import RanNotebooks, run_notebooks

__all__ = ["RanNotebooks", "run_notebooks"]
