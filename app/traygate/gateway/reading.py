"""A request read for one kind of provider: whole, or on from its chat's bookmark."""

from contextlib import suppress
from typing import Self

from msgspec import Raw
from msgspec.json import Decoder
from msgspec.structs import replace

from traygate.conversation.failure import Failure
from traygate.conversation.request import Request
from traygate.gateway.bookmarks import Bookmark, Progress, Setting
from traygate.wires.body import MALFORMED, Body

_ITEMS = Decoder(list[Raw])
_TELLING_BYTES = 256


class Reading:
    def __init__(
        self, data: bytes, setting: Setting, request: Request, body: Body, mark: Bookmark | None
    ) -> None:
        """`body` is what was read this time."""
        self.request = request
        self.progress = mark.progress if mark else None
        self._data, self._setting, self._body, self._mark = data, setting, body, mark
        first = len(mark.request.messages) if mark else 0
        # Clients move their cache marks and reminders, so a bookmark stays two steps behind.
        steps: list[tuple[int, int | None]] = [
            (index, message.place)
            for index, message in enumerate(request.messages[first:], first)
            if message.place is not None and message.place >= body.first_plain_item
        ]
        # How many messages, and how many of the items just read, come before the next bookmark.
        self.settled, self._place = steps[-2:][0] if steps else (first, None)

    @classmethod
    def whole(cls, data: bytes, setting: Setting, native: bool) -> Self:
        body = Body(setting.fields, native)
        return cls(data, setting, setting.shape.read_request(body), body, None)

    @classmethod
    def on_from(cls, mark: Bookmark, data: bytes) -> Self | None:
        """None if the rest is not just more steps. Reading it whole then names any fault."""
        items = Raw(b"[" + data[len(mark.before) : len(data) - len(mark.after)])
        fields = mark.setting.fields | {mark.setting.shape.history_field: items}
        body = Body(fields, mark.native)
        try:
            messages = body.take_history(mark.read_history)
        except (Failure, *MALFORMED):
            return None
        if body.first_plain_item or not messages:
            return None
        earlier = mark.request
        notes = list(dict.fromkeys([*earlier.notes, *body.notes]))
        request = replace(earlier, messages=earlier.messages + messages, notes=notes)
        return cls(data, replace(mark.setting, fields=fields), request, body, mark)

    def bookmark(self, progress: Progress) -> Bookmark | None:
        """`progress` covers the `settled` messages."""
        data, setting, read_history = self._data, self._setting, self._body.read_history
        if self._place is None or read_history is None:
            return None
        items = setting.fields[setting.shape.history_field]
        end = len(data) - len(self._mark.after) if self._mark else _end_of(items, data)
        if end is None:
            return None
        start = end
        with suppress(RecursionError):
            for item in reversed(_ITEMS.decode(items)[self._place :]):
                start = data.rindex(item, 0, start)
            request = replace(self.request, messages=self.request.messages[: self.settled])
            before, after = memoryview(data)[:start], data[end:]
            native = self._body.native
            return Bookmark(before, after, setting, native, request, read_history, progress)
        return None


def _end_of(value: Raw, data: bytes) -> int | None:
    """Where a value that was read from `data` ends in it, if that is beyond doubt."""
    opening = memoryview(value)[:_TELLING_BYTES]
    limit = len(data) - len(value) + len(opening)
    start = data.find(opening, 0, limit)
    alone = start >= 0 and data.find(opening, start + 1, limit) < 0
    return start + len(value) if alone and data.startswith(value, start) else None
