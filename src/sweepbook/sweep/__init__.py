"""Running a model in every state, and what is kept of it: columns, tables, the diff and the cache."""
