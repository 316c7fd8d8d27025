import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
DOCS, EXAMPLES = ROOT / "docs", ROOT / "examples"


def blocks(page, language=r"\w+"):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)


def with_small_budgets(code):
    """A few updates and one seed. An agent that has learned nothing must also starve soon."""
    code = re.sub(
        r"\bsteps=\d[\d_]*_000_000|\bsteps=\d{3}_000", "steps=6_400, hunger_limit=20", code
    )
    code = re.sub(r"\bsteps=\d{2}_000", "steps=1_280, hunger_limit=20", code)
    return re.sub(r"\bseeds=\d+", "seeds=1, workers=1", code)
