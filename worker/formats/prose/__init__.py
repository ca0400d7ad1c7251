"""Documents: text, Markdown, HTML and Word."""
