"""An operator applied to a function, and what a denser grid can and cannot change."""
