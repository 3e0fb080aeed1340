"""The cache as files: damaged, interrupted, unwritable, used by two builds at once."""

import os
import pickle
import signal

import pytest

from sweepbook.sweep import memo as memos
from sweepbook.sweep.cache.store import Store
from sweepbook.sweep.memo import memo, memo_store


def files(book):
    return sorted((book.root / ".sweepbook").glob("*.kept"))


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)


def test_a_warm_sweep_is_the_cold_one(book):
    body = """
        marks = [Bars(["a", "b"], [k, np.nan], label=f"at {k}"), Text(0, k, f"<{k}>") if k % 2 else None]
        values = dict(y=-0.0 if k else np.inf, n=2**60 + k, law=Tex(f"x^{k}"), s="é", mixed=[1, 1.5][k % 2])
        if k > 5: values = dict(reversed(values.items()))
        figure = {"data": [{"type": "scatter", "y": np.arange(3.0) * k}]}
        return View(Panel(marks, y_scale=Symlog(2)), figure, values=values, claims={"k": k >= 0 or None})
    """
    book.model("a", body)
    book.model("b", "return View()")
    cold = book.everything()
    assert book.everything() == cold
    assert book.swept() == []
    assert book.sweep()["a"].is_tex("law")
    assert (book.root / ".sweepbook/.gitignore").read_text() == "*\n"


@pytest.mark.parametrize("damage", ["empty", "cut", "flipped", "pickle"])
@pytest.mark.parametrize("kind", ["sweep", "inputs", "shared"])
def test_a_damaged_file_is_rebuilt(book, kind, damage):
    book.model("a", "y = slow()[k]", "@shared\ndef slow(): return np.arange(10.0)")
    cold = book.everything()
    (path,) = (file for file in files(book) if file.name.startswith(kind))
    data, trap = path.read_bytes(), book.outside / "sprung"
    flipped = data[:-3] + bytes([data[-3] ^ 1]) + data[-2:]
    ruins = {"empty": b"", "cut": data[:-9], "flipped": flipped, "pickle": pickle.dumps(Trap(trap))}
    path.write_bytes(ruins[damage])
    assert book.everything() == cold
    assert not trap.exists()
    assert (book.everything(), book.swept()) == (cold, [])


def test_without_the_cache_nothing_is_read_or_written(book):
    book.model("a", "y = slow()", "@shared\ndef slow():\n    log('slow')\n    return 1")
    book.sweep(cache=False)
    assert not (book.root / ".sweepbook").exists()
    book.sweep()
    before = [(file, file.stat().st_mtime_ns) for file in files(book)]
    assert (book.y(cache=False), book.swept(), book.calls().count("slow")) == ([1], ["a"], 1)
    assert [(file, file.stat().st_mtime_ns) for file in files(book)] == before


def test_a_folder_that_cannot_hold_a_cache_still_builds(book):
    # Permissions mean nothing to root, but a file in the folder's place stops anybody.
    book.write(".sweepbook", "")
    book.model("a", "y = slow()", "@shared\ndef slow():\n    log('slow')\n    return 1")
    assert (book.y(jobs=2), book.calls().count("slow")) == ([1], 1)
    with memo(memo_store(book.root), "formulas") as texts:
        texts["x"] = "y"


@pytest.mark.parametrize(("number", "jobs"), [(signal.SIGINT, 1), (signal.SIGKILL, 1), (signal.SIGINT, 2)])
def test_an_interrupted_sweep_resumes(book, number, jobs):
    book.model("a", "y = k; time.sleep(0.04)", states=80)
    process = book.start(jobs=jobs)
    book.until(lambda: len(book.calls()) > 45 and any("sweep-" in file.name for file in files(book)))
    process.send_signal(number)
    assert process.wait() != 0
    assert book.run(jobs=jobs) == str([list(range(80))])
    assert len(book.calls()) < 70


def test_a_resumed_sweep_is_not_mixed_with_older_code(book):
    book.model("a", "y = n\nif k == 8 and n == 1: raise KeyboardInterrupt", "from helper import n")
    book.write("helper.py", "n = 1")
    with pytest.raises(KeyboardInterrupt):
        book.sweep()
    assert files(book)
    book.write("helper.py", "n = 2")
    assert book.sweep()["a"].values["y"].pool == [2]


def test_two_builds_at_once(book):
    book.model("a", "y = k; time.sleep(0.03)", states=60)
    expected = str([list(range(60))])
    for process in [book.start(jobs=1), book.start(jobs=2)]:
        assert process.communicate()[0].startswith(expected)
    assert (book.run(), book.swept()) == (expected, [])


def test_old_results_do_not_pile_up(book):
    book.model("gone")
    book.sweep()
    for file in (old := [file for file in files(book) if file.name.startswith("sweep")]):
        os.utime(file, (0, 0))
    book.targets = []
    for n in range(4):
        book.model("a", f"y = {n}")
        book.sweep()
    kept = [file for file in files(book) if file.name.startswith("sweep")]
    assert len(kept) == 1
    assert kept != old


def test_a_file_cannot_name_a_class_that_is_not_plain_data(tmp_path, monkeypatch):
    store = Store(tmp_path, "version")

    forged = b'[["dataclass", "subprocess:Popen", ["dict", ["scalars", []], ["scalars", []]]], []]\n'
    monkeypatch.setattr("sweepbook.sweep.cache.store.serialize", lambda value: forged)
    assert store.write("forged", None)
    assert store.read("forged") is None


def test_a_memo_lasts_until_a_package_changes(tmp_path, monkeypatch):
    def remembered(cache=True):
        with memo(memo_store(tmp_path) if cache else None, "formulas") as texts:
            found = "x" in texts
            texts.setdefault("x", "typeset")
        return found

    (packages := tmp_path / "site-packages").mkdir()
    monkeypatch.syspath_prepend(packages)
    assert (remembered(cache=False), (tmp_path / ".sweepbook").exists()) == (False, False)
    assert [remembered(), remembered(), remembered(cache=False)] == [False, True, False]
    (packages / "matplotlib-99.dist-info").mkdir()
    assert [remembered(), remembered()] == [False, True]


def test_a_memo_drops_its_oldest_unused_texts(tmp_path, monkeypatch):
    monkeypatch.setattr(memos, "SPARE_BYTES", 25)
    for n in range(6):
        with memo(memo_store(tmp_path), "pictures") as texts:
            texts.setdefault("always", "used")
            texts[str(n)] = "0123456789"
    with memo(memo_store(tmp_path), "pictures") as texts:
        assert sorted(texts) == ["3", "4", "5", "always"]


def test_a_memo_outlasts_builds_that_need_little_of_it(tmp_path, monkeypatch):
    monkeypatch.setattr(memos, "SPARE_BYTES", 5)
    whole_book = {str(n): f"é\ud800 {n}" * n for n in range(20)}
    with memo(memo_store(tmp_path), "formulas") as texts:
        texts.update(whole_book)
    with memo(memo_store(tmp_path), "formulas") as texts:
        texts["edited"] = "new"
    with memo(memo_store(tmp_path), "formulas") as texts:
        assert dict(texts) == whole_book | {"edited": "new"}
