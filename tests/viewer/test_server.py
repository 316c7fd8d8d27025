import gc
import http.client
import os
import signal
import socket
import subprocess
import sys
import threading
import webbrowser

import psutil
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from dqn_snake import load
from dqn_snake.board import Rules
from dqn_snake.cli import main
from dqn_snake.evaluation.agents import BUILT_IN, CHAMPION
from dqn_snake.plugins.user_policy import as_agent
from dqn_snake.training.folder import RunFolder
from dqn_snake.viewer import server, waiting
from dqn_snake.viewer.session import Session
from dqn_snake.viewer.subjects import Player, open_subject
from tests.viewer.support import Circler, recorded, save_progress, serving, tab, wait_until

FORK = {"move": 0, "since": 0, "score": 0, "body": [[1, 1], [0, 1]], "food": [3, 3], "hunger": 0}


@pytest.fixture(scope="module")
def host():
    with serving(Player(load("greedy")), board="6x6") as address:
        yield address


def get(host, path, **headers):
    connection = http.client.HTTPConnection(host, timeout=60)
    connection.request("GET", path, headers=headers)
    response = connection.getresponse()
    response.read()
    connection.close()
    return response


def play_out(ask, **choice):
    """The cells that the head entered, the foods placed, and the last report."""
    heads, foods, report = [], [ask("start", **choice)["food"]], {"outcome": None}
    while not report["outcome"]:
        report = ask("more", count=50)
        heads += report["heads"]
        foods += [meal["next_food"] for meal in report["meals"] if meal["next_food"]]
    return heads, foods, report


def test_it_serves_the_page_and_no_other_file(host):
    assert "default-src 'self'" in get(host, "/").getheader("Content-Security-Policy")
    assert get(host, "/js/main.js").getheader("Content-Type").startswith("text/javascript")
    for path in ("/../app.py", "/%2e%2e/app.py", "/js/../../app.py", "/..\\app.py", "/js/"):
        assert get(host, path).status == 404


def test_other_hosts_and_origins_are_refused(host):
    port = host.split(":")[1]
    assert get(host, "/", Host=f"localhost:{port}", Origin=f"http://localhost:{port}").status == 200
    for name in (f"other.example:{port}", f"127.0.0.1.example:{port}", "127.0.0.1:1"):
        assert get(host, "/", Host=name).status == 403
        assert get(host, "/", Origin=f"http://{name}").status == 403
    assert get(host, "/", Origin="null").status == 403


@pytest.mark.parametrize("wrong", ["host", "origin", "path"])
def test_other_sites_get_no_socket(host, wrong):
    parts = {"host": host, "origin": host, "path": "socket"} | {wrong: "other.example"}
    # The connection is made here, to our own server: the names above are only headers.
    wire = socket.create_connection(("127.0.0.1", int(host.split(":")[1])))
    with wire, pytest.raises(InvalidStatus, match="403"):
        connect("ws://{host}/{path}".format(**parts), sock=wire, origin=f"http://{parts['origin']}")


def test_the_page_shows_the_game_that_eval_plays(host, tmp_path):
    (record,) = recorded(tmp_path / "games.jsonl", "greedy", "6x6", 1)
    with tab(host) as ask:
        live = play_out(ask, seed="0", board="6x6")
    with serving(open_subject(str(tmp_path / "games.jsonl"))) as other, tab(other) as ask:
        replayed = play_out(ask, record=0)
        assert "record" in ask("start", record=1)["error"]
    for _, foods, last in (live, replayed):
        assert list(map(tuple, foods)) == record.foods
        assert (last["moves"], last["outcome"]) == (len(record.moves), record.outcome)
    assert live[0] == replayed[0]


def test_a_record_that_breaks_the_rules_is_reported(tmp_path):
    path = tmp_path / "games.jsonl"
    (record,) = recorded(path, "greedy", "4x4", 1)
    path.write_bytes(record.model_copy(update={"score": 99}).to_line())
    with serving(open_subject(str(path))) as host, tab(host) as ask:
        assert "breaks the rules" in ask("start")["error"]


def test_a_failing_policy_is_shown_up_to_its_failure():
    def timid(positions):
        return [3 // (position.body[0][0] < 10) for position in positions]

    with serving(Player(as_agent(timid))) as host, tab(host) as ask:
        ask("start")
        while "fault" not in (report := ask("more", count=50)):
            assert not report["outcome"]
    assert report["moves"] == 2 and "ZeroDivisionError" in report["fault"]


def test_tabs_have_separate_games_and_closing_frees_them(host):
    def sessions():
        gc.collect()
        return sum(type(thing) is Session for thing in gc.get_objects())

    with tab(host) as first, tab(host) as second:
        assert first("start", board="16x16") == second("start", board="16x16")
        assert [first("more", count=1)["moves"] for _ in range(3)] == [1, 2, 3]
        assert second("more", count=1)["moves"] == 1
        assert sessions() >= 2
    wait_until(lambda: sessions() == 0)


@pytest.mark.parametrize(
    ("kind", "fields", "cause"),
    [
        ("start", {"board": "99x99"}, "3 to 64"),
        ("start", {"seed": str(2**63)}, "seed"),
        ("start", {"snapshot": "../model.safetensors"}, "snapshot"),
        ("start", {"snapshot": 5}, "no snapshot"),
        ("start", {"agent": __file__ + ":get"}, "no built-in agent"),
        ("start", {"agent": str(CHAMPION)}, "no built-in agent"),
        ("start", {"level": str(CHAMPION.parent / "game/levels/rooms.txt")}, "no built-in level"),
        ("start", {"level": "....\n..@.\n....\n"}, "no built-in level"),
        ("fork", FORK | {"walls": [[1, 1]]}, "under the body"),
        ("fork", FORK | {"score": 2**40}, "score"),
        ("level", {"walls": [[9, 9]]}, "off its 6x6 board"),
        ("steer", {"action": 4}, "action"),
        ("think", {"move": 0, "body": [[1, 1], [0, 1]], "food": [3, 3], "hunger": 0}, "no network"),
        ("progress", {}, "progress"),
        ("load", {"agent": "random"}, "load"),
    ],
)
def test_a_bad_request_is_answered_and_the_game_goes_on(host, kind, fields, cause):
    with tab(host) as ask:
        ask("start")
        assert cause in ask(kind, **fields)["error"]
        assert ask("more", count=1)["moves"] == 1


def test_a_circling_snake_starves():
    with serving(Player(Circler())) as host, tab(host) as ask:
        *_, last = play_out(ask, board="8x8")
    assert (last["outcome"], last["crash"]) == ("starved", None)


def test_the_way_back_crashes_straight_ahead(host):
    with tab(host) as ask:
        ask("start", board="6x6")
        reports = [ask("steer", action=2) for _ in range(4)]
    assert [report["heads"] for report in reports] == [[[4, 3]], [[5, 3]], [], []]
    assert [reports[-1][key] for key in ("outcome", "crash", "moves")] == ["wall", [6, 3], 3]


def test_new_weights_take_over_mid_game_and_each_move_keeps_its_author(tmp_path):
    folder = RunFolder(tmp_path)
    save_progress(folder, 100)
    with folder.locked(), serving(open_subject(str(tmp_path))) as host, tab(host) as ask:
        position = ask("start", board="16x16")
        ask("more", count=1)
        save_progress(folder, 100, 200)
        ask("more", count=1)
        assert [ask("think", move=m, **position)["moves_trained"] for m in (0, 1)] == [100, 200]
        progress = ask("progress")
        assert progress["training"] and [s["moves"] for s in progress["snapshots"]] == [100, 200]
        assert progress["curves"]["mean_score"] == [[100, 1], [200, 2]]

        folder.model.write_bytes(b"half a file")
        assert ask("more", count=1)["moves"] == 3


def test_a_what_if_that_changes_nothing_is_the_real_game(host):
    with tab(host) as ask:
        opening = ask("start", level="random", wrap=True, board="8x8")
        heads, foods, last = play_out(ask, level="random", wrap=True, board="8x8")
        meal = heads.index(foods[0]) + 1
        body = (opening["body"][::-1] + heads[:meal])[:-5:-1]
        ask("fork", **opening | FORK | {"body": body, "food": foods[1], "move": meal, "score": 1})
        branch = []
        while not (report := ask("more", count=50, branch=True))["outcome"]:
            branch += report["heads"]
        assert branch + report["heads"] == heads[meal:] and report["moves"] == last["moves"]


def test_a_drawn_level_moves_a_covered_start_and_warns_if_it_cannot_be_filled(host):
    with tab(host) as ask:
        ask("start")
        level = ask("level", walls=[[3, 3], [0, 0]])
        assert "cut this cell off" in ask("level", walls=[[1, 0], [0, 1]])["error"]
    rules = Rules.of(level=level["text"])
    assert rules.walls == ((0, 0), (3, 3)) and rules.head == (3, 2)
    assert "cannot be filled" in level["warning"]


def test_the_commands_own_level_joins_the_built_in_ones():
    text = "#....\n..@..\n.....\n"
    with serving(Player(load("greedy")), level=text) as host, tab(host) as ask:
        subject = ask("subject")
        assert [name for _, name in subject["agents"]].count("greedy") == 1
        assert {name for _, name in subject["agents"]} == set(BUILT_IN)
        assert subject["choice"]["level"] == subject["levels"][-1][0]
        assert ask("start", level="none", board="7x7")["walls"] == []
        assert ask("start", **subject["choice"] | {"agent": "random"})["walls"] == [[0, 0]]


def test_snapshots_of_discarded_training_are_not_offered(tmp_path):
    folder = RunFolder(tmp_path)
    save_progress(folder, 100, 700)  # killed after its checkpoint at 100
    save_progress(folder, 100, 300, 500)  # and resumed, for fewer moves
    with serving(open_subject(str(tmp_path))) as host, tab(host) as ask:
        assert [snapshot["moves"] for snapshot in ask("progress")["snapshots"]] == [100, 300]


@pytest.mark.parametrize(
    "extra", [b"average,,,25.1,,,,,", b"\xc6\xbd\xbe\xf9,1", b",,,nan", b"inf"]
)
def test_foreign_rows_of_metrics_are_left_out(tmp_path, extra):
    folder = RunFolder(tmp_path)
    save_progress(folder, 100)
    folder.metrics_file.write_bytes(folder.metrics_file.read_bytes() + extra)
    with serving(open_subject(str(tmp_path))) as host, tab(host) as ask:
        progress = ask("progress")
    assert progress["curves"]["mean_score"] == [[100, 1]] and progress["skipped_rows"] == 1


@pytest.mark.parametrize("by_command", [False, True])
def test_watch_waits_for_a_run_whose_folder_is_yet_to_come(by_command, tmp_path, monkeypatch):
    folder, told = RunFolder(tmp_path / "run"), []
    monkeypatch.setattr(waiting, "GRACE_SECONDS", 0 if by_command else 600)
    monkeypatch.setattr(waiting, "tell", told.append)
    words = ["train", "--out=run"] if by_command else []
    starting = [sys.executable, "-c", "print(flush=True); input()", *words]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    waiter = threading.Thread(target=waiting.wait_for_run, args=[str(folder.path)], daemon=True)
    with subprocess.Popen(starting, cwd=tmp_path, **pipes) as trainer:
        trainer.stdout.readline()
        waiter.start()
        wait_until(lambda: told or not waiter.is_alive())
        assert waiter.is_alive() and "Waiting" in told[0]
        folder.path.mkdir()
        save_progress(folder, 100)
        waiter.join(60)
        trainer.communicate(b"\n")
    assert not waiter.is_alive()


def test_a_taken_port_gives_way_to_a_free_one(capsys):
    with server.listen(0) as taken, server.listen(taken.getsockname()[1]) as other:
        assert other.getsockname() != taken.getsockname()
    assert "taken" in capsys.readouterr().err


def test_a_missing_browser_leaves_the_address(monkeypatch, capsys):
    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.setattr(webbrowser, "open", lambda _: False)
    server.open_in_browser("http://127.0.0.1:5/")
    assert "Open http://127.0.0.1:5/ yourself" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("watch gredy", "Did you mean 'greedy'"),
        ("watch cell-tree --board 5x5", "5x5"),
        ("play greedy --port 70000", "port"),
        ("play greedy --seed -1", "seed"),
        ("watch missing.jsonl", "missing.jsonl"),
        ("watch empty.jsonl", "no games"),
        ("watch games.jsonl --board 8x8", "own board"),
        ("watch games.jsonl --wrap", "own board"),
        ("watch greedy --level roms", "Did you mean 'rooms'"),
        ("play cell-tree --wrap", "wrap"),
        ("watch nowhere", "there is no agent"),
        ("play games.jsonl", "finished games"),
        ("watch .", "not a run folder"),
    ],
)
def test_mistakes_are_named_before_any_server_starts(words, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(waiting, "GRACE_SECONDS", 0)
    (tmp_path / "empty.jsonl").touch()
    recorded(tmp_path / "games.jsonl", "greedy", "4x4", 1)
    assert main([*words.split(), "--no-browser"]) == 2
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("watch", "champion"),
        ("watch --board 10x12 --level none", "champion"),
        ("play --board 17x15", "champion-any"),
        ("watch --level rooms", "champion-any"),
        ("watch --wrap", "champion-any"),
        ("watch champion --board 17x15", "champion"),
    ],
)
def test_the_default_agent_is_the_champion_that_suits_the_board(words, name, monkeypatch):
    shown = []
    monkeypatch.setattr(server, "serve", lambda show, *_, **__: shown.append(show.subject.name))
    assert main(words.split()) == 0
    assert shown == [name]


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process")
def test_the_command_listens_on_loopback_until_ctrl_c():
    # A test runner started in the background passes on an ignored SIGINT.
    script = (
        "import signal, sys; from dqn_snake.cli import main;"
        "signal.signal(signal.SIGINT, signal.default_int_handler); sys.exit(main())"
    )
    command = [sys.executable, "-c", script, "play", "greedy", "--port", "0", "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with psutil.Popen(command, **pipes) as process:
        try:
            host = process.stdout.readline().strip().removeprefix("http://").rstrip("/")
            with tab(host) as ask:
                assert ask("subject")["view"] == "race"
                assert {each.laddr.ip for each in process.net_connections()} == {"127.0.0.1"}
                process.send_signal(signal.SIGINT)
                assert process.wait(60) == 0
            assert "Traceback" not in process.stderr.read()
        finally:
            if process.is_running():
                process.kill()
