import re
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"
TUTORIALS = ("tutorial.md", "tutorial.zh-CN.md")


def blocks(page, language=r"\w+"):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)


def test_both_languages_have_the_same_equations_and_commands():
    assert blocks(TUTORIALS[0]) == blocks(TUTORIALS[1]) != []


def test_the_tutorials_code_runs_and_shows_what_the_text_says(capsys):
    exec("".join(blocks(TUTORIALS[0], "python")), {})
    printed = capsys.readouterr().out
    errors = [float(error) for error in re.findall(r"^\d+ ([\d.e-]+)$", printed, re.MULTILINE)]
    assert len(errors) == 6
    assert all(late < early / 4 for early, late in zip(errors[::2], errors[1::2], strict=True))
    assert float(printed.split()[-1]) == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize("page", TUTORIALS)
def test_each_function_is_in_the_file_that_it_links_to(page):
    links = re.findall(r"\[`(\w+)`\]\((.*?\.py)\)", (DOCS / page).read_text("utf-8"))
    assert links
    for name, path in links:
        assert re.search(rf"(def|class) {name}\b", (DOCS / path).read_text("utf-8")), name
