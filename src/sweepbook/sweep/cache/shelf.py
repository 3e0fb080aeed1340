"""The results of `@shared` functions for one build: on disk where they can be, and otherwise in memory."""

from sweepbook.errors import BookError
from sweepbook.model.shared import Call
from sweepbook.sweep.cache.spies import unobserved
from sweepbook.sweep.cache.vault import Vault


class Shelf:
    def __init__(self, vault: Vault | None) -> None:
        self.vault = vault
        self._held: dict[str, bytes] = {}
        self.warnings: dict[object, BookError] = {}

    def get(self, call: Call) -> bytes | None:
        name = f"shared-{call.key}"
        if name in self._held or not self.vault:
            return self._held.get(name)
        with unobserved():
            if (entry := self.vault.read(name)) is None:
                return None
            result, notes = entry
            # Whoever uses the result depends on all that making it would have read and imported.
            self.vault.watch.merge(notes._replace(imports=dict.fromkeys(call.modules, notes.sources)))
        return bytes(result)

    def put(self, call: Call, result: bytes | None) -> None:
        if call.warning:
            self.warnings.setdefault(call.warning.where, call.warning)
            if self.vault:
                self.vault.unrepeatable.add(call.modules[0])
        if result is None:
            return
        self._held[name := f"shared-{call.key}"] = result
        if self.vault:
            with unobserved():
                self.vault.write(name, lambda: result, call.modules)
                self.save_if_due()

    def save_if_due(self) -> None:
        """Save all that waits in the vault, sweeps too, and let go of the results that are now on disk."""
        if self.vault and self.vault.due:
            for name in self.vault.save():
                self._held.pop(name, None)
