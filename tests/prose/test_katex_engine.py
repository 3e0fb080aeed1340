import os
import random
import time

from py_mini_racer import MiniRacer

from sweepbook import BookError
from sweepbook.prose.katex import Typesetter
from sweepbook.prose.katex_engine import FEWEST_FOR_V8, KatexEngine

ATOMS = [
    "x",
    "1.5",
    r"\alpha",
    r"\R",
    r"\text{é 热 😀}",
    r"\nope",
    "{",
    r"\hspace{0.123456em}",
    "<",
    r"\infty",
]
FORMS = [
    "A+B",
    r"\frac{A}{B}",
    "{A}^{B}",
    r"\sqrt[A]{B}",
    r"\left(A\right)B",
    r"\begin{pmatrix}A\\B\end{pmatrix}",
]


def formula(rng, depth):
    if not depth:
        return rng.choice(ATOMS) + " "
    left, middle, right = rng.choice(FORMS).replace("B", "A").split("A")
    return left + formula(rng, depth - 1) + middle + formula(rng, rng.randrange(depth)) + right


def outcomes(typesetter, formulas):
    for tex, display in formulas:
        try:
            yield typesetter.typeset(tex, display=display)
        except BookError as error:
            yield f"error: {error}"


def test_prefetched_formulas_are_set_as_single_ones_are(monkeypatch):
    rng, macros = random.Random(13), {"R": r"\mathbb{R}"}
    formulas = list(dict.fromkeys((formula(rng, 2), rng.random() < 0.5) for _ in range(2 * FEWEST_FOR_V8)))
    singly = list(outcomes(Typesetter(macros, {}), formulas))
    assert 20 < sum(text.startswith("error") for text in singly) < len(formulas) - 20

    monkeypatch.setattr(KatexEngine, "_quickjs", None)
    typesetter = Typesetter(macros, {})
    typesetter.prefetch(formulas)
    assert list(outcomes(typesetter, formulas)) == singly


def test_no_two_engines_start_at_once(monkeypatch):
    """V8 would abort the process now and then."""
    starting, crowds, plain = [], [], MiniRacer.__init__

    def start(engine):
        starting.append(engine)
        time.sleep(0.1)
        crowds.append(len(starting))
        plain(engine)
        starting.remove(engine)

    monkeypatch.setattr(MiniRacer, "__init__", start)
    monkeypatch.setattr(os, "cpu_count", lambda: 4)
    typesetter, formulas = Typesetter({}, {}), [(str(number), False) for number in range(3000)]
    typesetter.prefetch(formulas)
    assert all("katex" in html for html in outcomes(typesetter, formulas))
    assert crowds == [1, 1]
