"""Puts the pages and the API together, and listens."""

import secrets
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any

import ifaddr
import uvicorn
from fastapi import FastAPI
from nicegui import ui

from warlore.errors import BadInput
from warlore.web import api, jobs
from warlore.web.guard import MAX_BODY, Guard
from warlore.web.pages import armies, dice, duel, home, house, lobby, odds, table
from warlore.web.workers import PATIENT, QUICK

PAGES: dict[str, Callable[..., Any]] = {
    "/": home.page,
    "/odds": odds.page,
    "/dice": dice.page,
    "/duel": duel.page,
    "/armies": armies.page,
    "/table": lobby.page,
    "/table/{name}": table.page,
    "/house": house.page,
}


def _lan_addresses() -> list[str]:
    """This machine's addresses, a home network's first."""
    found = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips]
    usable = [ip for ip in found if isinstance(ip, str) and not ip.startswith(("127.", "169.254."))]
    return sorted(usable, key=lambda ip: not ip.startswith("192.168."))


def run(port: int, lan: bool, ready: Callable[[str, list[str]], None]) -> None:
    """`ready` is given the address here, and those for other devices, once requests can be made."""
    try:
        listener = socket.create_server(("0.0.0.0" if lan else "127.0.0.1", port))
    except OSError as error:
        raise BadInput(f"cannot listen on port {port}: {error.strerror}. Try --port 0") from None
    # Without this, each small websocket message waits for the one before to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    port, token = listener.getsockname()[1], secrets.token_urlsafe(16) if lan else None
    names = ["127.0.0.1", "localhost", *(_lan_addresses() if lan else ())]
    hosts = [name if port == 80 else f"{name}:{port}" for name in names]
    addresses = [f"http://{host}/{f'?token={token}' if token else ''}" for host in hosts]

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        QUICK.start(jobs.warm_up, ready=2)
        PATIENT.start(tuple, ready=0)
        ready(addresses[0], addresses[2:])
        try:
            yield
        finally:
            QUICK.stop()
            PATIENT.stop()

    app = api.application(lifespan)
    for path, page in PAGES.items():
        ui.page(path, response_timeout=QUICK.seconds + 5)(page)
    ui.run_with(
        app,
        title="warlore",
        favicon="🎲",
        dark=None,
        language="en-US",
        tailwind=False,
        binding_refresh_interval=None,
        reconnect_timeout=30,  # A phone at the table dozes.
        show_welcome_message=False,
    )
    config = uvicorn.Config(
        Guard(app, hosts, token),
        log_level="warning",
        proxy_headers=False,
        ws_max_size=MAX_BODY,
        timeout_graceful_shutdown=1,
    )
    uvicorn.Server(config).run([listener])
