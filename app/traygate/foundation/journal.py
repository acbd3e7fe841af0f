"""Lines that must outlive a kill, on their way to a slower store.

Adding one is a single write to an open file, which the loop can afford. Waiting for a database's
thread instead would take a sixth of a turn.
"""

import os
import threading
from collections.abc import Callable
from io import FileIO
from pathlib import Path

from traygate.foundation.files import OWNER_ONLY, make_private_folder

MAX_BYTES = 32 * 2**20  # Reached only while the store cannot be written.
_BUSY_SECONDS = 5  # Another process is draining it.


class Journal:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._file: FileIO | None = None
        self._size = 0
        self._lock = threading.Lock()

    def add(self, *lines: bytes) -> None:
        with self._lock:
            file = self._open()
            if self._size < MAX_BYTES:
                # The break comes first, so that a line which was cut spoils no other.
                self._size += file.write(b"\n" + b"\n".join(lines))

    def drain(self, store: Callable[[list[bytes]], None]) -> None:
        """Lines leave only after `store` has returned, and one may be cut. This blocks."""
        with self._lock:
            if not os.fstat(self._open().fileno()).st_size:
                return
        from filelock import FileLock

        stored = 0
        with FileLock(f"{self._path}.lock", timeout=_BUSY_SECONDS, mode=OWNER_ONLY):
            while unread := self._read_or_empty(stored):
                store(unread.splitlines())
                stored += len(unread)

    def close(self) -> None:
        with self._lock:
            self._close()

    def _read_or_empty(self, start: int) -> bytes:
        with self._lock:
            file = self._open()
            file.seek(start)
            if not (unread := file.readall()):
                file.truncate(0)
                self._close()  # In case the user has deleted the file.
            return unread

    def _open(self) -> FileIO:
        if self._file is None:
            make_private_folder(self._path.parent)
            self._file = FileIO(self._path, "a+b", opener=_open_privately)
            self._size = self._file.tell()
        return self._file

    def _close(self) -> None:
        file, self._file = self._file, None
        if file:
            file.close()


def _open_privately(path: str, flags: int) -> int:
    return os.open(path, flags, OWNER_ONLY)
