"""Chapter 13: its mathematics, its illustrations and its skill."""
