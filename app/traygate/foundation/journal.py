"""Lines that must outlive a kill, on their way to a slower store.

Adding one is a single write to an open file, which the loop can afford. Waiting for a database's
thread instead would take a sixth of a turn.
"""

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from io import FileIO
from pathlib import Path

from traygate.foundation.files import OWNER_ONLY, make_private_folder

MAX_BYTES = 32 * 2**20  # Reached only while the store cannot be written.


class Journal:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._file: FileIO | None = None
        self._size = 0
        self._adding = threading.Lock()

    def add(self, line: bytes) -> None:
        with self._adding:
            if self._file is None:
                make_private_folder(self._path.parent)
                self._file = FileIO(self._path, "ab", opener=_open_privately)
                self._size = self._file.tell()
            if self._size < MAX_BYTES:
                # The break comes first, so that a line which was cut spoils no other.
                self._size += self._file.write(b"\n" + line)

    def drain(self, store: Callable[[list[bytes]], None]) -> None:
        """From any thread. Lines leave only after `store` has returned, and one may be cut."""
        with suppress(FileNotFoundError), self._path.open("r+b") as file:
            while True:
                with self._adding:
                    unread = os.fstat(file.fileno()).st_size - file.tell()
                    if unread <= 0:
                        self._size = file.truncate(0)
                        return
                store(file.read(unread).splitlines())

    def close(self) -> None:
        with self._adding:
            file, self._file = self._file, None
        if file:
            file.close()


def _open_privately(path: str, flags: int) -> int:
    return os.open(path, flags, OWNER_ONLY)
