"""Whose code is running: an author's or a library's."""

import os
import sys
from functools import cache
from pathlib import Path

_STANDARD = ("<frozen", f"{Path(os.__file__).parent}{os.sep}")


def installed(path: str) -> bool:
    return "site-packages" in path or "dist-packages" in path


@cache
def is_library(path: str) -> bool:
    return installed(path) or path.startswith(_STANDARD)


def importing_library() -> bool:
    """Whether a library is setting itself up, which is no act of the model that imports it."""
    frame = sys._getframe()
    while frame.f_back and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    started = frame.f_globals.get("__name__") in ("__main__", "__mp_main__")
    return frame.f_code.co_name == "<module>" and not started and is_library(frame.f_code.co_filename)
