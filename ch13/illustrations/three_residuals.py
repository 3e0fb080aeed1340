"""C13-D02: the equation, the ends and the start are three separate tests of a candidate."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ch13.maths import Array, heat, residuals
from sweepbook import Band, Bars, Choice, Claim, Line, Panel, Points, Symlog, Text, Value, View, illustration

X = np.linspace(0, 1, 101)
INSIDE, ENDS = np.arange(1, 20) / 20, np.array([0.0, 1.0])
TIMES = np.linspace(0.02, 0.5, 20)[:, None]
MIDDLE, LATER, ROUND_OFF = len(INSIDE) // 2, 0.1, 1e-12
PARTS = ["equation", "ends", "start"]


class Candidate(NamedTuple):
    """u = height · e^(−rate·t) sin πx + offset, with its exact derivatives."""

    height: float
    rate: float
    offset: float = 0.0

    def wave(self, x: Array, t: ArrayLike) -> Array:
        return np.asarray(self.height * np.exp(-self.rate * np.asarray(t)) * heat.sine_series([1], x))

    def u(self, x: Array, t: ArrayLike) -> Array:
        return self.wave(x, t) + self.offset

    def misses(self) -> list[Array]:
        """The residuals of the equation, the ends and the start, at their sample points."""
        u_t, u_xx = -self.rate * self.wave(INSIDE, TIMES), -(np.pi**2) * self.wave(INSIDE, TIMES)
        found = u_t - u_xx, self.u(ENDS, TIMES), self.u(INSIDE, 0) - heat.sine_series([1], INSIDE)
        return [np.where(np.abs(r) < ROUND_OFF, 0.0, r) for r in found]


EXACT = Candidate(1, np.pi**2)
CANDIDATES = {
    "zero": Candidate(0, 0),
    "wrong_rate": Candidate(1, 1),
    "offset": EXACT._replace(offset=0.2),
    "exact": EXACT,
}


@illustration(
    "c13-d02",
    Claim(
        "Each of the three tests is passed by some wrong candidate",
        lambda table: all(
            np.any(table[part][table["candidate"] != "exact"] == 0) for part in ("pde", "bc", "ic")
        ),
    ),
    Claim(
        "The weight changes no residual",
        lambda table: sum(np.abs(table.change(part, "w0")) for part in ("pde", "bc", "ic")) == 0,
    ),
    candidate=Choice(
        {"zero": "Zero", "wrong_rate": "Wrong rate", "offset": "Exact + 0.2", "exact": "Exact"},
        label="Candidate",
    ),
    w0=Choice([0, 0.1, 1, 10, 100], default=1, label="Weight on the start (w₀)"),
    pde=Value("Equation (PDE)"),
    bc=Value("Ends (BC)"),
    ic=Value("Start (IC), unweighted"),
    total=Value("Total loss"),
)
def three_residuals(candidate: str, w0: float) -> View:
    """A candidate beside the exact solution, and its three mean squared residuals."""
    guess = CANDIDATES[candidate]
    r_pde, r_bc, r_ic = guess.misses()
    pde, bc, ic = means = [residuals.mean_square(r) for r in (r_pde, r_bc, r_ic)]
    total = residuals.loss(pde, bc, ic, w0)
    heights = [*means, total]
    failed = "_and_".join(part for part, mean in zip(PARTS, means, strict=True) if mean) or "nothing"
    samples = {"pde": r_pde[0, MIDDLE], "bc": r_bc[0, 0], "ic": r_ic[MIDDLE]}
    return View(
        Panel(
            Band(X, EXACT.u(X, LATER), EXACT.u(X, 0), label="exact, t = 0", color="blue"),
            Band(X, 0, EXACT.u(X, LATER), label=f"exact, t = {LATER}", color="orange"),
            Line(X, guess.u(X, 0), label="candidate, t = 0", color="blue", dash="solid"),
            Line(X, guess.u(X, LATER), label=f"candidate, t = {LATER}", color="orange", dash="dash"),
            title="The candidate against the truth",
            x_label="position x",
            y_label="temperature u",
        ),
        Panel(
            Bars(PARTS, means, label="unweighted residual", color="purple", width=0.55),
            Points(["loss"], total, label="weighted sum", color="ink", symbol="diamond", size=9),
            Text([*PARTS, "loss"], heights, [f"{h:#.3g}" if h else "0" for h in heights], anchor="above"),
            title="Three separate tests",
            y_label="mean squared residual",
            y_scale=Symlog(0.01),
            y_range=(-0.001, 250),
            y_ticks=[0, 0.01, 0.1, 1, 10, 100],
        ),
        values={
            "pde": pde,
            "bc": bc,
            "ic": ic,
            "total": total,
            "bc_summed": len(ENDS) * bc,
            **{f"r_{part}": r for part, r in samples.items()},
            **{f"square_{part}": r**2 for part, r in samples.items()},
            "fails": failed + ("_unseen" if ic and not w0 else ""),
            "only_pde": failed == "equation",
        },
        claims={
            "Only the exact solution passes all three tests": (failed == "nothing") == (guess == EXACT),
            "If the start has a positive weight, every wrong candidate has a loss": total > 0
            if w0 and guess != EXACT
            else None,
        },
    )
