import itertools
import os
import re
import subprocess
import sys
import textwrap
import time
from contextlib import suppress

import psutil
import pytest

from sweepbook.errors import Where
from sweepbook.sweep.batch import Options, sweep_all
from sweepbook.sweep.tables import table_text
from sweepbook.sweep.workers.threads import VARIABLES

ONE_THREAD = dict.fromkeys(VARIABLES, "1")

# Each call is logged outside the book, in a file that the model only appends to.
MODEL = """\
import os, time
import numpy as np
from pathlib import Path
from sweepbook.model import *
def log(what):
    with open({log!r}, "a") as file:
        file.write(f"{{what}} {{os.getpid()}}\\n")
{top}
@illustration({name!r}, k=Slider(0, {last}, step=1))
def model(k):
    log(f"{name}:{{k}}")
    y = 0
{body}
    return View(Panel(Line([0, 1, 2], [0, k, y])), values={{"y": y}})
"""

IN_A_PROCESS = """\
import sys
from pathlib import Path
from sweepbook.errors import BookError, Where
from sweepbook.sweep.batch import Options, sweep_all
try:
    places = dict.fromkeys({targets!r}, Where("page"))
    sweeps = sweep_all(Path({root!r}), places, 10**6, Options(**{options!r}))
except KeyboardInterrupt:
    sys.exit(130)
except BookError as error:
    sys.exit(str(error))
print([sweep.values["y"].items() for sweep in sweeps.values()])
print(*sorted({{"loky", "tqdm", "importlib.metadata", "multiprocessing"}} & sys.modules.keys()))
"""


class Models:
    """A book of models, each with a slider `k` and a value `y`.

    No sample falls on k = 3, so a change that shows only there is not found by recomputing a few states.
    """

    def __init__(self, folder):
        self.root, self.outside, self.log = folder / "book", folder / "outside", folder / "calls"
        (self.root / "content").mkdir(parents=True)
        self.outside.mkdir()
        self.targets, self.warnings, self.notes, self.processes = [], [], [], []

    def write(self, name, text):
        (path := self.root / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text))
        return path

    def model(self, name, body="", top="", states=10):
        body = textwrap.indent(textwrap.dedent(body), "    ")
        id = name.rpartition("/")[2]
        text = MODEL.format(name=id, body=body, top=textwrap.dedent(top), last=states - 1, log=str(self.log))
        self.write(f"{name}.py", text)
        self.targets = list(dict.fromkeys([*self.targets, f"{name}:model"]))

    def sweep(self, **options):
        self.log.write_text("")
        self.warnings, self.notes = [], []
        places = dict.fromkeys(self.targets, Where("page"))
        sweeps = sweep_all(
            self.root, places, 10**6, Options(**{"jobs": 1, **options}), self.warnings, self.notes
        )
        return {sweep.id: sweep for sweep in sweeps.values()}

    def y(self, **options):
        """Each model's value at k = 3."""
        return [sweep.values["y"].at((3,)) for sweep in self.sweep(**options).values()]

    def everything(self, **options):
        """All that the site is made from."""
        sweeps = self.sweep(**options).values()
        series = [s for sweep in sweeps for panel in sweep.panels for s in panel.series.values()]
        arrays = [(s.packed.pool, s.packed.codes.tolist(), s.summary.tobytes()) for s in series]
        words = [(p.spec.items(), p.words.items()) for sweep in sweeps for p in sweep.panels]
        values = [column.items() for sweep in sweeps for column in sweep.values.values()]
        return [table_text(sweep) for sweep in sweeps], arrays, repr(words), repr(values)

    def start(self, stderr=subprocess.PIPE, env=None, **options):
        """The same sweep in a process of its own, which has no threads and so can fork."""
        self.log.write_text("")
        code = IN_A_PROCESS.format(root=str(self.root), targets=self.targets, options=options)
        return self.launch(
            "-c", code, stdout=subprocess.PIPE, stderr=stderr, env=os.environ | ONE_THREAD | (env or {})
        )

    def launch(self, *arguments, **options):
        command = [sys.executable, *arguments]
        process = subprocess.Popen(command, text=True, start_new_session=True, cwd=self.outside, **options)
        self.processes.append(process)
        return process

    def run(self, **options):
        """Each model's values, as that process prints them."""
        out, errors = (process := self.start(**options)).communicate(timeout=120)
        assert process.returncode == 0, errors
        return out.splitlines()[0]

    def errors(self, process):
        """What the process has said by its end, progress aside."""
        return re.sub(r"(?m)^Sweeping .*\n", "", process.communicate(timeout=120)[1])

    def calls(self):
        return [line.split()[0] for line in self.log.read_text().splitlines()]

    def pids(self):
        return {int(line.split()[1]) for line in self.log.read_text().splitlines()}

    def swept(self):
        return sorted({call.partition(":")[0] for call in self.calls() if call.endswith(":3")})

    def until(self, condition):
        for tick in itertools.count():
            if condition():
                return
            assert tick < 2000, "waited too long"
            time.sleep(0.02)

    def until_ended(self, pids):
        def running(pid):
            with suppress(psutil.NoSuchProcess):
                return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE

        self.until(lambda: not any(map(running, pids)))


@pytest.fixture
def book(tmp_path):
    yield (models := Models(tmp_path.resolve()))
    for process in models.processes:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, 9)
        process.communicate()
