"""Reading the files that people save."""

import codecs
import re
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any

from evenhand.sim.base.errors import InputError, nearest
from evenhand.sim.base.inputs import contents_of

MAX_FILE_BYTES = 2_000_000

_CODE_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    def read() -> bytes:
        with path.open("rb") as file:
            return file.read(limit + 1)

    try:
        data = contents_of(path, read)
    except FileNotFoundError:
        raise InputError(f"{path}: no such file{similar_path(path)}") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror})") from None
    if len(data) > limit:
        raise InputError(f"{path}: larger than the limit of {limit / 1e6:g} MB")
    return data


def similar_path(path: Path) -> str:
    """A hint that names a like-spelled neighbour of a missing path, if there is one."""
    try:
        guess = nearest(path.name, (other.name for other in path.parent.iterdir()), cutoff=0.7)
    except OSError:
        return ""
    return f"; did you mean {path.with_name(guess)}?" if guess else ""


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    """Text in UTF-8, UTF-16 or Windows-1252, with any line ends."""
    data = read_bytes(path, limit)
    encodings = [name for mark, name in _MARKS if data.startswith(mark)][:1]
    if not encodings and b"\0" in data[:2]:
        encodings = ["utf-16-be" if data[0] == 0 else "utf-16-le"]
    for encoding in encodings or ["utf-8", "cp1252"]:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    raise InputError(f"{path}: not a text file; save it as UTF-8")


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        with suppress(tomllib.TOMLDecodeError):
            return tomllib.loads(text)
        # Text copied from a web page or a chat brings no-break spaces and code fences.
        return tomllib.loads(_CODE_FENCE.sub("", text).replace("\xa0", " "))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not valid TOML: {error}") from None
