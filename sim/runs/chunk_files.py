"""A chunk's tables as Parquet. Files travel as bytes, so that workers need no disk."""

import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from evenhand.sim.base.errors import InputError
from evenhand.sim.runs.logs import OFFER, Columns, Vocabularies

# The metadata key that says which games of which run a file holds.
_STAMP = "evenhand"
# Parquet's own checksums leave out headers and the footer. Ours follows these words in the footer.
_CHECKSUM, _CRC_PREFIX, _BLANK_CRC = b"checksum", b"whole file crc32 ", b"00000000"
_BATCH_ROWS = 1 << 20
_UNREADABLE = (OSError, ValueError, LookupError, pa.ArrowException)


class LostChunk(InputError):
    """A file that is missing or damaged, and so can be played again with nothing to lose."""


def _field(name: str, values: NDArray[Any], names: Vocabularies) -> tuple[Any, Any]:
    """A column's Arrow field and array, with its values not copied."""
    nullable = name.startswith(OFFER)
    if name in names:
        present = np.packbits(values < len(names[name]), bitorder="little") if nullable else None
        buffers = [
            part if part is None else pa.py_buffer(part)
            for part in (present, np.ascontiguousarray(values))
        ]
        codes = pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)
        array = pa.DictionaryArray.from_arrays(
            codes, pa.array(names[name], pa.string()), safe=False
        )
    else:
        array = pa.array(values)
    return pa.field(name, array.type, nullable), array


def _with_checksum(data: bytes) -> bytes:
    """The file with a CRC of all its other bytes filled in, if its footer has a place for one."""
    before, words, after = data.rpartition(_CRC_PREFIX)
    if not words:
        return data
    rest = after[len(_BLANK_CRC) :]
    return before + words + b"%08x" % zlib.crc32(rest, zlib.crc32(before)) + rest


def encoded(columns: Columns, names: Vocabularies, stamp: str) -> bytes:
    """One table as a file. Names are stored as codes and integers as deltas, for speed."""
    fields, arrays = zip(*(_field(*column, names) for column in columns.items()), strict=True)
    table, file = pa.Table.from_arrays(arrays, schema=pa.schema(fields)), pa.BufferOutputStream()
    whole = [field.name for field in fields if pa.types.is_integer(field.type)]
    with pq.ParquetWriter(
        file,
        table.schema,
        use_dictionary=[
            field.name
            for field in fields
            if field.name in names or pa.types.is_floating(field.type)
        ],
        column_encoding=dict.fromkeys(whole, "DELTA_BINARY_PACKED"),
        compression="zstd",
        compression_level=1,
        write_batch_size=_BATCH_ROWS,
        write_statistics=["game"],
        write_page_checksum=True,
        store_schema=False,  # or readers would take the names for categories
    ) as writer:
        writer.write_table(table)
        writer.add_key_value_metadata({_STAMP: stamp, _CHECKSUM: _CRC_PREFIX + _BLANK_CRC})
    return _with_checksum(bytes(file.getvalue()))


def _values(column: Any, names: Sequence[str] | None) -> NDArray[Any]:
    """An Arrow column as an array. Names become codes, as `Columns` has them."""
    if names is None:
        return np.asarray(column)
    column = column.unify_dictionaries().combine_chunks()
    own = [*map(names.index, column.dictionary.to_pylist()), len(names)]
    return np.array(own, np.uint32).take(np.asarray(column.indices.fill_null(len(own) - 1)))


class ChunkFile(NamedTuple):
    """A place in a run folder, and the stamp of the file that belongs there."""

    path: Path
    stamp: str
    # What to tell the user if the file is lost.
    remedy: str

    def _lost(self, missing: bool) -> LostChunk:
        how = "missing from the run" if missing else "damaged or cut short"
        return LostChunk(f"{self.path} is {how}; {self.remedy}")

    def footer(self, data: bytes | None = None) -> Any:
        """The Parquet metadata, checked: of `data`, or else of the file on disk."""
        try:
            footer = pq.read_metadata(self.path if data is None else pa.BufferReader(data))
        except _UNREADABLE as error:
            raise self._lost(isinstance(error, FileNotFoundError)) from None
        if (footer.metadata or {}).get(_STAMP.encode()) != self.stamp.encode():
            raise InputError(f"{self.path} does not belong here: it holds other games")
        return footer

    def fetch(self) -> bytes | None:
        try:
            return self.path.read_bytes()
        except FileNotFoundError:
            return None

    def decoded(self, data: bytes | None, names: Vocabularies) -> Columns:
        """The columns in what `fetch` gave, on any machine."""
        if data is None or data != _with_checksum(data):
            raise self._lost(missing=data is None)
        footer = self.footer(data)
        if _CHECKSUM in footer.metadata and _CRC_PREFIX not in data:
            raise self._lost(missing=False)
        try:
            table = pq.ParquetFile(
                pa.BufferReader(data),
                metadata=footer,
                read_dictionary=[name for name in footer.schema.names if name in names],
                page_checksum_verification=True,
            ).read(use_threads=False)
            return {name: _values(table[name], names.get(name)) for name in table.column_names}
        except _UNREADABLE:
            raise self._lost(missing=False) from None
