"""Makes each tutorial page into a notebook. Run it after changing a page, or an image in one.

python docs/build_notebooks.py
"""

# ruff: noqa: RUF001  (Chinese has its own punctuation)

import json
import re
from base64 import b64encode
from pathlib import Path

DOCS = Path(__file__).parent

# Each page, and what its notebook says above the install cell.
PAGES = {
    "tutorial.md": (
        "The first cell installs DQN-Snake, unless it is there already. In Colab, first upload "
        "the project's zip or folder with the **Files** panel on the left. No GPU is needed.\n\n"
        "The links lead to files of the project, so they work where this notebook lies in its "
        "`docs` folder. Anywhere, a cell such as `tabular.td0??` shows that function's source."
    ),
    "tutorial.zh-CN.md": (
        "第一个代码单元格负责安装 DQN-Snake，已经装好则什么也不做。如果用 Colab，请先通过左侧的"
        "**文件**面板上传本项目的 zip 压缩包或文件夹。不需要 GPU。\n\n"
        "文中的链接指向项目里的文件，只有本笔记本位于项目的 `docs` 文件夹时才能打开。"
        "不论在哪里，都可以在单元格里运行 `tabular.td0??` 这样的命令来查看源码。"
    ),
}

INSTALL = """\
from importlib import invalidate_caches
from importlib.util import find_spec
from pathlib import Path
from tempfile import mkdtemp
from zipfile import ZipFile


def find_project(here, marker="src/dqn_snake/__init__.py"):
    for folder in (here, *here.parents, *here.glob("*")):
        if (folder / marker).exists():
            return folder
    for archive in here.glob("*.zip"):
        with ZipFile(archive) as zipped:
            for name in zipped.namelist():
                if name.endswith(marker):
                    zipped.extractall(unpacked := mkdtemp())
                    return Path(unpacked, name.removesuffix(marker))
    raise FileNotFoundError(f"Put the project's zip or folder in {here}, and run this cell again.")


# A mere folder named dqn_snake has no origin.
if not getattr(find_spec("dqn_snake"), "origin", None):
    project = find_project(Path.cwd())
    %pip install --quiet "{project}"
    invalidate_caches()
"""


def notebook_path(page: str) -> Path:
    return (DOCS / page).with_suffix(".ipynb")


def notebook_text(page: str) -> str:
    """The page's Python blocks become code cells, with the install cell before its first step."""
    opening, steps = re.split(r"^(?=## )", (DOCS / page).read_text("utf-8"), maxsplit=1, flags=re.M)
    opening = re.sub(r" \| \[[^]]*\]\([\w.-]+\.ipynb\)", "", opening)  # its link to this notebook
    title, languages, introduction = opening.split("\n\n", 2)
    cells = [
        ("markdown", f"{title}\n\n{languages}\n\n{PAGES[page]}"),
        ("code", INSTALL),
        ("markdown", introduction),
    ]
    for number, part in enumerate(re.split(r"^```python\n(.*?)^```$", steps, flags=re.M | re.S)):
        if number % 2:
            cells.append(("code", part))
        else:
            cells += [("markdown", text) for text in re.split(r"^(?=## )", part, flags=re.M)]
    notebook = {
        "cells": [_cell(number, *cell) for number, cell in enumerate(cells) if cell[1].strip()],
        "metadata": {
            "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
            "language_info": {"name": "python"},
        },
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(notebook, indent=1, ensure_ascii=False, sort_keys=True) + "\n"


def _cell(number: int, kind: str, text: str) -> dict[str, object]:
    cell: dict[str, object] = {"cell_type": kind, "id": f"cell-{number}", "metadata": {}}
    if kind == "code":
        cell |= {"execution_count": None, "outputs": []}
    else:
        text = _for_jupyter(text)
    return cell | {"source": text.strip().splitlines(keepends=True)}


def _for_jupyter(markdown: str) -> str:
    markdown = re.sub(r"^```math\n(.*?)^```$", r"$$\n\1$$", markdown, flags=re.M | re.S)
    for page in PAGES:
        markdown = markdown.replace(f"]({page})", f"]({notebook_path(page).name})")
    # Pictures go inside, since Colab opens a notebook without the files beside it.
    return re.sub(r"(?<=\]\()images/[\w-]+\.png(?=\))", _embedded, markdown)


def _embedded(path: re.Match[str]) -> str:
    return "data:image/png;base64," + b64encode((DOCS / path[0]).read_bytes()).decode()


if __name__ == "__main__":
    for page in PAGES:
        notebook_path(page).write_text(notebook_text(page), "utf-8", newline="\n")
