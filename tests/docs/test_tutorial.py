import re
import runpy
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest
from IPython.core.inputtransformer2 import TransformerManager
from nbclient import NotebookClient

from tests.docs.support import DOCS, EXAMPLES, blocks, with_small_budgets

builder = SimpleNamespace(**runpy.run_path(str(DOCS / "build_notebooks.py")))
TUTORIALS = ENGLISH, CHINESE = tuple(builder.PAGES)


def notebook(page):
    return nbformat.read(builder.notebook_path(page), as_version=4)


def cells(book, kind):
    return [cell for cell in book.cells if cell.cell_type == kind]


def test_both_languages_have_the_same_equations_code_and_figures():
    assert blocks(ENGLISH) == blocks(CHINESE) != []
    english, chinese = (
        [re.findall(r"\d+\.\d+", row) for row in re.findall(r"(?m)^\|.*", text)]
        for text in ((DOCS / page).read_text("utf-8") for page in TUTORIALS)
    )
    assert english == chinese


def test_the_cartpole_example_runs_the_tutorials_own_loop():
    [loop] = [code for code in blocks(ENGLISH, "python") if "def dqn(" in code]
    assert loop + "\n\n" in (EXAMPLES / "cartpole.py").read_text("utf-8")


@pytest.mark.parametrize("page", TUTORIALS)
def test_each_function_is_in_the_file_that_it_links_to(page):
    links = re.findall(r"\[`([\w.]+)`\]\((.*?\.py)\)", (DOCS / page).read_text("utf-8"))
    assert links
    for names, path in links:
        for name in names.split("."):
            assert re.search(rf"(def|class) {name}\b", (DOCS / path).read_text("utf-8")), name


@pytest.mark.parametrize("page", TUTORIALS)
def test_the_notebook_is_its_page(page):
    is_current = builder.notebook_path(page).read_text("utf-8") == builder.notebook_text(page)
    assert is_current, "run: python docs/build_notebooks.py"
    book = notebook(page)
    nbformat.validate(book)
    code = [cell.source + "\n" for cell in cells(book, "code")]
    assert code == [builder.INSTALL, *blocks(page, "python")]


@pytest.mark.parametrize("page", TUTORIALS)
def test_the_notebook_holds_its_pictures_and_its_links_lead_somewhere(page):
    text = "\n".join(cell.source for cell in cells(notebook(page), "markdown"))
    assert set(re.findall(r"!\[.*?\]\((.{15})", text)) == {"data:image/png;"}
    assert "```" not in text
    links = re.findall(r"\]\((?!data:)([^)#]+)", text)
    assert links
    assert [link for link in links if not (DOCS / link).is_file()] == []


def test_the_notebook_runs_and_shows_what_the_text_says(tmp_path):
    book = notebook(ENGLISH)
    for cell in cells(book, "code"):
        cell.source = with_small_budgets(cell.source)
    NotebookClient(book, resources={"metadata": {"path": tmp_path}}).execute()

    def printed(code):
        found = [cell for cell in cells(book, "code") if code in cell.source]
        return "".join(output.get("text", "") for cell in found for output in cell.outputs)

    def shown(code):
        [cell] = [cell for cell in cells(book, "code") if code in cell.source]
        return cell.outputs[-1].data["text/html"]

    assert printed("%pip") == ""
    for method in ("monte_carlo", "td0", "q_learning"):
        early, late = map(float, printed(f"tabular.{method}(").split()[1::2])
        assert late < early / 4
    assert float(printed(".normal(")) == pytest.approx(1, abs=0.05)
    assert "<table" in shown("evaluate(policy")
    assert "Training curves" in shown("plain = ")
    assert "<iframe" in shown("show(plain)") and "<iframe" in shown("show(dueling)")
    assert "Learning curves" in shown("variants=without")
    assert printed("study.rows").count("food") == 3
    assert printed("exact.approach").count("largest bias") == 2
    assert len(list(tmp_path.glob("runs/*/runs/*.json"))) == 3 + 4  # no run of a study failed


@pytest.fixture
def install(monkeypatch):
    """Runs the install cell in a folder, with no package installed, and returns pip's project."""

    def install(folder):
        calls = []
        shell = SimpleNamespace(run_line_magic=lambda *call: calls.append(call))
        names = {"get_ipython": lambda: shell}
        with monkeypatch.context() as patch:
            patch.chdir(folder)
            patch.setitem(sys.modules, "dqn_snake", None)
            exec(TransformerManager().transform_cell(builder.INSTALL), names)
        assert calls == [("pip", 'install --quiet "{project}"')]
        return names["project"]

    return install


@pytest.fixture
def clone(tmp_path):
    clone = tmp_path / "贪吃蛇 main"
    (clone / "docs").mkdir(parents=True)
    (clone / "src/dqn_snake").mkdir(parents=True)
    (clone / "src/dqn_snake/__init__.py").touch()
    return clone


def test_the_install_cell_finds_the_clone_around_it_or_beside_it(install, clone):
    assert install(clone / "docs") == install(clone) == install(clone.parent) == clone


@pytest.mark.parametrize("with_its_folder", [False, True])
def test_the_install_cell_unpacks_a_zip(install, clone, tmp_path, monkeypatch, with_its_folder):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    content = tmp_path / "content"
    content.mkdir()
    with pytest.raises(FileNotFoundError, match="zip or folder"):
        install(content)
    parts = (clone.parent, clone.name) if with_its_folder else (clone,)
    shutil.make_archive(str(content / "upload"), "zip", *parts)
    shutil.rmtree(clone)
    assert Path(install(content), "src/dqn_snake/__init__.py").is_file()
