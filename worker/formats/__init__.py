"""File formats. Each is one function that rewrites a file's text and nothing else in it."""
