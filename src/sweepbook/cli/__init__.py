"""The command line: arguments in, messages out. It imports the engine only once it has work for it."""

import argparse
import io
import os
import sys
from collections.abc import Sequence

from sweepbook.cli import build, diff, export, new, serve
from sweepbook.errors import BookError, UsageError
from sweepbook.sweep.workers.threads import VARIABLES

COMMANDS = {
    "new": (new, "start a book"),
    "serve": (serve, "preview a book in the browser, rebuilding it as you write"),
    "build": (build, "sweep a book and write its site"),
    "diff": (diff, "compare a fresh sweep with the approved tables"),
    "export": (export, "write figures, an EPUB or a PDF"),
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    parser = argparse.ArgumentParser(
        prog="sweepbook", description="Interactive textbooks from numpy and Markdown."
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, (module, summary) in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    args = parser.parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # Models run with one thread anyway, and said before numpy loads this saves starting the others.
    if "numpy" not in sys.modules:
        os.environ.update(dict.fromkeys(VARIABLES, "1"))
    try:
        return int(args.run(args))
    except BookError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return 130
