"""Progress and time left, on standard error, once a sweep has proved slow."""

import sys
import time
from typing import Any

QUIET_SECONDS = 2.0
LOG_SECONDS = 10.0
_BAR = "Sweeping {desc}: {percentage:3.0f}% {bar} {n:,}/{total:,} states, {remaining} left"


class Progress:
    """A terminal gets a bar that clears itself. A log gets a line now and then."""

    def __init__(self) -> None:
        self.total = self._done = 0
        self._name = ""
        self._bar: Any = None
        self._first = (0, 0.0)
        self._due = time.monotonic() + QUIET_SECONDS

    def advance(self, name: str, states: int, is_first: bool = False) -> None:
        self._name, self._done = name, self._done + states
        if is_first or not self._first[0]:
            # An illustration's first state pays for imports and shared work, so the pace counts from it.
            self._first = (self._done, time.monotonic())

    def show(self) -> None:
        now = time.monotonic()
        if now < self._due or not 0 < self._done < self.total or not sys.stderr:
            return
        from tqdm import tqdm

        if not sys.stderr.isatty():
            done, since = self._first
            share = f"{100 * self._done // self.total}%, {self._done:,}/{self.total:,} states"
            if self._done > done:
                left = (self.total - self._done) * (now - since) / (self._done - done)
                share += f", {tqdm.format_interval(left)} left"
            self.say(f"Sweeping {self._name}: {share}")
            self._due = now + max(LOG_SECONDS, (now - since) / 10)
            return
        if self._bar is None:
            # Its monitor is a thread, and a process with threads cannot be forked.
            bar = type("Bar", (tqdm,), {"monitor_interval": 0})
            self._bar = bar(
                desc=self._name, total=self.total, initial=self._done, bar_format=_BAR, leave=False
            )
        self._bar.set_description_str(self._name, refresh=False)
        self._bar.update(self._done - self._bar.n)

    def say(self, line: str) -> None:
        if self._bar is not None:
            self._bar.clear()
        print(line, file=sys.stderr, flush=True)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
