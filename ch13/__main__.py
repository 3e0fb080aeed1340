"""`python -m ch13`: the chapter skill."""

from ch13.skill.cli import main

raise SystemExit(main())
