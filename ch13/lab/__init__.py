"""The lab: networks that are trained with JAX when the book is built. `illustrations/` shows their runs."""
