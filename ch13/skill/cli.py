"""Arguments in, a report out. Exits 0 with an answer, 1 on bad input, and 2 with questions."""

import argparse
import io
import json
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from ch13.skill import BadInput, MissingFacts

_COMMANDS = {
    "check": "test a curve against a relation and its initial and boundary conditions",
    "operator": "apply the heat operator, Darcy's or a Fourier multiplier to a function",
    "discover": "fit a sparse law to a trajectory, and test it on data that it has not seen",
}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="ch13", description="Chapter 13's calculations on your own problem."
    )
    commands = parser.add_subparsers(dest="command", required=True)
    for name, summary in _COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        command.add_argument(
            "problem", type=Path, metavar="PROBLEM.toml", help="an empty one lists the questions"
        )
        command.add_argument("--json", action="store_true", help="print JSON instead of text")
        command.add_argument("--report", type=Path, metavar="FILE.html", help="also write a page with plots")
    examples = commands.add_parser("examples", help="write the example problems and their data to a folder")
    examples.add_argument("folder", type=Path)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    args = _parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    as_json = getattr(args, "json", False)
    try:
        print(_examples(args.folder) if args.command == "examples" else _answer(args))
    except MissingFacts as missing:
        if as_json:
            print(
                json.dumps(
                    {"questions": list(missing.questions.values()), "keys": list(missing.questions)}, indent=2
                )
            )
        else:
            print(f"Nothing was computed. Answer these in {args.problem}, then run it again:\n")
            for i, (key, question) in enumerate(missing.questions.items(), 1):
                print(f"{i}. {question} [{key}]")
        return 2
    except BrokenPipeError:
        return 0
    except (BadInput, OSError) as error:
        message = f"{getattr(args, 'problem', 'examples')}: {error}"
        if as_json:
            print(json.dumps({"error": message}))
        print(message, file=sys.stderr)
        return 1
    return 0


def _answer(args: argparse.Namespace) -> str:
    # The matrices here are narrow: more BLAS threads only spin, and on a busy machine they stall.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    import numpy as np

    from ch13.skill import report

    if args.report and args.report.suffix.lower() not in (".html", ".htm"):
        raise BadInput(f"--report would write a web page over {args.report}. Give a name that ends in .html.")
    # Overflow is judged from the numbers, and reported in words.
    with np.errstate(all="ignore"):
        found = import_module(f"ch13.skill.{args.command}.answer").answer(args.problem)
    if args.report:
        args.report.parent.mkdir(parents=True, exist_ok=True)
        args.report.write_text(report.as_html(found), encoding="utf-8")
    return report.as_json(found) if args.json else report.as_text(found)


def _examples(folder: Path) -> str:
    from ch13.skill.example_data import example_files

    files = {folder / name: content for name, content in example_files().items()}
    if changed := [path for path, content in files.items() if path.exists() and path.read_bytes() != content]:
        raise BadInput(f"{changed[0]} exists and differs from the example. Choose another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    for path, content in files.items():
        path.write_bytes(content)
    return "\n".join(map(str, files))
