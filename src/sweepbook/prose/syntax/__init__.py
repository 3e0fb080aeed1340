"""Markdown to a tree of nodes, each of which knows its line."""
