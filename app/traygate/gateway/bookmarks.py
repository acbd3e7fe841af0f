"""How far recent chats have been translated.

An agent sends its whole history on every turn. If a request has the same bytes as the last one up
to a bookmark, only the steps after it are translated. The result is the same either way.
"""

import asyncio
import time
from collections.abc import Sequence

from msgspec import Raw, Struct

from traygate.conversation.request import Request
from traygate.providers.exchange import Earlier
from traygate.wires.body import HistoryReader

KEEP_SECONDS = 60
MAX_CHATS = 16
MAX_BYTES = 4 * 2**20  # Of requests. The latest chat is kept alone up to the next limit.
MAX_LATEST_BYTES = 32 * 2**20


class Setting(Struct, frozen=True):
    """All that a request says besides its history."""

    wire: str
    native: bool
    fields: dict[str, Raw]


class Progress(Struct, frozen=True):
    """The first `count` messages of a chat, as one provider gets them."""

    made_for: object
    count: int
    lead: Sequence[str]  # Of their `Trail`.
    earlier: Earlier


class Bookmark(Struct, frozen=True):
    setting: Setting
    text: Raw  # The history's JSON, up to the start of a step.
    request: Request  # With the messages of that text.
    read_history: HistoryReader
    progress: Progress
    size: int


class Bookmarks:
    def __init__(self) -> None:
        self._kept: list[tuple[float, Bookmark]] = []  # Oldest first, with when each is dropped.
        self._timer: asyncio.TimerHandle | None = None

    def take(self, setting: Setting, history: memoryview) -> Bookmark | None:
        """It is the caller's alone from now on, since reading on may change its tools."""
        for index in reversed(range(len(self._kept))):
            _, mark = self._kept[index]
            if Raw(history[: len(mark.text)]) == mark.text and setting == mark.setting:
                del self._kept[index]
                return mark
        return None

    def keep(self, mark: Bookmark) -> None:
        if mark.size > MAX_LATEST_BYTES:
            return
        kept = self._kept
        while kept and (
            len(kept) >= MAX_CHATS or sum(other.size for _, other in kept) + mark.size > MAX_BYTES
        ):
            del kept[0]
        kept.append((time.monotonic() + KEEP_SECONDS, mark))
        if self._timer is None:
            self._drop_old()

    def _drop_old(self) -> None:
        now, self._timer = time.monotonic(), None
        self._kept = [(until, mark) for until, mark in self._kept if until > now]
        if self._kept:
            self._timer = asyncio.get_running_loop().call_later(
                self._kept[0][0] - now, self._drop_old
            )
