import json
import re
import signal
import socket
import subprocess
import sys
import time
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from support import COOLING, HEAT, heat_book, settle, slide, write_files

PATIENCE = 60
FILLER = "Words to scroll past.\n\n" * 40
PAGE = f"# Heat\n\n{FILLER}/// fold | Folded\n{FILLER}///\n{COOLING}\nFirst draft.\n\n{FILLER}"
TABS = '=== "One"\n    First tab.\n\n=== "Two"\n    Second tab.\n'


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def shows(page, text):
    expect(page.get_by_text(text).first).to_be_visible(timeout=PATIENCE * 1000)


def get(url, **headers):
    connection = HTTPConnection(urlsplit(url).netloc)
    connection.request("GET", urlsplit(url).path, headers=headers)
    response = connection.getresponse()
    found = response.status, response.read().decode()
    connection.close()
    return found


def builds_until_saved(url, file):
    """Wait for the preview to rest, save a file, and count the builds that start until it is served."""
    connection = HTTPConnection(urlsplit(url).netloc)
    connection.request("GET", "/.sweepbook/events")
    statuses = (json.loads(line[5:]) for line in connection.getresponse() if line.startswith(b"data:"))
    next(status for status in statuses if not status["building"])
    file.write_text("Saved.")
    count, building = 0, False
    for status in statuses:
        count += status["building"] and not building
        if not (building := status["building"]) and get(url + file.name)[0] == 200:
            break
    connection.close()
    return count


def alive(pid):
    return subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True).stdout[:1] not in b"Z"


@pytest.fixture
def serve():
    started = []

    def start(book, *options):
        command = [sys.executable, "-m", "sweepbook", "serve", book, *(options or ("--port", "0"))]
        process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        started.append(process)
        return process, re.search(r"http://127\.0\.0\.1:\d+/", process.stdout.readline())[0]

    yield start
    for process in started:
        process.terminate()
        assert "Traceback" not in process.communicate(timeout=PATIENCE)[0]


def test_an_edit_shows_with_the_readers_place_kept(tmp_path, serve, visit):
    book = heat_book(tmp_path, **{"content/index.md": PAGE + TABS})
    page = visit(serve(book)[1])
    shows(page, "First draft.")
    page.get_by_text("Folded").click()
    page.get_by_text("Two", exact=True).click()
    settle(page, "cooling")
    slide(page, "cooling", "t", 20)
    shows(page, "37.3%")
    page.wait_for_url("**/?cooling.t=0.1&cooling.mode=1")
    top = page.evaluate("scrollY")
    assert top > 2000

    (book / "content/index.md").write_text(PAGE.replace("First", "Second") + TABS)
    shows(page, "Second draft.")
    shows(page, "37.3%")
    shows(page, "Second tab.")
    assert page.locator("details.fold").first.evaluate("fold => fold.open")
    assert page.evaluate("scrollY") == pytest.approx(top, abs=2)
    assert not (book / "site").exists()


def test_the_page_follows_a_renamed_chapter_keeps_its_place_and_shows_notes(tmp_path, serve, visit):
    text = "# Rods\n\n" + "".join(f"Paragraph {number}.\n\n" for number in range(120))
    book = heat_book(tmp_path, **{"content/1.md": "# First", "content/2.md": text})
    url = serve(book)[1]
    eventually(lambda: "Paragraph 60." in get(url + "2.html")[1])
    page = visit(url + "2.html")
    read = page.get_by_text("Paragraph 60.")
    read.evaluate("paragraph => paragraph.scrollIntoView({behavior: 'instant'})")
    height = read.bounding_box()["y"]

    def stays():
        page.wait_for_function("history.scrollRestoration === 'auto'")
        assert read.bounding_box()["y"] == pytest.approx(height, abs=2)

    (book / "content/2.md").write_text(text.replace("Paragraph 3.", FILLER + "Inserted."))
    shows(page, "Inserted.")
    stays()
    (book / "content/2.md").rename(book / "content/3 é.md")
    (book / "content/1.md").rename(book / "content/2.md")
    page.wait_for_url("**/3%20%C3%A9.html")
    stays()
    (book / "content/exam.md.bak").write_text("Secret.")
    shows(page, "Not published, being a backup")
    assert get(url + "exam.md.bak")[0] == 404


def test_model_data_settings_templates_and_new_folders_are_all_followed(tmp_path, serve):
    model = HEAT.replace('"kept": kept', '"kept": kept * float(open("data/scale.txt").read())')
    book = heat_book(tmp_path, **{"heat.py": model, "data/scale.txt": "1"})
    url = serve(book)[1]
    own_page = '{% extends "sweepbook/home.html" %}{% block footer %}Own foot{% endblock %}'
    for name, text, path, wanted in [
        ("content/notes.txt", "Plain", "", "13.9%"),
        ("data/scale.txt", "2", "", "27.8%"),
        ("heat.py", model.replace("kept * float", "2 * kept * float"), "", "55.6%"),
        ("pyproject.toml", '[tool.sweepbook]\ntitle = "Retitled"', "", "Retitled"),
        ("templates/home.html", own_page, "", "Own foot"),
        ("content/a/b/é c.md", "Deep", "a/b/%C3%A9%20c.html", "Deep"),
        ("content/a/b/é c.md", "Deeper", "a/b/%C3%A9%20c.html", "Deeper"),
    ]:
        write_files(book, {name: text})
        eventually(lambda path=path, wanted=wanted: wanted in get(url + path)[1])
    terms = re.search(r"assets/search/terms[\w.]+", get(url + "sweepbook-search.js")[1])[0]
    assert "deeper" in get(url + terms)[1]
    assert get(url + "notes.txt") == (200, "Plain")
    assert get(url + "heat.py")[0] == get(url + "%2e%2e/heat.py")[0] == 404
    assert get(url, Host="elsewhere.example")[0] == 400


def test_errors_and_warnings_show_in_the_page_from_the_first_build_on(tmp_path, serve, visit):
    book = heat_book(tmp_path, **{"heat.py": 'raise ValueError("<b>no</b>")'})
    page = visit(serve(book)[1])
    shows(page, "heat.py:1: ValueError: <b>no</b>")
    (book / "heat.py").write_text('print("chatter")\n' + HEAT)
    shows(page, "13.9%")
    expect(page.get_by_text("The build failed")).to_be_hidden()

    (book / "heat.py").write_text("import os; os._exit(3)")
    shows(page, "ended with status 3")
    shows(page, "13.9%")
    write_files(book, {"heat.py": HEAT, "content/index.md": "# Heat\n[a](gone.md)\n" + COOLING})
    shows(page, "content/index.md:2: The link's target 'gone.md'")
    expect(page.get_by_text("The build failed")).to_be_hidden()


def test_a_model_that_writes_into_the_book_starts_no_endless_round(tmp_path, serve):
    book = heat_book(tmp_path, **{"heat.py": 'with open("runs.txt", "a") as f: f.write("x")\n' + HEAT})
    url = serve(book)[1]
    eventually(lambda: "13.9%" in get(url)[1])
    assert builds_until_saved(url, book / "content/b.txt") == 1
    assert (book / "runs.txt").read_text() == "xx"


def test_new_prose_waits_for_no_model_but_a_fresh_build_has_the_last_word(tmp_path, serve):
    gate = tmp_path / "gate"
    waits = f"import os, time\nwhile os.path.exists('{gate}'): time.sleep(0.05)\n"
    counts = HEAT.replace('"kept": kept', '"kept": open("content/index.md").read().count("draft") / 8')
    book = heat_book(tmp_path / "book", **{"heat.py": waits + counts, "content/index.md": PAGE})
    url = serve(book)[1]
    eventually(lambda: "12.5%" in get(url)[1])
    for round in range(2):
        time.sleep(1)
        gate.touch()
        (book / "content/index.md").write_text(PAGE + f"Another draft, {round}.")
        eventually(lambda round=round: f"Another draft, {round}." in get(url)[1])
    assert "12.5%" in get(url)[1]
    gate.unlink()
    eventually(lambda: "25.0%" in get(url)[1])


def test_a_notebook_shows_before_its_sweep_and_its_own_files_start_no_build(tmp_path, serve):
    gate, runs = tmp_path / "gate", tmp_path / "runs"
    gate.touch()
    notebook = f"""
        # Waves

        ```{{python}}
        import os, time
        from ipywidgets import interact
        os.makedirs("out", exist_ok=True)
        for name in ("out/data.txt", "helper.py", "{runs}"):
            with open(name, "a") as file: file.write("#")

        @interact(k=(1, 3))
        def square(k=2):
            while k != 2 and os.path.exists("{gate}"): time.sleep(0.05)
            print("Square:", k * k)
        ```
    """
    url = serve(
        write_files(tmp_path / "book", {"content/index.qmd": notebook}), "--port", "0", "--jobs", "1"
    )[1]
    eventually(lambda: "Square: 4" in get(url)[1])
    assert 'type="range"' not in get(url)[1] or 'max="2"' not in get(url)[1]
    gate.unlink()
    eventually(lambda: 'max="2"' in get(url)[1])
    assert get(url + "out/data.txt")[0] == get(url + "helper.py")[0] == 404
    assert builds_until_saved(url, tmp_path / "book/content/b.txt") == 1


def test_downloads_follow_the_pages(tmp_path, serve):
    maker = 'def write(path): path.write_text(open("word.txt").read())'
    settings = '[tool.sweepbook.downloads]\n"word.csv" = "maker:write"'
    files = {"maker.py": maker, "word.txt": "old", "pyproject.toml": settings, "content/index.md": "# A"}
    url = serve(write_files(tmp_path, files))[1]
    eventually(lambda: get(url + "word.csv") == (200, "old"))
    (tmp_path / "word.txt").write_text("new")
    eventually(lambda: get(url + "word.csv") == (200, "new"))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_stopping_in_the_middle_of_a_sweep_leaves_nothing_running(tmp_path, serve, number):
    pids = tmp_path / "pids"
    pids.mkdir()
    slow = f"    open(f'{pids}/{{os.getpid()}}', 'w').close(); time.sleep(0.5)\n    kept ="
    book = heat_book(tmp_path / "book", **{"heat.py": "import os, time" + HEAT.replace("    kept =", slow)})
    process, url = serve(book, "--port", "0", "--jobs", "2")
    eventually(lambda: len(list(pids.iterdir())) > 1)
    listener = HTTPConnection(urlsplit(url).netloc)
    listener.request("GET", "/.sweepbook/events")
    assert listener.getresponse().status == 200
    process.send_signal(number)
    assert process.wait(PATIENCE) in (0, -signal.SIGTERM)
    listener.close()
    eventually(lambda: not any(alive(path.name) for path in pids.iterdir()))


def test_an_edit_to_the_model_overtakes_a_slow_sweep(tmp_path, serve):
    slow = f"import time\nopen('{tmp_path}/begun', 'w').close()\ntime.sleep(600)"
    book = heat_book(tmp_path / "book", **{"heat.py": slow})
    url = serve(book)[1]
    eventually((tmp_path / "begun").exists)
    (book / "heat.py").write_text(HEAT)
    eventually(lambda: "13.9%" in get(url)[1])


def test_a_taken_port_is_passed_over_or_named(tmp_path, monkeypatch):
    from sweepbook import BookError
    from sweepbook.preview import server

    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        with pytest.raises(BookError, match=f"Port {port} is taken"):
            server.serve(heat_book(tmp_path), port=port)
        monkeypatch.setattr(server, "PORTS", (port, 0))
        with server.listen(None) as ours:
            assert ours.getsockname()[0] == "127.0.0.1"
            assert ours.getsockname()[1] != port
