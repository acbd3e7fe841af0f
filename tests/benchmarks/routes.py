"""One wire pair through one gateway, and the measurements taken on it."""

import itertools
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from tests.benchmarks.answers import Answer, WrongReply, checked
from tests.benchmarks.client import Client, Timed
from tests.benchmarks.contestants import Contestant, Direct
from tests.benchmarks.script import MODELS, STATE, Script
from tests.benchmarks.turns import BARE, RESULT, Size, Turn, turn

USUAL_REPLY = Script()
STREAMS, RATE = 8, 100
WARM_UP_SECONDS = 0.25
SETTLING_SECONDS = 0.07
BOUT = 11  # Timed turns of one growing chat.
_chats = itertools.count(1)


@dataclass(eq=False)
class Route:
    gateway: Contestant
    client_wire: str
    provider_wire: str
    history: list[Answer] = field(default_factory=list)

    def __post_init__(self):
        self.client = Client(self.gateway.port)

    def turn(self, size: Size, *, stream: bool = True, chat: int = 0) -> Turn:
        direct = isinstance(self.gateway, Direct)
        model = MODELS[self.provider_wire] if direct else self.gateway.model(self.provider_wire)
        made = turn(self.client_wire, model, size, self.history, stream=stream, chat=chat)
        return made._replace(path=f"/{self.provider_wire}-host{made.path}") if direct else made

    def bout(self, size: Size, count: int, *, stream: bool, growing: bool) -> list[Turn]:
        """One turn more than `count`. Each adds a tool round to one chat, so that the last `count`
        have `size` on average, or else each is of a chat that the gateway has not seen."""
        if not growing:
            return [self.turn(size, stream=stream, chat=next(_chats)) for _ in range(1 + count)]
        chat, first = next(_chats), size.rounds - count // 2 - 1
        sizes = (size._replace(rounds=first + added) for added in range(1 + count))
        return [self.turn(each, stream=stream, chat=chat) for each in sizes]

    def play(self, turn: Turn, script: Script, *, stream=True, client=None) -> tuple[Timed, Answer]:
        script = script.numbered()
        timed = (client or self.client).ask(turn.path, turn.body(script), script.first_token)
        return timed, checked(self.client_wire, timed.status, timed.body, script, stream=stream)

    def issue_calls(self, rounds: int):
        """Fills the history with calls that this gateway really handed out, and some to grow by."""
        opening, script = self.turn(BARE), Script(words=8, argument_size=40)
        while len(self.history) < rounds + BOUT // 2:
            self.history.append(self.play(opening, script)[1])


@dataclass
class Figures:
    """In seconds. Times are medians; CPU is a mean, so that rare work counts too."""

    first_token: float
    whole: float
    cpu: float
    replayed: bool  # Whether reasoning of the history reached the provider.


def measure(
    routes: list[Route], size: Size, rounds: int, *, stream: bool, growing: bool, script=USUAL_REPLY
) -> dict[Route, Figures | Exception]:
    """The routes take turns, in a rotating order. The first goes straight to the mock.

    The others' times are what they add to it. A route that fails or errs has its reason instead.
    """
    direct, found, replayed = routes[0], {}, {}
    for route in routes:
        try:
            replayed[route] = _warm_up(route, direct, size, stream, growing, script)
        except Exception as error:
            if route is direct:
                raise
            found[route] = error
    able = [route for route in routes if route not in found]
    timings, used = {route: [] for route in able}, dict.fromkeys(able, 0.0)
    for played in range(0, rounds, BOUT):
        count = BOUT if growing else min(BOUT, rounds - played)
        bouts = {route: route.bout(size, count, stream=stream, growing=growing) for route in able}
        for route, turns in bouts.items():
            route.play(turns.pop(0), script, stream=stream)
        time.sleep(SETTLING_SECONDS)
        cpu, began = {route: route.gateway.cpu() for route in able}, time.monotonic()
        busy = dict.fromkeys(able, 0.0)
        for number in range(count):
            shift = number % len(able)
            for route in able[shift:] + able[:shift]:
                if number % route.gateway.stride == 0:
                    timed, _ = route.play(bouts[route][number], script, stream=stream)
                    timings[route].append(timed)
                    busy[route] += timed.whole
                    time.sleep(0.002)  # What a gateway does after a turn must not slow the next.
        time.sleep(SETTLING_SECONDS)
        for route in able[1:]:
            waited = time.monotonic() - began - busy[route]
            used[route] += route.gateway.cpu() - cpu[route] - waited * route.gateway.idle_load

    def added(route, name):
        own, base = ([getattr(timed, name) for timed in timings[r]] for r in (route, direct))
        return statistics.median(own) - statistics.median(base)

    for route in able[1:]:
        times = added(route, "first_token"), added(route, "whole")
        found[route] = Figures(*times, used[route] / len(timings[route]), replayed[route])
    return found


def _warm_up(route: Route, direct: Route, size: Size, stream: bool, growing: bool, script) -> bool:
    """Checks what reaches the provider, and returns whether the history's reasoning does."""
    turns = route.bout(size, BOUT if growing else 1, stream=stream, growing=growing)
    warm = time.monotonic() + (0 if route is direct else WARM_UP_SECONDS)
    while True:
        for each in turns[-3:]:
            route.play(each, script, stream=stream)
        if time.monotonic() > warm:
            break
    rounds = size.rounds + (BOUT // 2 if growing else 0)
    arrived = direct.client.ask("/last").body
    if (results := arrived.count(RESULT.encode())) != rounds:
        raise WrongReply(f"{results} of {rounds} tool results reached the provider")
    return arrived.count(STATE.encode()) >= rounds


def cpu_per_event(route: Route, seconds: float) -> float:
    """The median slice of the streams' middle: no request, ending or earlier garbage counts."""
    lead = 0.35
    script = Script(words=int((lead + seconds + 0.05) * RATE), argument_size=0, rate=RATE)
    opening, clients = route.turn(BARE), [Client(route.gateway.port) for _ in range(STREAMS)]
    with ThreadPoolExecutor(STREAMS) as pool:
        streams = [pool.submit(route.play, opening, script, client=client) for client in clients]
        time.sleep(lead)
        readings, end = [], time.monotonic() + seconds
        while time.monotonic() < end:
            readings.append((route.gateway.cpu(), time.monotonic()))
            time.sleep(seconds / 8)
    for stream, client in zip(streams, clients, strict=True):
        stream.result()
        client.close()
    loads = [(b[0] - a[0]) / (b[1] - a[1]) for a, b in itertools.pairwise(readings)]
    return (statistics.median(loads) - route.gateway.idle_load) / (STREAMS * RATE)
