"""The live preview: it watches a book, rebuilds it in a fresh process, and serves it from memory."""
