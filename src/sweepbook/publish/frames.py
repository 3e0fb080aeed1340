"""Columns as script files that a page loads a piece at a time. assets/script/page/store.js reads them.

Columns that depend on the same controls form a group. A group's grid is cut into tiles of roughly equal
weight, so that moving any one slider from end to end crosses only a few of them.
"""

import math
import zlib
from collections import defaultdict
from collections.abc import Mapping
from itertools import product
from typing import Any

import numpy as np
import orjson

from sweepbook.draw.labels import without_tex
from sweepbook.model.grid import Grid, State
from sweepbook.publish.assets import Assets, content_hash
from sweepbook.sweep.column import Column

TILE_BYTES = 60_000
INLINE_BYTES = 20_000
PROBE_BYTES = 8192
DATA_PREFIX = b"document.currentScript.data="


def data_script(data: object) -> bytes:
    """A script that hands `data` to whoever loaded it; `fetch` would fail on file://."""
    return DATA_PREFIX + orjson.dumps(data).replace(b"<", b"\\u003c")


def control_settings(grid: Grid) -> list[dict[str, object]]:
    """The controls' stops, which the page itself holds so that a thumb's reading never waits for a file."""
    return [
        {
            "name": control.name,
            "label": without_tex(control.label),
            "slugs": control.slugs,
            "texts": [without_tex(control.text(index)) for index in range(len(control.stops))],
        }
        for control in grid.controls
    ]


def tile_shape(shape: tuple[int, ...], states: int) -> tuple[int, ...]:
    """A box of at most `states` states, as near to a cube as the grid allows."""
    tile = list(shape)
    while math.prod(tile) > max(states, 1):
        longest = tile.index(max(tile))
        others = math.prod(tile) // tile[longest]
        fitting = max(states // others, sorted([1, *tile])[-2] - 1, 1)
        # Even pieces, so that the last tile is no sliver.
        tile[longest] = math.ceil(
            shape[longest] / math.ceil(shape[longest] / min(fitting, tile[longest] - 1))
        )
    return tuple(tile)


def _weight(column: Column[Any]) -> float:
    """The mean size of an item, from a sample. One that gzip cannot shrink, as a field, counts double."""
    sample = [column.pool[index] for index in range(0, len(column.pool), 1 + len(column.pool) // 200)]
    text = orjson.dumps(sample)
    is_dense = len(zlib.compress(text[:PROBE_BYTES], 1)) > 0.7 * PROBE_BYTES
    return len(text) / len(sample) * (1 + is_dense)


def _group(columns: Mapping[str, Column[Any]], shape: tuple[int, ...], assets: Assets) -> dict[str, Any]:
    weight = sum(map(_weight, columns.values()))
    group: dict[str, Any] = {"names": list(columns), "shape": shape}
    if weight * math.prod(shape) <= INLINE_BYTES:
        return {**group, "tile": shape, "data": [column.items() for column in columns.values()]}
    tile = tile_shape(shape, int(TILE_BYTES / weight))
    scripts = []
    for corner in product(*(range(0, length, size) for length, size in zip(shape, tile, strict=True))):
        box = tuple(slice(start, start + size) for start, size in zip(corner, tile, strict=True))
        scripts.append(
            data_script([Column(c.pool, np.asarray(c.codes[box])).items() for c in columns.values()])
        )
    folder = f"frames/{content_hash(*scripts)}"
    assets.files.update({f"{folder}/{number}.js": script for number, script in enumerate(scripts)})
    return {**group, "tile": tile, "folder": folder, "bytes": sum(map(len, scripts)) // len(scripts)}


def small_tiles(index: bytes, state: State) -> list[str]:
    """The URLs of the tiles that hold a state, but for those that one heavy state makes larger than usual."""
    urls = []
    for group in orjson.loads(index.removeprefix(DATA_PREFIX))["groups"]:
        if "folder" in group and group["bytes"] <= 2 * TILE_BYTES:
            number = 0
            for stop, length, size in zip(state, group["shape"], group["tile"], strict=True):
                number = number * math.ceil(length / size) + min(stop, length - 1) // size
            urls.append(f"{group['folder']}/{number}.js")
    return urls


def add_store(name: str, columns: Mapping[str, Column[Any]], assets: Assets, **extra: object) -> str:
    """Write the columns, and return the URL of their index, which also carries `extra`."""
    groups: dict[tuple[int, ...], dict[str, Column[Any]]] = defaultdict(dict)
    for key, column in columns.items():
        groups[column.codes.shape][key] = column
    index = {"groups": [_group(members, shape, assets) for shape, members in groups.items()], **extra}
    return assets.add(f"{name}.js", data_script(index), "frames")
