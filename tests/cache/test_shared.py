import dataclasses
import re
from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from support import ROOT

from sweepbook import BookError, Tex, shared
from sweepbook.model.serialize import copied, deserialize, serialize

TRAINING = """
import time
from dataclasses import dataclass
from sweepbook import shared

@dataclass(frozen=True)
class Run:
    losses: list

@shared
def inner():
    note("inner")
    import late
    return late.n * int(open({number!r}).read())

@shared
def train(width):
    note(f"train{{width}}")
    time.sleep(0.2)
    return Run([inner()])

def note(what):
    with open({log!r}, "a") as file:
        file.write(what + " 0\\n")
"""


class Pair(NamedTuple):
    left: object
    right: object


@dataclasses.dataclass(frozen=True, slots=True)
class Box:
    item: object


@pytest.fixture
def trained(book):
    (number := book.outside / "number").write_text("1")
    book.write("late.py", "n = 1")
    book.write("training.py", TRAINING.format(number=str(number), log=str(book.log)))
    book.model("a", "y = train(k % 2).losses[0] * (k == 3)", "from training import train")
    return book


def made(book):
    return sorted(call for call in book.calls() if ":" not in call)


@pytest.mark.parametrize("cache", [True, False])
@pytest.mark.parametrize("jobs", [1, 3])
def test_it_is_computed_once_for_each_set_of_arguments(trained, jobs, cache):
    trained.model("b", "y = early", "from training import train\nearly = train(width=1).losses[0]")
    assert trained.y(jobs=jobs, cache=cache) == [1, 1]
    assert made(trained) == ["inner", "train0", "train1"]


@pytest.mark.parametrize("jobs", [1, 2])
def test_it_outlives_an_edit_to_the_illustration_but_not_to_what_it_uses(trained, jobs):
    trained.sweep(jobs=jobs)
    trained.model("a", "y = train(1).losses[0] * 10 if k == 3 else 0", "from training import train")
    assert (trained.y(jobs=jobs), made(trained)) == ([10], [])
    trained.write("late.py", "n = 2")
    assert (trained.y(jobs=jobs), made(trained)) == ([20], ["inner", "train1"])
    trained.model("a", "y = train(1).losses[0] * 100 if k == 3 else 0", "from training import train")
    assert (trained.y(jobs=jobs), made(trained)) == ([200], [])
    (trained.outside / "number").write_text("3")
    assert trained.y(jobs=jobs) == [600]


def test_it_depends_on_the_classes_of_its_arguments(book):
    book.write("work.py", "from sweepbook import shared\n@shared\ndef ask(thing): return thing.n()")
    for n in (1, 2):
        top = f"import dataclasses, work\n@dataclasses.dataclass\nclass Thing:\n    def n(self): return {n}"
        book.model("a", "y = work.ask(Thing())", top)
        assert book.y() == [n]


def test_functions_made_by_one_definition_are_not_confused(book):
    book.model("a", "y = one() + two()", "def make(n): return shared(lambda: n)\none, two = make(1), make(2)")
    assert book.y() == [3]


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_failure_names_its_line(book, jobs):
    book.model("a", "y = slow()", "@shared\ndef slow():\n    time.sleep(0.1)\n    return 1 / 0")
    with pytest.raises(BookError, match=r"a.py:11: Illustration 'a' at k=0: ZeroDivisionError"):
        book.sweep(jobs=jobs)


def test_outside_a_build_it_is_a_memoised_function():
    calls = []

    @shared
    def scaled(x, by=2):
        """Twice, unless told."""
        calls.append(by)
        return x * by

    x = np.arange(3)
    assert [scaled(x).sum(), scaled(x.copy(), 2).sum(), scaled(by=2, x=x).sum()] == [6, 6, 6]
    assert (scaled(x, 2.0).dtype, scaled(x + 1).sum()) == (float, 12)
    assert (calls, scaled.__doc__) == ([2, 2.0, 2], "Twice, unless told.")


def test_one_caller_cannot_spoil_it_for_the_next():
    run = shared(lambda: {"steps": [Box([1])], "weights": np.zeros(4)})
    first = run()
    first["steps"][0].item.append(2)
    first["steps"].clear()
    with pytest.raises(ValueError, match="read-only"):
        first.pop("weights")[0] = 1
    with pytest.raises(ValueError, match="WRITEABLE"):
        run()["weights"].flags.writeable = True
    assert (run()["steps"], run()["weights"].sum()) == ([Box([1])], 0)


def test_what_is_not_plain_data_is_refused():
    @shared
    def same(thing):
        return [thing, print]

    with pytest.raises(BookError, match=r"same was given an array of objects.*Use arrays"):
        same(np.array([None]))
    with pytest.raises(BookError, match="same returned an object of type builtin_function"):
        same(1)


KEYS = st.none() | st.booleans() | st.integers() | st.text() | st.binary() | st.tuples(st.integers())
NUMPY = arrays.arrays(
    arrays.scalar_dtypes() | arrays.unicode_string_dtypes(min_len=1) | arrays.array_dtypes(),
    arrays.array_shapes(min_dims=0, min_side=0, max_side=3),
)
LEAVES = KEYS | st.floats() | st.complex_numbers() | st.text().map(Tex) | st.floats().map(np.float64) | NUMPY
PLAIN = st.recursive(
    LEAVES | st.lists(st.floats(), min_size=9) | st.lists(st.text(max_size=2), min_size=9),
    lambda inner: (
        st.lists(inner) | st.dictionaries(KEYS, inner) | st.builds(Pair, inner, inner) | st.builds(Box, inner)
    ),
    max_leaves=8,
)


@given(PLAIN)
def test_plain_data_survives_as_bytes(value):
    again = copied(deserialize(serialize(value)))
    assert (type(again), repr(again)) == (type(value), repr(value))


def test_the_manuals_example(book):
    manual = (ROOT / "docs/slow-models.md").read_text(encoding="utf-8")
    for name, code in re.findall(r"```python\n# (\w+\.py)\n(.*?)```", manual, re.DOTALL):
        book.write(name, code)
    book.targets = ["learning:learning"]
    position = book.sweep()["learning"].values["position"]
    assert position.at((1, 0)) == pytest.approx(2 - 0.1 * np.tanh(2))
    assert len(list((book.root / ".sweepbook").glob("shared-*"))) == 2


@pytest.mark.parametrize("change", ["path += 1", "path[0] = 1"])
def test_changing_its_array_gets_a_hint(book, change):
    book.model("a", f"path = slow()\n{change}", "@shared\ndef slow(): return np.zeros(3)")
    with pytest.raises(BookError, match=r"read-only.*\.copy\(\)"):
        book.sweep()


SCALED = """
import functools
def scaled(function, by):
    @functools.wraps(function)
    def wrapper(x): return by * function(x)
    return wrapper
class Scaled:
    def __init__(self, function, by):
        functools.update_wrapper(self, function)
        self.by = by
    def __call__(self, x): return self.by * self.__wrapped__(x)
    def method(self, x): return self(x)
def f(x): return x
def times(by, x): return by * x
def with_default(by):
    def g(x, by=by): return by * x
    return g
"""


@pytest.mark.parametrize("cache", [True, False])
@pytest.mark.parametrize(
    "make",
    [
        "scaled(f, by)",
        "Scaled(f, by)",
        "Scaled(f, by).method",
        "functools.partial(times, by)",
        "functools.cache(scaled(f, by))",
        "with_default(by)",
        "scaled(f, np.array(by))",
        "(lambda view: lambda x: x * view[0])(memoryview(np.array([by])))",
    ],
)
def test_functions_that_differ_only_in_what_they_hold(book, make, cache):
    book.model("a", "y = one(1) + other(1)", f"{SCALED}one, other = (shared({make}) for by in (1, 1000))")
    assert [book.y(cache=cache), book.y(cache=cache)] == [[1001], [1001]]


@pytest.mark.parametrize(
    ("read", "change"),
    [
        ("G", "solver.G = {}"),
        ("helper()", "solver.G = {}"),
        ("TABLE['g']", "solver.TABLE.update(g={})"),
        ("ARRAY[0]", "solver.ARRAY[0] = {}"),
        ("Settings.g", "solver.Settings.g = {}"),
        ("settings.g", "solver.settings.g = {}"),
        ("config.G", "solver.config.G = {}"),
        ("globals()['G']", "solver.G = {}"),
        ("late()", "solver.config.G = {}"),
    ],
)
def test_data_that_another_module_sets(book, read, change):
    book.write("config.py", "G = 0")
    solver = f"""
        import config, numpy, sweepbook
        G, TABLE, ARRAY = 0, dict(g=0), numpy.zeros(2)
        class Settings: g = 0
        settings = Settings()
        def helper(): return G
        def late():
            from config import G
            return G
        @sweepbook.shared
        def fall(): return {read}
    """
    book.write("solver.py", solver)
    book.model("b", "y = solver.fall() * (k == 3)", "import solver")
    for g in (1, 2):
        book.model("a", "y = solver.fall()", f"import solver\n{change.format(g)}")
        assert book.y() == [g, g]
    book.targets = ["a:model"]
    book.model("a", f"{change.format('k')}\ny = solver.fall()", "import solver")
    assert book.sweep()["a"].values["y"].items() == list(range(10))


def test_old_results_of_an_edited_function_are_removed(book):
    for n in range(3):
        book.model("a", "y = slow()", f"@shared\ndef slow(): return {n}")
        assert book.y() == [n]
    assert len(list((book.root / ".sweepbook").glob("shared-*"))) == 1


CLASSES = """
import abc, dataclasses, enum, functools, logging, typing
class Run(typing.NamedTuple):
    y: int = 1
@dataclasses.dataclass(frozen=True, slots=True)
class Box:
    items: list = dataclasses.field(default_factory=list)
class Kind(enum.Enum):
    ONE = 1
class Solver(abc.ABC):
    @classmethod
    def make(cls): return cls()
    @staticmethod
    def one(): return 1
    @functools.cached_property
    def size(self): return 1
LOG, RNG = logging.getLogger("a"), np.random.default_rng(0)
"""


@pytest.mark.parametrize("used", ["Run()", "Box()", "Kind.ONE", "Solver.make().size", "LOG", "RNG"])
def test_it_is_kept_whatever_ordinary_things_it_uses(book, used):
    book.model("a", "y = slow()", f"{CLASSES}@shared\ndef slow():\n    log('slow')\n    return len([{used}])")
    assert [book.y(), made(book), book.y(), made(book)] == [[1], ["slow"], [1], []]
