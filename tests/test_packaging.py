import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
NEEDED = [Requirement(text) for text in PROJECT["dependencies"]]
COLAB = {
    "cloudpickle": "3.1.2",
    "gymnasium": "1.4.0",
    "llvmlite": "0.44.0",
    "matplotlib": "3.10.0",
    "numba": "0.61.2",
    "numpy": "2.0.2",
    "pillow": "11.3.0",
    "psutil": "5.9.5",
    "scipy": "1.16.3",
    "tabulate": "0.9.0",
    "torch": "2.6.0",
    "tqdm": "4.67.3",
    "websockets": "15.0.1",
}


def test_an_install_on_colab_upgrades_nothing():
    assert [r.name for r in NEEDED if r.name in COLAB and COLAB[r.name] not in r.specifier] == []


def test_every_library_that_a_module_imports_is_declared():
    extras = [
        Requirement(r)
        for name, group in PROJECT["optional-dependencies"].items()
        if name != "dev"
        for r in group
    ]
    declared = {canonicalize_name(requirement.name) for requirement in NEEDED + extras}
    imported = set()
    for file in (ROOT / "src").rglob("*.py"):
        for node in ast.parse(file.read_bytes()).body:
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [node.module] if hasattr(node, "module") else [n.name for n in node.names]
                imported |= {name.partition(".")[0] for name in names}
    providers = packages_distributions()
    for module in imported - sys.stdlib_module_names - {"dqn_snake"}:
        assert declared & set(map(canonicalize_name, providers[module])), module


def test_the_citation_names_this_release():
    citation = (ROOT / "CITATION.cff").read_text("utf-8")
    assert re.search(r"^version: (.*)$", citation, re.MULTILINE)[1] == PROJECT["version"]
