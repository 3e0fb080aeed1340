"""Importing an author's own modules, always from their source as it stands now."""

import importlib
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager
from importlib.machinery import EXTENSION_SUFFIXES, ModuleSpec, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, Protocol

from sweepbook.errors import BookError, suggest
from sweepbook.model.illustrations import Illustration
from sweepbook.model.libraries import ENGINE, STANDARD, installed
from sweepbook.sweep.blame import blamed


class ImportListener(Protocol):
    """Compiles the author's modules, to know their exact source, and is told where one was looked for."""

    def compiled(self, name: str, path: str) -> CodeType: ...

    def searched(self, path: str) -> None: ...


def library_folders() -> list[str]:
    """The folders on Python's path that packages are installed into."""
    folders = [folder for folder in sys.path if folder and not f"{folder}{os.sep}".startswith(STANDARD)]
    targets = [f for f in folders if not installed(f) and any(Path(f).glob("*.dist-info"))]
    return [*filter(installed, sys.path), *targets]


def in_book(root: Path, path: str) -> bool:
    """Whether a path is the book's own, and not that of a library or environment kept in its folder."""
    inner = f"{path}{os.sep}".removeprefix(prefix := f"{root}{os.sep}")
    within = f"{path}{os.sep}".startswith(prefix) and not installed(inner)
    return within and not f"{path}{os.sep}".startswith((f"{ENGINE}{os.sep}", *STANDARD))


class AuthorsCode:
    """Tells an author's code, in the book or outside it as an editable install is, from libraries."""

    def __init__(self, root: Path) -> None:
        self.root = root
        others = [folder for folder in library_folders() if folder != str(root)]
        self.libraries = (*STANDARD, *(f"{folder}{os.sep}" for folder in [ENGINE, *others]))

    def __call__(self, path: str) -> bool:
        if not path or f"{path}{os.sep}".startswith(self.libraries):
            return False
        return in_book(self.root, path) or not installed(path)


class _FreshLoader(SourceFileLoader):
    """Python trusts bytecode whose source has the same size and second, and so can miss a quick edit."""

    listener: ImportListener | None = None

    def get_code(self, fullname: str | None) -> CodeType:
        if self.listener:
            return self.listener.compiled(self.name, self.path)
        return compile(self.get_data(self.path), self.path, "exec", dont_inherit=True)


class _Finder:
    """Finds what Python would, and gives an author's modules the fresh loader."""

    def __init__(self, authored: AuthorsCode, listener: ImportListener | None) -> None:
        self.authored, self.listener = authored, listener

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        others = [each for each in sys.meta_path if hasattr(each, "find_spec") and type(each) is not _Finder]
        spec = next(filter(None, (each.find_spec(name, path, target) for each in others)), None)
        if spec and type(spec.loader) is SourceFileLoader and self.authored(spec.loader.path):
            spec.loader = loader = _FreshLoader(name, spec.loader.path)
            loader.listener = self.listener
        if self.listener:
            for folder in filter(
                self.authored, (str(f or ".") for f in (sys.path if path is None else path))
            ):
                for ending in (".py", f"{os.sep}__init__.py"):
                    self.listener.searched(f"{folder}{os.sep}{name.rpartition('.')[2]}{ending}")
        return spec


def module_path(module: object) -> str:
    """A module's file, or the folder of a package that has no __init__.py."""
    names = object.__getattribute__(module, "__dict__") if isinstance(module, ModuleType) else {}
    # Iterating such a package's __path__ would search for it again, and fail once its parent is gone.
    folders = getattr(names.get("__path__"), "_path", None) or [""]
    return str(names.get("__file__") or folders[0])


def _forget(authored: AuthorsCode) -> dict[str, ModuleType]:
    """Take the author's modules and folders out of Python's import caches."""
    for path in list(filter(authored, map(str, sys.path_importer_cache))):
        sys.path_importer_cache.pop(path, None)
    homes = {
        name: path for name, module in list(sys.modules.items()) if authored(path := module_path(module))
    }
    # Compiled code cannot be loaded twice, so a package outside the book that has some stays as it is.
    compiled = {n.partition(".")[0] for n, path in homes.items() if path.endswith(tuple(EXTENSION_SUFFIXES))}
    return {
        name: sys.modules.pop(name)
        for name, path in homes.items()
        if name not in ("__main__", "__mp_main__")
        and (in_book(authored.root, path) or name.partition(".")[0] not in compiled)
    }


@contextmanager
def inside(root: Path, listener: ImportListener | None = None) -> Iterator[None]:
    """Work in the book's folder, with its modules importable afresh; afterwards leave no trace of them."""
    authored = AuthorsCode(root)
    finder, earlier, search = _Finder(authored, listener), _forget(authored), sys.path[:]
    sys.path.insert(0, str(root))
    sys.meta_path.insert(0, finder)
    try:
        with chdir(root):
            yield
    finally:
        _forget(authored)
        sys.meta_path.remove(finder)
        sys.path[:] = search
        sys.modules.update(earlier)


def module_of(target: str) -> str:
    return target.partition(":")[0].strip().removesuffix(".py").replace("/", ".")


def _modules(root: Path, package: str) -> list[str]:
    folder = root.joinpath(*package.split("."))
    found = [*folder.glob("*.py"), *(file.parent for file in folder.glob("*/__init__.py"))]
    return sorted(f"{package}.{path.stem}".lstrip(".") for path in found if path.stem != "__init__")


def find(root: Path, target: str, kind: type = object) -> Any:
    """What `module:name` names in the book. Call it `inside` the book."""
    path, name = module_of(target), target.partition(":")[2].strip()
    if not (name and all(path.split("."))):
        raise BookError(f"'{target}' does not name a function. Write module:function, as in heat:cooling.")
    top = path.partition(".")[0]
    if (
        (root / f"{top}.py").is_file()
        and top in sys.modules
        and not in_book(root, module_path(sys.modules[top]))
    ):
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
