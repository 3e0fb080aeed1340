"""The page's own words, one module to a subject. A book translates any under `[tool.sweepbook.words]`."""

from importlib import import_module
from pkgutil import iter_modules

WORDS: dict[str, str] = {
    key: text
    for module in iter_modules(__path__)
    for key, text in import_module(f"{__name__}.{module.name}").WORDS.items()
}
