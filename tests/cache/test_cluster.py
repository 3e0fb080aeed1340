"""Against a real scheduler and two real workers, which start outside the book."""

import json
import os
import signal
import socket
import subprocess
import sys

import psutil
import pytest
from distributed import Client

from sweepbook import BookError
from sweepbook.sweep.workers import cluster, dask_worker


@pytest.fixture
def dask(book):
    """The scheduler's address, and its process followed by the workers'."""

    def start(*arguments):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        return book.launch("-m", "dask", *arguments, *local, **quiet)

    file = book.outside / "scheduler.json"
    processes = [start("scheduler", "--port", "0", "--scheduler-file", file)]
    book.until(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
    address = json.loads(file.read_text())["address"]
    processes += [
        start("worker", address, "--nthreads", "1", "--local-directory", book.outside) for _ in "ab"
    ]
    with Client(address, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=60)
    return address, processes


def test_a_cluster(book, dask):
    address, (scheduler, first, second) = dask
    book.write("data/n.txt", "5")
    book.write("pkg/late.py", "n = 1")
    body = """
        assert (Path(__file__).parent == Path(HOME)) == (os.getpid() == BUILD)
        y = slow() * k
        if k == 3:
            from pkg.late import n
            y = n
        time.sleep(0.05)
    """
    top = f"""
        HOME, BUILD = {str(book.root)!r}, {os.getpid()}
        @shared
        def slow():
            log("slow")
            time.sleep(0.3)
            return int(Path("data/n.txt").read_text())
    """
    book.model("a", body, top, states=60)
    alone = book.everything(cache=False)
    assert book.everything(scheduler=address) == alone
    assert (book.calls().count("slow"), len(book.pids() - {os.getpid()}), book.warnings) == (1, 2, [])
    book.until_ended(book.pids())
    assert (book.everything(), book.swept()) == (alone, [])

    # The same workers see an edit, and one of them is killed part-way.
    book.write("pkg/late.py", "n = 2")
    book.model("a", body.replace("assert", "# assert"), top, states=60)
    build = book.start(scheduler=address)
    book.until(lambda: len(book.pids()) == 2 and len(book.calls()) > 10)
    doomed = {child.pid for child in psutil.Process(first.pid).children(recursive=True)}
    assert doomed & book.pids()
    os.killpg(first.pid, signal.SIGKILL)
    out, errors = build.communicate(timeout=120)
    assert out.startswith(str([[2 if k == 3 else 5 * k for k in range(60)]])), errors
    assert "Traceback" not in errors

    for fault, message in [
        ("1 / 0", "a.py:13: .* k=7: ZeroDivisionError"),
        ("os._exit(3)", "k=7: .* crashed"),
    ]:
        book.model("a", f"if k == 7: {fault}")
        with pytest.raises(BookError, match=message):
            book.sweep(scheduler=address)
    assert second.poll() is None

    book.model("a", "time.sleep(600)")
    build = book.start(scheduler=address)
    book.until(book.pids)
    build.send_signal(signal.SIGINT)
    book.until_ended(book.pids())
    assert (book.errors(build), build.returncode) == ("", 130)

    build = book.start(scheduler=address)
    book.until(book.pids)
    scheduler.kill()
    errors = book.errors(build)
    assert errors.startswith(f"The Dask cluster at {address} failed: its scheduler has stopped"), errors


def test_no_scheduler_at_the_address(book, monkeypatch):
    monkeypatch.setattr(dask_worker, "CONNECT_SECONDS", 0.3)
    book.model("a")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(BookError, match=r"No Dask scheduler answers at tcp://127\.0\.0\.1"):
            book.sweep(scheduler=f"tcp://127.0.0.1:{deaf.getsockname()[1]}")


def test_without_dask_the_extra_is_named(book, monkeypatch):
    monkeypatch.delitem(sys.modules, cluster.__name__)
    monkeypatch.delitem(sys.modules, dask_worker.__name__)
    monkeypatch.delattr("sweepbook.sweep.workers.dask_worker")
    monkeypatch.setitem(sys.modules, "distributed", None)
    book.model("a")
    with pytest.raises(BookError, match="'dask' extra"):
        book.sweep(scheduler="tcp://127.0.0.1:0")


def test_a_worker_must_read_what_the_build_would(book, dask, monkeypatch, capsys):
    address, _ = dask
    (number := book.outside / "n.txt").write_text("1" * 5_000_000)
    book.write(".env", "1")
    book.write("data/.keep", "")
    (book.root / "empty").mkdir()
    same = f"""
        y = int(os.environ.get("GAIN", 1)) + int(open({str(number)!r}).read(1))
        y += len(list(Path(__file__).resolve().parent.glob("*.py"))) + len(os.listdir("data"))
    """
    book.model("a", same)
    assert book.y(scheduler=address) == [4]
    assert (book.y(), book.swept()) == ([4], [])

    monkeypatch.setenv("GAIN", "5")
    for cache in (True, False):
        with pytest.raises(BookError, match="variable GAIN, which is not the same on the Dask worker"):
            book.sweep(scheduler=address, cache=cache)
    assert book.y() == [8]

    for body, name in [
        ("open('../outside/n.txt')", "../outside/n.txt"),
        ("y = (Path(__file__).parents[1] / 'outside').exists()", "../outside"),
        ("y = len(Path('.env').read_text())", ".env"),
    ]:
        book.model("a", body)
        with pytest.raises(BookError, match=f"the path {name}, which is not the same.*into the book"):
            book.sweep(scheduler=address)
    assert "changed" not in capsys.readouterr().err
