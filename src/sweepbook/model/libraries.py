"""Telling a library's code from an author's, by its path."""

import os
import sys
from functools import cache
from pathlib import Path

ENGINE = Path(__file__).parents[1]
STANDARD = tuple(f"{folder}{os.sep}" for folder in (Path(os.__file__).parent, Path(sys.base_prefix, "DLLs")))


def installed(path: str) -> bool:
    return "site-packages" in path or "dist-packages" in path


@cache
def is_library(path: str) -> bool:
    """Whether the path is in Python itself, an installed package or Sweepbook."""
    return installed(path) or path.startswith(("<frozen", f"{ENGINE}{os.sep}", *STANDARD))
