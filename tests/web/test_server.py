import asyncio
import base64
import json
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
import pytest

from tests.web.serving import serving
from warlore import BadInput, TooBig
from warlore.board import svg
from warlore.games.fantasiae.lists import examples
from warlore.store.savefile import Stale
from warlore.web import table_jobs
from warlore.web.guard import MAX_BODY
from warlore.web.workers import MAX_MEMORY, Workers

SOCKET = "/_nicegui_ws/socket.io/?EIO=4&transport=websocket"
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": base64.b64encode(bytes(16)).decode(),
}


def fetch(server, path, body=None, **headers):
    connection = HTTPConnection(urlsplit(server.address).netloc, timeout=100)
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    if body is None:
        connection.request("GET", path, headers=headers)
    else:
        connection.request(
            "POST", path, json.dumps(body), {"Content-Type": "application/json", **headers}
        )
    return connection.getresponse()


def test_the_api_gives_what_the_command_line_does(server, cli):
    asked = {"procedure": "vis.morale", "parameters": {"strength": 8}}
    assert json.load(fetch(server, "/api/odds", asked)) == cli.json(
        "odds", "vis.morale", "strength=8"
    )
    assert json.load(fetch(server, "/api/dice", {"expression": "2d6"})) == cli.json("dice", "2d6")
    duel = json.load(fetch(server, "/api/duel", {"parameters": {"phases": 2}}))
    assert duel["value"] == cli.json("duel", "phases=2")["value"]
    upload = {"name": "a.tsv", "base64": base64.b64encode(examples()["fenwick"].data).decode()}
    assert json.load(fetch(server, "/api/army", {"files": [upload]}))["armies"][0]["bases"] == 45


def test_the_api_is_documented_and_names_bad_input(server):
    assert "/api/duel" in json.load(fetch(server, "/api/openapi.json"))["paths"]
    assert b"POST /api/army" in fetch(server, "/api/docs").read()
    refused = fetch(server, "/api/odds", {"procedure": "vis.moral"})
    assert refused.status == 400 and "vis.morale" in json.load(refused)["detail"]


def test_no_request_can_name_a_file(server, tmp_path):
    (club := tmp_path / "club.toml").write_text("morale.always_passes = 12")
    asked = {"procedure": "vis.morale", "parameters": {"strength": 8}, "house": str(club)}
    assert "not valid TOML" in json.load(fetch(server, "/api/odds", asked))["detail"]
    (listed := tmp_path / "list.tsv").write_bytes(examples()["fenwick"].data)
    assert fetch(server, "/api/army", {"files": [{"name": str(listed)}]}).status == 400
    name = table_jobs.begin("vis", "", {}, [], [], False)
    with pytest.raises(BadInput, match="unknown saved game"):
        table_jobs.view(table_jobs.Sight(f"../home/{name}"))


def test_foreign_hosts_and_origins_are_refused_on_websockets_too(server):
    own = server.address.rstrip("/")
    assert fetch(server, "/api/rules", Origin=own).status == 200
    assert fetch(server, SOCKET, Origin=own, **UPGRADE).status == 101
    for foreign in (
        {"Host": "other.example"},
        {"Origin": "http://other.example"},
        {"Origin": "null"},
    ):
        assert fetch(server, "/api/rules", **foreign).status == 403
        assert fetch(server, SOCKET, **foreign, **UPGRADE).status == 403
    assert fetch(server, "/", Sec_Fetch_Site="cross-site", Sec_Fetch_Mode="no-cors").status == 403


def test_an_upload_past_the_limit_is_refused_unread(server):
    assert fetch(server, "/api/army", {}, Content_Length=str(MAX_BODY + 1)).status == 413


def test_by_default_it_listens_on_loopback_alone(server):
    listening = [
        c.laddr.ip for c in psutil.Process(server.pid).net_connections() if c.status == "LISTEN"
    ]
    assert (listening, server.lan) == (["127.0.0.1"], [])


def test_with_lan_nobody_gets_in_without_the_token(tmp_path):
    with serving(tmp_path, "--lan") as server:
        query = urlsplit(server.address).query
        for path in ("/", "/api/rules", "/?token=wrong", "/?token=%C3%A9"):
            assert fetch(server, path).status == 403
        assert fetch(server, SOCKET, **UPGRADE).status == 403
        welcome = fetch(server, f"/?{query}")
        assert welcome.status == 303 and "token" not in welcome.headers["location"]
        cookie = welcome.headers["set-cookie"].partition(";")[0]
        assert fetch(server, SOCKET, Cookie=cookie, **UPGRADE).status == 101
        assert fetch(server, "/api/rules", Authorization=f"Bearer {query[6:]}").status == 200


def test_an_action_from_a_position_that_has_gone_is_refused():
    sight = table_jobs.Sight(table_jobs.begin("warhammer", "", {}, [], [], False))
    shown = table_jobs.view(sight)
    after = table_jobs.act(sight, shown.moment, shown.offers[0].action)
    with pytest.raises(Stale):
        table_jobs.act(sight, shown.moment, shown.offers[0].action)
    assert table_jobs.view(sight).moment == after.moment


@pytest.mark.parametrize("typed", ["642", "6.4.2", "6, 4, 2,", "6 4 2"])
def test_dice_can_be_typed_on_a_keypad_with_no_space(typed):
    sight = table_jobs.Sight(table_jobs.begin("warhammer", "", {}, [], [], True))
    shown = table_jobs.view(sight)
    shown = table_jobs.act(sight, shown.moment, shown.offers[0].action)
    after = table_jobs.give_dice(sight, shown.moment, typed)
    assert any("6, 4, 2" in line.text for line in after.log)


def test_a_ghost_holds_only_its_pieces_and_their_words_stay_text():
    pieces = [svg.piece(name, name, svg.text(name, 0, 0, 1)) for name in ("<b>", "hidden")]
    ghost = svg.ghosts(svg.picture("A table", (0, 0, 1, 1), *pieces), ["<b>"])
    assert "&lt;b&gt;</text>" in ghost
    assert not any(word in ghost for word in ("<b>", "hidden</", "data-piece"))


def test_a_malformed_request_is_bad_input_like_any_other(server):
    refused = fetch(server, "/api/dice", {"dice": "d6"})
    assert refused.status == 400 and "expression" in json.load(refused)["detail"]


def test_a_heavy_job_is_limited_and_holds_up_nobody():
    async def scene():
        workers = Workers(at_once=1, most=2, seconds=600)
        workers.start(tuple, ready=2)
        heavy = asyncio.create_task(workers.run(partial(time.sleep, 600)))
        await asyncio.sleep(0)
        assert await workers.run(partial(abs, -1)) == 1 and not heavy.done()
        with pytest.raises(TooBig, match="memory"):
            await workers.run(partial(bytearray, MAX_MEMORY))
        heavy.cancel()
        workers.seconds = 0.5
        with pytest.raises(TooBig, match="seconds"):
            await workers.run(partial(time.sleep, 600))
        workers.stop()

    # In a thread of its own, as Playwright keeps an event loop running in this one.
    with ThreadPoolExecutor() as thread:
        thread.submit(asyncio.run, scene()).result()
