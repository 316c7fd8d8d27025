import nbformat
from nbclient import NotebookClient

from dqn_snake import progress
from dqn_snake.progress import Progress

CELL = """
from dqn_snake import progress
progress._NotebookBar.seconds_between = 0
with progress.Progress("Evaluating <b>", 50) as bar:
    for done in range(50):
        bar.log("a line")
        bar.reach(done)
"""


def test_a_log_gets_whole_lines(monkeypatch, capsys):
    monkeypatch.setattr(progress._Lines, "seconds_between", 0)
    with Progress("Training", 200) as bar:
        bar.describe("score 3.0")
        bar.reach(50)
    line = capsys.readouterr().err
    assert line.startswith("Training  25%, ") and line.endswith(" left, score 3.0\n")


def test_a_notebook_gets_one_bar_that_changes_in_place():
    updates = []

    class Client(NotebookClient):
        def process_message(self, message, *place):
            if message["msg_type"] == "update_display_data":
                updates.append(message["content"]["data"]["text/html"])
            return super().process_message(message, *place)

    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(CELL)])
    Client(notebook, timeout=120, startup_timeout=120).execute()
    assert [output.output_type for output in notebook.cells[0].outputs] == ["display_data"]
    assert '<progress value="49" max="50"></progress> Evaluating &lt;b&gt;' in updates[-2]
