"""A whole match, as the answers that the page would otherwise ask the server for."""

import base64
import json
import zlib

import numpy as np

from dqn_snake.viewer.matches import AgentMatch, Match
from dqn_snake.viewer.reports import Json, Stretch, opening
from dqn_snake.viewer.thoughts import has_network, thoughts

# Thoughts are packed in chunks, so that neither Python nor the page holds a long game's at once.
CHUNK_MOVES = 256
# What the agent sees is most of a move's bytes. This many moves hold a slow win on 16x16.
MOVES_WITH_SIGHT = 8192


def archive(match: Match) -> Json:
    """Plays the match to its end. One with no moves to make is a still picture."""
    entry = opening(match) | match.names | {"still": not match.can_advance}
    thinker = _Thinker(match)
    stretch = Stretch(match)
    for _ in match.play_out():
        stretch.note_move()
        thinker.note_move()
    return {
        "opening": entry,
        "report": _packed(stretch.report()),
        "chunk_moves": CHUNK_MOVES,
        "thoughts": thinker.chunks,
    }


class _Thinker:
    """Collects the thought behind each move, if the player has a network."""

    def __init__(self, match: Match) -> None:
        self.chunks: list[str] = []
        self._match = match
        self._agent = None
        if isinstance(match, AgentMatch) and has_network(match.agent):
            self._agent = match.agent
        self._before = np.repeat(match.games, CHUNK_MOVES)  # the game before each move of a chunk
        self._actions: list[int] = []

    def note_move(self) -> None:
        if not self._agent:
            return
        self._actions.append(self._match.last_action)
        if len(self._actions) == CHUNK_MOVES or self._match.outcome:
            games = self._before[: len(self._actions)]
            with_sight = len(self.chunks) * CHUNK_MOVES < MOVES_WITH_SIGHT
            self.chunks.append(_packed(thoughts(self._agent, games, self._actions, with_sight)))
            self._actions = []
        self._before[len(self._actions)] = self._match.games[0]


def _packed(value: object) -> str:
    text = json.dumps(value, separators=(",", ":"))
    return base64.b64encode(zlib.compress(text.encode())).decode()
