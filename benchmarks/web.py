"""How soon the server is ready, and how long an odds update or a move takes to come back.

Each client loads a real page and speaks its websocket, as a browser does, but draws nothing.
"""

import asyncio
import html
import json
import os
import random
import re
import tempfile
import time
import uuid
from statistics import quantiles

import aiohttp
import socketio

from benchmarks import Figure
from benchmarks.interfaces import post
from tests.web.serving import serving
from warlore.web import table_jobs

ACTIONS_EACH = 15
PAUSE = 2.0
"""Seconds between one client's actions, on average."""
GAMES = ("sorcerer", "fantasiae", "vis", "warhammer")


class Client:
    async def open(self, address, path):
        async with aiohttp.ClientSession() as session, session.get(address + path) as response:
            page = await response.text()
        self.elements = json.loads(re.search(r"String\.raw`(.*?)`\)", page, re.S)[1])
        self.id = re.search(r"'client_id': '(.*?)'", page)[1]
        self.socket, self.updated = socketio.AsyncClient(), asyncio.Event()
        self.socket.on("update", self.update)
        query = f"client_id={self.id}&implicit_handshake=true&tab_id={uuid.uuid4()}&document_id=1"
        await self.socket.connect(
            f"{address}?{query}", socketio_path="_nicegui_ws/socket.io", transports=["websocket"]
        )
        return self

    def update(self, changes):
        self.elements |= {key: it for key, it in changes.items() if isinstance(it, dict)}
        self.updated.set()

    def find(self, mark):
        return next((key, it) for key, it in self.elements.items() if mark in json.dumps(it))

    async def send(self, mark, argument, until):
        """Fire an element's event. Gives the seconds until `until()` has changed."""
        key, element = self.find(mark)
        event = {"id": int(key), "client_id": self.id, "args": [json.dumps(argument)]}
        event["listener_id"] = element["events"][0]["listener_id"]
        before, started = until(), time.perf_counter()
        await self.socket.emit("event", event)
        while until() == before:
            self.updated.clear()
            await asyncio.wait_for(self.updated.wait(), 30)
        return time.perf_counter() - started


async def asking(address, pause):
    client = await Client().open(address, "odds?rule=warhammer.spell&dice=4&needs=3&dispel=2")
    yield
    key = client.find('class=\\"report')[0]
    for needs in range(ACTIONS_EACH):
        await asyncio.sleep(random.uniform(0, 2 * pause))
        yield await client.send('"label": "Needs"', 8 + needs % 9, lambda: client.elements[key])
    await client.socket.disconnect()


async def playing(address, pause, name):
    client = await Client().open(address, f"table/{name}")
    yield
    offers, table = client.find('"offers"')[0], client.find("data-moment")[0]
    pending = client.find('"pending"')[0]

    def moment():
        return client.elements[table]["props"]["data-moment"]

    for _ in range(ACTIONS_EACH):
        await asyncio.sleep(random.uniform(0, 2 * pause))
        buttons = html.unescape(json.dumps(client.elements[offers]))
        if not (shown := re.findall(r'data-shown=\\"(\d+)', buttons)):
            break
        since, press = (
            moment(),
            {"index": random.randrange(min(4, len(shown))), "shown": int(shown[0])},
        )
        yield await client.send(
            '"offers"', press, lambda: (moment(), client.elements[pending]["class"])
        )
        if moment() == since:
            yield await client.send('"Do it"', {}, moment)
    await client.socket.disconnect()


async def crowd(address, askers, players, pause):
    """The 95th percentile of odds updates and of moves, in milliseconds."""
    names = [table_jobs.begin(GAMES[n % 4], "", {}, [], [], False) for n in range(players)]
    clients = [asking(address, pause) for _ in range(askers)]
    clients += [playing(address, pause, name) for name in names]
    for client in clients:
        await anext(client)

    async def times(client):
        return [seconds async for seconds in client]

    every = await asyncio.gather(*map(times, clients))
    sides = [[t for its in side for t in its] for side in (every[:askers], every[askers:])]
    odds, moves = (1000 * quantiles(side, n=20)[-1] for side in sides)
    return f"odds {odds:.0f} ms; moves {moves:.0f} ms"


async def beside_a_duel(address):
    solving = True

    def solve():
        for points in range(2000, 3000):  # Each differs, so that none is answered from memory.
            if solving:
                post(address, "api/duel", {"parameters": {"phases": 60, "points": points}})

    duels = asyncio.create_task(asyncio.to_thread(solve))
    try:
        return await crowd(address, 10, 10, PAUSE)
    finally:
        solving = False
        await duels


def figures():
    random.seed(0)
    with tempfile.TemporaryDirectory() as home:
        os.environ["WARLORE_HOME"], started = home, time.perf_counter()
        with serving(home) as server:
            post(
                server.address,
                "api/odds",
                {"procedure": "sorcerer.learn", "parameters": {"colours": 1}},
            )
            ready = time.perf_counter() - started
            yield Figure("From `warlore serve` to a first answer", f"{ready:.1f} s", "3 s")
            measured = asyncio.run(crowd(server.address, 1, 4, 0.5))
            yield Figure("95th percentile: one asker, and a table of each game", measured, "150 ms")
            measured = asyncio.run(beside_a_duel(server.address))
            busy = f"20 clients, each acting every {PAUSE:g} s, while duels are being solved"
            yield Figure(f"95th percentile: {busy}", measured, "150 ms")
