"""A run whose inputs cannot be seen is not kept until they are declared, and ordinary libraries are kept."""

import http.server
import os
import sqlite3
import threading
from contextlib import closing

import h5py
import pytest

from sweepbook import BookError


def write(folder, n):
    (folder / "n.txt").write_text(str(n))
    (folder / "1").unlink(missing_ok=True)
    (folder / str(n)).write_text("")
    with h5py.File(folder / "n.h5", "w") as file:
        file["n"] = n
    with closing(sqlite3.connect(folder / "n.db")) as database:
        database.execute(f"pragma user_version = {n}")


READS = {
    "h5py": ("import h5py", "int(h5py.File('../outside/n.h5')['n'][()])"),
    "shell": ("import subprocess", "int(subprocess.check_output('cat <../outside/n.txt', shell=True))"),
    "thread": (
        "import subprocess, concurrent.futures as c",
        "int(c.ThreadPoolExecutor().submit(subprocess.check_output, ['cat', '../outside/n.txt']).result())",
    ),
    "sqlite": (
        "import sqlite3",
        "sqlite3.connect('../outside/n.db').execute('pragma user_version').fetchone()[0]",
    ),
    "test": ("import os", "max(n for n in (1, 2) if os.path.exists(f'../outside/{n}'))"),
}


@pytest.mark.parametrize("decorator", ["", "@shared"])
@pytest.mark.parametrize("how", READS)
def test_an_unseen_input_is_never_stale_and_is_kept_once_declared(book, how, decorator):
    imports, read = READS[how]
    top = f"{imports}\nfrom sweepbook import depends_on, shared"
    book.write("reader.py", helper := f"{top}\n{decorator}\ndef n(): return {read}\n")
    book.model("a", "if k == 3: y = reader.n()", "import reader")
    for n in (1, 2):
        write(book.outside, n)
        assert book.y() == [n]
        (note,) = book.notes
        assert note.startswith("a thread" if how == "thread" else "reader")
        assert "depends_on" in note
    book.write("reader.py", f"{helper}depends_on('../outside')")
    for n in (1, 2):
        (book.outside / "2").unlink(missing_ok=True)
        write(book.outside, n)
        assert [book.y(), book.y(), book.swept(), book.notes] == [[n], [n], [], []]


def test_the_network(book):
    handler = lambda *args: http.server.SimpleHTTPRequestHandler(*args, directory=book.outside)  # noqa: E731
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        fetch = f"connection = http.client.HTTPConnection('127.0.0.1', {server.server_port})"
        body = f"{fetch}; connection.request('GET', '/n.txt'); y = int(connection.getresponse().read())"
        book.model("a", f"if k == 3: {body}", "import http.client")
        for n in (1, 2):
            write(book.outside, n)
            assert book.run() == str([[0, 0, 0, n, *[0] * 6]])
        server.shutdown()


@pytest.mark.parametrize("jobs", [1, 2])
def test_one_model_that_is_not_kept_leaves_the_others_kept(book, jobs):
    book.model("a", "os.system('true')")
    book.model("b")
    book.sweep(jobs=jobs)
    book.sweep(jobs=jobs)
    assert (book.swept(), book.notes[0].split(",")[0]) == (["a"], "a.py:13 starts a program")


def test_a_declared_variable(book, monkeypatch):
    book.model("a", "if k == 3: y = os.system('exit $STATUS') >> 8", "depends_on(variables=['STATUS'])")
    for n in (1, 2):
        monkeypatch.setenv("STATUS", str(n))
        assert [book.y(), book.y(), book.swept()] == [[n], [n], []]


def test_a_declared_path_must_exist(book):
    book.model("a", top="depends_on('dta.h5')")
    with pytest.raises(BookError, match=r"a.py:8: depends_on names .*dta.h5, which does not exist"):
        book.sweep()


def test_the_usual_libraries_are_kept_with_nothing_declared(book):
    book.write("d.csv", "n,name\n4,four\n")
    top = """
        import io, pandas, scipy.integrate, sympy, sklearn.cluster, matplotlib.pyplot as plt
        @shared
        def work():
            plt.plot([1, 2]); plt.title("$x^2$"); plt.savefig(io.BytesIO()); plt.close()
            sklearn.cluster.KMeans(2, random_state=0).fit(np.eye(3))
            square = sympy.lambdify("x", sympy.sympify("x**2"))
            table = pandas.read_csv(Path(__file__).resolve().parent / "d.csv")
            return round(scipy.integrate.quad(square, 0, 3)[0] + table.n[0])
    """
    book.model("a", "y = work()", top)
    # With no list of fonts, matplotlib runs fc-list.
    fresh = {"MPLCONFIGDIR": os.fspath(book.outside / "matplotlib")}
    assert [book.run(env=fresh), book.run(env=fresh), book.swept()] == ["[[13]]", "[[13]]", []]


def test_a_file_that_a_model_writes_leaves_it_kept_until_the_file_is_deleted(book, capsys):
    book.model("a", "Path('out.csv').write_text(str(k)); y = int(Path('out.csv').read_text())")
    assert [book.y(), book.y(), book.swept()] == [[3], [3], []]
    assert "changed" not in capsys.readouterr().err
    book.model("a", "if k == 3: Path('out.csv').write_text('1')")
    book.sweep()
    (book.root / "out.csv").unlink()
    book.sweep()
    assert (book.root / "out.csv").exists()
