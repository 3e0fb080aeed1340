"""A picture that loses its fine detail."""

import numpy as np

from sweepbook import Heatmap, Image, Panel, Slider, Value, View, illustration

SIDE = 64
ROW, COLUMN = np.mgrid[:SIDE, :SIDE]
WAVES = np.arange(-SIDE // 2, SIDE // 2)

PICTURE = np.full((SIDE, SIDE, 3), (0.6, 0.8, 0.95))
PICTURE[np.hypot(ROW - 13, COLUMN - 51) < 7] = 1, 0.8, 0.2
PICTURE[ROW > 50] = 0.3, 0.6, 0.3
PICTURE[(abs(ROW - 44) < 11) & (abs(COLUMN - 25) < 13)] = 0.95, 0.92, 0.85
PICTURE[(ROW < 34) & (abs(COLUMN - 25) < ROW - 16)] = 0.7, 0.2, 0.15
PICTURE[(abs(ROW - 48) < 7) & (abs(COLUMN - 21) < 3)] = 0.3, 0.2, 0.1
SPECTRUM = np.fft.fftshift(np.fft.fft2(PICTURE, axes=(0, 1)), axes=(0, 1))


@illustration(
    "detail",
    finest=Slider([2, 4, 6, 9, 13, 20], default=9, label=r"Finest wave kept, $|k|$"),
    share=Value("Share of the waves kept", format=".1%"),
)
def detail(finest: int) -> View:
    kept = np.hypot(WAVES, WAVES[:, None]) <= finest
    blurred = np.fft.ifft2(np.fft.ifftshift(SPECTRUM * kept[..., None], axes=(0, 1)), axes=(0, 1)).real
    strength = np.linalg.norm(SPECTRUM, axis=2)
    return View(
        Panel(Image(PICTURE), title="The picture"),
        Panel(
            Heatmap(WAVES, WAVES, np.where(kept, strength, np.nan), label="strength"),
            title="The waves that are kept",
            x_label="$k_x$",
            y_label="$k_y$",
            z_scale="log",
            equal=True,
        ),
        Panel(Image(blurred), title="What they add up to"),
        Panel(Image(np.linalg.norm(PICTURE - blurred, axis=2)), title="What is lost"),
        values={"share": kept.mean()},
    )
