import math

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from sweepbook import Contour, Line, Panel, Slider, View, illustration
from sweepbook.draw.layout import Drawing
from sweepbook.publish.assets import script_text
from sweepbook.publish.frames import tile_shape
from sweepbook.sweep.packing import pack, unpack
from sweepbook.sweep.run import sweep


def packed(rows):
    finite = np.where(np.isfinite(rows), rows, np.nan)
    low, high = (edge.reduce(finite, axis=1, initial=np.nan) for edge in (np.fmin, np.fmax))
    return pack(rows, low, high, np.full(len(rows), np.inf))


@given(
    arrays(float, st.tuples(st.integers(1, 4), st.integers(0, 70)), elements=st.floats(allow_subnormal=False))
)
def test_any_array_comes_back_within_its_step(rows):
    for row, text in zip(rows, packed(rows), strict=True):
        back, kept = unpack(text), np.isfinite(row)
        assert np.array_equal(np.isfinite(back), kept)
        assert [text] == packed(row[None]), "a row's text must not depend on its batch"
        if kept.any():
            allowed = row[kept].max() / 2e4 - row[kept].min() / 2e4 + 1e-9 * np.abs(row[kept]).max() + 1e-300
            assert np.abs(back[kept] - row[kept]).max() <= allowed * (1 + 1e-9)


def test_the_browser_decodes_as_python_does(visit):
    random = np.random.default_rng(2)
    rows = np.array(
        [random.normal(size=90).cumsum() * 10.0**e + shift for e in range(-30, 30) for shift in (0, 1)]
    )
    rows[::3, 10:20] = np.nan
    rows[::4] = np.sin(np.linspace(0, 9, 90))
    rows[5, 0] = 1e305
    texts = [*packed(rows), *packed(rows[:, :3]), *packed(rows[:1, :0])]
    page = visit("about:blank")
    page.add_script_tag(content=script_text("figure"))
    decoded = page.evaluate("texts => texts.map(t => document.scripts[0].data.unpack(t).values)", texts)
    for text, values in zip(texts, decoded, strict=True):
        np.testing.assert_allclose(np.array(values, dtype=float), unpack(text), rtol=1e-14)


def drawn(function, **controls):
    return Drawing(sweep(illustration("demo", **controls)(function)))


def test_a_diverging_path_keeps_its_first_steps():
    y = 0.1 * 2.0 ** np.arange(61)
    (scene,) = drawn(lambda: View(Panel(Line(np.arange(61), y), y_range=(0, 1)))).scenes(())
    np.testing.assert_allclose(scene.arrays[0][1], y, rtol=1e-9, atol=5e-5)


def test_a_log_axis_keeps_small_values_and_leaves_gaps():
    y = np.append(np.logspace(-12, 0, 50), [0, -1])
    (scene,) = drawn(lambda: View(Panel(Line(np.arange(52), y), y_scale="log"))).scenes(())
    np.testing.assert_allclose(scene.arrays[0][1], np.where(y > 0, y, np.nan), rtol=2e-3)


def test_rounding_moves_no_height_across_a_contours_level():
    x = np.linspace(-3, 3, 60)
    for z, levels in [
        (x * np.exp(-4 * (x**2 + x[:, None] ** 2)), [0]),
        (x**12 + x[:, None] ** 4, [1e-3, 0.01, 100]),
    ]:
        (scene,) = drawn(lambda z=z, levels=levels: View(Panel(Contour(x, x, z, levels=levels)))).scenes(())
        for level in levels:
            assert np.array_equal(np.sign(scene.arrays[0][2] - level), np.sign(z - level).ravel())


def test_every_state_comes_back_though_the_model_reuses_its_array():
    x, y = np.linspace(0, 1, 600), np.zeros(600)

    def model(a, b):
        y[:] = np.sin(a * x) + b
        return View(Panel(Line(x, y), Line(x[: a + 1], y[: a + 1]) if b % 2 else None))

    drawing = drawn(model, a=Slider(1, 40), b=Slider(0, 29))
    for a, b in np.ndindex(40, 30):
        arrays = drawing.scenes((a, b))[0].arrays
        assert [len(mark[1]) for mark in arrays] == [600, a + 2][: 1 + b % 2]
        assert np.abs(arrays[0][1] - np.sin((a + 1) * x) - b).max() <= 1e-4
    assert drawing.sweep.panels[0].series[0, 0].packed.over == ()


@given(st.lists(st.integers(1, 300), max_size=5), st.integers(0, 2000))
def test_a_tile_fits_its_budget_and_its_grid(shape, budget):
    tile = tile_shape(tuple(shape), budget)
    assert math.prod(tile) <= max(budget, 1)
    assert all(1 <= size <= length for size, length in zip(tile, shape, strict=True))
