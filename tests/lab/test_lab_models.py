"""The lab's mathematics against second methods, and its PINN as the skill and `diff` judge it."""

import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from support import ROOT

pytest.importorskip("optax")

from ch13.lab import bumps, darcy, networks, pinn, smoothing
from ch13.maths.darcy import green


def python(*arguments, env=None):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, env=os.environ | (env or {}), capture_output=True, text=True)


def test_the_equations_residual_is_that_of_finite_differences():
    weights, x, t, h = networks.new_mlp(np.random.default_rng(1), [2, 5, 1]), 0.3, 0.2, 1e-4
    u_t = (pinn.u(weights, x, t + h) - pinn.u(weights, x, t - h)) / (2 * h)
    u_xx = (pinn.u(weights, x + h, t) - 2 * pinn.u(weights, x, t) + pinn.u(weights, x - h, t)) / h**2
    assert float(pinn.residuals(weights, x, t)[0]) == pytest.approx(float(u_t - u_xx), rel=1e-5)


@pytest.mark.parametrize("points", [64, 256])
def test_a_fourier_layer_with_the_exact_kernel_is_the_exact_operator(points):
    r = np.stack([smoothing.KERNEL, 0 * smoothing.KERNEL])[..., None, None]
    found = networks.convolve(r, smoothing.sampled(smoothing.TESTS, points)[..., None])[..., 0]
    assert np.allclose(found, smoothing.sampled(smoothing.KERNEL * smoothing.TESTS, points), atol=1e-12)


def test_a_bump_far_from_the_ends_spreads_as_a_gaussian():
    (found,) = bumps.heated(np.array([0.5]), bumps.TIME, bumps.Y)
    assert np.allclose(found, np.exp(-((bumps.Y - 0.5) ** 2) / (2 * bumps.WIDE**2)), atol=1e-5)


def test_the_solvers_pressure_is_far_closer_to_the_formula_than_any_network():
    _, (pressure,) = darcy.examples(np.random.default_rng(1), "training", 1)
    exact = green(lambda x: 1.0, darcy.X, darcy.permeability(np.random.default_rng(1), "training"))
    assert np.linalg.norm(pressure - exact) < 5e-4 * np.linalg.norm(exact)


def test_the_skill_fails_the_pinn_early_in_training_and_passes_it_late(tmp_path):
    assert python("-m", "ch13.lab.pinn_tables", tmp_path).returncode == 0
    reports = [
        python("-m", "ch13", "check", tmp_path / f"check-pinn-{s}.toml", "--json") for s in ("early", "late")
    ]
    assert [json.loads(report.stdout)["verdict"] for report in reports] == ["fail", "pass"]


def test_the_pinns_table_passes_on_another_processor_and_fails_with_another_learning_rate(tmp_path):
    shutil.copytree(ROOT / "ch13", tmp_path / "ch13")
    for folder in ("content", "tests/tables"):
        (tmp_path / folder).mkdir(parents=True)
    shutil.copy(ROOT / "tests/tables/lab-pinn.json", tmp_path / "tests/tables")
    placed = "/// illustration | ch13.lab.illustrations.cooling_network:cooling_network\n///\n"
    (tmp_path / "content/index.md").write_text(f"# Lab\n\n{placed}")
    # With no fused multiply-add, and on one thread, every product and sum is rounded differently.
    other = {"XLA_FLAGS": "--xla_cpu_max_isa=AVX", "PJRT_NPROC": "1"}
    same = python("-m", "sweepbook", "diff", tmp_path, env=other)
    assert same.returncode == 0, same.stdout + same.stderr
    model = tmp_path / "ch13/lab/pinn.py"
    model.write_text(model.read_text("utf-8").replace("DAMPING = 0.2,", "DAMPING = 0.202,"), "utf-8")
    changed = python("-m", "sweepbook", "diff", tmp_path)
    assert (changed.returncode, "lab-pinn" in changed.stdout) == (1, True), changed.stderr
