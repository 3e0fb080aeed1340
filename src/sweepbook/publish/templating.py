"""The Jinja environment. A book's template wins over ours, which it can extend as `sweepbook/<name>`."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import CodeType

import jinja2
from jinja2.bccache import Bucket

from sweepbook.draw import theme
from sweepbook.errors import BookError, Where, suggest
from sweepbook.settings import Settings, place_of
from sweepbook.words import WORDS

TEMPLATES = Path(__file__).parents[1] / "templates"


class _CompiledTemplates(jinja2.BytecodeCache):
    """Lets the environments of one process, such as the site's and its EPUB's, compile a template once."""

    def __init__(self) -> None:
        self.codes: dict[tuple[str, str], CodeType | None] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.code = self.codes.get((bucket.key, bucket.checksum))

    def dump_bytecode(self, bucket: Bucket) -> None:
        self.codes[bucket.key, bucket.checksum] = bucket.code


_COMPILED = _CompiledTemplates()


def environment(root: Path, settings: Settings) -> jinja2.Environment:
    for key in settings.words.keys() - WORDS.keys():
        raise BookError(
            f"The page has no word '{key}' to translate. {suggest(key, WORDS)}", place_of(root, key)
        )
    engine = jinja2.FileSystemLoader(TEMPLATES)
    own = jinja2.FileSystemLoader(root / "templates", encoding="utf-8-sig")
    env = jinja2.Environment(
        loader=jinja2.ChoiceLoader([own, engine, jinja2.PrefixLoader({"sweepbook": engine})]),
        autoescape=jinja2.select_autoescape(disabled_extensions=("css",), default=True),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        optimized=False,  # Folding constants takes longer than it saves in one build.
        bytecode_cache=_COMPILED,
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
