"""C13-D04: an L1 penalty removes wrong terms from a law, and shrinks the right ones."""

from decimal import Decimal
from functools import cache
from typing import Any

import numpy as np

from ch13.maths import Array, residuals, sparse
from sweepbook import Choice, Claim, Line, Panel, Points, Rule, Slider, Tex, Text, Value, View, illustration

SAMPLED, ROLLED = np.linspace(0, 2 * np.pi, 200, endpoint=False), np.linspace(0, 12, 241)
PENALTIES = np.arange(81) / 100
NAMES = ("", r"\,q", r"\,p", r"\,qp", r"\,(q^2 - p^2)")
TRUE_LAW = np.array([[0, 0], [0, -1], [1, 0], [0, 0], [0, 0]])
TRUE = TRUE_LAW != 0
VANISHING_PENALTY = residuals.rms(np.cos(SAMPLED))
ROLLOUT_ACCURACY = 1e-6


def terms(q: Any, p: Any) -> tuple[Any, ...]:
    return 1.0, q, p, q * p, q * q - p * p


def orbit(t: Array) -> Array:
    return np.column_stack([np.cos(t), -np.sin(t)])


@cache
def regression(noise: float) -> tuple[Array, Array]:
    """The library Θ on the samples, and the rates that it must explain."""
    theta = np.column_stack(np.broadcast_arrays(*terms(*orbit(SAMPLED).T)))
    return theta, theta @ TRUE_LAW + noise * np.random.default_rng(1304).standard_normal((len(SAMPLED), 2))


@cache
def fit(lam: float, noise: float) -> Array:
    """The coefficients Ξ in physical units."""
    theta, rates = regression(noise)
    scales = sparse.column_scales(theta)
    xi = sparse.lasso(theta / scales, rates, lam) / scales[:, None]
    return np.where(np.abs(xi) < 1e-9, 0.0, xi)


def sizes(xi: Array) -> tuple[float, float]:
    """The mean size of the true coefficients, and the largest of the others."""
    return float(np.abs(xi[TRUE]).mean()), float(np.abs(xi[~TRUE]).max())


@cache
def size_curves(noise: float) -> Array:
    return np.array([sizes(fit(lam, noise)) for lam in PENALTIES]).T


def outcome(xi: Array) -> str:
    if xi[~TRUE].any():
        return "wrong_terms"
    if np.allclose(xi, TRUE_LAW, rtol=1e-9):
        return "exact"
    return ("nothing", "one_left", "shrunk")[np.count_nonzero(xi)]


def typeset(xi: Array) -> Tex:
    """The law as aligned equations, two terms to a line so that it fits a phone."""
    lines = []
    for rate, column in zip((r"\dot q", r"\dot p"), xi.T, strict=True):
        found = [f"{Decimal(f'{c:.2e}'):+f}{name}" for c, name in zip(column, NAMES, strict=True) if c]
        rows = ["".join(found[i : i + 2]) for i in range(0, len(found), 2)]
        right = r"\\ &\quad ".join(rows).removeprefix("+")
        lines.append(rf"{rate} &\approx {right}" if found else f"{rate} &= 0")
    return Tex(r"\begin{aligned}" + r"\\ ".join(lines) + r"\end{aligned}")


@illustration(
    "c13-d04",
    Claim(
        "A larger penalty never enlarges the true terms", lambda table: table.change("true_size", "lam") <= 0
    ),
    Claim("A larger penalty never brings a term back", lambda table: table.change("nonzero", "lam") <= 0),
    lam=Slider(0, 0.8, step=0.01, default=0.3, label="Penalty (λ)"),
    noise=Choice([0, 0.1, 0.5], label="Noise in the rates"),
    true_size=Value("Size of the true terms"),
    largest_wrong=Value("Largest wrong term"),
    nonzero=Value("Terms kept"),
    trajectory_error=Value("Rollout error", zero=ROLLOUT_ACCURACY),
)
def sparse_law(lam: float, noise: float) -> View:
    """The law that the fit recovers, and the motion that it predicts."""
    xi, curves = fit(lam, noise), size_curves(noise)
    (true_size, largest_wrong), case = sizes(xi), outcome(xi)
    path, truth = sparse.rollout(sparse.law(terms, xi), (1, 0), ROLLED), orbit(ROLLED)
    error = residuals.rms(np.linalg.norm(path - truth, axis=1))
    by_formula = max(1 - np.sqrt(2) * lam, 0.0)
    kept = (xi * TRUE_LAW)[TRUE]
    return View(
        Panel(
            Rule(y=1, color="grey", dash="dot"),
            Rule(x=VANISHING_PENALTY, color="grey", dash="dot"),
            Text(0.45, 1, "true size", anchor="below"),
            Text(VANISHING_PENALTY, 0.7, "λ = 1/√2", anchor="left"),
            Line(PENALTIES, curves[0], label="true terms", color="blue", dash="solid"),
            Line(PENALTIES, curves[1], label="largest wrong", color="orange", dash="dash"),
            Points([lam, lam], [true_size, largest_wrong], color="ink", symbol="circle"),
            title="What the penalty leaves",
            x_label="penalty λ",
            y_label="size of coefficient",
            y_range=(-0.05, 1.1),
        ),
        Panel(
            Line(ROLLED, truth[:, 0], label="true motion", color="grey", dash="dash"),
            Line(ROLLED, path[:, 0], label="recovered law", color="blue", dash="solid"),
            title="The law, run forward",
            x_label="time t",
            y_label="position q",
        ),
        values={
            "true_size": true_size,
            "largest_wrong": largest_wrong,
            "nonzero": np.count_nonzero(xi),
            "trajectory_error": error,
            "by_formula": by_formula,
            "vanishing_penalty": VANISHING_PENALTY,
            "law": typeset(xi),
            "outcome": case,
            "erased": case == "nothing",
        },
        claims={
            "Without noise, each true term has size max(1 − √2 λ, 0)": None
            if noise
            else np.allclose(kept, by_formula),
            "While any wrong term remains, so do both true terms": kept.all() if largest_wrong else None,
            "A penalty that leaves just the two true terms has shrunk both": (
                np.all((kept > 0) & (kept < 1)) if case == "shrunk" else None
            ),
            "With a true term missing, the position never moves": None
            if kept.all()
            else np.allclose(path[:, 0], 1),
            "Only the exact law follows the true motion": (error < ROLLOUT_ACCURACY) == (case == "exact"),
        },
    )
