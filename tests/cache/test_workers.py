import os
import pty
import re
import signal
import subprocess
from types import SimpleNamespace

import loky
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sweepbook import BookError, Slider, View, illustration
from sweepbook.sweep.workers import site_size
from sweepbook.sweep.workers.task import Task
from sweepbook.sweep.workers.work_queue import WorkQueue

# A file held open rules out forking, so these two are the two ways in which a worker starts.
STARTS = pytest.mark.parametrize("top", ["", "held = open(__file__)"], ids=["forked", "fresh"])


@STARTS
def test_the_result_is_the_same_however_it_is_computed(book, top):
    body = "m = np.random.default_rng(k).normal(size=(300, 300)); y = np.linalg.inv(m @ m.T).sum()"
    book.model("a", body, top, states=20)
    book.model("b", "y = k / 7", states=2000)
    alone = book.everything(cache=False)
    book.run(jobs=3, env={"OPENBLAS_NUM_THREADS": "2"})
    assert len(book.pids()) > 1
    assert (book.everything(), book.swept()) == (alone, [])


def test_a_file_held_open_is_not_shared_between_workers(book):
    book.write("digits", "0123456789" * 4)
    body = "held.seek(k); time.sleep(0.02); y = int(held.read(1))"
    book.model("a", body, "held = open('digits', 'rb', buffering=0)", states=40)
    assert book.run(jobs=2) == str([list(range(10)) * 4])


def test_a_quick_sweep_stays_in_process_and_imports_little(book):
    book.model("a", states=200)
    out, errors = (process := book.start()).communicate()
    assert (book.pids(), out.splitlines()[1], errors) == ({process.pid}, "", "")


def test_a_slow_sweep_uses_the_cores_unasked_and_logs_its_progress(book):
    book.model("a", "y = k; time.sleep(0.05)", states=min(loky.cpu_count(), 8) * 70)
    out, errors = book.start(env={"LOKY_MAX_CPU_COUNT": "8"}).communicate()
    assert out.startswith("[[0, 1, 2, ")
    assert len(book.pids()) > 2 or loky.cpu_count() == 1
    assert re.fullmatch(r"(Sweeping a: \d+%, \d+/\d+ states(, \d\d:\d\d left)?\n)+", errors)


def test_a_terminal_gets_a_bar(book):
    book.model("a", "time.sleep(0.05)", states=64)
    ours, theirs = pty.openpty()
    subprocess.run(["stty", "cols", "100", "rows", "24"], stdin=theirs, check=True)
    assert book.start(stderr=theirs, jobs=1).wait() == 0
    shown = os.read(ours, 10_000).decode()
    os.close(ours), os.close(theirs)
    assert re.search(r"\rSweeping a: +\d+% .* \d+/64 states, \d\d:\d\d left", shown)
    assert "\n" not in shown


def test_a_fault_in_a_worker_reads_as_it_does_in_process(book):
    book.model("a", "time.sleep(0.01)\nif k > 6: y = 1 / 0", states=40)
    book.model("b", "if k == 1: raise ValueError")
    messages = []
    for jobs in (1, 3):
        with pytest.raises(BookError) as caught:
            book.sweep(jobs=jobs, cache=False)
        messages.append(str(caught.value))
    assert messages[0] == messages[1]
    assert messages[0].startswith("a.py:14: Illustration 'a' at k=7: ZeroDivisionError")


@STARTS
@pytest.mark.parametrize(
    ("crash", "reason"), [("os._exit(3)", "exit code 3"), ("os.kill(os.getpid(), 11)", "SIGSEGV")]
)
def test_a_crash_names_its_state(book, top, crash, reason):
    book.model("a", f"if k == 7: {crash}", top)
    errors = book.errors(book.start(jobs=2))
    assert errors.startswith(f"a.py:9: Illustration 'a' at k=7: the process that ran it crashed ({reason})")
    assert "Traceback" not in errors


def test_a_killed_worker_is_replaced(book):
    book.model("a", "y = k; time.sleep(0.05)", states=30)
    process = book.start(jobs=2)
    book.until(lambda: len(book.pids()) == 2)
    os.kill(min(book.pids()), signal.SIGKILL)
    assert process.communicate()[0].startswith(str([list(range(30))]))


@STARTS
@pytest.mark.parametrize("stop", ["ctrl-c", "interrupt", "kill"])
def test_no_worker_outlives_the_build(book, top, stop):
    book.model("a", "time.sleep(600)", top)
    process = book.start(jobs=2)
    book.until(lambda: len(book.pids()) == 2)
    (os.killpg if stop == "ctrl-c" else os.kill)(process.pid, 9 if stop == "kill" else signal.SIGINT)
    book.until_ended(book.pids())
    errors = book.errors(process)
    assert (errors, process.returncode) == ("", 130) or (stop == "kill" and "Traceback" not in errors)


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_model_that_is_not_repeatable_is_reported_in_every_build(book, jobs):
    book.model("steady", "y = np.random.default_rng(k).random()")
    book.model("unseeded", "y = k * np.random.default_rng().random()")
    for _ in range(2):
        book.sweep(jobs=jobs)
        (warning,) = map(str, book.warnings)
        assert re.match(r"unseeded.py:9: Illustration 'unseeded' is not repeatable: .*k=\d.*Seed", warning)


def test_jobs_must_be_positive(book):
    with pytest.raises(BookError, match="jobs must be 1 or more"):
        book.sweep(jobs=0)


HEAVY = """
from sweepbook.model import *
import numpy as np
x = np.arange(POINTS)
@illustration("heavy", a=Slider(0, 99, step=1), b=Slider(0, 9, step=1))
def model(a, b):
    if a == STOP: raise KeyboardInterrupt
    return View(Panel(Line(x, np.random.default_rng(SEED).random(len(x)))))
"""


def test_a_site_heading_past_the_limit_is_reported_before_the_sweep_is_far_on(book, capsys):
    book.write("heavy.py", HEAVY.replace("POINTS", "400_000").replace("SEED", "[a, b]").replace("STOP", "1"))
    book.targets = ["heavy:model"]
    with pytest.raises(KeyboardInterrupt):
        book.sweep(cache=False)
    assert re.search(
        r"about 1\.\d GB, and GitHub Pages allows 1 GB. Illustration 'heavy'", capsys.readouterr().err
    )


@pytest.mark.parametrize(("seed", "warnings"), [("[a, b]", 1), ("a", 0), ("b", 0)])
def test_arrays_that_repeat_are_counted_once(book, monkeypatch, seed, warnings):
    monkeypatch.setattr(site_size, "PAGES_BYTES", 200_000)
    book.write("heavy.py", HEAVY.replace("POINTS", "200").replace("SEED", seed).replace("STOP", "-1"))
    book.targets = ["heavy:model"]
    for _ in ("cold", "warm"):
        book.sweep()
        assert len(book.warnings) == warnings


@given(st.lists(st.integers(2, 40), min_size=1, max_size=3), st.randoms(use_true_random=False))
def test_every_state_is_run_once_whatever_the_workers_do(sizes, random):
    declare = [illustration("a", k=Slider(1, size, step=1))(lambda k: View()) for size in sizes]
    found = {str(place): each for place, each in enumerate(declare)}
    models = SimpleNamespace(found=found, dependencies=lambda target: None)
    tasks = [Task(target, models) for target in found]
    queue, running, done = WorkQueue(tasks), {}, []
    for turn in range(10_000):
        if not queue:
            break
        worker = random.randrange(4) if turn < 200 else turn % 4
        if not (states := running.pop(worker, None)):
            running[worker] = queue.take(worker)
        elif turn < 200 and random.random() < 0.2:
            queue.release(worker)
        else:
            stop = random.randint(states.start + 1, states.stop)
            done += [(int(states.target), position) for position in range(states.start, stop)]
            tasks[int(states.target)].pace = 0.03
            queue.advance(worker, stop)
    assert sorted(done) == [(place, position) for place, size in enumerate(sizes) for position in range(size)]


def test_a_crash_in_the_builds_own_process_names_its_line(book):
    book.model("a", "if k == 7: os.kill(os.getpid(), 11)")
    errors = book.errors(book.start(jobs=1))
    assert "Segmentation fault" in errors
    assert 'a.py", line 13 in model' in errors


@pytest.mark.parametrize("jobs", [1, 2])
def test_every_default_state_runs_before_any_sweep(book, jobs):
    book.model("a", "time.sleep(600 * k)")
    book.model("b", "time.sleep(600 * k)")
    book.model("c", "raise ValueError('a slip')")
    with pytest.raises(BookError, match="'c' at k=0: ValueError: a slip"):
        book.sweep(jobs=jobs)


@STARTS
def test_a_worker_that_grows_large_carries_on(book, top):
    body = "y = k; time.sleep(0.3)\nif k in (2, 8): kept.append(np.ones(40_000_000))"
    book.model("a", body, f"{top}\nkept = []", states=16)
    out, errors = book.start(jobs=2).communicate()
    assert out.startswith(str([list(range(16))]))
    assert re.sub("Sweeping.*\n", "", errors) == ""


@STARTS
def test_only_a_fresh_worker_imports_the_models_again(book, top):
    book.model("a", top=f"log('import')\n{top}")
    book.run(jobs=2)
    assert (book.calls().count("import") > 1) == bool(top)
