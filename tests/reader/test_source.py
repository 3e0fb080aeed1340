import html
import re

import pytest
from support import files_of, write_files

from sweepbook import build

MODELS = '''
"""Not for readers: PRIVATE."""
import numpy as np
import lab.rules
from lab import settings
from lab.rules import doubled as twice
from sweepbook import Slider, View, illustration

# Two lengths.
LOW, HIGH = 1, 2
TABLE = {}
TABLE["a"] = 3
unused = "PRIVATE"

@illustration("shown", n=Slider(LOW, 3))
def shown(n):
    unused = hidden = twice(n) + lab.rules.halved(HIGH) + TABLE["a"] + len(settings.TOKEN)
    return View(values={"v": unused + hidden})

@illustration("hidden", n=Slider(1, 3))
def hidden(n):
    return View(values={"v": n + len("PRIVATE")})

if __name__ == "__main__":
    LOW = "PRIVATE"
'''
RULES = """
from .settings import TOKEN

def doubled(n):
    return _sum(n, n) + 0 * len(TOKEN)

def _sum(a, b):
    return a + b  # </script> é

def halved(n):
    return n / 2

def other():
    return "PRIVATE"
"""


def published(root, setting, shown, hidden, rules=RULES):
    """All the text in a site's pages and scripts."""
    blocks = [("shown", shown), ("hidden", hidden)]
    page = "".join(
        f"/// illustration | models:{name}\n    {code}\n\nIt is {{{{ v }}}}.\n///\n" for name, code in blocks
    )
    files = {
        "lab/__init__.py": "",
        "lab/rules.py": rules,
        "lab/settings.py": 'TOKEN = "PRIVATE"',
        "content/index.md": page,
        "pyproject.toml": f"[tool.sweepbook]\n{setting}",
    }
    write_files(root, files)
    (root / "models.py").write_text(MODELS, encoding="utf-8-sig", newline="\r\n")
    site = files_of(build(root).out)
    text = "".join(content.decode() for name, content in site.items() if name.endswith((".js", ".html")))
    return html.unescape(re.sub(r"\\u003c/?span.*?>", "", text))


@pytest.mark.parametrize(
    ("setting", "shown", "hidden"), [("", "code: Yes", ""), ("show_code = true", "", "code: false")]
)
def test_the_source_is_what_the_function_uses_and_no_more(tmp_path, setting, shown, hidden):
    text = published(tmp_path, setting, shown, hidden)
    for line in ("# Two lengths.", "LOW, HIGH = 1, 2", "] = 3", "def shown(n)", "lab/rules.py", "def halved"):
        assert line in text
    assert "return a + b  # </script> é" in text
    assert "PRIVATE" not in text
    assert str(tmp_path) not in text


def test_by_default_no_source_is_published(tmp_path):
    text = published(tmp_path, "", "", "")
    assert "def shown" not in text
    assert "download.code" not in text


def test_the_source_follows_an_edit_to_a_helper(tmp_path):
    published(tmp_path, "", "code: true", "")
    assert "return b + a" in published(tmp_path, "", "code: true", "", RULES.replace("a + b", "b + a"))
