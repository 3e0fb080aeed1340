"""Importing a book's own modules, always from their source as it stands now."""

import importlib
import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from importlib.machinery import EXTENSION_SUFFIXES, ExtensionFileLoader, FileFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from sweepbook.errors import BookError, suggest
from sweepbook.model.illustrations import Illustration
from sweepbook.sweep.blame import blamed

_ENGINE = Path(__file__).parents[1]


class _FreshLoader(SourceFileLoader):
    """Python trusts bytecode whose source has the same size and second, and so can miss a quick edit."""

    def get_code(self, fullname: str) -> CodeType:
        return compile(self.get_data(self.path), self.path, "exec", dont_inherit=True)


def in_book(root: Path, path: str) -> bool:
    """Whether a path is the book's own, and not that of a library or environment kept in its folder."""
    if not path.startswith(str(root)):
        return False
    place = Path(path)
    library = "site-packages" in place.parts[len(root.parts) :] or place.is_relative_to(_ENGINE)
    return place.is_relative_to(root) and not library


def _home(module: ModuleType) -> str:
    """A module's file, or the folder of a package that has no __init__.py."""
    names = object.__getattribute__(module, "__dict__") if isinstance(module, ModuleType) else {}
    # Iterating such a package's __path__ would search for it again, and fail once its parent is gone.
    folders = getattr(names.get("__path__"), "_path", None) or [""]
    return str(names.get("__file__") or folders[0])


def _forget(root: Path) -> dict[str, ModuleType]:
    """Take the book's modules and folders out of Python's import caches."""
    for path in [path for path in sys.path_importer_cache if in_book(root, path)]:
        del sys.path_importer_cache[path]
    names = [name for name, module in list(sys.modules.items()) if in_book(root, _home(module))]
    return {name: sys.modules.pop(name) for name in names if name != "__main__"}


@contextmanager
def inside(root: Path) -> Iterator[None]:
    """Work in the book's folder, with its modules importable afresh; afterwards leave no trace of them."""

    def finder(path: str) -> FileFinder:
        if not in_book(root, path) or not Path(path).is_dir():
            raise ImportError(path)
        return FileFinder(path, (ExtensionFileLoader, EXTENSION_SUFFIXES), (_FreshLoader, [".py"]))

    earlier, search = _forget(root), sys.path[:]
    sys.path.insert(0, str(root))
    sys.path_hooks.insert(0, finder)
    try:
        with chdir(root):
            yield
    finally:
        _forget(root)
        sys.path_hooks.remove(finder)
        sys.path[:] = search
        sys.modules.update(earlier)


def _modules(root: Path, package: str) -> list[str]:
    folder = root.joinpath(*package.split("."))
    found = [*folder.glob("*.py"), *(file.parent for file in folder.glob("*/__init__.py"))]
    return sorted(f"{package}.{path.stem}".lstrip(".") for path in found if path.stem != "__init__")


def find(root: Path, target: str, kind: type = object) -> Any:
    """What `module:name` names in the book. Call it `inside` the book."""
    path, colon, name = (part.strip() for part in target.partition(":"))
    path = path.removesuffix(".py").replace("/", ".")
    if not (colon and name and all(path.split("."))):
        raise BookError(f"'{target}' does not name a function. Write module:function, as in heat:cooling.")
    top = path.partition(".")[0]
    if (root / f"{top}.py").is_file() and top in sys.modules and not in_book(root, _home(sys.modules[top])):
        raise BookError(f"{top}.py has the name of a module that Python already uses. Rename the file.")
    try:
        module = importlib.import_module(path)
    except (Exception, SystemExit) as error:
        if isinstance(error, ModuleNotFoundError) and f"{path}.".startswith(f"{error.name}."):
            hint = suggest(str(error.name), _modules(root, str(error.name).rpartition(".")[0]))
            raise BookError(f"There is no module '{error.name}' in the book's folder. {hint}") from None
        raise blamed(error) from None
    if not hasattr(module, name):
        names = [key for key, item in vars(module).items() if callable(item) and isinstance(item, kind)]
        raise BookError(f"The module '{path}' has no '{name}'. {suggest(name, names)}")
    return getattr(module, name)


def find_illustration(root: Path, target: str) -> Illustration:
    found = find(root, target, Illustration)
    if not isinstance(found, Illustration):
        raise BookError(
            f"'{target}' is not an illustration. Put @illustration(\"id\", ...) above the function."
        )
    return found
