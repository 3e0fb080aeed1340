"""Build this book into site/. Further arguments are those of `sweepbook build`."""

import sys
from pathlib import Path

from sweepbook.cli import main

if __name__ == "__main__":
    raise SystemExit(main(["build", str(Path(__file__).parent), "--strict", *sys.argv[1:]]))
