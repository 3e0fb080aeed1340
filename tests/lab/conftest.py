import subprocess
import sys

import pytest
from support import ROOT


@pytest.fixture(scope="session")
def lab_site(tmp_path_factory):
    """The lab's edition. It trains the networks, unless the book's cache holds them."""
    pytest.importorskip("optax")
    out = tmp_path_factory.mktemp("lab") / "site"
    subprocess.run([sys.executable, ROOT / "build.py", "--profile", "lab", "--out", out], check=True)
    return out
