"""A document, and its forms: HTML, Markdown, the terminal, charts and data files."""
