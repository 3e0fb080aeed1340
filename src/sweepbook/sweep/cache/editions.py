"""The fingerprint of the software, for the preview."""

from sweepbook.sweep.cache.fingerprints import software_fingerprint as edition

__all__ = ["edition"]
