import numpy as np
import pytest
from scipy.special import zeta

from ch13.maths import darcy, fourier, sparse


@pytest.mark.parametrize("power", [1.5, 2, 4])
def test_tail_sums_match_the_hurwitz_zeta_function(power):
    assert fourier.tail_sum(lambda k: k**-power, 7) == pytest.approx(zeta(power, 8), rel=1e-6)


def test_the_harmonic_tail_is_infinite():
    assert fourier.tail_bound(np.ones_like, fourier.square_wave, 3) == np.inf


def test_finite_differences_approach_the_green_formula_at_second_order():
    gaps = []
    for n in (31, 63):
        x, u = darcy.finite_difference(np.sin, np.exp, n, 2.0)
        gaps.append(np.abs(u - darcy.green(np.sin, x, np.exp, 2.0)).max())
    assert gaps[0] / gaps[1] == pytest.approx(4, rel=0.01)


@pytest.mark.parametrize("penalty", [1e-6, 1e-3, 0.3])
def test_the_lasso_meets_its_optimality_conditions_on_correlated_columns(penalty):
    x = np.linspace(0, 2, 300)
    b, y = np.vander(x, 8), np.exp(x)[:, None]
    beta = sparse.lasso(b, y, penalty)
    slope = b.T @ (y - b @ beta) / len(x)
    assert slope[beta != 0] == pytest.approx(penalty * np.sign(beta[beta != 0]), abs=1e-9)
    assert np.abs(slope).max() <= penalty + 1e-9


def test_a_rollout_is_accurate_between_steps_and_stops_where_it_blows_up():
    t = np.linspace(0, 2, 1001)
    path = sparse.rollout(sparse.law(lambda y: (y * y,), np.ones((1, 1))), [1], t)[:, 0]
    assert path[t < 0.9] == pytest.approx(1 / (1 - t[t < 0.9]), rel=1e-6)
    assert np.isnan(path[t > 1]).all()
