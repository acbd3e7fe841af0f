"""Requests shaped like an agent turn of Cursor's, on each wire."""

import base64
import json
import random
from typing import NamedTuple

from tests.benchmarks.answers import Answer
from tests.benchmarks.script import TOOL, Script, code, dumps

TASK = "Find out why the queue drops its last entry, and fix it."
# Each tool result holds this, so that they can be counted upstream.
RESULT = "ResultOfTheCall"


class Size(NamedTuple):
    rounds: int
    tools: int = 20
    system: int = 27_500
    screenshots: int = 0  # Of 250 KB each.


SIZES = {"146KB": Size(rounds=15), "1.3MB": Size(rounds=300)}
BARE = Size(rounds=0, tools=1, system=100)


class Turn(NamedTuple):
    """A request whose script is still to be filled in."""

    path: str
    before: bytes
    after: bytes

    def body(self, script: Script) -> bytes:
        return b"".join((self.before, str(script).encode(), self.after))


def turn(wire: str, model: str, size: Size, history: list[Answer], *, stream: bool, chat=0) -> Turn:
    """`history` holds earlier replies. The script ends the last message.

    Each `chat` has a task of its own, and the same system prompt and tools.
    """
    hole = "<<script>>"
    results = [f"{RESULT}\n{code(3480, seed=at)}" for at in range(size.rounds)]
    texts = [f"{TASK} It is ticket {chat}.", *results]
    texts[-1] += f"\n{hole}"
    rounds = list(zip(history[: size.rounds], texts[1:], strict=True))
    pictures = [_picture(at) for at in range(size.screenshots)]
    build = {"responses": _responses, "chat": _chat, "messages": _messages, "gemini": _gemini}
    body = build[wire](code(size.system, seed=-1), texts[0], pictures, rounds, _tools(size.tools))
    if wire == "gemini":
        action = "streamGenerateContent?alt=sse" if stream else "generateContent"
        path = f"/v1beta/models/{model}:{action}"
    else:
        path = "/v1/chat/completions" if wire == "chat" else f"/v1/{wire}"
        body = {"model": model, **body, "stream": stream}
    return Turn(path, *dumps(body).split(hole.encode()))


def _picture(seed):
    return base64.b64encode(b"\x89PNG\r\n\x1a\n" + random.Random(seed).randbytes(187_000)).decode()


def _tools(count):
    def tool(at):
        def field(kind, **more):
            return {"type": kind, "description": code(110, seed=at + len(kind)), **more}

        edit = {"old": field("string"), "new": field("string")}
        edits = {"type": "object", "properties": edit, "additionalProperties": False}
        properties = {
            "path": field("string"),
            "pattern": field("string"),
            "limit": field("integer", minimum=1),
            "mode": field("string", enum=["content", "files", "count"]),
            "edits": field("array", items=edits),
        }
        schema = {"type": "object", "properties": properties, "required": ["path"]}
        schema |= {"additionalProperties": False}
        schema["$schema"] = "http://json-schema.org/draft-07/schema#"
        name = f"Tool{at}" if at else TOOL
        return {"name": name, "description": code(1350, seed=1000 + at), "parameters": schema}

    return [tool(at) for at in range(count)]


def _responses(system, task, pictures, rounds, tools):
    asked = [{"type": "input_text", "text": task}]
    asked += ({"type": "input_image", "image_url": f"data:image/png;base64,{p}"} for p in pictures)
    items = [{"role": "system", "content": system}, {"role": "user", "content": asked}]
    for answer, result in rounds:
        call = {"call_id": answer.call_id, "name": TOOL, "arguments": answer.arguments}
        items += [
            {"role": "assistant", "content": [{"type": "output_text", "text": answer.text}]},
            {"type": "function_call", **call},
            {"type": "function_call_output", "call_id": answer.call_id, "output": result},
        ]
    tools = [{"type": "function", **tool} for tool in tools]
    options = {"tool_choice": "auto", "reasoning": {"effort": "high"}, "store": False}
    return {"input": items, "tools": tools, **options}


def _chat(system, task, pictures, rounds, tools):
    urls = ({"url": f"data:image/png;base64,{picture}"} for picture in pictures)
    images = [{"type": "image_url", "image_url": url} for url in urls]
    asked = [{"type": "text", "text": task}, *images] if images else task
    messages = [{"role": "system", "content": system}, {"role": "user", "content": asked}]
    for answer, result in rounds:
        function = {"name": TOOL, "arguments": answer.arguments}
        call = {"id": answer.call_id, "type": "function", "function": function}
        messages += [
            {"role": "assistant", "content": answer.text, "tool_calls": [call]},
            {"role": "tool", "tool_call_id": answer.call_id, "content": result},
        ]
    tools = [{"type": "function", "function": tool} for tool in tools]
    return {"messages": messages, "tools": tools, "tool_choice": "auto", "reasoning_effort": "high"}


def _messages(system, task, pictures, rounds, tools):
    sources = ({"type": "base64", "media_type": "image/png", "data": p} for p in pictures)
    asked = [{"type": "text", "text": task}, *({"type": "image", "source": s} for s in sources)]
    messages = [{"role": "user", "content": asked}]
    for answer, result in rounds:
        call = {"id": answer.call_id, "name": TOOL, "input": json.loads(answer.arguments)}
        said = [*answer.thinking, {"type": "text", "text": answer.text}]
        returned = {"type": "tool_result", "tool_use_id": answer.call_id, "content": result}
        messages += [
            {"role": "assistant", "content": [*said, {"type": "tool_use", **call}]},
            {"role": "user", "content": [returned]},
        ]
    return {
        "max_tokens": 32000,
        "system": [{"type": "text", "text": system}],
        "messages": messages,
        "tools": [{"input_schema": tool.pop("parameters"), **tool} for tool in tools],
        "thinking": {"type": "adaptive", "display": "summarized"},
        "output_config": {"effort": "high"},
    }


def _gemini(system, task, pictures, rounds, tools):
    images = ({"inlineData": {"mimeType": "image/png", "data": p}} for p in pictures)
    contents = [{"role": "user", "parts": [{"text": task}, *images]}]
    for answer, result in rounds:
        named = {"name": TOOL} | ({"id": answer.call_id} if answer.call_id else {})
        call = {"functionCall": named | {"args": json.loads(answer.arguments)}}
        if answer.signature:
            call["thoughtSignature"] = answer.signature
        returned = {"functionResponse": named | {"response": {"output": result}}}
        contents += [
            {"role": "model", "parts": [*answer.thinking, {"text": answer.text}, call]},
            {"role": "user", "parts": [returned]},
        ]
    functions = [{"parametersJsonSchema": tool.pop("parameters"), **tool} for tool in tools]
    return {
        "systemInstruction": {"parts": [{"text": system}]},
        "contents": contents,
        "tools": [{"functionDeclarations": functions}],
        "generationConfig": {"thinkingConfig": {"thinkingLevel": "high", "includeThoughts": True}},
    }
