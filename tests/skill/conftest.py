import json

import numpy as np
import pytest

from ch13.skill.cli import main


def toml(value):
    if isinstance(value, dict):
        return (
            "{ " + ", ".join(f"{json.dumps(k)} = {toml(v)}" for k, v in value.items() if v is not None) + " }"
        )
    if isinstance(value, list):
        return "[" + ", ".join(map(toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


@pytest.fixture
def run(tmp_path, capsys):
    """Run a command on a problem given as a dict, expect an exit status, and return the JSON."""

    def run(command, problem, status=0, options=()):
        path = tmp_path / "problem.toml"
        path.write_text("".join(f"{k} = {toml(v)}\n" for k, v in problem.items() if v), encoding="utf-8")
        code = main([command, str(path), "--json", *options])
        answer = json.loads(capsys.readouterr().out)
        assert code == status, answer
        return answer

    return run


@pytest.fixture
def save(tmp_path):
    """Write columns, broadcast against each other, as a table beside the problem."""

    def save(name="table.csv", fmt="%.17g", **columns):
        rows = np.column_stack([c.ravel() for c in np.broadcast_arrays(*columns.values())])
        np.savetxt(tmp_path / name, rows, fmt, ",", header=",".join(columns), comments="")
        return name

    return save


@pytest.fixture
def check(run):
    """Check a candidate. Each axis is (from, to) or (from, to, units)."""

    def check(
        relation, candidate, *, x=None, t=None, units="1", initial=None, boundary=None, status=0, **more
    ):
        axes = {name: (*axis, "1") for name, axis in {"x": x, "t": t}.items() if axis}
        problem = {
            "quantity": {"name": "u", "units": units},
            "domain": {n: {"from": a[0], "to": a[1], "units": a[2]} for n, a in axes.items()},
            "model": {"relation": relation, "initial": initial, "boundary": boundary},
            "observations": {
                n: {"from": 0.95 * a[0] + 0.05 * a[1], "to": 0.05 * a[0] + 0.95 * a[1], "count": 19}
                for n, a in axes.items()
            },
            "candidate": candidate
            if isinstance(candidate, dict)
            else {"file" if ".csv" in candidate else "expression": candidate},
            "reference": {"evidence": "none"},
        }
        return run("check", problem | more, status)

    return check
