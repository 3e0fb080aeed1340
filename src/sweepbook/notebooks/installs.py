"""Recognising the commands with which notebooks install packages. A build must not change its environment."""

import ast
import re
from collections.abc import Callable

_INSTALL = re.compile(
    r"(?<![\w-])(?:pip[\d.]*|pipx|uv|conda|mamba|micromamba|pixi|poetry|apt|apt-get|brew|npm|yum|dnf)"
    r"(?:\.exe)?[\"']?\s+(?:-\S+\s+)*(?:install|uninstall|add|remove|update|upgrade|sync|env\s+update)\b"
    r"|(?:nb|lab|server)extension\s+(?:install|enable)\b|setup\.py\s+(?:install|develop)\b"
)
_RUNS_A_PROGRAM = ("system", "popen", "run", "call", "check_call", "check_output", "Popen")
_INSTALLERS = ("pip.main", "piplite.install", "micropip.install")
INSTALL_MAGICS = ("pip", "conda", "mamba", "micromamba", "uv")


def is_install(command: str) -> bool:
    return bool(_INSTALL.search(command))


def _words(node: ast.AST) -> str:
    """The strings in some code, in the order in which they are written."""
    strings = [
        each for each in ast.walk(node) if isinstance(each, ast.Constant) and isinstance(each.value, str)
    ]
    return " ".join(str(each.value) for each in sorted(strings, key=lambda s: (s.lineno, s.col_offset)))


class SkipInstalls(ast.NodeTransformer):
    """Takes out statements such as `os.system("pip install x")`, and tells `skipped` of each."""

    def __init__(self, skipped: Callable[[str], None]) -> None:
        self.skipped = skipped

    def visit_Expr(self, node: ast.Expr) -> ast.stmt:
        call = node.value.value if isinstance(node.value, ast.Await) else node.value
        if not isinstance(call, ast.Call):
            return node
        name = ast.unparse(call.func)
        runs_a_program = name.rpartition(".")[2] in _RUNS_A_PROGRAM and not name.startswith("get_ipython")
        if name in _INSTALLERS or (runs_a_program and is_install(_words(call))):
            self.skipped(ast.unparse(call))
            return ast.copy_location(ast.Pass(), node)
        return node
