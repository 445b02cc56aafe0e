"""Each feature through Python, the command line and the web, on a usual input and a larger one.

Python is a first call in a process that has imported the library. The command line is the whole
process. The web is a first request to a running server, through the same jobs that its pages use.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from pathlib import Path
from urllib.request import Request, urlopen

from benchmarks import Figure, best_of
from tests.web.serving import serving
from warlore.cli import main
from warlore.games.fantasiae.lists import examples
from warlore.web.jobs import warm_up


def command(*words, typed=""):
    with tempfile.TemporaryDirectory() as home:
        subprocess.run(
            [sys.executable, "-m", "warlore", *words],
            input=typed.encode(),
            env=os.environ | {"WARLORE_HOME": home},
            check=True,
            capture_output=True,
        )


def in_process(words):
    with Path(os.devnull).open("w") as nowhere, redirect_stdout(nowhere), redirect_stderr(nowhere):
        assert main([*words, "--json"]) == 0


def post(address, path, body):
    request = Request(
        address + path, json.dumps(body).encode(), {"Content-Type": "application/json"}
    )
    with urlopen(request) as response:
        return response.read()


def by_api(words):
    """The request that asks what a command does, if the API has one."""
    verb, *rest = words
    values = dict(
        word.split("=") for word in rest[verb == "odds" :] if "=" in word and verb != "dice"
    )
    files = [
        {"name": word, "text": Path(word).read_text()} for word in rest if word.endswith(".tsv")
    ]
    return {
        "odds": {"procedure": rest[0], "parameters": values},
        "dice": {"expression": rest[0]},
        "duel": {"parameters": values},
        "army": {"files": files},
    }.get(verb)


def workloads(folder):
    post_text = "\n".join(file.text() for file in examples().values())
    (folder / "4-lists.tsv").write_text(post_text)
    (folder / "40-lists.tsv").write_text("\n".join([post_text] * 10))
    changed = "--set casting.miscast_ones=3"
    for typed in (
        "odds warhammer.winds points=2500",
        "odds warhammer.spell dice=3 needs=8 dispel=2",
        "odds warhammer.spell dice=30 needs=80 dispel=20",
        "odds vis.challenge a=5 b=4",
        "odds vis.challenge a=50 b=40",
        "roll vis.challenge a=5 b=4",
        "dice 7d8ro1kh4",
        "dice 70d8ro1kh40",
        "duel phases=6",
        "duel phases=60",
        f"army {folder}/4-lists.tsv",
        f"army {folder}/40-lists.tsv",
        "grid fantasiae.ritual pips=1..5 difficulty=1..8",
        "grid fantasiae.ritual pips=1..10 difficulty=1..40",
        f"compare warhammer.cast dice=4 needs=9 {changed}",
        f"sheet fantasiae --out {folder}/sheet.pdf",
        "playtest sorcerer --games 10",
        "playtest sorcerer --games 100",
    ):
        yield typed.replace(f"{folder}/", ""), typed.split()


def figures():
    with tempfile.TemporaryDirectory() as folder, serving(folder) as server:
        os.environ["WARLORE_HOME"] = folder
        list(warm_up())
        for words in (["duel", "phases=1"], ["dice", "30d6"]):
            in_process(words)
            post(server.address, f"api/{words[0]}", by_api(words))
        time.sleep(2)  # The server's other workers are still loading.
        for name, words in workloads(Path(folder)):
            times = {
                "Python": best_of(1, partial(in_process, words)),
                "command": best_of(3, partial(command, *words)),
            }
            if body := by_api(words):
                times["web"] = best_of(1, partial(post, server.address, f"api/{words[0]}", body))
            measured = "; ".join(
                f"{face} {seconds * 1000:,.0f} ms" for face, seconds in times.items()
            )
            yield Figure(f"`{name}`", measured, "command 400 ms" if "winds" in name else "")
    for game in ("warhammer", "fantasiae", "vis", "sorcerer"):
        seconds = best_of(3, partial(command, "play", game, typed="1\n"))
        yield Figure(f"`play {game}`: start, one action, quit", f"command {seconds * 1000:,.0f} ms")
