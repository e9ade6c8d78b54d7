"""Reading the files that people save."""

import errno
import json
import os
import re
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any

import chardet

from evenhand.sim.base.errors import InputError, nearest

MAX_FILE_BYTES = 2_000_000
MAX_VALUES = 50_000
MAX_KEY_PARTS = 20

# What editors and spreadsheets save. "-sig" and the plain UTF-16 and UTF-32 have a byte-order mark.
_ENCODINGS = "utf-8 utf-8-sig cp1252 utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be"
_CODE_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
_COMMENT = re.compile(r"^[ \t]*#.*", re.MULTILINE)
_KEY_PART = r"""\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
# Checked before parsing: a key takes time and memory quadratic in its parts, and Python refuses
# to print a huge number.
_EXCESSES = {
    f"a key has more than the limit of {MAX_KEY_PARTS} parts": re.compile(
        f"(?:{_KEY_PART}){{{MAX_KEY_PARTS}}}"
    ),
    "a number has more than the limit of 500 digits": re.compile(r"[=,\[]\s*+[+-]?\d\w{500}"),
}


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    too_large = InputError(f"{path}: larger than the limit of {limit / 1e6:g} MB")
    try:
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size or limit  # a pipe states none
            if size > limit:
                raise too_large
            data = file.read(size + 1)
    except OSError as error:
        if error.errno in (errno.ENOENT, errno.EINVAL):  # Windows gives the second for `*` or `?`
            raise InputError(f"{path}: no such file{similar_path(path)}") from None
        raise InputError(f"{path}: cannot be read ({error.strerror})") from None
    if len(data) > limit:
        raise too_large
    return data


def similar_path(path: Path) -> str:
    """The end of a message on a missing path: a similar name in its folder, if there is one."""
    try:
        guess = nearest(path.name, (other.name for other in path.parent.iterdir()))
    except OSError:
        return ""
    return f"; did you mean {path.with_name(guess)}?" if guess else ""


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    """Read a text file in any usual encoding, and normalize its line ends."""
    data = read_bytes(path, limit)
    found = chardet.detect(data, include_encodings=_ENCODINGS.split(), max_bytes=limit)
    with suppress(UnicodeError):
        if found["encoding"] and "\0" not in (text := data.decode(found["encoding"])):
            return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    raise InputError(f"{path}: not a text file; save it as UTF-8")


def parse_toml(text: str) -> dict[str, Any]:
    """Parse TOML within our limits, or raise ValueError. tomlkit would take ten times as long."""
    for excess, pattern in _EXCESSES.items():
        if pattern.search(text):
            raise ValueError(excess)
    code = _COMMENT.sub("", text)
    if sum(code.count(mark) for mark in "=,[") > MAX_VALUES:
        raise ValueError(f"more than the limit of {MAX_VALUES:,} keys and values")
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise ValueError("brackets are nested too deeply") from None


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        with suppress(tomllib.TOMLDecodeError):
            return parse_toml(text)
        # Text copied from a web page or a chat brings no-break spaces and code fences.
        return parse_toml(_CODE_FENCE.sub("", text).replace("\xa0", " "))
    except ValueError as error:
        raise InputError(f"{path}: not valid TOML: {error}") from None


def read_json(path: Path) -> Any:
    """Read JSON that we wrote, and that an editor or a formatter may have saved since."""
    text = read_text(path)
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        cause = error if isinstance(error, json.JSONDecodeError) else "it cannot be read"
        raise InputError(f"{path} is damaged ({cause})") from None


def file_title(path: Path) -> str:
    """A file's name without its suffix, with "?" for any byte of it that is not valid text."""
    return path.stem.encode(errors="replace").decode()
