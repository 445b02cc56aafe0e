import os
import signal
import subprocess
import sys
from dataclasses import replace

import pytest

from warlore import BadInput
from warlore.lab import playtest as playtests
from warlore.lab.batches import Runner
from warlore.lab.playtest import Trial, interval, playtest, replay


@pytest.fixture
def trial(skirmish):
    return Trial("skirmish", skirmish.rulebook)


def test_wilsons_interval():
    """Newcombe (1998), Statistics in Medicine 17, example for 81 of 263."""
    assert interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)


def test_swapping_sides_cancels_the_first_volley(trial):
    result = playtest(trial, 2000)
    first_to_fire = sum(game.winner == n % 2 for n, game in enumerate(result.played))
    assert abs(result.wins[0] - result.wins[1]) < 150 and first_to_fire > 1300


def test_the_result_depends_on_the_seed_and_not_on_the_workers(trial):
    one, two = (playtest(trial, 95, 7, Runner(workers)).played for workers in (1, 2))
    assert len(one) == 95 and one == two != playtest(trial, 95, 8).played


def test_any_game_can_be_replayed(trial):
    played = playtest(trial, 12, seed=5).played
    assert [replay(trial, 5, n).data["winner"] for n in range(1, 13)] == [g.winner for g in played]


def test_it_stops_at_the_precision_wanted(trial):
    result = playtest(trial, 100_000, precision=0.05)
    assert 350 <= len(result.played) <= 400  # About 0.96 / 0.05 squared.


def test_it_resumes_with_no_finished_batch_lost(trial, monkeypatch):
    def interrupt(doing, done, total):
        if done == 6:
            raise KeyboardInterrupt

    expected, runner = playtest(trial, 100).played, Runner(resumable=True)
    with pytest.raises(KeyboardInterrupt):
        playtest(trial, 100, runner=replace(runner, progress=interrupt))
    played, batch = [], playtests.Games.batch
    monkeypatch.setattr(playtests.Games, "batch", lambda s, n: played.append(n) or batch(s, n))
    assert playtest(trial, 100, runner=runner).played == expected
    assert played == [6, 7, 8, 9]


def test_a_cluster_gives_the_same_result_though_a_worker_is_killed(trial):
    from dask.distributed import Client, LocalCluster

    killed = []
    with (
        LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as cluster,
        Client(cluster) as client,
    ):
        address = cluster.scheduler_address
        command = [sys.executable, "-m", "dask", "worker", address, "--host", "127.0.0.1"]
        command += ["--nthreads", "1", "--no-nanny", "--no-dashboard"]
        workers = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for _ in range(2)]

        def kill_one(doing, done, total):
            if done == 10:
                killed.append(os.kill(workers[0].pid, signal.SIGKILL))

        try:
            client.wait_for_workers(2, timeout=60)
            result = playtest(trial, 600, 3, Runner(cluster=address, progress=kill_one))
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()
    assert killed and result.played == playtest(trial, 600, 3).played


def test_the_command(cli, trial):
    answer = cli.json("playtest", "skirmish", "men=3", "--games", 25, "--seed", 1)
    assert answer["games"] == sum(answer["wins"]) + answer["draws"] == 25
    assert "no bot" in cli.refuses("playtest", "vis")
    with pytest.raises(BadInput, match="at least 1"):
        playtest(trial, 0)
