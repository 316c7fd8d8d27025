"""The page on a file of game records."""

from dqn_snake.viewer.subjects import open_subject
from tests.viewer.browser.support import WALL, cells_of, expect, painted
from tests.viewer.support import Circler, recorded


def expect_game(page, records, place):
    expect(page.locator("#records")).to_have_value(str(place))
    expect(page.locator("#all-moves")).to_have_text(f"/ {len(records[place].moves):,}")


def test_records_open_and_their_names_stay_text(visit, tmp_path):
    agent, path = Circler(), tmp_path / "games.jsonl"
    agent.name = "<img src=x> {score} 蛇"
    recorded(path, agent, "4x4", 2)
    page = visit(open_subject(str(path)))
    expect(page.locator("#records option").last).to_contain_text(agent.name)
    expect(page.locator("#views")).to_be_hidden()
    page.select_option("#records", index=1)
    page.locator("#speed").press("End")
    expect(page.locator("#outcome")).to_contain_text("Starved on move")
    assert page.locator("main img").count() == 0


def test_the_menu_counts_as_gif_does_and_leaves_the_keys_to_the_game(visit, tmp_path):
    records = recorded(tmp_path / "games.jsonl", "greedy", "8x8", 4, level="random")
    page = visit(open_subject(str(tmp_path / "games.jsonl")))
    page.focus("#records")
    page.select_option("#records", index=2)
    expect_game(page, records, 2)
    expect(page.locator("#records option:checked")).to_contain_text("Game 2 ")
    expect(page.locator("#record-hint")).to_contain_text("--game 2")
    assert cells_of(WALL, page, 8) == set(records[2].walls)
    for key in ("ArrowLeft", "Home", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.locator("#moves")).to_have_text("1")
    expect_game(page, records, 2)
    page.focus("#records")
    page.keyboard.press("n")
    expect_game(page, records, 3)
    page.reload()
    expect_game(page, records, 3)


def test_losses_can_be_listed_alone_and_a_refused_record_passed(visit, tmp_path):
    path = tmp_path / "games.jsonl"
    records = recorded(tmp_path / "won.jsonl", "cell-tree", "4x4", 6)
    records[1] = records[1].model_copy(update={"score": 99})
    records[3], records[5] = recorded(tmp_path / "lost.jsonl", "random", "4x4", 2)
    path.write_bytes(b"".join(record.to_line() for record in records))
    page = visit(open_subject(str(path)))
    page.keyboard.press("n")
    expect(page.locator("#notice")).to_contain_text("breaks the rules")
    expect(page.locator("#records option:checked")).to_contain_text("Game 1 · Breaks the rules")
    expect(page.locator("#all-moves")).to_be_empty()
    assert not any(painted(page, 4, [(x, y) for x in range(4) for y in range(4)]))
    page.keyboard.press("n")
    expect_game(page, records, 2)
    expect(page.locator("#notice")).to_be_hidden()

    page.select_option("#record-filter", label="All losses (2)")
    expect(page.locator("#records option")).to_contain_text(["Game 3 ", "Game 5 "])
    expect_game(page, records, 3)
    page.click("#next-record")
    expect_game(page, records, 5)
