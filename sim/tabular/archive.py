"""Unpack an xlsx file within limits, and drop the empty cells that formatting leaves behind."""

import io
import re
import zipfile
from pathlib import Path

from evenhand.sim.base.errors import InputError

MAX_UNPACKED_BYTES = 100_000_000
MAX_CONTENT_BYTES = 10_000_000

_XML_SUFFIXES = (".xml", ".rels")
# Only elements that state their own position can go without shifting the next ones.
_EMPTY = rb'<((?:\w+:)?%b)(?=[^<>]*? r=")\s[^<>]*+(?:(?<=/)>|>\s*+</\1>)'
_EMPTY_CELL, _EMPTY_ROW = re.compile(_EMPTY % b"c"), re.compile(_EMPTY % b"row")


def unpack(path: Path, data: bytes) -> dict[str, bytes]:
    """The XML parts by name. Formatted empty rows would take openpyxl many seconds to parse."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = [one for one in archive.infolist() if one.filename.endswith(_XML_SUFFIXES)]
        if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
            raise _too_large(path, MAX_UNPACKED_BYTES, "once unpacked")
        parts = {member.filename: _slimmed(archive, member) for member in members}
    if sum(map(len, parts.values())) > MAX_CONTENT_BYTES:
        raise _too_large(path, MAX_CONTENT_BYTES, "once unpacked, empty cells aside")
    return parts


def repack(parts: dict[str, bytes]) -> io.BytesIO:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return packed


def _slimmed(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    with archive.open(member) as file:
        xml = file.read(member.file_size)  # no further, should the stated size be false
    return _EMPTY_ROW.sub(b"", _EMPTY_CELL.sub(b"", xml))


def _too_large(path: Path, limit: int, when: str) -> InputError:
    return InputError(f"{path}: larger than the limit of {limit / 1e6:g} MB {when}")
