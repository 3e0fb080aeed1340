"""Compiled templates, since compiling them is a quarter of a warm build.

The engine's own are kept beside its bytecode, as trusted as that is. A book's are kept only in memory,
because nothing in a book's cache may be code.
"""

import sys
from contextlib import suppress
from pathlib import Path
from types import CodeType

import jinja2
from jinja2.bccache import Bucket

HERE = Path(__file__).parent
TEMPLATES = HERE.parent / "templates"


class _Compiled(jinja2.FileSystemBytecodeCache):
    def __init__(self) -> None:
        # The environment's options, in templating.py, shape the code too.
        edition = f"{jinja2.__version__}-{(HERE / 'templating.py').stat().st_mtime_ns}"
        super().__init__(str(HERE / "__pycache__"), f"template-%s-{edition}.bin")
        self.codes: dict[tuple[str, str], CodeType | None] = {}
        self.ours: set[str] = set()

    def get_cache_key(self, name: str, filename: str | None = None) -> str:
        key = super().get_cache_key(name, filename)
        if filename and Path(filename).is_relative_to(TEMPLATES):
            self.ours.add(key)
        return key

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.code = self.codes.get((bucket.key, bucket.checksum))
        if bucket.code is None and bucket.key in self.ours:
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        self.codes[bucket.key, bucket.checksum] = bucket.code
        if bucket.key in self.ours and not sys.dont_write_bytecode:
            with suppress(OSError):
                super().dump_bytecode(bucket)


COMPILED = _Compiled()
