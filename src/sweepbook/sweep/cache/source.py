"""Reading an author's source for what raises no audit event: imports, the environment and tests for files."""

import ast
import os
import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from sweepbook.sweep.cache import trusted

_ENVIRONMENT = {"environ", "environb", "getenv", "getenvb", "expandvars"}
_ANY_MODULE = {"import_module", "__import__", "modules", "resolve_name", "eval", "exec"}
_EXISTENCE = {"exists", "lexists", "isfile", "isdir", "is_file", "is_dir", "resolve", "realpath"}
_STATUS = {"stat", "lstat", "getsize", "getmtime", "getctime", "access", "which", "samefile", "readlink"}
_TESTS = _EXISTENCE | _STATUS | {"islink", "is_symlink"}
_LOADERS = {"loadtxt", "genfromtxt", "fromregex"}
"""These test for a file before they open it, which matters to a source that survives their failure."""

_PATH_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **dict.fromkeys(["Path", "join", "joinpath", "str"], Path),
    **dict.fromkeys(["abspath", "absolute"], os.path.abspath),
    **dict.fromkeys(["resolve", "realpath"], os.path.realpath),
    "dirname": os.path.dirname,
    "expanduser": os.path.expanduser,
    "with_name": lambda path, name: Path(path).with_name(name),
}


class Source:
    """What one file's code may do. `paths` are those that it tests for, and `unseen` is by line."""

    def __init__(self, tree: ast.AST, file: str, package: str = "") -> None:
        self.imports: set[str] = set()
        self.attributes: set[str] = set()
        self.variables: set[str] = set()
        self.paths: set[str] = set()
        self.unseen: dict[int, str] = {}
        self.reads_environment = self.imports_anything = False
        self._aliases: dict[str, str] = {}
        self._constants: dict[str, ast.expr] = {"__file__": ast.Constant(file)}
        self._bindings = Counter(["__file__"])
        self._catches = False
        nodes = list(ast.walk(tree))
        self._parents = {child: node for node in nodes for child in ast.iter_child_nodes(node)}
        for node in nodes:
            self._note_binding(node, package)
        for node in nodes:
            if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load):
                self._note_use(node)
        if self.reads_environment:
            # The likely names, which can be compared with those of another machine.
            texts = [n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)]
            self.variables.update(re.findall(r"\b[A-Z][A-Z0-9_]+\b", " ".join(texts)))
        del self._parents, self._constants

    def _import(self, name: str, line: int) -> None:
        self.imports.update(name.rsplit(".", cut)[0] for cut in range(name.count(".") + 1))
        if (top := name.partition(".")[0]) in trusted.UNSEEN_NAMES:
            self.unseen[line] = f"uses {top}"

    def _note_binding(self, node: ast.AST, package: str) -> None:
        match node:
            case ast.Import(names):
                for alias in names:
                    self._import(alias.name, node.lineno)
                    self._aliases[alias.asname or alias.name] = alias.name
            case ast.ImportFrom(module, names, level):
                base = ".".join(filter(None, [package.rsplit(".", level - 1)[0] if level else "", module]))
                for alias in names:
                    self._import(f"{base}.{alias.name}", node.lineno)
                    self._aliases[alias.asname or alias.name] = f"{base}.{alias.name}"
                    self._bindings[alias.asname or alias.name] += 1
                    if alias.name == "*" and base in ("os", "os.path"):
                        self._aliases |= {name: f"os.{name}" for name in _TESTS}
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                self._constants[name] = value
            case ast.Name(name, ast.Store()) | ast.arg(name):
                self._bindings[name] += 1
            case ast.Attribute(_, name):
                self.attributes.add(name)
            case ast.ExceptHandler() | ast.Name("suppress"):
                self._catches = True

    def _dotted(self, node: ast.AST) -> list[str]:
        if isinstance(node, ast.Attribute):
            return [*self._dotted(node.value), node.attr]
        return self._aliases.get(node.id, node.id).split(".") if isinstance(node, ast.Name) else [""]

    def _note_use(self, node: ast.Name | ast.Attribute) -> None:
        *owners, name = self._dotted(node)
        call = self._parents[node]
        arguments = call.args if isinstance(call, ast.Call) and call.func is node else None
        if name in _ENVIRONMENT:
            self._note_variable(node, name)
        elif name in _ANY_MODULE and owners[:1] in ([], ["sys"], ["importlib"], ["pkgutil"]):
            self.imports_anything = True
            if arguments and isinstance(first := arguments[0], ast.Constant):
                self._import(str(first.value), node.lineno)
        elif owners and (name in trusted.UNSEEN_NAMES or f"{owners[-1]}.{name}" in trusted.UNSEEN_NAMES):
            self.unseen[node.lineno] = f"uses {name}"
        elif name in _LOADERS and self._catches:
            self._note_test(node, arguments)
        elif name in _TESTS and isinstance(node, ast.Attribute) and arguments == []:
            self._note_test(node, [node.value] if name in _EXISTENCE else None)
        elif name in _TESTS and {"os", "path", "Path", "shutil"} & set(owners):
            self._note_test(node, arguments if name in _EXISTENCE else None)

    def _note_variable(self, node: ast.AST, name: str) -> None:
        user = self._parents[node]
        if isinstance(user, ast.Attribute) and user.attr in ("get", "setdefault", "pop"):
            user = self._parents[user]
        elif name != "getenv" and isinstance(user, ast.Call):
            user = node
        match user:
            case ast.Subscript(ctx=ast.Store()):
                pass
            case (
                ast.Subscript(_, ast.Constant(str(variable)))
                | ast.Call(ast.Attribute() | ast.Name(), [ast.Constant(str(variable)), *_])
                | ast.Compare(ast.Constant(str(variable)))
            ):
                self.variables.add(variable)
            case _:
                self.reads_environment = True

    def _note_test(self, node: ast.expr, arguments: list[ast.expr] | None) -> None:
        try:
            path = Path(self._path((arguments or [])[0]))
            if "chdir" in self.attributes and not path.is_absolute():
                raise ValueError(path)
            self.paths.add(str(path.absolute()))
        except (LookupError, ValueError, TypeError, RecursionError):
            self.unseen[node.lineno] = "tests for a file"

    def _path(self, node: ast.expr) -> Any:
        """The path that an expression always stands for. Raises if only running it would tell."""
        match node:
            case ast.Constant(str(text)):
                return text
            case ast.Name(name) if self._bindings[name] == 1:
                return self._path(self._constants[name])
            case ast.BinOp(left, ast.Div(), right):
                return Path(self._path(left), self._path(right))
            case ast.Attribute(inner, "parent"):
                return Path(self._path(inner)).parent
            case ast.Subscript(ast.Attribute(inner, "parents"), ast.Constant(int(level))):
                return Path(self._path(inner)).parents[level]
            case ast.Call(function, arguments, []):
                *owners, name = self._dotted(function)
                if isinstance(function, ast.Attribute) and owners[0] not in ("os", "pathlib"):
                    arguments = [function.value, *arguments]
                return _PATH_FUNCTIONS[name](*map(self._path, arguments))
        raise ValueError(node)
