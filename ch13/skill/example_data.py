"""The example problems, and their tables, made here from known laws and seeded noise."""

import math
import random
from collections.abc import Iterable, Sequence
from pathlib import Path


def example_files() -> dict[str, bytes]:
    """Each example file's name and content."""
    problems = {
        path.name: path.read_bytes() for path in sorted(Path(__file__).parent.glob("examples/*.toml"))
    }
    return problems | {
        "fin.csv": _csv("x,T", _fin()),
        "front.csv": _csv("x,t,u", _front()),
        "oscillator.csv": _csv("t,q,p", _oscillator(1.0, 0.0)),
        "oscillator-second-run.csv": _csv("t,q,p", _oscillator(-0.4, 1.5)),
        **{f"tank-{n}.csv": _csv("t,level,pump", _tank(n)) for n in (1, 2, 3)},
        "predators.csv": _csv("month,prey,predators", _predators()),
    }


def _csv(header: str, rows: Iterable[Sequence[float]]) -> bytes:
    lines = ["# Generated from a known law; not measured.", header]
    return "\n".join(lines + [",".join(f"{v:.8g}" for v in row) for row in rows] + [""]).encode()


def _fin() -> list[tuple[float, float]]:
    noise = random.Random(13)
    exact = {x: 20 + 60 * math.cosh(0.05 * (30 - x)) / math.cosh(1.5) for x in range(2, 31, 2)}
    return [(x, round(value + noise.gauss(0, 0.2), 2)) for x, value in exact.items()]


def _front() -> list[tuple[float, float, float]]:
    """Burgers' travelling front, with viscosity 0.1."""
    grid = [(i / 20 - 2, j / 20) for i in range(101) for j in range(41)]
    return [(x, t, 0.5 - 0.5 * math.tanh(2.5 * (x - 0.5 * t))) for x, t in grid]


def _oscillator(q: float, p: float) -> list[tuple[float, float, float]]:
    """q' = p and p' = −4q − 0.2p."""
    root = complex(-0.1, math.sqrt(3.99))
    amplitude = complex(q, (root.real * q - p) / root.imag)
    waves = [(i / 50, amplitude * math.e ** (root * i / 50)) for i in range(601)]
    return [(t, z.real, (root * z).real) for t, z in waves]


def _predators() -> list[tuple[float, float, float]]:
    """prey' = 0.6 prey − 0.03 prey·predators; predators' = 0.02 prey·predators − 0.7 predators; 2% noise."""
    noise = random.Random(13)
    prey, predators, rows = 60.0, 10.0, []
    for step in range(12_001):
        if step % 200 == 0:
            rows.append((step / 400, prey * noise.gauss(1, 0.02), predators * noise.gauss(1, 0.02)))
        prey *= math.exp((0.6 - 0.03 * predators) / 800)
        predators *= math.exp((0.02 * prey - 0.7) / 400)
        prey *= math.exp((0.6 - 0.03 * predators) / 800)
    return rows


def _tank(run: int) -> list[tuple[float, float, float]]:
    """level' = 0.8 pump − 0.5 √level, from another level and with another pump setting in each run."""

    def pump(t: float) -> float:
        return 1 + 0.8 * math.sin(0.4 * run * t + run)

    level, rows, h = 0.5 + 1.5 * run, [], 0.002
    for step in range(10_001):
        t = step * h
        if step % 50 == 0:
            rows.append((t, level, pump(t)))
        halfway = level + h / 2 * (0.8 * pump(t) - 0.5 * math.sqrt(level))
        level += h * (0.8 * pump(t + h / 2) - 0.5 * math.sqrt(halfway))
    return rows
