"""A sparse law from a trajectory, tested on data that the fit never saw."""
