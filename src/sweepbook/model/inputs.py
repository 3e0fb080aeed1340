"""`depends_on`, by which an author names the inputs that a build cannot see a model use."""

import os
import sys
from collections.abc import Iterable

EVENT = "sweepbook.depends_on"
"""The audit event that carries a declaration to the build. Outside a build nobody listens."""


def depends_on(*paths: str | os.PathLike[str], variables: Iterable[str] = ()) -> None:
    """Declare every file, folder and environment variable that this module uses where a build cannot see.

    That is through another program, the network or compiled code. Its results are then kept between builds.
    """
    names = [variables] if isinstance(variables, str) else list(variables)
    sys.audit(EVENT, [os.fspath(path) for path in paths], names)
