"""One request to one model: written for its wire, sent, and read back as events."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import Mapping
from typing import TYPE_CHECKING, Protocol

from msgspec import Struct
from msgspec.structs import replace

from traygate.conversation.effort import Effort
from traygate.conversation.events import Event
from traygate.conversation.failure import Failure
from traygate.conversation.history import History
from traygate.conversation.json import OBJECT, parse
from traygate.conversation.repair import opening, repair
from traygate.conversation.reply import ReplyWriter
from traygate.conversation.request import Message, Request, Tool
from traygate.conversation.tools import legal_name
from traygate.providers.catalog import Model
from traygate.providers.following import follow
from traygate.providers.outbound import Outbound, read_at_most
from traygate.wires.body import MALFORMED
from traygate.wires.codec import Ask, Target
from traygate.wires.draft import Draft
from traygate.wires.errors import MAX_ERROR_BYTES, read_error
from traygate.wires.registry import WIRES
from traygate.wires.reply_reader import ReplyReader

if TYPE_CHECKING:
    from aiohttp import ClientResponse

AFFINITY_HEADER = "X-Affinity-Key"
_DRAIN_SECONDS = 0.25


class Prepared(Struct, frozen=True, kw_only=True):
    model: Model
    path: str
    body: bytes
    headers: dict[str, str]
    effort: Effort | None
    notes: list[str]
    issuer: str
    native: bool
    tools: Mapping[str, Tool]  # The client's, by the names that the provider will use.
    cut_at: int | None  # The output limit, on a host that does not say when it is reached.


class Earlier(Struct, frozen=True):
    """What comes before a request's own messages: repaired, and as far as it can be, encoded."""

    history: History
    draft: Draft

    @classmethod
    def none(cls, model: Model, request: Request) -> Earlier:
        rules = WIRES[model.protocol].rules(model.dialect, request)
        if model.vision is False:
            rules = replace(rules, media=frozenset())
        return cls(opening(request, rules), Draft())

    def extended(self, messages: list[Message]) -> Earlier:
        return Earlier(self.history.extended(messages), self.draft)


def prepare(model: Model, request: Request, ask: Ask, earlier: Earlier | None = None) -> Prepared:
    earlier = earlier or Earlier.none(model, request)
    rules = earlier.history.rules
    if model.dialect.streams_only:
        ask = replace(ask, stream=True)
    target = Target(
        model=model.id,
        dialect=model.dialect,
        ask=ask,
        max_output=model.max_output,
        reasons=model.reasons,
        draft=earlier.draft,
    )
    out = WIRES[model.protocol].write_request(repair(request, earlier.history), target)
    out.headers["Content-Type"] = "application/json"
    if affinity := ask.affinity or (model.host.affinity and ask.conversation):
        out.headers[AFFINITY_HEADER] = affinity
    return Prepared(
        model=model,
        path=out.path,
        body=out.encode(),
        headers=out.headers,
        effort=out.effort,
        notes=out.notes,
        issuer=ask.issuer,
        native=request.source is not None,
        tools={legal_name(t.name, rules.tool_name_length): t for t in reversed(request.tools)},
        cut_at=out.output_cap() if model.dialect.hides_cut else None,
    )


class Receiver(Protocol):
    def take(self, events: list[Event]) -> bool:
        """The events of one read, which may be none. False: no more until `catch_up` returns."""

    async def catch_up(self) -> None: ...


async def exchange(
    outbound: Outbound, prepared: Prepared, key: str | None, receiver: Receiver
) -> None:
    """Returns after the receiver has had `Finish`, or raises `Failure`."""
    model = prepared.model
    reply = ReplyWriter(prepared.issuer, prepared.tools, prepared.cut_at)
    reader = ReplyReader(WIRES[model.protocol], model.dialect, prepared.native, reply)

    def take(chunk: bytes) -> bool:
        reader.feed(chunk)
        return not reply.finished and receiver.take(reply.take())

    async def hand_over() -> None:
        if not receiver.take(reply.take()):
            await receiver.catch_up()

    async with _post(outbound, prepared, key) as response:
        await _check(response)
        await hand_over()
        try:
            while await follow(response, take) and not reply.finished:
                await receiver.catch_up()
            reader.close()
        except Failure:
            await hand_over()  # So that the client gets the same however the bytes were split.
            raise
        await hand_over()
        if not response.content.is_eof():
            # Only a response that was read to its end leaves its connection for the next turn.
            with contextlib.suppress(Exception):
                await asyncio.wait_for(response.content.wait_eof(), _DRAIN_SECONDS)


async def count_tokens(outbound: Outbound, prepared: Prepared, key: str | None) -> int | None:
    """None from a host that does not count after all."""
    async with _post(outbound, prepared, key) as response:
        if response.status in (404, 405, 501):
            return None
        await _check(response)
        body = await read_at_most(response, MAX_ERROR_BYTES)
    try:
        return int(parse(body, OBJECT)[WIRES[prepared.model.protocol].count_field])
    except MALFORMED:
        return None


def _post(
    outbound: Outbound, prepared: Prepared, key: str | None
) -> contextlib.AbstractAsyncContextManager[ClientResponse]:
    model = prepared.model
    return outbound.request(
        model.host,
        model.protocol,
        "POST",
        prepared.path,
        key=key,
        body=prepared.body,
        headers=prepared.headers,
    )


async def _check(response: ClientResponse) -> None:
    if response.status < 300:
        return
    body = b""
    while len(body) < MAX_ERROR_BYTES and (piece := await response.content.readany()):
        body += piece
    raise read_error(response.status, body[:MAX_ERROR_BYTES], response.headers)
