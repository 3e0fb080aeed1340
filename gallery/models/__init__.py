"""The models of the gallery, one module to a chapter."""
