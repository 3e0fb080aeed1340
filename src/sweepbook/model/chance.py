"""Noticing that a call used random numbers that it did not seed, without running it a second time."""

import os
import pickle
import random
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from types import FrameType, ModuleType
from typing import Any

import numpy as np

from sweepbook.model.callers import importing_library, is_library

_PYTHON, _NUMPY = vars(random)["_inst"], vars(np.random.mtrand)["_rand"]
_urandom = os.urandom
_NO_SEED = "makes a random generator without a seed"
_OUTSIDE = "draws from a random generator that it has not seeded, itself or through a library"
_MOST_HELD = 1000


def _caller() -> FrameType:
    frame = sys._getframe()
    while frame.f_back and frame.f_globals.get("__name__") in (__name__, "random", "secrets"):
        frame = frame.f_back
    return frame


def _instruction() -> tuple[int, int]:
    return id(frame := _caller()), frame.f_lasti


class _Entropy(int):
    """RandomState(0) draws entropy too, but lets go of it before it returns."""

    drawn_at: tuple[int, int]
    signs: list[str]

    def __del__(self) -> None:
        if _instruction() == self.drawn_at:
            self.signs.remove(_NO_SEED)


class _Spies:
    """Each method that is given a function stands in for it."""

    def __init__(self, generators: list[Any]) -> None:
        self.signs: list[str] = []
        self.states = {generator: (pickle.dumps(generator), _OUTSIDE) for generator in generators}

    def settle(self, generator: Any) -> None:
        before, sign = self.states.pop(generator, (b"", ""))
        if sign and before != pickle.dumps(generator):
            self.signs.append(sign)

    def default_rng(self, function: Any, seed: Any = None) -> Any:
        """SciPy makes many that it never draws from, so each is judged by whether it has moved."""
        if seed is not None or len(self.states) > _MOST_HELD or importing_library():
            return function(seed)
        generator = function(int.from_bytes(_urandom(16)))
        self.states[generator] = pickle.dumps(generator), _NO_SEED
        return generator

    def seed(self, generator: Any, function: Any, *args: Any, **kwargs: Any) -> Any:
        if any(given is not None for given in (*args, *kwargs.values())):
            self.settle(generator)
        return function(*args, **kwargs)

    def numpy_entropy(self, function: Any, bits: int) -> Any:
        # The copy of a generator starts as an unseeded one.
        if _caller().f_globals.get("__name__") == "numpy.random._pickle" or importing_library():
            return function(bits)
        entropy = _Entropy(int.from_bytes(_urandom(bits // 8)))
        entropy.drawn_at, entropy.signs = _instruction(), self.signs
        self.signs.append(_NO_SEED)
        return entropy

    def system_entropy(self, function: Any, size: int) -> Any:
        """Libraries want it for names and keys, as uuid does."""
        if not is_library(_caller().f_code.co_filename):
            self.signs.append("takes random numbers from the system")
        return function(size)

    def python_seed(self, function: Any, generator: Any, a: Any = None, version: int = 2) -> None:
        if a is None and not is_library(_caller().f_code.co_filename):
            self.signs.append(_NO_SEED)
        function(generator, a, version)


def _stand_in(spy: Any, original: Any) -> Callable[..., Any]:
    """A plain function, since one of them is put on a class and must bind."""
    return lambda *args, **kwargs: spy(original, *args, **kwargs)


def _authors_globals() -> list[dict[str, Any]]:
    spaces = [vars(module) for module in list(sys.modules.values()) if type(module) is ModuleType]
    return [
        names
        for names in spaces
        if (file := names.get("__file__")) and not is_library(file) and names is not globals()
    ]


def _rebind(replacements: dict[int, Any]) -> None:
    """Reach the names made by such as `from random import seed`. The keys are ids."""
    for names in _authors_globals():
        names.update(
            {name: replacements[id(item)] for name, item in names.items() if id(item) in replacements}
        )


@contextmanager
def unseeded() -> Iterator[list[str]]:
    """Once the block has ended, what it did that it would not do alike again."""
    held = [
        item for names in _authors_globals() for item in names.values() if type(item) is np.random.Generator
    ]
    spies, pairs = _Spies([_PYTHON, _NUMPY, *held]), []
    with ExitStack() as stack:
        for owner, name, spy in (
            (np.random.bit_generator, "randbits", spies.numpy_entropy),
            (np.random, "default_rng", spies.default_rng),
            (os, "urandom", spies.system_entropy),
            (random, "_urandom", spies.system_entropy),
            (random.Random, "seed", spies.python_seed),
            (random, "seed", partial(spies.seed, _PYTHON)),
            (random, "setstate", partial(spies.seed, _PYTHON)),
            (np.random, "seed", partial(spies.seed, _NUMPY)),
            (np.random, "set_state", partial(spies.seed, _NUMPY)),
        ):
            original = getattr(owner, name)
            setattr(owner, name, stand_in := _stand_in(spy, original))
            stack.callback(setattr, owner, name, original)
            pairs.append((original, stand_in))
        _rebind({id(original): stand_in for original, stand_in in pairs})
        stack.callback(_rebind, {id(stand_in): original for original, stand_in in pairs})
        yield spies.signs
    for generator in list(spies.states):
        spies.settle(generator)
