"""The skill as a zip that runs by itself. The site's build imports this, so it needs no other library."""

import zipfile
from pathlib import Path

from ch13.skill import NAME
from ch13.skill.example_data import example_files

_MATHS = ("__init__", "darcy", "fourier", "heat", "residuals", "sparse")


def write_zip(path: Path) -> None:
    """Write one folder of the skill's name. The same sources give the same bytes."""
    skill = Path(__file__).parent
    chapter = skill.parent
    runner = skill / "scripts" / "run.py"
    code = {chapter / "__init__.py", *(chapter / "maths" / f"{name}.py" for name in _MATHS)}
    code |= {*skill.rglob("*.py"), *skill.glob("templates/report.*"), *skill.glob("examples/*.toml")}
    files = {"SKILL.md": (skill / "SKILL.md").read_bytes(), "scripts/run.py": runner.read_bytes()}
    files |= {f"examples/{name}": content for name, content in example_files().items()}
    for source in code - {runner, skill / "package.py"}:
        files[f"scripts/{source.relative_to(chapter.parent).as_posix()}"] = source.read_bytes()
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in sorted(files.items()):
            entry = zipfile.ZipInfo(f"{NAME}/{name}")
            entry.create_system, entry.external_attr = 3, 0o100644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
