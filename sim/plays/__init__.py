"""Read logs of real plays. docs/reference/real-plays.md describes the formats.

Any free text in a log may be somebody's name, so messages give its place and never quote it.
"""
