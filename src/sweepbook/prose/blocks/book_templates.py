"""What a book's own templates declare: blocks, the options that they read, and counters."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from jinja2 import Environment, TemplateSyntaxError, nodes

from sweepbook.errors import BookError, Where

ANY_OPTION = "*"


def _is_name(node: nodes.Node, name: str) -> bool:
    return isinstance(node, nodes.Name) and node.name == name


def _keys_read(template: nodes.Template) -> Iterator[tuple[nodes.Node, object]]:
    """Each `x.key`, `x["key"]`, `x.get("key")` and `"key" in x`, as x and the key."""
    for node in template.find_all((nodes.Getattr, nodes.Getitem, nodes.Call, nodes.Compare, nodes.For)):
        match node:
            case nodes.Getattr(attr="items" | "keys", node=holder) | nodes.For(iter=holder):
                yield holder, ANY_OPTION
            case nodes.Getattr(attr="get"):
                pass
            case (
                nodes.Getattr(node=holder, attr=key)
                | nodes.Getitem(node=holder, arg=nodes.Const(value=key))
                | nodes.Call(node=nodes.Getattr(node=holder, attr="get"), args=[nodes.Const(value=key), *_])
                | nodes.Compare(
                    expr=nodes.Const(value=key), ops=[nodes.Operand(op="in" | "notin", expr=holder)]
                )
            ):
                yield holder, key


def _constants(template: nodes.Template) -> dict[str, str]:
    """What `{% set name = "text" %}` gives at the template's top level."""
    return {
        node.target.name: str(node.node.value)
        for node in template.body
        if isinstance(node, nodes.Assign)
        and isinstance(node.target, nodes.Name)
        and isinstance(node.node, nodes.Const)
    }


class BookTemplates:
    """`declared` holds the `counter` and `word` of each block that has a template in the book's folder.

    `options` holds those read for each block; under "", those in templates that any block may include.
    """

    def __init__(self, env: Environment, folder: Path) -> None:
        self.declared: dict[str, dict[str, str]] = {}
        self.options: dict[str, set[str]] = defaultdict(set)
        assert env.loader
        for path in sorted(folder.rglob("[!.]*.html")):
            name = path.relative_to(folder).as_posix()
            source, file, _ = env.loader.get_source(env, name)
            template = _parsed(env, source, name, file)
            block = path.stem if path.parent.name == "blocks" and not path.stem.startswith("_") else ""
            for holder, key in _keys_read(template):
                if _is_name(holder, "options"):
                    self.options[block].add(str(key))
                elif isinstance(holder, nodes.Getattr) and holder.attr == "options":
                    self.options["illustration"].update([str(key)] if _is_name(holder.node, "ill") else ())
            if block:
                uses = {node.ctx for node in template.find_all(nodes.Name) if node.name == "number"}
                implied = {"implied_counter": block} if uses == {"load"} else {}
                self.declared[block] = implied | _constants(template) | self.declared.get(block, {})


def _parsed(env: Environment, source: str, name: str, file: str | None) -> nodes.Template:
    try:
        return env.parse(source, name, file)
    except TemplateSyntaxError as error:
        where = Where(f"templates/{name}", error.lineno)
        raise BookError(f"{type(error).__name__}: {error.message}", where) from None
