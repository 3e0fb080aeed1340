"""The grid of an illustration: every combination of its controls' stops."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import quote, urlencode

from sweepbook.errors import BookError, suggest
from sweepbook.model.controls import Control
from sweepbook.model.values import Scalar

State = tuple[int, ...]
"""One stop index for each control, in the controls' order."""


@dataclass(frozen=True)
class Grid:
    controls: tuple[Control, ...]

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(control.name for control in self.controls)

    @cached_property
    def shape(self) -> tuple[int, ...]:
        return tuple(len(control.stops) for control in self.controls)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def default(self) -> State:
        return tuple(control.default for control in self.controls)

    def axis(self, name: str) -> int:
        """The position of a control."""
        if name not in self.names:
            raise BookError(f"There is no control '{name}'. {suggest(name, self.names)}")
        return self.names.index(name)

    def state(self, position: int) -> State:
        """The state at a row-major position."""
        indices = []
        for length in reversed(self.shape):
            position, index = divmod(position, length)
            indices.append(index)
        return tuple(reversed(indices))

    def find(self, settings: Mapping[str, object], base: State | None = None) -> State:
        """The state with these stops. A control that is not named stays as in `base`, or at its default."""
        state = list(base or self.default)
        for name, wanted in settings.items():
            axis = self.axis(name)
            state[axis] = self.controls[axis].find(wanted)
        return tuple(state)

    def parse(self, text: str, base: State | None = None) -> State:
        """The state that text such as `t=0.1, mode=2` names."""
        settings: dict[str, str] = {}
        for part in filter(str.strip, text.split(",")):
            name, equals, stop = (piece.strip() for piece in part.partition("="))
            if not equals or name in settings:
                raise BookError(f"'{text}' is not a state. Name each control once, as in 't=0.1, mode=2'.")
            settings[name] = stop.strip("\"'")
        return self.find(settings, base)

    def arguments(self, state: State) -> dict[str, Scalar]:
        return {c.name: c.stops[index] for c, index in zip(self.controls, state, strict=True)}

    def describe(self, state: State) -> str:
        """`t=0.1, mode=2`, which `parse` reads back."""
        pairs = [f"{c.name}={c.slugs[index]}" for c, index in zip(self.controls, state, strict=True)]
        return ", ".join(pairs) or "its only state"

    def query(self, prefix: str, state: State) -> str:
        """The query string, without its `?`, that opens a state of the element `prefix`."""
        pairs = {f"{prefix}.{c.name}": c.slugs[index] for c, index in zip(self.controls, state, strict=True)}
        return urlencode(pairs, quote_via=quote)
