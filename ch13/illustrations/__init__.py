"""The eight illustrations, a module each: controls, panels, values and claims. Their prose is in content/."""
