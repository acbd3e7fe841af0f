"""Where Claude is told to cache, for clients that do not say."""

from itertools import dropwhile, islice

from traygate.conversation.json import dumps, is_string
from traygate.conversation.parts import Result, Source
from traygate.conversation.request import Request

_FIELD = "cache_control"


def placed_by_client(request: Request) -> bool:
    """Whether the provider will see marks of the client's. They are most often near the end."""
    if request.source is None:
        return False
    if _FIELD in request.source or any(_FIELD in (tool.source or ()) for tool in request.tools):
        return True
    for message in reversed(request.messages):
        if _FIELD in (message.source or ()):
            return True
        for part in (*message.parts, *message.results):
            if part.source and _is_marked(part.source, type(part) is Result):
                return True
    return any(_FIELD in (tool.source or ()) for tool in request.hosted_tools)


def _is_marked(source: Source, holds_parts: bool) -> bool:
    if _FIELD in source:
        return True
    inner = source.get("content") if holds_parts else None
    # Inside a string, the name's quotes would be escaped.
    return inner is not None and not is_string(inner) and b'"cache_control"' in dumps(inner)


def marked(blocks: list[Source]) -> list[Source]:
    if not blocks or blocks[-1].keys() & {"thinking", "data"}:  # Reasoning takes no mark.
        return blocks
    return [*blocks[:-1], {**blocks[-1], _FIELD: {"type": "ephemeral"}}]


def places(messages: list[Source]) -> list[int]:
    """The last message that says something, and the one that ended the turn before.

    A mark finds a cached prefix only within 20 blocks, and one step can add more than that.
    """
    backwards = (i for i in reversed(range(len(messages))) if messages[i]["content"] != [])
    last = list(islice(backwards, 1))
    from_step = dropwhile(lambda place: messages[place]["role"] != "assistant", backwards)
    return [*islice(from_step, 1, 2), *last]
