"""Where this copy of Sweepbook came from, as a requirement that another machine can install."""

import json
from importlib.metadata import distributions
from urllib.parse import quote, urlsplit

_REMOTE = ("https", "http", "ssh", "git")
_THIS_MACHINE = (None, "localhost", "127.0.0.1", "::1")


def requirement_from(record: str) -> str:
    """The requirement that a PEP 610 record gives, or "" if it names no remote git repository."""
    origin = json.loads(record)
    url, version = urlsplit(origin["url"].removeprefix("git+")), origin.get("vcs_info", {})
    if version.get("vcs") != "git" or url.scheme not in _REMOTE or url.hostname in _THIS_MACHINE:
        return ""
    # Any other user name may be a token, and so may a query.
    user = "git@" if (url.scheme, url.username) == ("ssh", "git") else ""
    address = f"{url.scheme}://{user}{url.netloc.rpartition('@')[2]}{quote(url.path, safe='/%~')}"
    folder = f"#subdirectory={quote(origin['subdirectory'])}" if origin.get("subdirectory") else ""
    return f"sweepbook @ git+{address}@{version['commit_id']}{folder}"


def own_requirement() -> str:
    """Never the bare name, which a package index would answer with somebody else's package."""
    record = next((found.read_text("direct_url.json") for found in distributions(name="sweepbook")), None)
    return requirement_from(record) if record else ""
