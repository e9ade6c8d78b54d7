"""Command lines for the user to paste into a shell."""

import re
import shlex
import subprocess
import sys

IS_WINDOWS = sys.platform == "win32"
_PLAIN_ON_WINDOWS = re.compile(r"[\w.:=/\\+-]+")


def shell_word(word: object) -> str:
    """Quote a word if it needs it. Windows gets double quotes, which both its shells know."""
    text = str(word)
    if not IS_WINDOWS:
        return shlex.quote(text)
    if _PLAIN_ON_WINDOWS.fullmatch(text):
        return text
    # list2cmdline quotes only a word with a space in it, so one is added and then taken out.
    return '"' + subprocess.list2cmdline([f" {text}"])[2:]


def stored_words(command: str, place: object, game_folder: str | None) -> list[str]:
    """The words of a command on a run or a saved game. An author's game needs its folder too."""
    return ["evenhand", command, str(place), *(["--game", game_folder] if game_folder else [])]


def resume_line(place: object, game_folder: str | None = None, command: str = "resume") -> str:
    return " ".join(map(shell_word, stored_words(command, place, game_folder)))
