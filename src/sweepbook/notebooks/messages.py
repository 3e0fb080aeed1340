"""What a build tells the author about a notebook that ran."""

from collections.abc import Iterator

from sweepbook.errors import BookError, counted
from sweepbook.model.grid import Grid
from sweepbook.notebooks.process import Job
from sweepbook.notebooks.runner import Run
from sweepbook.notebooks.widget_sweep import stopped_states


def _notes(job: Job, run: Run, ids: list[str]) -> Iterator[BookError]:
    for position, cell in enumerate(run.result.cells):
        for command in cell.skipped:
            message = f"Skipped '{command.strip()}'. Install what the notebook needs beside Sweepbook."
            yield BookError(message, job.where(position))
        if held := list(dict.fromkeys(cell.held)):
            keeps = "keeps its value" if len(held) == 1 else "keep their values"
            yield BookError(
                f"{', '.join(held)} {keeps} on the page. "
                "A reader can move only the sliders, choices and checkboxes of an interact, "
                "and not those of one that another's function makes.",
                job.where(position),
            )
    for number, (spec, id) in enumerate(zip(run.result.widgets, ids, strict=True)):
        grid, where = Grid(spec.controls), job.where(spec.cell)
        pairs = zip(spec.controls, spec.thinned_from, strict=True)
        if thinned := [f"{c.name} from {full:,} stops to {len(c.stops):,}" for c, full in pairs if full]:
            yield BookError(
                f"The widget '{id}' was thinned to {counted(grid.size, 'state')}: {', '.join(thinned)}. "
                "Raise widget_states, or choose with '#| stops: {name: [1, 2, 5]}' at the top of the cell.",
                where,
            )
        if (swept := run.swept.get(number)) and swept.failure:
            example = grid.describe(grid.state(swept.failed[0]))
            yield BookError(
                f"The widget '{id}' has no result in {len(swept.failed):,} of {counted(grid.size, 'state')}, "
                f"and the page says so. At {example} it raises {swept.failure}",
                where if swept.failure.cell is None else job.where(swept.failure.cell, swept.failure.line),
            )


def notes_on(job: Job, run: Run, ids: list[str]) -> list[str]:
    """`ids` are those of the notebook's widgets."""
    return [*map(str, _notes(job, run, ids)), *filter(None, [run.dependencies.note()])]


def warnings_on(job: Job, run: Run, ids: list[str]) -> Iterator[BookError]:
    for number, swept in sorted(run.swept.items()):
        spec = run.result.widgets[number]
        if swept.stopped:
            yield stopped_states(job, spec, ids[number], swept.stopped)
        if swept.unrepeatable is not None:
            yield BookError(
                f"The result of the widget '{ids[number]}' depends on the states before it: run twice at "
                f"{Grid(spec.controls).describe(swept.unrepeatable)}, it gave different results. "
                "Carry nothing over from one call to the next, seed any generator inside the function, "
                "and print no timings.",
                job.where(spec.cell),
            )
