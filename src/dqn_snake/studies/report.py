"""One HTML page that stands alone, and the same figures and numbers as files."""

from base64 import b64encode
from collections.abc import Mapping
from typing import TYPE_CHECKING

from jinja2 import Environment, PackageLoader, StrictUndefined

from dqn_snake.studies import figures, panels, summary
from dqn_snake.studies.results import CURVE_GAMES
from dqn_snake.studies.statistics import CONFIDENCE, MIN_SEEDS
from dqn_snake.studies.tables import as_csv

if TYPE_CHECKING:
    from dqn_snake.studies.study import Study

PAGE = "report.html"

_TEMPLATES = Environment(
    loader=PackageLoader("dqn_snake.studies"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
)
_TEMPLATES.globals |= {
    "confidence": f"{CONFIDENCE:.0%}",
    "curve_games": CURVE_GAMES,
    "min_seeds": MIN_SEEDS,
}
_TEMPLATES.filters["light_ink"] = figures.light_ink
_TEMPLATES.filters["svg_address"] = lambda svg: (
    "data:image/svg+xml;base64," + b64encode(svg).decode()
)


def report_files(study: "Study") -> dict[str, bytes]:
    """Each file's content by its path."""
    tables = {"summary": study.summary, "runs": study.rows, "curves": study.curves}
    files = {f"{name}.csv": as_csv(rows) for name, rows in tables.items()}
    drawn = figures.draw(panels.charts(study.variants, study.findings))
    for name, chart in drawn.items():
        files |= {f"figures/{name}.png": chart.whole.png, f"figures/{name}.svg": chart.whole.svg}
    return files | {PAGE: _render(PAGE, study, drawn).encode()}


def notebook_html(study: "Study") -> str:
    """The verdict, the final tables and the learning curves, in the notebook's own theme."""
    charts = panels.charts(study.variants, study.findings)
    curves = {name: chart for name, chart in charts.items() if name == "curves"}
    return _render("notebook.html", study, figures.draw(curves))


def _render(template: str, study: "Study", charts: Mapping[str, figures.Drawn]) -> str:
    return _TEMPLATES.get_template(template).render(
        study=study,
        charts=charts,
        play=summary.measures_of_play(study.variants),
        endings={v.name: summary.ending_shares(v) for v in study.variants if v.runs},
    )
