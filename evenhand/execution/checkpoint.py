"""A study's finished work, kept on disk until its result is.

SQLite makes each save whole or nothing, however the process ends.
"""

import re
import sqlite3
import threading
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from evenhand.execution.stored_values import decode, encode
from evenhand.sim.base.errors import InputError

Value = TypeVar("Value")

SUFFIX = ".unfinished"
RELEASE = "release"
# A study that ends sooner leaves nothing behind, and is simply run again.
FIRST_SAVE_SECONDS = 3.0
SAVE_SECONDS = 2.0
# The largest share of the time to spend saving. Large values are therefore saved less often.
_MOST_OF_THE_TIME = 0.02
# Larger values, such as networks, are too slow to compress. They still get zlib's checksum.
_MOST_COMPRESSED_BYTES = 200_000


def _stored(data: bytes) -> bytes:
    is_small = len(data) <= _MOST_COMPRESSED_BYTES
    return zlib.compress(data, zlib.Z_BEST_SPEED if is_small else zlib.Z_NO_COMPRESSION)


class Checkpoint:
    """Values by key, in a file. `get` finds them only if the study is `resumed`."""

    def __init__(self, path: Path, resumed: bool) -> None:
        self.path, self.resumed, self.is_on_disk = path, resumed, resumed
        self._unsaved: dict[str, bytes] = {}
        self._lock = threading.Lock()
        self._due = time.monotonic() + FIRST_SAVE_SECONDS

    def get(self, key: str) -> Any:
        return self._read(key, decode) if self.resumed else None

    def written_by(self) -> str | None:
        """The release that began the study. Its number is plain text in every release's format."""
        return self._read(RELEASE, lambda data: re.findall(rb"\d[\w.]+", data)[0].decode())

    def _read(self, key: str, parse: Callable[[bytes], Value]) -> Value | None:
        try:
            with self._lock, closing(sqlite3.connect(self.path)) as file:
                row = file.execute("SELECT value FROM work WHERE key = ?", [key]).fetchone()
            return parse(zlib.decompress(row[0])) if row else None
        except Exception as error:  # whatever its bytes make a reader raise
            raise self.damage(error) from None

    def damage(self, cause: object) -> InputError:
        return InputError(
            f"{self.path} is damaged ({cause}); run the study again, with --overwrite"
        )

    def put(self, key: str, value: object) -> None:
        """Set a key's value, for the next save. stored_values.py lists the types allowed."""
        data = encode(value)
        with self._lock:
            self._unsaved[key] = data

    def save(self) -> bool:
        """Write the unsaved values, and return whether that worked. Failure stops no study."""
        with self._lock:
            rows = ((key, _stored(data)) for key, data in self._unsaved.items())
            try:
                with closing(sqlite3.connect(self.path)) as file, file:
                    file.execute("BEGIN")
                    file.execute("CREATE TABLE IF NOT EXISTS work (key TEXT PRIMARY KEY, value)")
                    file.executemany("REPLACE INTO work VALUES (?, ?)", rows)
            except sqlite3.Error:
                if not self.is_on_disk:
                    self._remove_files()
                return False
            self._unsaved.clear()
            self.is_on_disk = True
            return True

    def _remove_files(self) -> None:
        for path in (self.path, Path(f"{self.path}-journal")):
            with suppress(OSError):
                path.unlink()

    def discard(self) -> None:
        with self._lock:
            self._remove_files()
            self.is_on_disk = False

    @contextmanager
    def saving(self, after_save: Callable[[bool], None]) -> Iterator[None]:
        """Save now and then, from another thread, and once more if the block is cut short."""
        ended, first_due = threading.Event(), self._due

        def keep_saving() -> None:
            while not ended.wait(max(0, self._due - time.monotonic())):
                before = time.thread_time()
                after_save(self.save())
                rest = (time.thread_time() - before) / _MOST_OF_THE_TIME
                self._due = time.monotonic() + max(SAVE_SECONDS, rest)

        saver = threading.Thread(target=keep_saving, name="evenhand-saver", daemon=True)
        saver.start()
        try:
            yield
        except BaseException:
            if self.is_on_disk or time.monotonic() >= first_due:
                self.save()
            raise
        finally:
            ended.set()
            saver.join()
