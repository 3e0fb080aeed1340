"""Shared work is run once, and is still found out if it does not seed its random numbers."""

import re

import pytest

TRAINING = """
import copy, helper, os, random, secrets, tempfile, uuid
import numpy as np
from numpy.random import default_rng, seed
from sweepbook import shared
outer = default_rng()

@shared
def train():
    with open({log!r}, "a") as file:
        file.write("train 0\\n")
    {code}
    return float(y)
"""


def trained(book, code, **options):
    book.write("training.py", TRAINING.format(log=str(book.log), code=code))
    book.model("a", "y = train()", "from training import train")
    book.model("b")
    book.write("helper.py", "from random import seed\ndef prepare(): seed(0)")
    book.sweep(**options)
    return book.calls().count("train"), [str(warning) for warning in book.warnings]


@pytest.mark.parametrize(
    "code",
    [
        "y = np.random.default_rng().random()",
        "rng = default_rng(); y = rng.random()",
        "y = np.random.RandomState().rand()",
        "y = default_rng().spawn(1)[0].random()",
        "y = np.random.Generator(np.random.PCG64()).random()",
        "y = np.random.rand()",
        "np.random.seed(); y = np.random.rand()",
        "y = np.random.rand(); np.random.seed(0)",
        "np.random.seed(0); y = random.random()",
        "y = random.Random().random()",
        "y = outer.random()",
        "y = secrets.randbits(32)",
        "y = os.urandom(1)[0]",
        "y = shared(lambda: default_rng().random())()",
    ],
)
def test_unseeded_work_is_reported_and_not_kept(book, code):
    for swept in (["a", "b"], ["a"]):
        runs, warnings = trained(book, code)
        assert (runs, book.swept()) == (1, swept)
        assert re.match(r"training.py:\d+: The shared function \S+ is not repeatable", warnings[-1])
        assert "default_rng(0)" in warnings[-1]


@pytest.mark.parametrize("cache", [True, False])
def test_a_worker_reports_it_too(book, cache):
    runs, (warning,) = trained(book, "y = default_rng().random()", jobs=2, cache=cache)
    assert runs == 1
    assert warning.startswith("training.py:8: The shared function train is not repeatable")


@pytest.mark.parametrize(
    "code",
    [
        "y = default_rng(0).random()",
        "y = np.random.RandomState(0).rand()",
        "y = shared(lambda: np.random.RandomState(0).rand())()",
        "y = copy.deepcopy(default_rng(0)).spawn(1)[0].random()",
        "np.random.seed(0); y = np.random.rand()",
        "seed(0); y = np.random.rand()",
        "random.seed(0); y = random.random() + random.Random(1).random()",
        "helper.prepare(); y = random.random()",
        "unused = default_rng(); y = 1",
        "from scipy.sparse.linalg import eigsh; y = eigsh(np.diag(np.r_[1.0:99]), v0=np.ones(98))[0][0]",
        "uuid.uuid4(); tempfile._RandomNameSequence().rng; y = 1",
        "import scipy.stats; y = scipy.stats.norm(0, 1).rvs(random_state=0)",
    ],
)
def test_seeded_work_raises_no_alarm(book, code):
    assert [trained(book, code), trained(book, code)] == [(1, []), (0, [])]
