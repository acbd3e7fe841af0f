"""How far recent chats have been translated.

An agent sends its whole history on every turn. If a request has the same bytes as the last one but
for the steps after a bookmark, only those are translated. The result is the same either way.
"""

import asyncio
import time
from collections.abc import Sequence
from typing import Any

from msgspec import Raw, Struct

from traygate.conversation.request import Request
from traygate.providers.preparing import Groundwork
from traygate.wires.body import HistoryReader
from traygate.wires.codec import Addressed, Wire

KEEP_SECONDS = 60
MAX_CHATS = 8
MAX_BYTES = 2 * 2**20  # Of requests. The latest chat is kept alone up to the next limit.
MAX_LATEST_BYTES = 32 * 2**20


class Setting(Struct, frozen=True):
    """Where a request was posted, and its fields, which are not yet read."""

    posted_to: object
    address: Addressed
    shape: Wire[Any]  # The wire that its body is in.
    fields: dict[str, Raw]


class Progress(Struct, frozen=True):
    """The first `count` messages of a chat, as one provider gets them."""

    made_for: object
    count: int
    lead: Sequence[str]  # Of their `Trail`.
    ground: Groundwork


class Bookmark(Struct, frozen=True):
    before: memoryview  # The request's bytes up to the start of a step,
    after: bytes  # and from the end of its history.
    setting: Setting
    native: bool
    request: Request  # With the messages before that step.
    read_history: HistoryReader
    progress: Progress


class Bookmarks:
    def __init__(self) -> None:
        self._kept: list[tuple[float, Bookmark]] = []  # Oldest first, with when each is dropped.
        self._timer: asyncio.TimerHandle | None = None

    def take(self, posted_to: object, data: bytes) -> Bookmark | None:
        """It is the caller's alone from now on, since reading on may change its tools."""
        for index in reversed(range(len(self._kept))):
            _, mark = self._kept[index]
            fits = data.startswith(mark.before) and data.endswith(mark.after, len(mark.before))
            if fits and mark.setting.posted_to == posted_to:
                del self._kept[index]
                return mark
        return None

    def keep(self, mark: Bookmark) -> None:
        if len(mark.before) > MAX_LATEST_BYTES:
            return
        kept = self._kept
        kept.append((time.monotonic() + KEEP_SECONDS, mark))
        while len(kept) > 1 and (
            len(kept) > MAX_CHATS or sum(len(each.before) for _, each in kept) > MAX_BYTES
        ):
            del kept[0]
        if self._timer is None:
            self._drop_old()

    def _drop_old(self) -> None:
        now, self._timer = time.monotonic(), None
        self._kept = [(until, mark) for until, mark in self._kept if until > now]
        if self._kept:
            self._timer = asyncio.get_running_loop().call_later(
                self._kept[0][0] - now, self._drop_old
            )
