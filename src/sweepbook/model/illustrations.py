"""The `@illustration` decorator, which ties a function to its controls."""

import inspect
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import update_wrapper
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from sweepbook.errors import BookError, suggest
from sweepbook.model.controls import Checkbox, Choice, Control, Slider
from sweepbook.model.grid import Grid
from sweepbook.model.values import Tolerance, Value
from sweepbook.model.views import View

_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]*")


@dataclass(frozen=True)
class Table:
    """A finished sweep as a claim sees it: each value or control as an array over the grid."""

    grid: Grid
    names: tuple[str, ...]
    array_of: Callable[[str], NDArray[Any]]

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name not in self.names:
            raise BookError(f"There is no value '{name}'. {suggest(name, self.names)}")
        return np.broadcast_to(self.array_of(name), self.grid.shape)

    def at(self, name: str, /, **settings: object) -> Any:
        """One value in one state; a control that is not named takes its default."""
        return self[name][self.grid.find(settings)]

    def change(self, name: str, along: str) -> NDArray[Any]:
        """How much a value has changed since the stop before, on one control; 0 at its first stop."""
        axis = self.grid.axis(along)
        values = self[name].astype(complex if np.iscomplexobj(self[name]) else float)
        return np.diff(values, axis=axis, prepend=values.take([0], axis))


@dataclass(frozen=True)
class Claim:
    """A statement about the finished table. `test` returns a boolean, or an array of them over the grid."""

    text: str
    test: Callable[[Table], Any]


@dataclass(eq=False)
class Illustration:
    """A model with its controls. Calling it calls the function.

    `to_html` shows one in a Jupyter cell. That needs the whole engine, so the package's top level sets it.
    """

    to_html: ClassVar[Callable[["Illustration"], str] | None] = None

    id: str
    function: Callable[..., View]
    grid: Grid
    values: Mapping[str, Value]
    claims: tuple[Claim, ...]
    tolerance: Tolerance | None = None

    def __call__(self, *args: Any, **kwargs: Any) -> View:
        return self.function(*args, **kwargs)

    def _repr_html_(self) -> str | None:
        return Illustration.to_html(self) if Illustration.to_html else None


def _control(id: str, name: str, declared: object) -> Control:
    try:
        if not isinstance(declared, Slider | Choice | Checkbox):
            hint = " For `diff`, put Tolerance(...) right after the id." if name == "tolerance" else ""
            given = type(declared).__name__
            raise BookError(f"it must be a Slider, Choice, Checkbox or Value, not {given}.{hint}")
        return declared.resolve(name)
    except BookError as error:
        raise BookError(f"In illustration '{id}', control '{name}': {error.message}") from None


def _check_parameters(id: str, function: Callable[..., View], names: tuple[str, ...]) -> None:
    parameters = inspect.signature(function).parameters.values()
    named = [p for p in parameters if p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)]
    if not any(p.kind == p.VAR_KEYWORD for p in parameters):
        for name in names:
            if name not in (p.name for p in named):
                hint = suggest(name, (p.name for p in named))
                raise BookError(f"In illustration '{id}', the control '{name}' matches no parameter. {hint}")
    for parameter in named:
        if parameter.name not in names and parameter.default is parameter.empty:
            raise BookError(
                f"In illustration '{id}', the parameter '{parameter.name}' has no control. "
                f"Add {parameter.name}=Slider(...) to @illustration, or give the parameter a default."
            )


def illustration(
    id: str, /, *checks: Claim | Tolerance, **declared: Slider | Choice | Checkbox | Value
) -> Callable[[Callable[..., View]], Illustration]:
    """Declare a function's controls, how its values are written, its claims, and its tolerance in `diff`."""
    if not isinstance(id, str) or not _ID.fullmatch(id):
        raise BookError('Start with an id of letters, digits, "-" and "_": @illustration("cooling", ...).')
    claims = tuple(check for check in checks if isinstance(check, Claim))
    tolerances = [check for check in checks if isinstance(check, Tolerance)]
    if len(claims) + len(tolerances) < len(checks):
        raise BookError(f"In illustration '{id}', give each control its parameter's name: t=Slider(...).")
    if tolerances[1:]:
        raise BookError(f"Illustration '{id}' has two tolerances. For one value, use Value(tolerance=...).")
    values = {name: item for name, item in declared.items() if isinstance(item, Value)}
    grid = Grid(tuple(_control(id, name, item) for name, item in declared.items() if name not in values))

    def decorate(function: Callable[..., View]) -> Illustration:
        _check_parameters(id, function, grid.names)
        made = Illustration(id, function, grid, values, claims, *tolerances)
        update_wrapper(made, function)
        return made

    return decorate
