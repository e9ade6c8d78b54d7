"""A designer's own sheet of cards, or of any components, as a table of the rules.

source     what `[sheets]` in components.toml says
columns    which headings there are, and what each column holds
entries    which rows make each entry, and its name
reading    the game's own sheet, and other drafts of it
writing    a copy of a sheet with other values
"""
