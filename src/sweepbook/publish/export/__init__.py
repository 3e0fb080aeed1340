"""Figure files, the EPUB and the PDF, each from the same swept book as the site."""
