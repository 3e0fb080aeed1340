"""Scenes drawn with matplotlib. `marks` is the one drawing routine; `web` and `sheet` set axes around it."""
