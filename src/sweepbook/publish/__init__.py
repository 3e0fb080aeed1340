"""Writing a swept book out: the site, the EPUB, the PDF and figure files."""
