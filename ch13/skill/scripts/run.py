# /// script
# requires-python = ">=3.11"
# dependencies = [
#     "jinja2>=3.1", "matplotlib>=3.10", "numpy>=2", "pint>=0.24", "python-dateutil>=2.9", "scipy>=1.13",
# ]
# ///
"""Run the skill from its unpacked zip, where the package lies beside this file."""

from ch13.skill.cli import main

raise SystemExit(main())
