"""Everything that the page says, it can say in Chinese."""

import re

import pytest

from dqn_snake import UserError, load
from dqn_snake.board import Rules
from dqn_snake.game.level import BUILT_IN_LEVELS
from dqn_snake.plugins.user_policy import as_agent
from dqn_snake.training.folder import RunFolder
from dqn_snake.viewer.drawn_level import drawn_level
from dqn_snake.viewer.matches import RecordedMatch
from dqn_snake.viewer.requests import More, Start
from dqn_snake.viewer.session import Session, Show
from dqn_snake.viewer.single_file import PAGE
from dqn_snake.viewer.subjects import Player, open_subject
from tests.viewer.browser.support import phone
from tests.viewer.support import recorded, save_progress, untrained


def refusal(action, *arguments):
    with pytest.raises(UserError) as error:
        action(*arguments)
    return str(error.value)


def start(subject, **choice):
    session = Session(Show(subject))
    session.answer(Start(type="start", **choice))
    return session


def messages(tmp_path):
    """Each kind of message that using the page can provoke, in Python's present words."""
    solver, rules = Player(load("cell-tree")), Rules.of("4x4")
    choices = [{"board": "99x9"}, {"board": "x9"}, {"board": "5x5"}, {"seed": "-1"}, {"seed": "a"}]
    choices += [{"agent": "x"}, {"level": "x"}, {"level": "rooms"}, {"wrap": True}, {"snapshot": 5}]
    for choice in choices:
        yield refusal(lambda asked: start(solver, **asked), choice)
    yield refusal(lambda: start(Player(untrained("grid")), board="8x8"))
    save_progress(RunFolder(tmp_path), 100, 200)
    for damage in (b"half a file", RunFolder(tmp_path).model.read_bytes()[:-9]):
        RunFolder(tmp_path).snapshot(100).write_bytes(damage)
        yield refusal(lambda: start(open_subject(str(tmp_path)), snapshot=100))

    yield drawn_level(rules, ((0, 0), (3, 3))).unfillable
    yield refusal(drawn_level, rules, ((1, 0), (0, 1)))
    yield refusal(drawn_level, rules, tuple((1, y) for y in range(4)))

    (record,) = recorded(tmp_path / "games.jsonl", "greedy", "4x4", 1)
    fouls = [{"score": 99}, {"foods": []}, {"moves": record.moves + "U"}, {"start_length": 9}]
    fouls += [{"hunger_limit": 0}, {"walls": ((9, 9),)}, {"walls": ((1, 2),)}, {"head": (0, 0)}]
    for foul in fouls:
        yield refusal(RecordedMatch, record.model_copy(update=foul))

    for policy in (lambda _: 1 / 0, lambda _: 3, lambda _: [], lambda _: [9]):
        yield start(Player(as_agent(policy))).answer(More(type="more", count=1))["fault"]


def test_every_text_and_every_message_from_python_has_its_chinese(visit, tmp_path):
    page = visit("random", phone(locale="zh-CN"))
    english, chinese = page.evaluate(
        "Promise.all(['en', 'zh'].map(async (l) => (await import(`./js/text/${l}.js`)).default))"
    )

    def blanks(texts):
        return {key: set(re.findall(r"\{\w+\}", text)) for key, text in texts.items()}

    assert blanks(english) == blanks(chinese)
    named = re.findall(r'data-(?:text|label)="(\w+)"', (PAGE / "index.html").read_text("utf-8"))
    assert {*named, *(f"level_{name}" for name in BUILT_IN_LEVELS)} <= english.keys()

    script = "async (all) => all.map((await import('./js/text/language.js')).fromPython)"
    unknown, *known = page.evaluate(script, ["something new", *messages(tmp_path)])
    assert "英文原文" in unknown and "something new" in unknown
    assert [message for message in known if "英文原文" in message] == []
