"""The Jinja environment. A book's template wins over ours, which it can extend as `sweepbook/<name>`."""

import traceback
import zlib
from collections.abc import Iterator, MutableMapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import jinja2

from sweepbook.draw import theme
from sweepbook.errors import BookError, Where, suggest
from sweepbook.settings import Settings, place_of
from sweepbook.words import WORDS

TEMPLATES = Path(__file__).parents[1] / "templates"


def _compiled_templates() -> jinja2.BytecodeCache:
    """Jinja's own cache, in the user's temporary folder. Compiling is a fifth of a small build."""
    # The environment's options, in this file, shape the code too.
    version = zlib.crc32(jinja2.__version__.encode() + Path(__file__).read_bytes())
    return jinja2.FileSystemBytecodeCache(pattern=f"sweepbook-{version:x}-%s.cache")


class _Environment(jinja2.Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Jinja's is a ChainMap, and copying that is half the time of a small template."""
        return super().make_globals(d) if d else self.globals


def environment(root: Path, settings: Settings) -> jinja2.Environment:
    for key in settings.words.keys() - WORDS.keys():
        raise BookError(
            f"The page has no word '{key}' to translate. {suggest(key, WORDS)}", place_of(root, key)
        )
    engine = jinja2.FileSystemLoader(TEMPLATES)
    own = jinja2.FileSystemLoader(root / "templates", encoding="utf-8-sig")
    env = _Environment(
        loader=jinja2.ChoiceLoader([own, engine, jinja2.PrefixLoader({"sweepbook": engine})]),
        autoescape=jinja2.select_autoescape(disabled_extensions=("css",), default=True),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=_compiled_templates(),
    )
    env.globals |= {"settings": settings, "words": WORDS | settings.words, "theme": theme}
    return env


@contextmanager
def template_errors(root: Path) -> Iterator[None]:
    """Report a mistake in one of the book's own templates with its file and line."""
    try:
        yield
    except BookError:
        raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if Path(frame.filename).is_relative_to(root / "templates")]
        if not own:
            raise
        message = f"{type(error).__name__}: {error}"
        if isinstance(error, RecursionError):
            message = 'This template extends itself. Name the engine\'s as "sweepbook/<name>".'
        raise BookError(
            message, Where(Path(own[-1].filename).relative_to(root).as_posix(), own[-1].lineno)
        ) from None
