"""The benchmark's turns are what it says they are, and its checks catch a wrong reply."""

import json

import pytest

from tests.benchmarks.answers import VisibleFailure, WrongReply, checked
from tests.benchmarks.contestants import Direct
from tests.benchmarks.provider import running_provider
from tests.benchmarks.replies import reply
from tests.benchmarks.routes import BOUT, Route
from tests.benchmarks.script import Script
from tests.benchmarks.turns import BARE, SIZES
from tests.support.callers.wires import CALLERS, read_events


@pytest.fixture(scope="module")
def direct():
    with running_provider() as port:
        yield Direct(port)


def test_a_reply_has_about_300_events_in_its_wires_grammar(client):
    script = Script().numbered()
    events = reply(client, script).events
    assert 270 <= len(events) <= 320
    assert CALLERS[client].fold(read_events(b"".join(events)))


def test_a_wrong_cut_or_failed_reply_does_not_pass(client):
    script = Script().numbered()
    events = reply(client, script).events

    def check(events):
        return checked(client, 200, b"".join(events), script, stream=True)

    assert json.loads(check(events).arguments) == script.arguments
    other = reply(client, Script().numbered()).events
    for wrong in (events[:100], events[:100] + events[101:], other):
        with pytest.raises(WrongReply):
            check(wrong)
    with pytest.raises(VisibleFailure):
        check([*events[:100], b'data: {"error": {"message": "Cut"}}\n\n'])


def test_the_turns_are_the_size_that_their_names_say(direct):
    route = Route(direct, "responses", "responses")
    route.history = [route.play(route.turn(BARE), Script(words=8, argument_size=40))[1]] * 300
    route.client.close()
    sizes = [len(route.turn(size).body(Script())) for size in SIZES.values()]
    assert sizes == pytest.approx([146_000, 1_300_000], rel=0.01)


def test_a_chat_grows_around_its_size_and_unseen_chats_share_no_history(direct):
    route = Route(direct, "chat", "chat")
    route.issue_calls(15)
    route.client.close()

    def histories(growing):
        turns = route.bout(SIZES["146KB"], BOUT, stream=True, growing=growing)[1:]
        return [json.loads(turn.body(Script()))["messages"][1:] for turn in turns]

    grown = histories(growing=True)
    assert [len(history) // 2 for history in grown] == list(range(10, 21))
    assert all(history[:-1] == grown[-1][: len(history) - 1] for history in grown)
    tasks = [history[0]["content"] for history in [grown[0], *histories(growing=False)]]
    assert len(set(tasks)) == len(tasks)
