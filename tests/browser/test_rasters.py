"""A heatmap that is handed over as a bitmap looks exactly as it does as a PNG."""

from drawn_panels import move, pixels, wait_for_state
from support import write_files

from sweepbook import build

MODELS = """
import numpy as np
from sweepbook import *

@illustration("noise", seed=Slider(0, 11))
def noise(seed):
    rng = np.random.default_rng(seed)
    z = rng.normal(size=(rng.integers(2, 70), 4 * rng.integers(1, 20) + seed % 4))
    z[z > 1] = np.nan if seed % 3 == 2 else 2
    return View(Panel(Heatmap(np.arange(z.shape[1]), np.arange(len(z)), z), x_range=(0, 80), y_range=(0, 70)))
"""
PICTURE_TYPE = "document.querySelector('.plot-area image').href.baseVal.split(';')[0]"


def test_a_bitmap_draws_what_a_png_draws(tmp_path, visit):
    files = {"models.py": MODELS, "content/index.md": "# Noise\n\n/// illustration | models:noise\n///\n"}
    url = (build(write_files(tmp_path, files)).out / "index.html").as_uri()
    quick = visit(url)
    plain = visit(url, before=lambda page: page.add_init_script("delete Uint8Array.prototype.toBase64"))
    for seed in range(11, -1, -1):
        for page in (quick, plain):
            move(page, "noise", "seed", seed)
            wait_for_state(page, "noise", [seed])
        has_gaps = seed % 3 == 2
        assert quick.evaluate(PICTURE_TYPE) == f"data:image/{'png' if has_gaps else 'bmp'}"
        assert plain.evaluate(PICTURE_TYPE) == "data:image/png"
        assert pixels(quick, ".plot-area").tobytes() == pixels(plain, ".plot-area").tobytes()
