"""A long, rough day through the tray process: `python -m tests.benchmarks.soak`.

A tenth of the turns meet a reset, a stall, a 429 or a client that leaves. Exits with 1 unless each
turn is right or a visible failure, all are logged, and memory, descriptors and timers end flat.
"""

import argparse
import asyncio
import random
import re
import sys
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from tests.benchmarks import sandbox
from tests.benchmarks.answers import VisibleFailure, WrongReply, checked
from tests.benchmarks.client import Client
from tests.benchmarks.compare import PAIRS, label
from tests.benchmarks.probe import ProbedTraygate
from tests.benchmarks.provider import running_provider
from tests.benchmarks.report import amount, hardware, table, verdict
from tests.benchmarks.routes import Route
from tests.benchmarks.script import Script
from tests.benchmarks.turns import Size
from traygate.activity.log import ActivityLog
from traygate.foundation.home import Home

# What the provider does, and the only right ending. `early-` is before the reply, and `-once`
# spares the next attempt.
MISHAPS = {
    "reset": "failed visibly",
    "stall": "failed visibly",
    "429": "failed visibly",
    "early-reset-once": "right",
    "early-stall": "failed visibly",
    "429-once": "right",
    "client leaves": "cancelled",
    "client leaves early": "cancelled",
}
STAGES = 5
SIZE = Size(rounds=3, tools=5, system=5000)
# The allocator and SQLite's caches wander this much.
MEMORY_SLACK = 0.05


class Soaked(ProbedTraygate):
    def settings(self):
        settings = super().settings()
        settings["gateway"] |= {"stall_seconds": 4, "keep_alive_seconds": 1}
        return settings


def play(client, route, turn, mishap, stream, chance):
    """Returns how the turn ended."""
    # With few words, the middle of the reply is within the tool call.
    script = Script(words=chance.choice([5, 60])).numbered()
    if mishap.startswith("client leaves"):
        early = mishap.endswith("early")
        client.send(turn.path, turn.body(script._replace(mishap="early-" * early + "stall")))
        received = b""
        while not early and script.first_token.encode() not in received:
            received += client.receive()
        time.sleep(1.5 * early)
        client.close()
        return "cancelled"
    try:
        reply = client.ask(turn.path, turn.body(script._replace(mishap=mishap)))
        if set(re.findall(rb"N\d{9}", reply.body)) - {script.number.encode()}:
            return "held another turn's text"
        checked(route.client_wire, reply.status, reply.body, script, stream=stream)
    except VisibleFailure as failure:
        return "failed visibly" if mishap else f"failed: {failure}"
    except (WrongReply, OSError) as error:
        client.close()
        return f"{type(error).__name__} on {label((route.client_wire, route.provider_wire))}"
    return "right"


def run_stage(routes, numbers, at_once):
    turns = {(r, stream): r.turn(SIZE, stream=stream) for r in routes for stream in (True, False)}
    numbers = iter(numbers)

    def work(_):
        client, endings = Client(routes[0].gateway.port), []
        for number in numbers:
            chance = random.Random(number)
            mishap = chance.choice(list(MISHAPS)) if number % 10 == 0 else ""
            route, stream = chance.choice(routes), bool(mishap) or chance.random() < 0.9
            endings.append(
                (mishap, play(client, route, turns[route, stream], mishap, stream, chance))
            )
        client.close()
        return endings

    with ThreadPoolExecutor(at_once) as pool:
        return [ending for endings in pool.map(work, range(at_once)) for ending in endings]


def at_rest(gateway, patience):
    """Waits for kept-alive connections to expire. Those to a provider take up to 3 minutes."""
    end = time.monotonic() + patience
    time.sleep(1)
    while (pending := gateway.ask("pending"))["timers"] and time.monotonic() < end:
        time.sleep(1)
    return {"memory": gateway.memory(), "descriptors": gateway.tree()[0].num_fds(), **pending}


async def logged(gateway):
    log = ActivityLog(Home.at(gateway.folder / "traygate"), lambda: 90)
    try:
        return Counter(turn.record.outcome for turn in await log.recent(limit=10**6))
    finally:
        await log.close()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=20_000)
    parser.add_argument("--at-once", type=int, default=64)
    chosen = parser.parse_args()
    home = sandbox.enter()
    machine, began = hardware(), time.monotonic()
    endings, readings, step = defaultdict(Counter), [], chosen.turns // STAGES
    with ExitStack() as stack:
        gateway = Soaked(home, stack.enter_context(running_provider()))
        stack.callback(gateway.stop)
        gateway.start()
        routes = [Route(gateway, *pair) for pair in PAIRS]
        for route in routes:
            route.issue_calls(SIZE.rounds)
            route.client.close()
        fresh = at_rest(gateway, patience=0)
        for stage in range(STAGES):
            numbers = range(stage * step, (stage + 1) * step)
            for mishap, ending in run_stage(routes, numbers, chosen.at_once):
                endings[mishap][ending] += 1
            readings.append(at_rest(gateway, patience=200 if stage == STAGES - 1 else 0))
            print(f"{numbers.stop} turns: {readings[-1]}", file=sys.stderr)
        gateway.stop()
        outcomes, output = asyncio.run(logged(gateway)), gateway.output()

    print(f"{machine}. The run took {time.monotonic() - began:.0f} s.\n")
    total = sum(endings.values(), Counter(right=sum(len(route.history) for route in routes)))
    names = {"finished": "right", "failed": "failed visibly", "cancelled": "cancelled"}
    first, last = readings[0], readings[-1]
    checks = {
        **{
            f"{mishap or 'no mishap'}: {dict(seen)}": set(seen) == {MISHAPS.get(mishap, "right")}
            for mishap, seen in sorted(endings.items())
        },
        f"The log agrees: {dict(outcomes)}": outcomes
        == Counter({outcome: total[ending] for outcome, ending in names.items()}),
        "No traceback": "Traceback" not in output,
        "Memory ends flat": last["memory"] <= first["memory"] * (1 + MEMORY_SLACK),
        **{
            f"{n.title()} end flat": last[n] <= fresh[n] for n in ("descriptors", "timers", "tasks")
        },
    }
    table("Checks", ["", ""], [[check, verdict(met)] for check, met in checks.items()])
    rows = [
        [f"{stage * step:,}", amount(found["memory"], "MB"), *map(str, [*found.values()][1:])]
        for stage, found in enumerate([fresh, *readings])
    ]
    table("Between stages", ["Turns", *map(str.title, first)], rows)
    if "Traceback" in output:
        print(output[-4000:], file=sys.stderr)
    return 0 if all(checks.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
