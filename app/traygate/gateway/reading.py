"""A request read for one kind of provider: from its chat's bookmark if it has one, else whole."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from msgspec import Raw
from msgspec.json import Decoder
from msgspec.structs import replace

from traygate.conversation.failure import Failure
from traygate.gateway.bookmarks import Bookmark, Bookmarks, Progress, Setting
from traygate.wires.body import MALFORMED, Body
from traygate.wires.codec import Wire

_ITEMS = Decoder(list[Raw])


class Reading:
    def __init__(
        self, wire: Wire[Any], fields: Mapping[str, Raw], native: bool, bookmarks: Bookmarks
    ) -> None:
        self._wire = wire
        self._bookmarks = bookmarks
        self._setting = Setting(wire.name, native, dict(fields))
        self._history = memoryview(self._setting.fields.pop(wire.history_field, b""))
        self._items: bytes | memoryview = self._history  # The part of it that was read this time.
        self.progress: Progress | None = None
        mark = bookmarks.take(self._setting, self._history)
        if not (mark and self._read_on(mark)):
            body = Body(fields, native)
            self.request = wire.read_request(body)
            self._read_history = body.read_history
            self._find_last_but_one_step(0, body.first_plain_item)

    def keep(self, progress: Progress, size: int) -> None:
        """Leave a bookmark. `progress` covers the `settled` messages of a request of `size`."""
        if self._place is None or self._read_history is None:
            return
        with suppress(RecursionError):
            items = bytes(self._items)
            start = len(items)
            for item in reversed(_ITEMS.decode(items)[self._place :]):
                start = items.rindex(item, 0, start)
            text = Raw(self._history[: start - len(items)])
            request = replace(self.request, messages=self.request.messages[: self.settled])
            self._bookmarks.keep(
                Bookmark(self._setting, text, request, self._read_history, progress, size)
            )

    def _read_on(self, mark: Bookmark) -> bool:
        items = b"[" + self._history[len(mark.text) :]
        fields = self._setting.fields | {self._wire.history_field: Raw(items)}
        body = Body(fields, self._setting.native)
        try:
            messages = mark.read_history(body)
        except (Failure, *MALFORMED):
            return False  # Reading it whole names the right place.
        if body.first_plain_item:
            return False
        earlier = mark.request
        notes = list(dict.fromkeys([*earlier.notes, *body.notes]))
        self.request = replace(earlier, messages=earlier.messages + messages, notes=notes)
        self._items, self._read_history, self.progress = items, mark.read_history, mark.progress
        self._find_last_but_one_step(len(earlier.messages), 0)
        return True

    def _find_last_but_one_step(self, first_message: int, first_item: int) -> None:
        """Clients move their cache marks and reminders, so the last messages often change."""
        self.settled = first_message  # How many messages come before the bookmark.
        self._place: int | None = None
        for index in reversed(range(first_message, len(self.request.messages))):
            place = self.request.messages[index].place
            if place is not None and place >= first_item:
                second = self._place is not None
                self.settled, self._place = index, place
                if second:
                    return
