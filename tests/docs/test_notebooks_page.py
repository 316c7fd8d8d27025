"""docs/notebooks.md, in a real Jupyter kernel."""

import pytest
from jupyter_client.manager import start_new_kernel

from tests.docs.support import blocks, with_small_budgets

PATIENCE = 600  # seconds; only a hang should reach it


class Kernel:
    def __init__(self, folder):
        self.folder = folder
        self.manager, self.client = start_new_kernel(startup_timeout=PATIENCE, cwd=folder)

    def attempt(self, code, on_output=lambda message: None):
        reply = self.client.execute_interactive(code, output_hook=on_output, timeout=PATIENCE)
        return reply["content"]

    def run(self, code):
        reply = self.attempt(code)
        assert reply["status"] == "ok", "\n".join(reply["traceback"])


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    kernel = Kernel(tmp_path_factory.mktemp("notebook"))
    yield kernel
    kernel.client.stop_channels()
    kernel.manager.shutdown_kernel(now=True)


def test_the_pages_code_runs_and_resuming_needs_the_same_values(kernel):
    *cells, resume = blocks("notebooks.md", "python")
    for code in (*cells, resume):
        kernel.run(with_small_budgets(code).replace(">= 10", ">= 0"))
    kernel.run("assert stopped.moves_trained < finished.moves_trained")
    kernel.run("assert len(pandas.DataFrame(study.rows)) == 2")
    kernel.run("assert (again.q_values([position]) == mine.q_values([position])).all()")
    kernel.run("HUNGER = 0.02")
    assert kernel.attempt(resume)["ename"] == "UserError"


def test_the_stop_button_saves_a_run_that_then_ends_as_if_never_stopped(kernel):
    kernel.run("""
import pathlib, time
import dqn_snake

settings = dict(board="6x6", steps=12_800, learning_starts=1_000)

def wait_for_the_button(row):
    if row["moves"] == 6_400:
        print("press it", flush=True)
        while not pathlib.Path("pressed").exists():
            time.sleep(0.01)
""")

    def press(message):
        if "press it" in message["content"].get("text", ""):
            kernel.manager.interrupt_kernel()
            (kernel.folder / "pressed").touch()

    reply = kernel.attempt(
        "dqn_snake.train('classic', 'stopped', callback=wait_for_the_button, **settings)", press
    )
    assert reply["ename"] == "KeyboardInterrupt"
    saved, advice = reply["evalue"].split(". Go on with: ")
    assert saved.startswith("Saved at move")
    kernel.run(f"resumed = {advice}")
    kernel.run("""
whole = dqn_snake.train("classic", **settings)
assert resumed.moves_trained == 12_800
assert all(a.equal(b) for a, b in zip(resumed.network.parameters(), whole.network.parameters()))
""")
