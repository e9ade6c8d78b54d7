"""Turn findings into words, tables and charts. Nothing here estimates or decides.

Each command has a module or a folder of its name, which returns a `Document`. What several of them
say alike is in `common`, and `render` writes a document for the terminal, as HTML or as Markdown.
"""
