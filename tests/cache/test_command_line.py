"""The cache and the workers as an author meets them."""

import subprocess

import pytest
from support import files_of, heat_book

from sweepbook import BookError, build

MAIN = "import sys; from sweepbook.cli import main; sys.exit(main())"


def test_the_site_is_the_same_cold_warm_and_from_workers(book):
    heat_book(book.root)
    sites = []
    for number, flags in enumerate([["--no-cache"], ["--jobs", "2"], []]):
        out = book.root / f"out{number}"
        process = book.launch("-c", MAIN, "build", book.root, "--out", out, *flags, stdout=subprocess.DEVNULL)
        assert process.wait() == 0
        sites.append(files_of(out))
    assert sites[0] == sites[1] == sites[2]


def test_a_strict_build_refuses_a_model_that_is_not_repeatable(book):
    book.model("a", "y = np.random.default_rng().random()")
    book.write("content/index.md", "# A\n\n/// illustration | a:model\n{{ y }}\n///\n")
    with pytest.raises(BookError, match="'a' is not repeatable"):
        build(book.root, strict=True)
