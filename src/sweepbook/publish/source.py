"""The Python behind an illustration, for the reader to see.

Only what the function uses is shown, since its module may hold illustrations whose code is not on offer.
From the book's other modules come functions and classes alone: their constants may be private settings.
"""

import ast
import inspect
import linecache
import tokenize
from collections import defaultdict
from collections.abc import Iterable, Iterator, MutableMapping
from dataclasses import dataclass
from pathlib import Path
from types import CodeType
from typing import Any

import orjson

from sweepbook.prose import PlacedIllustration
from sweepbook.prose.listings import highlighted
from sweepbook.publish.assets import Assets, content_hash
from sweepbook.publish.frames import data_script
from sweepbook.settings import Settings

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_IMPORTS = (ast.Import, ast.ImportFrom)
Dotted = tuple[str, ...]


@dataclass(frozen=True)
class Listing:
    file: str
    code: str


def offers_code(placed: PlacedIllustration, settings: Settings) -> bool:
    """A block's own `code` option overrules the book's setting."""
    asked = placed.options.get("code", str(settings.show_code)).lower() in ("true", "yes")
    return asked and hasattr(inspect.unwrap(placed.sweep.illustration.function), "__code__")


def _dotted(node: ast.AST) -> Dotted:
    """`a.b.c` as its parts, or nothing if it does not start with a name."""
    if isinstance(node, ast.Attribute):
        return (*start, node.attr) if (start := _dotted(node.value)) else ()
    if isinstance(node, ast.Subscript):
        return _dotted(node.value)
    return (node.id,) if isinstance(node, ast.Name) else ()


def _binds(node: ast.AST) -> Iterator[str]:
    """The names that a statement sets, or changes in place."""
    if isinstance(node, _DEFINITIONS):
        yield node.name
    elif isinstance(node, _IMPORTS):
        yield from (alias.asname or alias.name.partition(".")[0] for alias in node.names)
    elif isinstance(node, ast.Name | ast.Attribute | ast.Subscript) and isinstance(node.ctx, ast.Store):
        yield from _dotted(node)[:1]
    elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call) and _dotted(node.value.func)[1:]:
        yield _dotted(node.value.func)[0]
    elif not isinstance(node, ast.comprehension):
        for child in ast.iter_child_nodes(node):
            yield from _binds(child)


def _uses(node: ast.AST, local: frozenset[str] = frozenset()) -> Iterator[Dotted]:
    """The module's names that a statement reads, with their attributes."""
    if isinstance(node, ast.Attribute | ast.Name) and (name := _dotted(node)) and name[0] not in local:
        yield name
    inner = local
    if isinstance(node, ast.FunctionDef | ast.Lambda):
        inner |= {part.arg for part in ast.walk(node.args) if isinstance(part, ast.arg)}
        inner |= {
            part.id
            for part in ast.walk(node)
            if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store)
        }
    outer = [getattr(node, "args", None), *getattr(node, "decorator_list", ())]
    for child in ast.iter_child_nodes(node):
        yield from _uses(child, local if child in outer else inner)


def _span(node: ast.stmt) -> range:
    """A statement's line numbers, with its decorators."""
    first = min(part.lineno for part in [node, *getattr(node, "decorator_list", ())])
    return range(first, (node.end_lineno or first) + 1)


class Module:
    def __init__(self, path: Path, lines: list[str]) -> None:
        self.path, self.lines = path, lines
        self.body = ast.parse("".join(lines)).body
        self.binders: dict[str, list[ast.stmt]] = defaultdict(list)
        for statement in self.body:
            if not (isinstance(statement, ast.If) and ("__name__",) in _uses(statement.test)):
                for name in _binds(statement):
                    self.binders[name].append(statement)

    def text(self, chosen: set[ast.stmt]) -> str:
        """These statements, each with the comment above it and the blank lines above that."""
        lines: dict[int, str] = {}
        for span in (_span(statement) for statement in self.body if statement in chosen):
            first = span.start
            while first > 1 and self.lines[first - 2].lstrip().startswith("#"):
                first -= 1
            while first > 1 and not self.lines[first - 2].strip():
                first -= 1
            lines |= {number: self.lines[number - 1] for number in range(first, span.stop)}
        return "".join(lines.values()).strip("\n") + "\n"


class Sources:
    """Reads each of a book's modules once."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._modules: dict[Path, Module] = {}

    def _module(self, path: Path) -> Module:
        if path not in self._modules:
            with tokenize.open(path) as file:
                self._modules[path] = Module(path, file.readlines())
        return self._modules[path]

    def _imported(self, module: Module, node: ast.stmt, name: Dotted) -> Iterator[tuple[Module, Dotted]]:
        """The book's own module to which an import leads a dotted name, and the rest of that name."""
        for alias in node.names if isinstance(node, _IMPORTS) else ():
            folder, parts = self.root, alias.name.split(".")
            if (alias.asname or parts[0]) != name[0]:
                continue
            if isinstance(node, ast.ImportFrom):
                folder = module.path.parents[node.level - 1] if node.level else self.root
                parts = [*filter(None, (node.module or "").split(".")), *parts]
            elif not alias.asname:
                parts = parts[:1]
            parts += name[1:]
            for cut in range(len(parts) - 1, 0, -1):
                stem = folder.joinpath(*parts[:cut])
                for path in filter(Path.is_file, (stem.with_suffix(".py"), stem / "__init__.py")):
                    yield self._module(path), tuple(parts[cut:])
                    return

    def listings(self, path: Path, line: int) -> tuple[list[Listing], set[Path]]:
        """What the function at this line uses, its own module first, and the files that decided it."""
        own = self._module(path)
        chosen = {own: {statement for statement in own.body if line in _span(statement)}}
        waiting = [(own, name) for statement in chosen[own] for name in _uses(statement)]
        seen = set()
        for module, name in waiting:
            if (module, name) in seen:
                continue
            seen.add((module, name))
            for statement in module.binders.get(name[0], ()):
                waiting += self._imported(module, statement, name)
                allowed = module is own or isinstance(statement, _DEFINITIONS + _IMPORTS)
                if allowed and statement not in chosen.setdefault(module, set()):
                    chosen[module].add(statement)
                    waiting += [(module, used) for used in _uses(statement)]
        listings = [
            Listing(self._name(module.path), module.text(statements))
            for module, statements in chosen.items()
            if not all(isinstance(statement, _IMPORTS) for statement in statements)
        ]
        return listings, {path, *(module.path for module, _ in seen)}

    def _name(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix() if path.is_relative_to(self.root) else path.name


def _fingerprint(files: Iterable[str]) -> list[str]:
    return [content_hash(path.read_bytes()) if path.is_file() else "" for path in map(Path, files)]


def _coloured(code: CodeType, sources: Sources, known: MutableMapping[str, str]) -> Any:
    """Each listing's file and HTML, made again only when a file that it came from has changed."""
    path, line = sources.root / code.co_filename, code.co_firstlineno
    if not path.is_file():  # A notebook's cell.
        lines = linecache.getlines(code.co_filename)[line - 1 :]
        return [("", highlighted("".join(inspect.getblock(lines)), "python"))]
    key = f"{path}:{line}"
    files, fingerprint, pairs = orjson.loads(known.get(key, "[[], null, []]"))
    if _fingerprint(files) != fingerprint:
        listings, paths = sources.listings(path, line)
        files = sorted(map(str, paths))
        pairs = [(listing.file, highlighted(listing.code, "python")) for listing in listings]
        known[key] = orjson.dumps([files, _fingerprint(files), pairs]).decode()
    return pairs


def add_source(
    placed: PlacedIllustration, sources: Sources, assets: Assets, known: MutableMapping[str, str]
) -> str:
    """Write an illustration's source as a script that gives its HTML, and return its URL."""
    code = inspect.unwrap(placed.sweep.illustration.function).__code__
    html = assets.env.get_template("parts/code.html").render(listings=_coloured(code, sources, known))
    return assets.add(f"{placed.sweep.id}-code.js", data_script(html), "frames")
