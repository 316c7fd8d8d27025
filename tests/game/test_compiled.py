import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import dqn_snake

KERNEL = """
from dqn_snake.game.compiled import kernel
from dqn_snake.near import (
    NUMBER,
)

@kernel
def number():
    return NUMBER
"""


@pytest.fixture
def install(tmp_path):
    """A small package, whose kernel takes a constant from two imports away."""
    package = tmp_path / "dqn_snake"
    (package / "game").mkdir(parents=True)
    shutil.copy(Path(dqn_snake.__file__).parent / "game" / "compiled.py", package / "game")
    (package / "__init__.py").touch()
    (package / "user.py").write_text(KERNEL)
    (package / "near.py").write_text("from dqn_snake import far\nNUMBER = far.NUMBER")
    (package / "far.py").write_text("NUMBER = 1")
    return package


def run(package, home):
    """The kernel's result, and whether it came from the cache."""
    homes = dict.fromkeys(("HOME", "XDG_CACHE_HOME"), str(home))
    settings = os.environ | homes | {"NUMBA_CACHE_DIR": "", "PYTHONPATH": str(package.parent)}
    code = "from dqn_snake.user import number; print(number(), len(number.stats.cache_hits))"
    output = subprocess.check_output([sys.executable, "-B", "-c", code], env=settings)
    return tuple(map(int, output.split()))


def test_the_cache_holds_until_a_constant_changes_in_another_file(install, tmp_path):
    assert [run(install, tmp_path), run(install, tmp_path)] == [(1, 0), (1, 1)]
    (install / "far.py").write_text("NUMBER = 2")
    assert run(install, tmp_path) == (2, 0)


@pytest.mark.skipif(sys.platform == "win32", reason="its cache folder ignores the environment")
def test_a_read_only_install_caches_at_home_or_not_at_all(install, tmp_path):
    # A file in a folder's place stops even the superuser from writing there.
    (install / "__pycache__").touch()
    (tmp_path / "no-home").touch()
    assert run(install, tmp_path / "no-home") == (1, 0)
    assert run(install, tmp_path / "home") == (1, 0)
    assert list((tmp_path / "home").rglob("*.nbi"))
