"""Whatever a model depends on, a change to it shows in the next build; and nothing else sweeps it again."""

import os
import py_compile
import sys

import pytest

from sweepbook.sweep.cache import fingerprints

C_READ = """
import ctypes
def unseen(path):
    libc, into = ctypes.CDLL(None), ctypes.create_string_buffer(32)
    libc.read(handle := libc.open(str(path).encode(), 0), into, 31)
    libc.close(handle)
    return int(into.value)
"""


def edit(path, old="1", new="2"):
    """Change a file but neither its size nor its time."""
    before = path.stat()
    path.write_text(path.read_text().replace(old, new))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def follows(book, change, **options):
    """Every model gives 1, is then left alone, gives 2 after the change, and is left alone again."""
    count = len(book.targets)
    for expected in (1, 2):
        assert book.y(**options) == [expected] * count
        assert (book.y(**options), book.swept()) == ([expected] * count, [])
        if expected == 1:
            change()


@pytest.fixture
def number(book):
    (path := book.outside / "number.txt").write_text("1")
    return path


def test_editing_one_module_leaves_the_others_cached(book):
    book.write("ch/__init__.py", "")
    book.write("ch/helper.py", "n = 1")
    for name in "ab":
        book.model(f"ch/{name}", "y = ch.helper.n", "import ch.helper")
    assert book.y() == [1, 1]
    book.model("ch/a", "y = ch.helper.n + 5", "import ch.helper")
    assert (book.y(), book.swept()) == ([6, 1], ["a"])
    book.model("ch/b", "y = 7")
    assert (book.y(), book.swept()) == ([6, 7], ["b"])


@pytest.mark.parametrize(
    "second",
    [
        "from pkg import helper",
        "from pkg.helper import n; import types; helper = types.SimpleNamespace(n=n)",
        "import pkg.helper as helper",
        "import importlib; helper = importlib.import_module('pkg.helper')",
        "import pkg; helper = pkg.helper",
        "from pkg.middle import helper",
        "from pkg import *",
    ],
)
def test_a_helper_that_another_illustration_imported_first(book, second):
    book.write("pkg/__init__.py", "__all__ = ['helper']")
    book.write("pkg/middle.py", "from . import helper")
    helper = book.write("pkg/helper.py", "n = 1")
    book.model("a", "y = helper.n * (k == 3)", "from pkg.middle import helper")
    book.model("b", "y = helper.n * (k == 3)", second)
    follows(book, lambda: edit(helper))


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_late_import_and_a_read_in_one_state(book, number, jobs):
    late = book.write("late.py", "n = 1")
    book.model("a", f"if k == 3:\n    import late\n    y = late.n * int(open({str(number)!r}).read())")
    follows(book, lambda: edit(late), jobs=jobs)
    edit(number)
    assert book.y(jobs=jobs) == [4]


@pytest.mark.parametrize(
    "helper",
    [
        "value = int(open(PATH).read())\ndef n(): return value",
        "import functools\n@functools.cache\ndef n(): return int(open(PATH).read())",
        "import functools, numpy\nn = functools.cache(functools.partial(numpy.loadtxt, PATH, int))",
    ],
    ids=["at import", "behind a cache", "behind a cache of a library function"],
)
def test_a_file_outside_the_book(book, number, helper):
    book.write("helper.py", f"PATH = {str(number)!r}\n{helper}")
    for name in "ab":
        book.model(name, "if k == 3: y = helper.n()", "import helper")
    follows(book, lambda: edit(number))


@pytest.mark.parametrize(
    "body",
    [
        "y = 1 + os.path.exists(NEW)",
        "y = 1 + Path(NEW).is_file()",
        "y = 1 + len(list(Path(NEW).parent.glob('*.txt')))",
        "y = 1 + len(os.listdir(Path(NEW).parent))",
        "y = 1 + (Path(NEW).parent / 'new.txt').resolve().exists()",
        "from os.path import isfile as there; y = 1 + there(os.path.join(NEW))",
        "import glob; y = 1 + len(glob.glob(NEW))",
        "y = 1 + len(list(Path(NEW).parent.glob('new.txt')))",
        "try: y = int(np.loadtxt(NEW, str).item() == 'xx') + 1\n    except OSError: y = 1",
        "try: y = len(open(NEW).read())\n    except OSError: y = 1",
    ],
)
def test_a_file_that_did_not_exist(book, body):
    new = book.outside / "new.txt"
    book.model("a", f"if k == 3:\n    {body}", f"NEW = {str(new)!r}")
    follows(book, lambda: new.write_text("xx"))


def test_a_module_that_did_not_exist(book):
    book.model("a", "y = n * (k == 3)", "try: from optional import n\nexcept ImportError: n = 1")
    follows(book, lambda: book.write("optional.py", "n = 2"))


@pytest.mark.parametrize("how", ["import", "by location"])
def test_a_module_outside_the_book(book, monkeypatch, how):
    (module := book.outside / "editable.py").write_text("n = 1")
    if how == "import":
        py_compile.compile(module)
        monkeypatch.syspath_prepend(book.outside)
        book.model("a", "y = n * (k == 3)", "from editable import n")
    else:
        book.model("a", "y = n * (k == 3)", f"import runpy\nn = runpy.run_path({str(module)!r})['n']")
    follows(book, lambda: edit(module))


@pytest.mark.parametrize("change", ["upgrade", "patch"])
def test_an_installed_package(book, change):
    (packages := book.outside / "site-packages").mkdir()
    (packages / "lib-1.dist-info").mkdir()
    (packages / "lib.py").write_text("n = 1")
    book.model("a", "y = n * (k == 3)", "from lib import n")
    env = {"PYTHONPATH": os.pathsep.join([str(packages), *sys.path])}
    first = book.run(env=env)
    assert (book.run(env=env), book.swept()) == (first, [])
    if change == "upgrade":
        (packages / "lib-1.dist-info").rename(packages / "lib-2.dist-info")
    else:
        (packages / "lib.py").write_text("n = 22")
    assert (book.run(env=env) == first, book.swept()) == (change == "upgrade", ["a"])


def test_a_package_linked_into_another_environment_has_not_changed(book):
    (packages := book.outside / "site-packages").mkdir()
    (library := packages / "lib.py").write_text("n = 1")
    (book.outside / "download").hardlink_to(library)
    book.model("a", "y = n * (k == 3)", "from lib import n")
    env = {"PYTHONPATH": os.pathsep.join([str(packages), *sys.path])}
    first = book.run(env=env)
    (book.outside / "another").hardlink_to(library)
    assert (book.run(env=env), book.swept()) == (first, [])
    # Of another size, or Python itself would trust the bytecode that it wrote in the same second.
    library.write_text("n = 22")
    assert book.run(env=env) != first


@pytest.mark.parametrize(
    "read",
    [
        "os.getenv('ROD_LENGTH', 1)",
        "os.environ.get('rod_length'.upper(), 1)",
        "1 + ('ROD_LENGTH' in os.environ)",
        "dict(os.environ).get('ROD_LENGTH', 1)",
        "os.path.expandvars('$ROD_LENGTH').replace('$ROD_LENGTH', '1')",
    ],
)
def test_the_environment(book, monkeypatch, read):
    book.model("a", f"if k == 3: y = int({read})")
    follows(book, lambda: monkeypatch.setenv("ROD_LENGTH", "2"))


def test_a_model_that_sets_a_variable_is_still_cached(book):
    book.model("a", top="os.environ.setdefault('QUIET_SOLVER', '1'); held = open(__file__)")
    assert (book.run(jobs=2), book.swept()) == ("[[0]]", ["a"])
    assert (book.run(), book.swept()) == ("[[0]]", [])


@pytest.mark.parametrize("name", ["data/n.txt", "content/n.csv", "linked/number.txt"])
def test_a_data_file_in_the_book_that_compiled_code_reads(book, name):
    (book.root / "linked").symlink_to(book.outside)
    (book.outside / "loop").symlink_to(book.root)
    data = book.write(name, "1")
    book.model("a", f"if k == 3: y = unseen({name!r})", f"{C_READ}depends_on()")
    follows(book, lambda: edit(data))


def test_an_input_that_was_not_declared_is_caught_by_recomputing(book, number):
    book.model("a", f"y = unseen({str(number)!r})", f"{C_READ}depends_on()")
    follows(book, lambda: edit(number))
    assert book.warnings == []


def test_prose_that_a_model_reads_counts(book):
    page = book.write("content/index.md", "1")
    book.model("a", "if k == 3: y = int(Path('content/index.md').read_text())")
    follows(book, lambda: edit(page))


def test_a_large_file(book):
    data = book.write("large.bin", "1" * 5_000_000)
    book.model("a", "if k == 3: y = int(open('large.bin').read(1))")
    follows(book, lambda: edit(data))


@pytest.mark.parametrize("place", ["root", "outside"])
def test_a_file_edited_and_put_back_during_the_sweep(book, capsys, place):
    (data := getattr(book, place) / "n.txt").write_text("1")
    body = f"""
        def put(n): os.system(f"printf {{n}} > {data}")
        if k == 3 and ONCE.value: put(2)
        y = int(open({str(data)!r}).read())
        if k == 3 and ONCE.value: put(1)
    """
    (once := book.outside / "once").write_text("1")
    book.model("a", body, f"{C_READ}depends_on()\nONCE = ctypes.c_int(unseen({str(once)!r}))")
    assert book.y() == [2]
    assert "n.txt changed while the models ran" in capsys.readouterr().err
    once.write_text("0")
    assert book.y() == [1]


def test_a_module_edited_during_the_sweep(book):
    book.write("helper.py", "n = 1")
    book.model(
        "a",
        "if k == 3:\n    y = n\n    os.system('echo n = 2 > helper.py')",
        "from helper import n; depends_on()",
    )
    assert [book.y(), book.y()] == [[1], [2]]


def test_what_no_model_uses_leaves_the_cache_alone(book):
    body = """
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "scratch").write_text("1")
            y = int(Path(folder, "scratch").read_text())
    """
    book.model("a", body, "import tempfile")
    data = book.write("data.csv", "1")
    book.sweep()
    names = """content/index.md content/refs.bib templates/base.html pyproject.toml README.md site/a.json
        exports/a.svg public/.sweepbook-files.json public/a.json tests/tables/a.json .git/index env/pyvenv.cfg
        env/lib/a.so node_modules/a/a.js unused.py __pycache__/a.pyc book.epub content/index.md~"""
    for name in names.split():
        book.write(name, "new")
    data.write_text("1")
    assert (book.y(), book.swept()) == ([1], [])
    assert len(book.calls()) == 3


def test_showing_a_models_source_does_not_tie_the_others_to_it(book):
    for name in "ab":
        book.model(name, "y = len(inspect.getsource(log)) > 0", "import inspect")
    book.sweep()
    book.model("a", "y = 2")
    assert (book.y(), book.swept()) == ([2, True], ["a"])


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize(
    "start",
    ["subprocess.call([sys.executable, 'solver.py'])", "os.system(f'{sys.executable} solver.py') >> 8"],
)
def test_a_module_that_another_program_imports(book, start, jobs):
    params = book.write("params.py", "n = 1")
    book.write("solver.py", "import params\nraise SystemExit(params.n)")
    imports = "import os, subprocess, sys\nfrom sweepbook import depends_on, shared"
    book.write(
        "work.py", f"{imports}\ndepends_on('solver.py', 'params.py')\n@shared\ndef solve(): return {start}"
    )
    # That the illustration imports it too must not hide it from the shared work.
    book.model("a", "if k == 3: y = work.solve()", "import params, work")
    follows(book, lambda: params.write_text("n = 2 # longer"), jobs=jobs)
    book.model("b")
    book.sweep(jobs=jobs)
    book.model("b", "y = 5")
    assert (book.y(jobs=jobs), book.swept()) == ([2, 5], ["b"])


@pytest.mark.parametrize("path", ["LINK", "LINK.resolve()"])
def test_a_link_turned_to_a_file_of_the_same_size_and_times(book, monkeypatch, path):
    monkeypatch.setattr(fingerprints, "HASHED_BYTES", 1000)
    link, one, two = (book.outside / name for name in ("link", "one", "two"))
    for _ in range(100):
        for file, text in ((one, "1"), (two, "2")):
            file.unlink(missing_ok=True)
            file.write_text(text.ljust(2000))
        if len({(file.stat().st_mtime_ns, file.stat().st_ctime_ns) for file in (one, two)}) == 1:
            break
    link.symlink_to(one)
    book.model("a", f"if k == 3: y = int({path}.read_text())", f"LINK = Path({str(link)!r})")
    follows(book, lambda: (link.unlink(), link.symlink_to(two)))
