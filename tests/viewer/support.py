"""A server on a thread, and small agents, for the viewer's tests."""

import json
import threading
import time
from contextlib import contextmanager
from math import prod

import numpy as np
import torch
from websockets.sync.client import connect

from dqn_snake import evaluate
from dqn_snake.board import Rules
from dqn_snake.dqn.agent import DQNAgent
from dqn_snake.dqn.choices import choice_count
from dqn_snake.dqn.model_file import encode_model
from dqn_snake.dqn.network import Architecture, QNetwork
from dqn_snake.files import write_whole
from dqn_snake.game.policy import Agent
from dqn_snake.game.records import read_records
from dqn_snake.game.rules import TURNS
from dqn_snake.observations import OBSERVATIONS, Observation
from dqn_snake.training.folder import COLUMNS, metrics_csv
from dqn_snake.viewer.server import build_server, listen
from dqn_snake.viewer.session import Show
from dqn_snake.viewer.subjects import Deal


class Circler(Agent):
    """Always turns left, so it starves."""

    name = "circler"

    def choose(self, games):
        return TURNS[games["heading"], 0].astype(np.int64)


@contextmanager
def serving(subject, view="watch", **deal):
    """Yields `127.0.0.1:PORT`."""
    with listen(0) as listener:
        server = build_server(Show(subject, view, Deal(**deal)), listener)
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        host = "{}:{}".format(*listener.getsockname())
        thread.start()
        try:
            wait_until(lambda: server.started)
            yield host
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def tab(host):
    """Yields a function that sends one request, as the page does, and returns the reply."""
    with connect(f"ws://{host}/socket", origin=f"http://{host}", proxy=None) as socket:

        def ask(kind, **fields):
            socket.send(json.dumps({"type": kind, **fields}))
            reply = json.loads(socket.recv(timeout=120))
            return reply.get("answer", reply)

        yield ask


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def untrained(observation="regions", board="6x6", moves=0, **architecture):
    """A network with random weights, which differ with `moves`."""
    seen = OBSERVATIONS[observation] if isinstance(observation, str) else observation
    rules = Rules.of(board)
    shape = Architecture(prod(seen.shape(rules.board)), choice_count(seen), (8,), **architecture)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(moves)
        return DQNAgent(QNetwork(shape), seen, rules, moves)


def coarse_map_agent(board):
    """Its inputs name the 3x3 blocks round its head. Those to its right are full, the rest free."""
    offsets = [(right, ahead) for right in range(-6, 7, 3) for ahead in range(-6, 7, 3)]
    names = tuple(f"map_free[{right},{ahead}]" for right, ahead in offsets)
    row = np.array([right <= 0 for right, _ in offsets], np.float32)

    def observe(games):
        return np.tile(row, (len(games), 1))

    return untrained(Observation("map", 1, observe, lambda _: row.shape, names, turned=True), board)


def save_progress(folder, *moves):
    """Leave a run folder as training does, with a row and a snapshot at each number of moves."""
    rows = [
        dict.fromkeys(COLUMNS) | {"moves": m, "mean_score": m / 100, "loss": 0.5} for m in moves
    ]
    write_whole(folder.metrics_file, metrics_csv(rows))
    for trained in moves:
        model = encode_model(untrained(moves=trained, dueling=True, risk_weight=4.0), {})
        folder.snapshot(trained).parent.mkdir(exist_ok=True)
        write_whole(folder.snapshot(trained), model)
    write_whole(folder.model, model)


def recorded(path, agent, board, games, **rules):
    evaluate(agent, board, games, record=path, **rules)
    return list(read_records(path))
