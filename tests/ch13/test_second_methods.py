"""Each illustration's numbers, found again by a method that shares no code with it."""

import numpy as np
import pytest
from scipy import integrate, linalg, optimize, special

from ch13.illustrations.cooling import cooling
from ch13.illustrations.darcy_flow import darcy_flow
from ch13.illustrations.few_shapes import few_shapes
from ch13.illustrations.heat_operator import heat_operator
from ch13.illustrations.low_modes import low_modes
from ch13.illustrations.slow_frequencies import slow_frequencies
from ch13.illustrations.sparse_law import fit, sparse_law, typeset
from ch13.illustrations.three_residuals import three_residuals
from ch13.maths import pod

PI = np.pi


def curve(view, label):
    return next(mark for panel in view.panels for mark in panel.marks if mark.label == label)


def heat_on_a_grid(start, t, n=200):
    x = np.arange(1, n) / n
    laplacian = n**2 * (np.eye(n - 1, k=1) + np.eye(n - 1, k=-1) - 2 * np.eye(n - 1))
    return lambda at: np.interp(at, x, linalg.expm(t * laplacian) @ start(x))


@pytest.mark.parametrize("t", [0.005, 0.2])
def test_the_heat_illustrations_match_a_finite_difference_rod(t):
    one = heat_on_a_grid(lambda x: np.sin(PI * x), t)
    two = heat_on_a_grid(lambda x: np.sin(PI * x) + np.sin(2 * PI * x), t)
    assert cooling(t).values["now_quarter"] == pytest.approx(one(0.25), rel=1e-4)
    dots = curve(heat_operator(t, 21), "grid")
    assert dots.y[1:-1] == pytest.approx(two(dots.x[1:-1]), abs=1e-4)


@pytest.mark.parametrize(
    ("candidate", "u"),
    [
        ("zero", lambda x, t: 0 * x * t),
        ("wrong_rate", lambda x, t: np.exp(-t) * np.sin(PI * x)),
        ("offset", lambda x, t: np.exp(-(PI**2) * t) * np.sin(PI * x) + 0.2),
        ("exact", lambda x, t: np.exp(-(PI**2) * t) * np.sin(PI * x)),
    ],
)
def test_residuals_match_numerical_derivatives(candidate, u):
    x, t, h = np.arange(1, 20) / 20, np.linspace(0.02, 0.5, 20)[:, None], 1e-4
    r = (u(x, t + h) - u(x, t - h)) / (2 * h) - (u(x + h, t) - 2 * u(x, t) + u(x - h, t)) / h**2
    means = [np.mean(miss**2) for miss in (r, u(np.array([0, 1]), t), u(x, 0) - np.sin(PI * x))]
    values = three_residuals(candidate, 10).values
    assert [values["pde"], values["bc"], values["ic"]] == pytest.approx(means, rel=1e-6, abs=1e-10)
    assert values["total"] == pytest.approx(np.dot([1, 1, 10], means), rel=1e-6, abs=1e-10)


@pytest.mark.parametrize(("lam", "noise"), [(0, 0.5), (0.03, 0.5), (0.01, 0.1), (0.3, 0), (0.72, 0.5)])
def test_the_sparse_law_matches_soft_thresholding_and_scipy(lam, noise):
    def library(q, p):
        return np.array([1 + 0 * q, q, p, q * p, q**2 - p**2]).T

    t = np.arange(200) * PI / 100
    theta = library(np.cos(t), -np.sin(t))
    rates = -np.column_stack([np.sin(t), np.cos(t)])
    rates += noise * np.random.default_rng(1304).standard_normal((200, 2))
    # The columns are orthogonal on these samples, which gives the lasso a closed form.
    scale = np.sqrt(np.mean(theta**2, axis=0))[:, None]
    plain = theta.T @ rates / 200 / scale
    xi = np.sign(plain) * np.maximum(np.abs(plain) - lam, 0) / scale
    assert fit(lam, noise) == pytest.approx(xi, abs=1e-10)

    times = np.linspace(0, 12, 241)
    q, p = integrate.solve_ivp(
        lambda _, y: library(*y) @ xi, (0, 12), [1, 0], "DOP853", times, rtol=1e-12, atol=1e-12
    ).y
    error = np.sqrt(np.mean((q - np.cos(times)) ** 2 + (p + np.sin(times)) ** 2))
    assert sparse_law(lam, noise).values["trajectory_error"] == pytest.approx(error, rel=1e-6)


def test_a_law_is_written_with_its_signs_and_three_digits():
    xi = np.array([[0.5, 0], [0, 0], [-0.99999, 0], [0.0000479, 0], [0, 0]])
    assert typeset(xi) == (
        r"\begin{aligned}\dot q &\approx 0.500-1.00\,p\\ &\quad +0.0000479\,qp\\ \dot p &= 0\end{aligned}"
    )


@pytest.mark.parametrize("k_max", [1, 2, 3, 12, 25])
def test_fourier_tails_match_closed_forms_and_long_sums(k_max):
    first = k_max + 1 + k_max % 2
    sharp, smooth = low_modes(k_max, "identity").values, low_modes(k_max, "smoothing").values
    assert sharp["l2_error"] == pytest.approx(np.sqrt(2 * special.polygamma(1, first / 2)) / PI, rel=1e-6)
    assert sharp["tail_bound"] == np.inf

    k = np.arange(first, 1e6, 2)
    terms = 2 / (PI * k) / (1 + (k / 3) ** 2)
    assert smooth["l2_error"] == pytest.approx(np.sqrt(2 * np.sum(terms**2)), rel=1e-6)
    assert smooth["tail_bound"] == pytest.approx(2 * np.sum(terms), rel=1e-6)


def test_the_drawn_fourier_curves_match_an_fft():
    n = 32_000
    x, k = np.arange(n) / n, np.arange(n // 2 + 1)
    spectrum = np.fft.rfft(np.sign(np.sin(2 * PI * x).round(12))) / (1 + (k / 3) ** 2)
    view = low_modes(5, "smoothing")
    for label, kept in (("all modes", spectrum), ("low modes only", spectrum * (k <= 5))):
        line = curve(view, label)
        assert line.y == pytest.approx(np.interp(line.x, x, np.fft.irfft(kept), period=1), abs=1e-6)


def test_learning_matches_gradient_flow_on_a_grid():
    n, t = 360, 1000
    x = np.arange(n) / n
    target = (np.sin(2 * PI * x) + np.sin(8 * PI * x) + np.sin(24 * PI * x)) / 3
    # These rates belong to the kernel (1 − d²/dx²)⁻¹, which on a circle is a cosh.
    kernel = linalg.circulant(np.cosh(x - 0.5) / (2 * np.sinh(0.5))) / n
    output = target - linalg.expm(-t * kernel) @ target
    assert curve(slow_frequencies(t), "output so far").y[:-1] == pytest.approx(output, abs=5e-4)


@pytest.mark.parametrize(
    ("forcing", "u"),
    [
        ("uniform", lambda x: x * (1 - x) / 2),
        ("ramp", lambda x: x * (1 - x**2) / 6),
        ("sine", lambda x: np.sin(PI * x) / PI**2),
    ],
)
def test_darcy_matches_the_closed_forms_in_the_prose(forcing, u):
    view = darcy_flow(1.35, forcing)
    line, top = curve(view, "formula"), optimize.minimize_scalar(lambda x: -u(x), bracket=(0, 0.4, 1))
    assert line.y == pytest.approx(u(line.x) / 1.35, abs=1e-13)
    assert [view.values["peak_x"], view.values["peak"]] == pytest.approx([top.x, -top.fun / 1.35], rel=1e-6)


def test_the_gap_for_a_sine_is_the_stencils_known_error():
    h = 1 / 65
    gap = (h**2 / (4 * np.sin(PI * h / 2) ** 2) - 1 / PI**2) * np.sin(32 * PI * h) / 0.5
    assert darcy_flow(0.5, "sine").values["grid_gap"] == pytest.approx(gap, rel=1e-7)


@pytest.mark.parametrize(("p", "width"), [(1, 0.06), (6, 0.06), (11, 0.06), (8, 0.1), (5, 0.15)])
def test_pod_matches_the_eigenvectors_of_the_snapshots(p, width):
    y = np.linspace(0, 1, 201)[:, None]
    snapshots, target = (np.exp(-((y - c) ** 2) / (2 * width**2)) for c in (np.linspace(0.1, 0.9, 41), 0.43))
    shapes = np.linalg.eigh(snapshots @ snapshots.T)[1][:, -p:]

    def error(u):
        return np.linalg.norm(u - shapes @ (shapes.T @ u)) / np.linalg.norm(u)

    values = few_shapes(p, width).values
    assert values["relative_error"] == pytest.approx(error(target), rel=1e-8)
    assert values["energy_left_out"] == pytest.approx(error(snapshots) ** 2, rel=1e-8)
    assert values["b1"] == pytest.approx(abs(shapes[:, -1] @ target[:, 0]))


def test_shapes_do_not_depend_on_the_signs_that_an_svd_picks(monkeypatch):
    snapshots, svd = np.random.default_rng(0).random((12, 5)), np.linalg.svd
    shapes, _ = pod.decompose(snapshots)
    u, sigma, vt = svd(snapshots, full_matrices=False)
    monkeypatch.setattr(np.linalg, "svd", lambda *_, **__: (-u, sigma, -vt))
    assert pod.decompose(snapshots)[0] == pytest.approx(shapes)
    assert (shapes[:, 0] > 0).all()
