"""The stage of a build that turns a manuscript's cells into outputs and illustrations."""

import posixpath
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from loky import cpu_count

from sweepbook.errors import BookError, Where
from sweepbook.notebooks.launcher import Launcher
from sweepbook.notebooks.messages import notes_on, warnings_on
from sweepbook.notebooks.page_builder import PageBuilder
from sweepbook.notebooks.process import Job
from sweepbook.notebooks.results import Code
from sweepbook.notebooks.runner import Run, Runner
from sweepbook.prose.manuscript import Manuscript
from sweepbook.prose.notebook import Cell
from sweepbook.prose.page import CONTENT, Page
from sweepbook.settings import Settings
from sweepbook.sweep.batch import Options
from sweepbook.sweep.cache.results import ResultCache
from sweepbook.sweep.result import Sweep
from sweepbook.sweep.workers.progress import Progress

_NEEDED = ("IPython", "ipywidgets", "matplotlib_inline")


class RanNotebooks(NamedTuple):
    """`sweeps` are by the targets that the pages now place, and `written` are the notebooks' own files.

    It `is_complete` unless some widget waits for its sweep.
    """

    manuscript: Manuscript
    sweeps: Mapping[str, Sweep]
    warnings: list[BookError]
    notes: list[str]
    written: frozenset[Path]
    is_complete: bool


def _code(cell: Cell, is_on_page: bool, settings: Settings) -> Code:
    options = cell.options
    stored = tuple(str(output.get("ename")) for output in cell.stored if output.get("output_type") == "error")
    return Code(
        source=cell.source,
        allowed=("*",) if options.may_fail else stored,
        is_shown=is_on_page and options.publishes_output,
        stops=options.stops,
        widget_states=options.widget_states or settings.widget_states,
    )


def _job(manuscript: Manuscript, page: Page) -> Job | None:
    """What there is to run in a page, unless it is told not to run."""
    assert page.notebook
    settings, on_page = (
        manuscript.settings,
        {node.data for node in page.tree.walk() if isinstance(node.data, Cell)},
    )
    cells = tuple(cell for cell in page.notebook.cells if cell.options.runs and cell.source)
    if not cells or not (settings.execute if page.notebook.execute is None else page.notebook.execute):
        return None
    code = tuple(_code(cell, cell in on_page, settings) for cell in cells)
    return Job(manuscript.root, page.source, cells, code, settings.time_limit)


def _jobs(manuscript: Manuscript, warnings: list[BookError], notes: list[str]) -> Iterator[tuple[Page, Job]]:
    can_run, unrun = all(map(find_spec, _NEEDED)), []
    for page in manuscript.pages:
        if not (page.notebook and (job := _job(manuscript, page))):
            continue
        if page.notebook.language != "python":
            message = (
                f"This notebook's language is {page.notebook.language.capitalize()}, and Sweepbook runs only "
                "Python. Its code and stored outputs are published as they are. To accept that, put "
                "'execute: false' in its front matter, or set execute = false for the book."
            )
            warnings.append(BookError(message, Where(page.source)))
        elif can_run:
            yield page, job
        else:
            unrun.append(page.source)
    if unrun:
        others = f" and {len(unrun) - 1} more were" if unrun[1:] else " was"
        notes.append(
            f"{unrun[0]}{others} not run, so the site has "
            "the stored outputs, and no widgets. To run notebooks, install Sweepbook with its extra "
            "'notebooks', as in pip install \".[notebooks]\"."
        )


def _run(root: Path, jobs: list[Job], options: Options, sweep: bool) -> dict[Job, Run]:
    if not jobs:
        return {}
    with (
        ResultCache(root, options.cache) as cache,
        closing(Launcher()) as launcher,
        closing(Progress()) as progress,
    ):
        runner = Runner(cache, launcher, progress, options.jobs or cpu_count())
        runner.run_cells(jobs)
        if sweep:
            runner.sweep_widgets()
    return runner.runs


def run_notebooks(manuscript: Manuscript, options: Options, *, sweep: bool = True) -> RanNotebooks:
    """Without `sweep`, a widget that the cache does not hold shows its default state alone."""
    warnings, notes = list[BookError](), list[str]()
    jobs = dict(_jobs(manuscript, warnings, notes))
    runs = _run(manuscript.root, list(jobs.values()), options, sweep)
    pages, made, sweeps, ids = [], dict(manuscript.made), dict[str, Sweep](), set[str]()
    for page in manuscript.pages:
        if page.notebook:
            job = jobs.get(page)
            builder = PageBuilder(page, manuscript.settings, (job, runs[job]) if job else None, ids)
            page = builder.build()
            made |= builder.made
            sweeps |= builder.sweeps
            if job:
                warnings += warnings_on(job, runs[job], builder.widget_ids)
                notes += notes_on(job, runs[job], builder.widget_ids)
        pages.append(page)
    written = frozenset(Path(path) for run in runs.values() for path in run.dependencies.written)
    content = manuscript.root / CONTENT
    # A page may show a file that its notebook wrote only just now.
    new = (
        path.relative_to(content).as_posix()
        for path in written
        if path.is_relative_to(content) and path.is_file()
    )
    files = tuple(dict.fromkeys([*manuscript.files, *sorted(map(posixpath.normpath, new))]))
    is_complete = all(len(run.swept) == len(run.result.widgets) for run in runs.values())
    manuscript = replace(manuscript, pages=tuple(pages), files=files, made=made)
    return RanNotebooks(manuscript, sweeps, warnings, notes, written, is_complete)
