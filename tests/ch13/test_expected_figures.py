"""The figures that the chapter is known to give, each to the digits in which it is quoted."""

from decimal import Decimal

import pytest

from ch13.illustrations.cooling import cooling
from ch13.illustrations.darcy_flow import darcy_flow
from ch13.illustrations.few_shapes import few_shapes
from ch13.illustrations.heat_operator import heat_operator
from ch13.illustrations.low_modes import low_modes
from ch13.illustrations.slow_frequencies import slow_frequencies
from ch13.illustrations.sparse_law import sparse_law
from ch13.illustrations.three_residuals import three_residuals

FIGURES = [
    (cooling, "", "fraction_kept=0.139 drop_middle=0.861 drop_quarter=0.609 ends=0"),
    (cooling, "", "start_quarter=0.707 now_quarter=0.0982"),
    (cooling, "t=0", "fraction_kept=1.000 drop_middle=0 drop_quarter=0"),
    (three_residuals, "", "pde=0 bc=0 ic=0.526 total=0.526"),
    (three_residuals, "w0=0", "ic=0.526 total=0"),
    (three_residuals, "w0=100", "ic=0.526 total=52.6"),
    (three_residuals, "candidate=wrong_rate", "pde=25.7 bc=0 ic=0"),
    (three_residuals, "candidate=offset", "pde=0 bc=0.0400 ic=0.0400 bc_summed=0.0800"),
    (three_residuals, "candidate=exact", "pde=0 bc=0 ic=0 total=0"),
    (heat_operator, "", "mode1=0.610 mode2=0.139 output_quarter=0.571 points=11"),
    (heat_operator, "grid=41", "output_quarter=0.571 points=41 one_percent_time=0.117 mode1_then=0.32"),
    (sparse_law, "", "true_size=0.576 largest_wrong=0 nonzero=2 trajectory_error=1.54"),
    (sparse_law, "lam=0", "true_size=1.000 nonzero=2 trajectory_error=0"),
    (sparse_law, "lam=0.26", "trajectory_error=1.56"),
    (sparse_law, "lam=0.7", "nonzero=2 vanishing_penalty=0.707"),
    (sparse_law, "lam=0.71", "nonzero=0 trajectory_error=1.44"),
    (sparse_law, "lam=0, noise=0.5", "trajectory_error=0.350"),
    (sparse_law, "lam=0.03, noise=0.5", "trajectory_error=0.183"),
    (low_modes, "", "modes_kept=2 l2_error=0.0532 tail_bound=0.137 first_dropped=5"),
    (low_modes, "k_max=4", "modes_kept=2 l2_error=0.0532 tail_bound=0.137 first_dropped=5"),
    (low_modes, "", "stronger_gain=0.038 first_gain=0.265"),
    (low_modes, "k_max=25, kernel=identity", "l2_error=0.125 peak=1.18"),
    (slow_frequencies, "", "learned_1=1.00 learned_4=0.794 learned_12=0.161 slowdown=140"),
    (
        slow_frequencies,
        "",
        "time_1=186 time_12=26185 wait_4=633 rate_4=0.00158 rate_12=0.000176 wait_10=3949",
    ),
    (darcy_flow, "", "peak=0.250 peak_x=0.500 grid_gap=0 peak_relative=2.00"),
    (darcy_flow, "a0=1.5", "peak=0.0833"),
    (darcy_flow, "a0=1", "doubled_peak=0.250"),
    (darcy_flow, "forcing=ramp", "grid_gap=0"),
    (few_shapes, "", "shapes=6 relative_error=0.203 b1=2.98 energy_left_out=0.0707 snapshot_error=0.266"),
    (few_shapes, "p=11", "first_within_goal=1"),
    (few_shapes, "p=24, width=0.15", "relative_error=1.000e-9"),
]
CONTROLS = [
    (cooling, "c13-d01", {"t": (101, 0, 0.5)}),
    (three_residuals, "c13-d02", {"candidate": (4, "zero", "exact"), "w0": (5, 0, 100)}),
    (heat_operator, "c13-d03", {"t": (61, 0, 0.3), "grid": (3, 11, 41)}),
    (sparse_law, "c13-d04", {"lam": (81, 0, 0.8), "noise": (3, 0, 0.5)}),
    (low_modes, "c13-d05", {"k_max": (25, 1, 25), "kernel": (2, "smoothing", "identity")}),
    (slow_frequencies, "c13-d06", {"t": (52, 0, 100_000)}),
    (darcy_flow, "c13-d07", {"a0": (41, 0.5, 2.5), "forcing": (3, "uniform", "sine")}),
    (few_shapes, "c13-d08", {"p": (24, 1, 24), "width": (3, 0.06, 0.15)}),
]


@pytest.mark.parametrize(("model", "state", "figures"), FIGURES, ids=lambda item: getattr(item, "id", item))
def test_a_state_gives_its_known_figures(model, state, figures):
    values = model(**model.grid.arguments(model.grid.parse(state))).values
    for name, quoted in (pair.split("=") for pair in figures.split()):
        if quoted == "0":
            assert abs(values[name]) <= model.values[name].zero, name
        else:
            half_a_digit = 0.5 * 10 ** Decimal(quoted).as_tuple().exponent
            assert values[name] == pytest.approx(float(quoted), abs=half_a_digit), name


@pytest.mark.parametrize(("model", "name", "controls"), CONTROLS, ids=[row[1] for row in CONTROLS])
def test_ids_and_controls_stay_as_readers_links_expect(model, name, controls):
    assert model.id == name
    assert {c.name: (len(c.stops), c.stops[0], c.stops[-1]) for c in model.grid.controls} == controls
