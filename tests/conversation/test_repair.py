"""Any history, once repaired, is legal for the provider that comes next."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.callers.dialogue import (
    Ask,
    Media,
    Tool,
    Turn,
    assistant,
    results,
    user,
)
from tests.support.callers.wires import CALLERS
from tests.support.histories import TARGETS, histories
from tests.support.mocks.provider import WIRES
from tests.support.mocks.rules import Issuer
from tests.support.mocks.script import Call
from tests.support.translation import Translation


@pytest.mark.parametrize(("provider", "preset", "model"), TARGETS)
@settings(max_examples=50)
@given(history=histories, effort=st.sampled_from([None, "high"]))
def test_any_history_passes_the_providers_rules(client, provider, preset, model, history, effort):
    ask = Ask(history, tools=[Tool("ls"), Tool("mcp.read")], effort=effort)
    sent = Translation(client, provider, ask, model=model, preset=preset).sent
    WIRES[provider].check(sent, model, Issuer(), host=preset)
    heard = CALLERS[provider].overhear(sent)
    made = [part for entry in history for part in entry.parts if isinstance(part, Call)]
    assert len(heard.call_ids) == len(made)
    assert "needle" in heard.said("user")


def test_a_call_with_no_result_gets_one_that_says_so(provider):
    history = [user("go"), assistant(Call("ls", {}, "call_1")), user("never mind")]
    heard = CALLERS[provider].overhear(Translation("chat", provider, Ask(history)).sent)
    assert [line[0] for line in heard.lines] == ["user", "call", "tool", "user"]
    assert "interrupted" in heard.said("tool")


def test_a_result_with_no_call_is_kept_as_text(provider):
    history = [user("go"), results([Call("ls", {}, "call_1")], "the files")]
    heard = CALLERS[provider].overhear(Translation("chat", provider, Ask(history)).sent)
    assert "the files" in heard.said("user")


def test_late_and_shuffled_results_rejoin_their_calls(provider):
    first, second = Call("ls", {}, "call_1"), Call("read", {}, "call_2")
    history = [
        user("go"),
        assistant(first, second),
        results([second]),
        user("hm"),
        results([first]),
    ]
    heard = CALLERS[provider].overhear(Translation("chat", provider, Ask(history)).sent)
    assert heard.lines[3:] == [("tool", "ran ls"), ("tool", "ran read"), ("user", "hm")]


@pytest.mark.parametrize("arguments", ["", '{"path": "cu', "[1]", "null"])
def test_arguments_that_are_no_object_do_not_poison_the_chat(provider, arguments):
    call = {"id": "call_1", "type": "function", "function": {"name": "ls", "arguments": arguments}}
    history = [user("go"), Turn("verbatim", ({"role": "assistant", "tool_calls": [call]},))]
    translation = Translation("chat", provider, Ask(history))
    WIRES[provider].check(translation.sent, translation.model.id, Issuer())
    assert "cu" in json.dumps(translation.sent) or "cu" not in arguments


def test_a_mislabelled_image_goes_as_what_it_is(client, provider):
    sent = Translation(client, provider, Ask([user(Media("image/png", "/9j/AAAA"))])).sent
    assert CALLERS[provider].overhear(sent).lines == [("user", Media("image/jpeg", "/9j/AAAA"))]


def test_a_stream_sent_back_chunk_by_chunk_is_one_text(provider):
    chunks = [assistant(piece) for piece in ("Hel", "lo", " ", "there.")]
    sent = Translation("gemini", provider, Ask([user("Hi"), *chunks, user("More")])).sent
    assert CALLERS[provider].overhear(sent).said("assistant") == "Hello there."


@pytest.mark.parametrize("provider", ["responses", "chat", "messages"])
def test_a_text_file_is_read_out_where_it_cannot_be_attached(provider):
    sent = Translation("gemini", provider, Ask([user(Media("text/plain", "5rWL6K+V"))])).sent
    assert CALLERS[provider].overhear(sent).said("user").endswith("测试")
