"""Heat, Darcy and a Fourier multiplier, each applied to an input function."""

from dataclasses import dataclass

import numpy as np

from ch13.maths import Array, darcy, fourier, heat
from ch13.skill import BadInput, projection
from ch13.skill.operator.function import MAX_MODES, Input, complex_form, in_basis
from ch13.skill.projection import Function

_KNOWN = 4 * MAX_MODES


@dataclass(frozen=True)
class Output:
    """`kept` is the highest k. What was dropped has RMS `l2_error`, and never exceeds `tail_bound`."""

    at: Function
    basis: str = ""
    coefficients: Array | None = None
    kept: int | None = None
    l2_error: float = 0.0
    tail_bound: float = 0.0


def multiply(
    given: Input, basis: str, kernel: Function, kept: int | None, length: float, fine: bool
) -> Output:
    """Multiply mode k of the input by kernel(k), and keep k ≤ `kept`: by default, all that matter."""
    exact = given.coefficients is not None and given.basis == basis
    if given.coefficients is not None and exact:
        c = complex_form(given.coefficients) if basis == "fourier" else given.coefficients
    else:
        project = getattr(projection, f"{basis}_coefficients")
        c = project(given.fine if fine else given.rough, length, 2**19 if fine else 3 * 2**15 + 1)
        high = np.linalg.norm(c[_KNOWN // 2 :]) > 0.3 * np.linalg.norm(c)
        if high and abs(kernel(np.array([_KNOWN / 2]))[0]) > 1e-12:
            raise BadInput(
                f"Much of the input lies above mode {_KNOWN // 2:,}, which is too fine to project."
            )
        c = c[: _KNOWN + (basis != "sine")]
        c = np.where(np.abs(c) > 1e-14 * np.abs(c).max(), c, 0)
    c = np.append(0, c) if basis == "sine" else c
    b = np.where(c != 0, c * kernel(np.arange(len(c), dtype=float)), 0)
    # A real amplitude is shared between k and −k.
    half = 1.0 if basis == "fourier" else 0.5
    sizes = np.abs(b) * half
    if kept is None:
        matter = np.flatnonzero(np.cumsum(sizes[::-1])[::-1] > 1e-10 * sizes.sum())
        kept = len(c) - 1 if exact else int(min(MAX_MODES, matter.max(initial=1)))
    top = float(sizes.max()) or 1.0
    dropped = sizes[kept + 1 :] / top
    beyond = [0.0 if exact else _beyond(np.abs(c) * half / top, kernel, power) for power in (1, 2)]
    b = b[: kept + 1]
    if basis == "fourier":
        coefficients = np.append(b[0].real, np.column_stack([2 * b[1:].real, -2 * b[1:].imag]))
    else:
        coefficients = np.asarray(b[basis == "sine" :].real)
    if not np.isfinite(coefficients).all():
        raise BadInput("The output overflows. Rescale the input or the kernel.")
    l2_error = top * float(np.sqrt(2 * np.sum(dropped**2) + beyond[1] ** 2))
    bound = top * float(2 * dropped.sum() + beyond[0])
    return Output(in_basis(basis, coefficients, length), basis, coefficients + 0.0, kept, l2_error, bound)


def _beyond(sizes: Array, kernel: Function, power: int) -> float:
    """The tail past the computed modes, continuing the power law that their last two octaves follow."""
    k = np.arange(_KNOWN // 2 + 1, _KNOWN + 1, dtype=float)
    before, last = (np.sum(sizes[n // 2 + 1 : n + 1] ** power) for n in (_KNOWN // 2, _KNOWN))
    if not before or sizes[_KNOWN // 2 :].max() < 1e-12 * sizes.max():
        return 0.0
    slope = (np.log2(before / last) + 1) / power
    slope = round(slope) if abs(slope - round(slope)) < 0.05 else slope
    level = (last / np.sum((k / _KNOWN) ** (-slope * power))) ** (1 / power)
    tail = fourier.tail_bound if power == 1 else fourier.l2_error
    return tail(kernel, lambda k: level * (k / _KNOWN) ** -float(slope), _KNOWN)


def diffuse(
    given: Input, basis: str, diffusivity: float, time: float, kept: int | None, length: float, fine: bool
) -> Output:
    return multiply(given, basis, lambda k: heat.decay(k, time, diffusivity, length), kept, length, fine)


def seep(given: Input, permeability: Function, kept: int | None, length: float, fine: bool) -> Output:
    """The Green formula on the whole forcing; or, if `kept` is given, a truncated sine series."""
    a = permeability(projection.midpoints(length, 10_001))
    if a.min() <= 0:
        raise BadInput("operator.permeability must be above zero everywhere.")
    if kept is None:
        f, panels = (given.fine, 8192) if fine else (given.rough, 1501)
        return Output(lambda x: darcy.green(f, x, permeability, length, panels))
    if np.ptp(a):
        raise BadInput("operator.modes needs a constant permeability. Leave it out to use the whole forcing.")
    return multiply(given, "sine", lambda k: (length / (np.pi * k)) ** 2 / a[0], kept, length, fine)
